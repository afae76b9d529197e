"""Objects that are copied by accident: passed or returned by value, or assigned."""

from collections.abc import Iterator

from grader.analysis.blocks import Blocks, quoted
from grader.analysis.name_lookup import CONSTRUCTOR, DESTRUCTOR, Symbol
from grader.analysis.syntax import NAMES, Node
from grader.locate.causes import Cause, suspect
from grader.model.results import Suspect
from grader.model.value import Value
from grader.run.faults import Fault

_EXISTING = ("identifier", "field_expression", "pointer_expression", "subscript_expression")


class _Copy(Value, frozen=True):
    kind: Symbol
    node: Node  # where the copy is made
    target: Symbol | None = None  # a parameter, a variable, or a function for its result


def shared_by_copy(blocks: Blocks, fault: Fault) -> Cause | None:
    """A destructor freed the block, in a class whose copies share it."""
    freed = [
        node for place in fault.freed for node in blocks.at(place, "delete_expression", "call_expression")
    ]
    owners = {function.parent for function in map(blocks.function_of, freed) if function.name == DESTRUCTOR}
    copies = [copy for copy in _copies(blocks) if copy.kind in owners and not _has_own(blocks, copy)]
    if not copies:
        return None
    copy = min(copies, key=lambda copy: blocks.outline.place(copy.node) not in fault.freed)
    kind, target = quoted(copy.kind.name), copy.target
    shares = "The copy shares its arrays with the original, and whichever ends first frees them for both."
    if target and target.is_parameter:
        message, fix = (
            f"The {kind} is passed by value, which copies it.",
            f"Pass it as {quoted(copy.kind.name + '&')}.",
        )
        nodes = [target.node, copy.node]
    else:
        message, fix, nodes = (
            f"This copies a {kind}.",
            "Use the one object, by a reference or a pointer.",
            [copy.node],
        )
    return Cause(
        [suspect(blocks, node, f"{message} {shares}", fix) for node in nodes], f"A {kind} is copied. {shares}"
    )


def changed_copies(blocks: Blocks) -> Iterator[Suspect]:
    """Parameters that are changed and then thrown away, while the caller goes on with the original."""
    for copy in _copies(blocks):
        parameter, members = copy.target, copy.kind.own("variable")
        shallow = any("*" in blocks.types.of(member).levels for member in members) and not _has_own(
            blocks, copy
        )
        if shallow or not parameter or not parameter.is_parameter or not parameter.parent:
            continue
        uses = _mentions(blocks, parameter.parent.body, parameter)
        originals = [location.symbol for location in blocks.writes.locations(copy.node)]
        later = [
            use
            for original in originals
            for use in _mentions(blocks, blocks.function_of(copy.node).body, original)
        ]
        if (
            not uses
            or uses[-1].parent.type != "field_expression"
            or not later
            or later[-1].start < copy.node.end
        ):
            continue
        methods = blocks.outline.callees.get(uses[-1].parent.parent, [])
        run = {*methods, *blocks.outline.used_by(methods)}
        if any(
            blocks.function_of(write.at) in run for member in members for write, _ in blocks.writes.to(member)
        ):
            message = (
                f"{quoted(parameter.name)} is passed by value, so {quoted(uses[-1].parent.parent)} changes "
                f"a copy. The caller's {quoted(copy.node)} stays as it was."
            )
            yield Suspect.at(
                blocks.outline.place(parameter.node),
                message,
                "reading",
                f"Pass it as {quoted(copy.kind.name + '&')}.",
            )


def _mentions(blocks: Blocks, body: Node, symbol: Symbol) -> list[Node]:
    return [name for name in body.find(*NAMES) if symbol in blocks.types.meanings(name)]


def _copies(blocks: Blocks) -> list[_Copy]:
    types, found = blocks.types, []
    for target, value, _ in blocks.outline.bindings:
        kind = types.of(target)
        if kind.is_object and not target.is_reference and value.type in _EXISTING and types.of(value) == kind:
            found.append(_Copy(kind.base, value, target))
    for node in blocks.outline.nodes:
        if node.type == "assignment_expression" and types.of(node.first).is_object:
            found.append(_Copy(types.of(node.first).base, node))
        elif (variable := blocks.outline.names.declared.get(node)) and types.of(variable).is_object:
            given = types.initial(variable).arguments  # `Grid second(first)`
            if (
                len(given) == 1
                and not variable.is_reference
                and types.of(given[0].first or given[0]).base is types.of(variable).base
            ):
                found.append(_Copy(types.of(variable).base, node, variable))
    # A local variable that is returned is usually built in place.
    return sorted(found, key=lambda copy: bool(copy.target and copy.target.kind == "function"))


def _has_own(blocks: Blocks, copy: _Copy) -> bool:
    """Whether the class says itself how this copy is made."""
    functions = copy.kind.defined(CONSTRUCTOR if copy.target else "operator=")
    return any([blocks.types.of(given).base for given in f.parameters] == [copy.kind] for f in functions)
