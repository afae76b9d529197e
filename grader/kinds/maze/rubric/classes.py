"""Which classes make up the maze, whatever they are called, and the `interface` row."""

from collections.abc import Sequence

from tree_sitter import Node

from grader.analysis.flow import Flow
from grader.analysis.names import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import NAMES, has_word, part, text
from grader.model.results import ReviewRow, ReviewState

# The names that the handout prescribes. No other name of the program's plays a part.
INTERFACE = "MazeInterface"
METHODS = {"setValue", "find_maze_path", "toString"}


class MazeClasses:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.code, self.types = outline, outline.code, outline.types
        self.flow = Flow(outline)
        bases = {base for found in outline.classes for base in found.lineage()[1:]}
        self.interfaces = [
            found
            for found in outline.classes
            if found.name == INTERFACE or (found in bases and _is_like_interface(found))
        ]
        others = [found for found in outline.classes if found not in self.interfaces]
        others.sort(key=lambda found: (found in bases, -len(METHODS & found.members.keys())))
        self.derived = [found for found in others if set(self.interfaces).intersection(found.lineage())]
        used = [found for found in others if found in outline.uses]
        self.mazes = [found for found in used if found in self.derived] or used or self.derived or others
        self.parts = self._with_parts(self.mazes)
        self.filled = set(outline.used_by(self.methods("setValue")))
        self.misparsed = any(map(self._could_hide_evidence, self.code.all("ERROR")))

    def methods(self, name: str | None = None) -> list[Symbol]:
        return [method for found in self.parts for method in found.own("function", name) if method.body]

    def fields(self) -> list[Symbol]:
        lineage = dict.fromkeys(found for maze in self.mazes for found in maze.lineage())
        return [member for found in lineage for member in found.own("variable")]

    def row(self, name: str, state: ReviewState, message: str, *evidence: Node) -> ReviewRow:
        return ReviewRow(name, state, message, tuple(dict.fromkeys(map(self.code.place, evidence))))

    def _with_parts(self, classes: list[Symbol]) -> list[Symbol]:
        """The classes, their bases, and the classes of their members."""
        found = list(classes)
        for known in found:
            held = [self.types.of(member) for member in known.own("variable")]
            for kind in held:
                held += kind.arguments
            for other in dict.fromkeys([*known.bases, *(kind.base for kind in held)]):
                if other.kind == "class" and other not in found:
                    found.append(other)
        return found

    def _could_hide_evidence(self, error: Node) -> bool:
        parent = self.code.parent(error)
        statement = error if parent.type == "compound_statement" else parent
        tokens = {token.type for node in self.code.all("ERROR", within=error) for token in node.children}
        return (
            not self.code.enclosing(error, "compound_statement")
            or bool(tokens & {"new", "{", "}"} or self.code.all("new_expression", within=statement))
            or "toString" in map(text, self.code.all(*NAMES, within=statement))
        )


def _is_like_interface(found: Symbol) -> bool:
    return found.members.keys() >= METHODS and not found.bases and not found.own("variable")


def _is_abstract(found: Symbol) -> bool:
    return any(
        part(method.node, "default_value") and has_word(method.node, "virtual")
        for method in found.own("function")
    )


def interface(classes: MazeClasses, containers: Sequence[Node]) -> ReviewRow:
    def row(state: ReviewState, message: str, *evidence: Node) -> ReviewRow:
        return classes.row("interface", state, message, *evidence)

    derived = [maze for maze in classes.mazes if maze in classes.derived]
    if not derived:
        for maze in classes.mazes:
            for base in maze.lineage()[1:]:
                if base.kind in ("placeholder", "unknown") or (
                    _is_abstract(base) and METHODS & base.members.keys()
                ):
                    return row(
                        "needs_person", f"It is unclear whether {base.name} is {INTERFACE}.", maze.node
                    )
        return row("missed", f"No maze class derives from {INTERFACE}.", *(m.node for m in classes.mazes[:1]))
    maze, own = derived[0], [*classes.parts, *classes.methods()]
    if inside := _within(containers, own):
        return row("missed", f"{maze.name} uses an STL container.", inside[0])
    outside = [
        used for used in classes.outline.used_by(own) if used.kind in ("function", "variable", "class")
    ]
    if nearby := _within(containers, outside):
        message = f"{maze.name} relies on code outside the class that uses an STL container."
        return row("needs_person", message, maze.node, nearby[0])
    return row("earned", f"{maze.name} derives from {INTERFACE} and uses no STL container.", maze.node)


def _within(nodes: Sequence[Node], symbols: list[Symbol]) -> list[Node]:
    scopes = [symbol.node for symbol in symbols]
    return [node for node in nodes if any(s.start_byte <= node.start_byte < s.end_byte for s in scopes)]
