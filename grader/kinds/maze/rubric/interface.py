"""The `interface` row: does the maze class derive from MazeInterface, and use no STL container?"""

from collections.abc import Sequence

from grader.analysis.name_lookup import UNKNOWN, Symbol
from grader.analysis.syntax import Node
from grader.kinds.maze.rubric.maze_classes import INTERFACE, METHODS, MazeClasses, Verdict


def interface(classes: MazeClasses, containers: Sequence[Node]) -> Verdict:
    derived = [maze for maze in classes.mazes if maze in classes.derived]
    if not derived:
        for maze in classes.mazes:
            for base in filter(_may_be_the_interface, maze.with_bases()[1:]):
                return "needs_person", f"It is unclear whether {base.name} is {INTERFACE}.", [maze.node]
        return "missed", f"No maze class derives from {INTERFACE}.", classes.declaration
    maze, own = derived[0], [*classes.with_parts, *classes.methods()]
    if inside := _within(containers, own):
        return "missed", f"{maze.name} uses an STL container.", inside[:1]
    outside = [s for s in classes.outline.used_by(own) if s.kind in ("function", "variable", "class")]
    if nearby := _within(containers, outside):
        message = f"{maze.name} relies on code outside the class that uses an STL container."
        return "needs_person", message, [maze.node, nearby[0]]
    return "earned", f"{maze.name} derives from {INTERFACE} and uses no forbidden container.", [maze.node]


def _may_be_the_interface(base: Symbol) -> bool:
    abstract = any(f.node.part("default_value") and f.node.has_word("virtual") for f in base.own("function"))
    return base.kind in UNKNOWN or (abstract and not METHODS.isdisjoint(base.members))


def _within(nodes: Sequence[Node], symbols: list[Symbol]) -> list[Node]:
    return [node for node in nodes if any(symbol.node.contains(node) for symbol in symbols)]
