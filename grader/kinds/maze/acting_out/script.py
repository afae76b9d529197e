"""What a program with given habits writes for a maze, with a blank for each character and each text.

A program is taken to fill the same blank with the same thing in every output. A cell's blank is one letter:
its mark, or one of the letters below. A text's blank has a longer name.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Literal

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.model import DEAD_END, MARKS, OPEN, WALL, Maze, follow, solve

Filling = Mapping[str, str]  # for each blank that is known so far, what the program prints there
FirstMaze = Literal["unsolved", "solved", "missing"]
# A path cell shows the move that leaves it; or so, but the start has a mark of its own; or the move before.
PathStyle = Literal["leaving", "own_start", "entering"]

BEFORE, SOLUTION, UNSOLVABLE = "before", "solution", "unsolvable"
_EARLY_START, _EARLY_EXIT, _UNVISITED, _OWN_START = "seuo"  # the first two are in the first maze


class Script:
    """`result` is the maze as the program's own search leaves it."""

    def __init__(self, maze: Maze, result: Maze, first_maze: FirstMaze, path_style: PathStyle) -> None:
        self.maze, self.result, self.first_maze, self._path_style = maze, result, first_maze, path_style
        variant, solved = maze.variant, self._solved_blanks()
        self._usual: dict[str, tuple[str, ...]] = {mark: (variant.printed(mark),) for mark in MARKS}
        self._usual |= dict.fromkeys((_EARLY_START, _EARLY_EXIT, _UNVISITED), self._usual[OPEN])
        self._usual[_OWN_START] = (variant.printed(result.cells[0]),)
        # Whoever leaves out the first maze may leave out one of the two headings with it.
        lacking, before = first_maze == "missing", f"{variant.before}\n"
        self._usual[BEFORE] = (before, *[""] * lacking)
        self._usual[SOLUTION] = (f"{variant.solution}\n", *[before] * lacking)
        self._usual[UNSOLVABLE] = (variant.unsolvable,)
        unsolved = (_EARLY_START + maze.cells[1:])[:-1] + _EARLY_EXIT
        first = {"unsolved": (maze, unsolved), "solved": (result, solved)}.get(first_maze)
        self._drawings = [*filter(None, [first]), *[(result, solved)] * result.solved]
        # Each text's blank, and the blanks of the cells that follow it.
        self.parts = [(BEFORE, ""), *(self._layers("first", first[1]) if first else ())]
        self.parts += (
            [(SOLUTION, ""), *self._layers("second", solved)] if result.solved else [(UNSOLVABLE, "")]
        )

    @property
    def search_part(self) -> int:
        """The first of the `parts` that depends on the search."""
        return 1 + self.maze.shape.layers * (self.first_maze == "unsolved")

    def _solved_blanks(self) -> str:
        result, blanks = self.result, {}
        if result.solved and self._path_style != "leaving":
            path = follow(result)
            if self._path_style == "entering":
                blanks = {there: result.cells[here] for here, there in pairwise(path[:-1])}
            blanks[0] = _OWN_START
        cells = result.edited(blanks).cells
        return cells.replace(OPEN, _UNVISITED) if self.first_maze == "unsolved" else cells

    def _layers(self, drawing: str, cells: str) -> Iterator[tuple[str, str]]:
        shape = self.maze.shape
        area = shape.height * shape.width
        for number in range(1, shape.layers + 1):
            blank = f"{drawing} maze, layer {number} of {shape.layers}"  # a heading may tell the count
            self._usual[blank] = (f"{self.maze.variant.heading(number)}\n",)
            yield blank, cells[(number - 1) * area : number * area]

    def usual(self, blank: str) -> tuple[str, ...]:
        """What may stand in this blank without being a mistake of its own."""
        return self._usual[blank]

    def acted(self, filling: Filling) -> str:
        """The output, with the lab's own spacing."""
        width, table = self.maze.shape.width, characters(filling)
        return "".join(
            "\n" * (blank in (SOLUTION, UNSOLVABLE) and self.first_maze != "missing")
            + filling[blank]
            + "".join(
                f" {' '.join(cells[at : at + width])}\n" for at in range(0, len(cells), width)
            ).translate(table)
            for blank, cells in self.parts
        )

    def printed(self, filling: Filling) -> list[str]:
        """What the program prints for each cell of the solved maze."""
        return [filling.get(blank, self.usual(blank)[0]) for blank in self._solved_blanks()]

    def shows_search(self, filling: Filling) -> bool:
        """Whether walls can be told from open cells, and most of the path from both."""
        wall, free = filling.get(WALL), filling.get(OPEN)
        if wall == "" or (wall is not None and wall == free):
            return False
        if not self.result.solved:
            return True
        blanks, unmarked = self._drawings[-1][1], ("", wall, free, filling.get(_UNVISITED))
        path = follow(self.result)[:-1]
        return not path or 2 * sum(filling[blanks[cell]] not in unmarked for cell in path) > len(path)

    def mistakes(self, filling: Filling) -> set[str]:
        """The kinds of mistake that would have to be mended for this maze to come out right."""
        variant, first_maze = self.maze.variant, self.first_maze
        made = {
            known.PRINTED_AFTER_SOLVING.kind: first_maze == "solved",
            known.NO_FIRST_MAZE.kind: first_maze == "missing",
            known.WRONG_HEADINGS.kind: any(
                filling[blank] not in self.usual(blank) for blank, _ in self.parts
            ),
        }
        kinds = {kind for kind in made if made[kind]}
        for mark, blank in {
            pair for maze, cells in self._drawings for pair in zip(maze.cells, cells, strict=True)
        }:
            wanted, found = variant.printed(mark), filling[blank]
            if found != wanted:
                like_any_open_cell = wanted == variant.printed(OPEN) and found == filling.get(OPEN)
                off_path = (mark == DEAD_END or blank == _UNVISITED) and not like_any_open_cell
                kinds.add((known.MISMARKED_DEAD_ENDS if off_path else known.WRONG_MARKS).kind)
        return kinds

    @property
    def searches_otherwise(self) -> bool:
        return self.result.printed != solve(self.maze).printed


def characters(filling: Filling) -> dict[int, str]:
    """The cells' blanks, for `str.translate`."""
    return {ord(blank): printed for blank, printed in filling.items() if len(blank) == 1}
