"""The `to_string` row: does `toString()` return the formatted maze, and is that what gets used?"""

from grader.analysis.name_lookup import Symbol
from grader.analysis.origins import Origins
from grader.analysis.outline import Outline
from grader.analysis.syntax import NAMES, Node
from grader.kinds.maze.rubric.maze_classes import MazeClasses, Verdict


def to_string(classes: MazeClasses) -> Verdict:
    def origins(method: Symbol) -> Origins:
        return Origins(classes.writes, [(method, ())], conditions=True)

    outline = classes.outline
    own = [method for method in classes.methods("toString") if method.parent in classes.with_bases]
    named = own or classes.methods("toString")
    uses = [node for node in outline.nodes if node.type in NAMES and _is_a_use(outline, node, set(named))]
    results = {method: origins(method) for method in named if method in outline.uses}
    working = [method for method, found in results.items() if _has_the_cells(classes, found)]
    if working and uses:
        message = "toString() builds the maze's text, and the program uses it."
        return "earned", message, [working[0].node, uses[0]]
    for method in () if own else classes.methods():
        result = classes.types.of(method).base
        if (result.kind, result.name) == ("std", "string") and _has_the_cells(classes, origins(method)):
            message = f"There is no toString(), but {method.name}() may do its job."
            return "needs_person", message, [method.node]
    if not named:
        return "missed", "The maze class has no toString().", classes.declaration
    if results and not any(found.inputs or found.unseen for found in results.values()):
        return "missed", "toString() does not return the maze.", [named[0].node]
    if not uses:
        return "missed", "toString() is never used to write the maze.", [named[0].node]
    return "needs_person", "It is unclear whether toString() returns the maze.", [named[0].node]


def _has_the_cells(classes: MazeClasses, origins: Origins) -> bool:
    """Whether a value depends on the input, by way of an array that outlives the call."""
    for symbol in [s for s, _ in origins.steps if isinstance(s, Symbol) and origins.inputs]:
        kind = classes.types.of(symbol)
        table = symbol.is_constant and symbol not in classes.filled
        if symbol.kind == "variable" and not symbol.is_local and not table:
            # One fixed dimension, or a string, may as well be the three sizes or a title.
            small = kind.levels == ("[]",) or (not kind.levels and kind.base.kind == "std")
            if symbol in classes.filled if small else kind.levels:
                return True
    return False


def _is_a_use(outline: Outline, name: Node, methods: set[Symbol]) -> bool:
    """A mention outside toString() itself, but for a call whose result is thrown away."""
    if name.text != "toString" or methods.isdisjoint(outline.definitions(name)):
        return False
    call = name.enclosing("call_expression")
    discarded = call.first.name is name and call.parent.type == "expression_statement" and not call.arguments
    return not discarded and methods.isdisjoint(outline.names.scope(name).outwards())
