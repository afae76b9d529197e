"""The `to_string` row: does `toString()` return the formatted maze, and is that what gets used?"""

from tree_sitter import Node

from grader.analysis.flow import Origins
from grader.analysis.names import Symbol
from grader.analysis.syntax import NAMES, children, last_name, part, text
from grader.kinds.maze.rubric.classes import MazeClasses
from grader.model.results import ReviewRow, ReviewState


def to_string(classes: MazeClasses) -> ReviewRow:
    def row(state: ReviewState, message: str, *evidence: Node) -> ReviewRow:
        return classes.row("to_string", state, message, *evidence)

    def origins(method: Symbol) -> Origins:
        return classes.flow.origins(method, conditions=True)

    outline = classes.outline
    lineage = {found for maze in classes.mazes for found in maze.lineage()}
    named = classes.methods("toString")
    named = [method for method in named if method.parent in lineage] or named
    uses = [node for node in outline.nodes if node.type in NAMES and _is_a_use(classes, node, named)]
    results = {method: origins(method) for method in named if method in outline.uses}
    working = [method for method, found in results.items() if _has_the_cells(classes, found)]
    if working and uses:
        return row(
            "earned", "toString() builds the maze's text, and the program uses it.", working[0].node, uses[0]
        )
    for method in classes.methods() if not any(found.parent in lineage for found in named) else ():
        kind = classes.types.of(method)
        if (
            kind.base.kind == "std"
            and kind.base.name == "string"
            and _has_the_cells(classes, origins(method))
        ):
            return row(
                "needs_person", f"There is no toString(), but {method.name}() may do its job.", method.node
            )
    if not named:
        return row("missed", "The maze class has no toString().", *(maze.node for maze in classes.mazes[:1]))
    if results and not any(found.input or found.unseen for found in results.values()):
        return row("missed", "toString() does not return the maze.", named[0].node)
    if not uses:
        return row("missed", "toString() is never used to write the maze.", named[0].node)
    return row("needs_person", "It is unclear whether toString() returns the maze.", named[0].node)


def _has_the_cells(classes: MazeClasses, origins: Origins) -> bool:
    """Whether a value depends on the input, by way of an array that outlives the call."""
    for symbol in origins.symbols if origins.input else ():
        kind = classes.types.of(symbol)
        table = symbol.is_constant and symbol not in classes.filled
        if symbol.kind == "variable" and not symbol.is_local and not table:
            # One fixed dimension, or a string, may as well be the three sizes or a title.
            small = kind.levels == ("[]",) or (not kind.levels and kind.base.kind == "std")
            if symbol in classes.filled if small else kind.levels:
                return True
    return False


def _is_a_use(classes: MazeClasses, name: Node, methods: list[Symbol]) -> bool:
    """A mention outside toString() itself, but for a call whose result is thrown away."""
    code, outline = classes.code, classes.outline
    if text(name) != "toString" or set(methods).isdisjoint(outline.definitions(name)):
        return False
    if not set(methods).isdisjoint(outline.names.scope(name).outwards()):
        return False
    call = code.enclosing(name, "call_expression")
    if call is None or last_name(call.named_children[0]) != name:
        return True
    return code.parent(call).type != "expression_statement" or bool(children(part(call, "arguments")))
