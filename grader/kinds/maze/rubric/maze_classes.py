"""Which classes make up the maze, whatever they are called."""

from grader.analysis.graph_search import reachable
from grader.analysis.name_lookup import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import Node
from grader.analysis.writes import Writes
from grader.model.results import ReviewState

# The names that the handout prescribes. No other name of the program's plays a part.
INTERFACE = "MazeInterface"
SET_VALUE, SEARCH, TO_STRING = "setValue", "find_maze_path", "toString"
METHODS = {SET_VALUE, SEARCH, TO_STRING}

Verdict = tuple[ReviewState, str, list[Node]]  # with its message and its evidence


class MazeClasses:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.types, self.writes = outline, outline.types, Writes(outline)
        bases = {base for found in outline.classes for base in found.bases}
        self.interfaces = [
            found
            for found in outline.classes
            if found.name == INTERFACE or (found in bases and _is_like_interface(found))
        ]
        others = [found for found in outline.classes if found not in self.interfaces]
        others.sort(key=lambda found: (found in bases, -len(METHODS & found.members.keys())))
        self.derived = [found for found in others if set(self.interfaces).intersection(found.with_bases())]
        used = [found for found in others if found in outline.uses]
        self.mazes = [found for found in used if found in self.derived] or used or self.derived or others
        self.declaration = [maze.node for maze in self.mazes[:1]]  # the evidence for what is missing
        self.with_bases = list(dict.fromkeys(found for maze in self.mazes for found in maze.with_bases()))
        self.with_parts = reachable(self.mazes, self._parts)
        self.filled = set(outline.used_by(self.methods(SET_VALUE)))

    def methods(self, name: str | None = None) -> list[Symbol]:
        return [method for found in self.with_parts for method in found.defined(name)]

    def _parts(self, whole: Symbol) -> list[Symbol]:
        """Its bases, and the classes of its members."""
        held = reachable(map(self.types.of, whole.own("variable")), lambda kind: kind.arguments)
        return [part for part in [*whole.bases, *(kind.base for kind in held)] if part.kind == "class"]


def _is_like_interface(found: Symbol) -> bool:
    return found.members.keys() >= METHODS and not found.bases and not found.own("variable")
