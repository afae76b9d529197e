"""A maze, and the reference search through it.

Cells are one string in file order (layer, row, column), so that a solved maze is a maze too. They always
hold the marks below, each with one meaning. The maze's `Variant` says which characters are printed for them.
"""

import functools
from collections.abc import Callable, Iterable, Iterator

from grader.model.value import Value

OPEN, WALL, DEAD_END, EXIT = "_", "X", "*", "E"
LEFT, RIGHT, UP, DOWN, OUT, IN = "L", "R", "U", "D", "O", "I"
ORDER = LEFT + RIGHT + UP + DOWN + OUT + IN  # the six moves; a lab tries them in `Variant.order`
MARKS = OPEN + WALL + DEAD_END + EXIT + ORDER
MOVE_NAMES = {LEFT: "Left", RIGHT: "Right", UP: "Up", DOWN: "Down", OUT: "Out", IN: "In"}
MARK_NAMES = {OPEN: "an open cell", WALL: "a wall", DEAD_END: "a dead end", EXIT: "the exit", **MOVE_NAMES}
AXES = ((UP, DOWN), (LEFT, RIGHT), (OUT, IN))  # back and forth along the height, the width and the layers
_LARGE = 50_000  # cells


class Variant(Value, frozen=True):
    """What `[maze]` in lab.toml sets. Each maze carries it, so whatever has a maze follows it."""

    order: str = ORDER
    symbols: str = MARKS  # the character that is printed for each of MARKS
    before: str = "Solve Maze:"
    layer: str = "Layer {}"
    solution: str = "Solution:"
    unsolvable: str = "No Solution Exists!"

    def printed(self, cells: str) -> str:
        return cells if self.symbols == MARKS else cells.translate(_printing(self.symbols))

    def meanings(self, symbol: str) -> str:
        """The marks that are printed as this character."""
        return "".join(mark for mark, own in zip(MARKS, self.symbols, strict=True) if own == symbol)

    def heading(self, layer: int) -> str:
        return self.layer.replace("{}", str(layer))

    @property
    def shows_dead_ends(self) -> bool:
        return self.printed(DEAD_END) != self.printed(OPEN)

    @property
    def shows_moves(self) -> bool:
        """Whether a drawing tells which way the path leaves each of its cells."""
        moves = set(self.printed(ORDER))
        return len(moves) == len(ORDER) and self.printed(DEAD_END) not in moves


STANDARD = Variant()

# A program may print a character of MARKS that means something else in its lab, or nothing. In cells,
# such a character is held by its stand-in.
STAND_INS = "".join(map(chr, range(14, 14 + len(MARKS))))


@functools.lru_cache(16)
def _printing(symbols: str) -> dict[int, int]:
    return str.maketrans(MARKS + STAND_INS, symbols + MARKS)


class Shape(Value, frozen=True):
    height: int
    width: int
    layers: int

    def __str__(self) -> str:
        return f"{self.height}x{self.width}x{self.layers}"

    @property
    def size(self) -> int:
        return self.height * self.width * self.layers

    @property
    def sides(self) -> tuple[int, int, int]:
        return self.height, self.width, self.layers

    def steps(self) -> dict[str, int]:
        area = self.height * self.width
        return dict(zip(ORDER, (-1, 1, -self.width, self.width, -area, area), strict=True))

    def locate(self, cell: int) -> tuple[int, int, int]:
        """Layer, row and column, from 0."""
        line, column = divmod(cell, self.width)
        return (*divmod(line, self.height), column)

    def describe(self, cell: int) -> str:
        layer, row, column = self.locate(cell)
        return f"layer {layer + 1}, row {row + 1}, column {column + 1}"

    def neighbours(self, cell: int) -> Iterator[tuple[str, int]]:
        """Each move that stays inside, in the order of ORDER, and where it leads."""
        width, area = self.width, self.height * self.width
        column, place = cell % width, cell % area
        if column:
            yield "L", cell - 1
        if column + 1 < width:
            yield "R", cell + 1
        if place >= width:
            yield "U", cell - width
        if place + width < area:
            yield "D", cell + width
        if cell >= area:
            yield "O", cell - area
        if cell < area * (self.layers - 1):
            yield "I", cell + area


class Maze(Value, frozen=True):
    shape: Shape
    cells: str
    variant: Variant

    @property
    def printed(self) -> str:
        return self.variant.printed(self.cells)

    def with_cells(self, cells: str) -> "Maze":
        return Maze(self.shape, cells, self.variant)

    @property
    def solved(self) -> bool:
        return self.cells[-1] == EXIT

    def edited(self, marks: dict[int, str]) -> "Maze":
        cells = bytearray(self.cells.encode())
        for cell, mark in marks.items():
            cells[cell] = ord(mark)
        return self.with_cells(cells.decode())

    def flipped(self, cells: Iterable[int]) -> "Maze":
        return self.edited({cell: OPEN if self.cells[cell] == WALL else WALL for cell in cells})

    def layers(self) -> list[list[str]]:
        height, width, _ = self.shape.sides
        rows = [self.cells[start : start + width] for start in range(0, len(self.cells), width)]
        return [rows[start : start + height] for start in range(0, len(rows), height)]


class Padded:
    """A maze's cells with a wall after each row and layer, so that a search needs no bounds checks."""

    def __init__(self, maze: Maze) -> None:
        self._shape = shape = maze.shape
        self._variant = maze.variant
        self._padded = Shape(shape.height + 1, shape.width + 1, shape.layers + 1)
        self.steps = self._padded.steps()
        gap = WALL * (shape.width + 2)
        body = "".join(WALL.join(layer) + gap for layer in maze.layers())
        # A step back from the first cells wraps round to the last layer, which is all wall.
        self.cells = bytearray((body + WALL * self.steps["I"]).encode())
        self.exit = self.index(shape.size - 1)

    def index(self, cell: int) -> int:
        line = cell // self._shape.width
        return cell + line + line // self._shape.height * self._padded.width

    def maze(self) -> Maze:
        shape = self._shape
        starts = map(self.index, range(0, shape.size, shape.width))
        cells = b"".join(self.cells[start : start + shape.width] for start in starts)
        return Maze(shape, cells.decode(), self._variant)


def solve(maze: Maze, order: str = "") -> Maze:
    """The maze as the handout's backtracking search leaves it; by default, in the order of its variant."""
    return _cached_search(maze.shape.size > _LARGE)(maze, order or maze.variant.order)


@functools.cache
def _cached_search(large: bool) -> Callable[[Maze, str], Maze]:
    """Large mazes have a cache of their own, so that a stream of small ones cannot push them out."""
    return functools.lru_cache(64)(_search)


def _search(maze: Maze, order: str) -> Maze:
    padded = Padded(maze)
    cells, goal, free, dead = padded.cells, padded.exit, ord(OPEN), ord(DEAD_END)
    moves = [(ord(move), padded.steps[move]) for move in order]
    trail, here = bytearray(), 0
    step_of = dict(moves)
    while here != goal:
        for mark, step in moves:
            if cells[here + step] == free:
                cells[here] = mark
                trail.append(mark)
                here += step
                break
        else:
            cells[here] = dead
            if not trail:
                return padded.maze()
            here -= step_of[trail.pop()]
    cells[goal] = ord(EXIT)
    return padded.maze()


@functools.lru_cache(8)
def follow(marked: Maze) -> list[int]:
    """The cells that the arrows lead through from the start, until they end, leave the maze or loop."""
    shape, cells = marked.shape, marked.cells
    area = shape.height * shape.width
    spans = (shape.width, shape.width, area, area, shape.size, shape.size)  # a move stays within its span
    moves = {move: (step, span) for (move, step), span in zip(shape.steps().items(), spans, strict=True)}
    path, seen, here = [0], bytearray(shape.size), 0
    while cells[here] in moves:
        step, span = moves[cells[here]]
        seen[here], there = True, here + step
        if there // span != here // span or seen[there]:
            break
        path.append(here := there)
    return path


def is_legal(maze: Maze, path: list[int]) -> bool:
    return path[-1] == maze.shape.size - 1 and all(maze.cells[cell] == OPEN for cell in path)
