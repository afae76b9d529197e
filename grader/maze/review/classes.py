"""Which classes make up the maze, whatever they are called, and the `interface` row."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from grader.results import ReviewRow
from grader.review.outline import Class, Function, Outline
from grader.review.syntax import enclosing, text

INTERFACE = "MazeInterface"
METHODS = {"setValue", "find_maze_path", "toString"}


class MazeClasses:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.code = outline, outline.code
        classes = list(outline.classes.values())
        self.interfaces = [found for found in classes if self._is_interface(found)]
        names = {found.name for found in self.interfaces}
        others = [found for found in classes if found.name not in names]
        self.derived = [found for found in others if names.intersection(outline.ancestors(found.name))]
        alike = [found for found in others if found.methods & METHODS or "maze" in found.name.lower()]
        self.mazes = self._in_use(self.derived) or self._in_use(alike) or self.derived or alike or others
        self.parts = self._with_parts(self.mazes)
        self.misparsed = any(map(_could_hide_evidence, self.code.all("ERROR")))

    def methods(self) -> list[Function]:
        names = {part.name for part in self.parts}
        return [function for function in self.outline.functions if function.owner in names]

    def _is_interface(self, found: Class) -> bool:
        abstract = found.methods >= METHODS and not found.bases and not found.fields
        renamed = abstract and any(found.name in other.bases for other in self.outline.classes.values())
        return renamed or found.name.replace("_", "").lower() == INTERFACE.lower()

    def _in_use(self, classes: list[Class]) -> list[Class]:
        """Those that something outside themselves makes an object of."""
        used: set[str] = set()
        for function in self.outline.reachable:
            used |= set(map(self.outline.resolve, self.code.words(function.body))) - {function.owner}
        for node in self.code.all("declaration", "field_declaration"):
            if node.parent and node.parent.type != "compound_statement" and "(" not in text(node):
                used |= self.code.words(node.child_by_field_name("type"))
        return [found for found in classes if found.name in used]

    def _with_parts(self, classes: list[Class]) -> list[Class]:
        """The classes, their bases, and the classes of their members."""
        found = list(classes)
        for part in found:
            held = [
                self.outline.resolve(word)
                for kind, _ in part.fields
                for word in sorted(self.code.words(kind))
            ]
            for name in (*part.bases, *held):
                if name in self.outline.classes and all(name != known.name for known in found):
                    found.append(self.outline.classes[name])
        return found


def _could_hide_evidence(error: Node) -> bool:
    statement = error.parent if error.parent and error.parent.type != "compound_statement" else error
    return not enclosing(error, "compound_statement") or bool(
        re.search(r"toString|\bnew\b|[{}]", text(statement))
    )


def interface(classes: MazeClasses, containers: Sequence[Node]) -> ReviewRow:
    code = classes.code
    derived = [maze for maze in classes.mazes if maze in classes.derived]
    if not derived:
        evidence = tuple(code.place(maze.node) for maze in classes.mazes[:1])
        return ReviewRow("interface", "missed", f"No maze class derives from {INTERFACE}.", evidence)
    methods = classes.methods()
    scopes = [part.node for part in classes.parts] + [method.node for method in methods]
    helpers = [function.node for function in classes.outline.called_from(methods)]
    name, declared = derived[0].name, (code.place(derived[0].node),)
    if inside := _within(containers, scopes):
        return ReviewRow("interface", "missed", f"{name} uses an STL container.", (code.place(inside[0]),))
    mentioned = set[str]().union(*map(code.words, scopes))
    declarations = [
        node for node in code.all("declaration") if node.parent and node.parent.type != "compound_statement"
    ]
    shared = [node for node in declarations if mentioned & code.words(node.child_by_field_name("declarator"))]
    if nearby := _within(containers, helpers + shared):
        message = f"{name} relies on code outside the class that uses an STL container."
        return ReviewRow("interface", "needs_person", message, (*declared, code.place(nearby[0])))
    return ReviewRow(
        "interface", "earned", f"{name} derives from {INTERFACE} and uses no STL container.", declared
    )


def _within(nodes: Sequence[Node], scopes: list[Node]) -> list[Node]:
    return [node for node in nodes if any(s.start_byte <= node.start_byte < s.end_byte for s in scopes)]
