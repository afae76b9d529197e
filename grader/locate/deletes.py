"""The line behind a delete that came twice, too early, in the wrong form, or for the wrong pointer."""

from grader.analysis.blocks import Blocks, operand
from grader.analysis.name_lookup import DESTRUCTOR
from grader.analysis.syntax import Node
from grader.locate.causes import Cause, suspect
from grader.locate.copies import shared_by_copy
from grader.model.results import Place, Suspect
from grader.run.faults import FREED_BY, Fault, at


def wrong_form(blocks: Blocks, fault: Fault) -> Cause | None:
    """For objects with destructors, the checker sees this only as a bad pointer or a stray read."""
    if fault.name == "alloc-dealloc-mismatch":
        return Cause([_mismatch(blocks, fault.calls[0], fault.maker, fault.made)])
    for delete in _deletes_on(blocks, fault.calls):
        made = [block for block in blocks.all if blocks.may_hold(operand(delete), block)]
        by_new = made and all(block.node.type == "new_expression" for block in made)
        if by_new and all(block.is_single == ("[" in delete.tokens) for block in made):
            maker, where = "new" if made[0].is_single else "new[]", (blocks.outline.place(made[0].node),)
            found = _mismatch(blocks, blocks.outline.place(delete), maker, where)
            return Cause([found], f"The block from `{maker}`{at(where)} needs `{FREED_BY[maker]}`.")
    return None


def _mismatch(blocks: Blocks, delete: Place, maker: str, made: tuple[Place, ...]) -> Suspect:
    message = f"This frees a block that was made with `{maker}`{at(made)}, but not in the matching way."
    return suspect(blocks, delete, message, f"Use `{FREED_BY[maker]}`.")


def bad_delete(blocks: Blocks, fault: Fault) -> Cause:
    here = fault.calls[0]
    if not fault.freed:
        message = "This deletes a pointer that `new` did not return. Where does it get its value?"
        return Cause([suspect(blocks, here, message, "Delete only what `new` returned.")])
    for place in (*fault.freed, *fault.calls):
        if any(call.first.name.type == "destructor_name" for call in blocks.at(place, "call_expression")):
            message = "This calls the destructor, which also runs by itself when the object ends."
            return Cause([suspect(blocks, place, message, "Remove this call.")], "The destructor runs twice.")
    if copied := shared_by_copy(blocks, fault):
        return copied
    first, second = _deletes_on(blocks, fault.freed), _deletes_on(blocks, fault.calls)
    # A destructor that runs again uses the freed memory before it comes to delete it.
    levels = [blocks.types.of(operand(deletes[0])).levels for deletes in (first, second) if deletes]
    if fault.name == "double-free" or (len(levels) == 2 and levels[0] == levels[1]):
        # Of the two, the destructor's delete is the one that belongs.
        deletes = sorted([*second[:1], *first[:1]], key=lambda d: blocks.function_of(d).name == DESTRUCTOR)
        message, places = "What this frees is freed twice.", [*map(blocks.outline.place, deletes)] or [here]
        return Cause([suspect(blocks, place, message, "Free each block once.") for place in places])
    message = f"This frees memory that is still used{at(fault.calls)}."
    early = suspect(blocks, first[0] if first else fault.freed[0], message, "Delete it after its last use.")
    return Cause([early, suspect(blocks, here, f"This uses memory that was deleted{at(fault.freed)}.")])


def _deletes_on(blocks: Blocks, calls: tuple[Place, ...]) -> list[Node]:
    """The outermost first: `delete maze` before those of the destructor that it runs."""
    lines = {blocks.outline.place(delete): delete for delete in blocks.deletes}
    return [lines[place] for place in calls[::-1] if place in lines]
