"""What a leaking program never frees, in its own words, and where the delete belongs."""

from collections.abc import Sequence

from grader.analysis.blocks import Block, Blocks, operand, quoted
from grader.analysis.name_lookup import DESTRUCTOR, Symbol
from grader.analysis.syntax import Node
from grader.locate import sizes
from grader.locate.causes import Cause, hides_member, suspect
from grader.run.faults import Fault, at


def leaked_block(blocks: Blocks, leak: Fault) -> Block | None:
    """Of several that one line makes, the one that nothing frees."""
    made = blocks.made_at(leak.made)
    unfreed = [block for block in made if not blocks.freeing(block)]
    return next(iter(made if len(made) == 1 else unfreed), None)


def outermost_leak(blocks: Blocks, leaks: Sequence[Fault]) -> Fault:
    """The one to explain, since an object that is never deleted takes its arrays with it."""
    outermost = [
        leak
        for leak in leaks
        if not any(other.place in leak.made[1:] for other in leaks if other is not leak)
    ]
    return max(outermost or leaks, key=lambda leak: len(b.type.levels) if (b := _block(blocks, leak)) else 0)


def leak_cause(blocks: Blocks, leak: Fault) -> Cause:
    block = _block(blocks, leak)
    if leak.crashed:
        return Cause(
            [suspect(blocks, place, "The program crashes on this line.") for place in leak.calls[:1]]
        )
    if block and blocks.hidden_member(block.holder):
        return hides_member(blocks, block.holder)
    deletes = blocks.freeing(block) if block else []
    if block and not deletes and block.type.levels[0] == "*":
        return _no_delete(blocks, block)
    # If an outer level of the array was freed, the deletes were reached.
    outer = block and any(
        b.holder is block.holder and len(b.type.levels) > len(block.type.levels) for b in blocks.all
    )
    if leak.calls and not outer:
        message = (
            "The program ends here by exit(), which runs no destructor of a local object and no later line."
        )
        found = suspect(blocks, leak.calls[0], message, "Return from main instead.")
        return Cause([found], f"The program ends by exit(){at(leak.calls)} before this memory is freed.")
    if not block or not deletes:
        return Cause(
            [
                suspect(
                    blocks,
                    leak.made[0],
                    "What this line makes is never freed.",
                    "Delete it after its last use.",
                )
            ]
        )
    return (
        _through_base(blocks, deletes)
        or _never_called(blocks, block, deletes)
        or _overwritten(blocks, block, deletes)
        or _skipped(blocks, block, deletes[-1])
    )


def _block(blocks: Blocks, leak: Fault) -> Block | None:
    innermost = min(blocks.made_at(leak.made), key=lambda block: len(block.type.levels), default=None)
    return leaked_block(blocks, leak) or innermost


def _no_delete(blocks: Blocks, block: Block) -> Cause:
    name = quoted(block.name)
    how = "delete {}" if block.is_single else "delete[] {}"
    how = "free({})" if blocks.outline.library_call(block.node).endswith("alloc") else how
    fix = f"Add {quoted(how.format(block.name))}."
    # The deletes of the array's other levels show where this one is missing.
    others = [delete for delete in blocks.deletes if block.holder in blocks.holders(operand(delete))]
    level = len(block.type.levels)
    others.sort(key=lambda d: (abs(len(blocks.types.of(operand(d)).levels) - level), -d.start))
    owner = _owner(blocks, block)
    destructors = owner.defined(DESTRUCTOR) if owner else []
    found = [
        suspect(blocks, d, f"This frees {quoted(operand(d))}, but nothing frees {name}.", fix)
        for d in others[:1]
    ]
    if destructors:
        detail = f"The destructor has no delete for {name}."
        return Cause([*found, suspect(blocks, destructors[0].node, detail, fix)], detail)
    if owner and not others:
        declared = owner.own("function", DESTRUCTOR)
        detail = f"The class {quoted(owner.name)} has no destructor that frees {name}."
        found = [suspect(blocks, (declared or [owner])[0].node, detail, f"Write a destructor. {fix}")]
    else:
        detail = f"There is no delete for {name}."
    return Cause(
        [*found, suspect(blocks, block.node, f"{name} is made here, and nothing frees it.", fix)], detail
    )


def _owner(blocks: Blocks, block: Block) -> Symbol | None:
    """The class that keeps the block in a member."""
    if blocks.function_of(block.node) in blocks.outline.main:
        return None  # main made it, and at most lent it
    members = (member for found in blocks.outline.classes for member in found.own("variable"))
    return next((member.parent for member in members if block.holder in blocks.holders(member)), None)


def _through_base(blocks: Blocks, deletes: list[Node]) -> Cause | None:
    for node, base, kind in blocks.deletes_through_base():
        run = [*kind.defined(DESTRUCTOR), *blocks.outline.used_by(kind.defined(DESTRUCTOR))]
        if any(blocks.function_of(delete) in run for delete in deletes):
            message = (
                f"The {quoted(kind.name)} is deleted through a pointer to {quoted(base.name)}, "
                f"whose destructor is not virtual, so {quoted('~' + kind.name)} never runs."
            )
            fix = f"Declare the pointer as {quoted(kind.name + '*')}."
            holders = [location.symbol.node for location in blocks.writes.locations(node.last)]
            return Cause([suspect(blocks, where, message, fix) for where in (node, *holders[:1])], message)
    return None


def _never_called(blocks: Blocks, block: Block, deletes: list[Node]) -> Cause | None:
    functions = [blocks.function_of(delete) for delete in deletes]
    if any(function in blocks.outline.uses for function in functions):
        return None
    message = f"{quoted(functions[0].name)} would free {quoted(block.name)}, but nothing calls it."
    places = [*functions[0].nearest("class").defined(DESTRUCTOR), functions[0]]
    return Cause([suspect(blocks, f.node, message, "Call it from the destructor.") for f in places], message)


def _overwritten(blocks: Blocks, block: Block, deletes: list[Node]) -> Cause | None:
    """The pointer gets a second value while it still holds the block."""
    name = quoted(block.name)
    for write, _ in blocks.writes.to(block.holder):
        node = write.at
        if node.operator != "=" or node.contains(block.node) or blocks.types.of(node.first) != block.type:
            continue
        function = blocks.function_of(node)
        too_early = function is blocks.function_of(block.node) and node.start < block.node.start
        freed = any(function.body.contains(delete) and delete.start < node.start for delete in deletes)
        again = any(node.contains(other.node) for other in blocks.all)
        cleared = node.last.text in ("nullptr", "NULL", "__null", "0") and any(
            map(function.body.contains, deletes)
        )
        if (again or cleared) and not too_early and not freed:
            message = f"This overwrites {name} while it still holds a block, which can then not be freed."
            found = [suspect(blocks, node, message, "Delete the old block first, or make it only once.")]
            found += [suspect(blocks, block.node, f"This block is lost when {name} is set again.")] * again
            return Cause(found, f"{name} is overwritten before it is deleted.")
    for loop in sizes.loops_around(block.node):
        counters = sizes.variables(blocks, sizes.test_of(loop).first)
        target = block.node.enclosing("assignment_expression").first
        if (
            counters
            and target
            and not set(counters) & set(sizes.variables(blocks, target))
            and not loop.contains(block.holder.node)
            and not any(map(loop.contains, deletes))
        ):
            message = f"Each turn of the loop makes {name} anew, and the block before it is lost."
            return Cause([suspect(blocks, block.node, message, "Make it once, outside that loop.")], message)
    return None


def _skipped(blocks: Blocks, block: Block, delete: Node) -> Cause:
    """There is a delete, so it does not run for every block."""
    name, function = quoted(block.name), blocks.function_of(delete)
    start = block.node.start if function.body.contains(block.node) else function.body.start
    returns = [node for node in function.body.find("return_statement") if start < node.start < delete.start]
    returns = [node for node in returns if blocks.function_of(node) is function]
    returns.sort(
        key=lambda node: (node.first.text not in ("0", ""), -node.start)
    )  # an error's way out is rarely taken
    message = f"If this `return` is taken, {quoted(delete)} is never reached."
    early = [suspect(blocks, node, message, f"Free {name} before it.") for node in returns[:1]]
    making = sizes.loops_around(block.node)
    loops = [
        suspect(
            blocks,
            loop,
            f"Some of {name} are never freed. Compare this loop with the one that makes them.",
            f"Count as in {quoted(sizes.header(model))}.",
        )
        for loop, model in zip(sizes.loops_around(delete), making, strict=False)
        if not _count_alike(blocks, loop, model)
    ]
    here = suspect(blocks, delete, f"Some of {name} is left over. When does this delete run?")
    if early and not loops:
        conditional = [here] if delete.enclosing("if_statement") else []
        return Cause([*early, *conditional], f"A `return` comes before {quoted(delete)}.")
    return Cause([*loops, here], f"{quoted(delete)} does not run for every block.")


def _count_alike(blocks: Blocks, one: Node, other: Node) -> bool:
    same_ends = (sizes.lowest(one), sizes.excess(one)) == (sizes.lowest(other), sizes.excess(other))
    return same_ends and sizes.same_size(blocks, sizes.limit_of(one), sizes.limit_of(other))
