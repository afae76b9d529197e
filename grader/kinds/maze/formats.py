"""The lab's two file formats: the input that describes a maze, and the output that answers it."""

import functools
import re
from typing import cast

from grader.kinds.maze.model import (
    DEAD_END,
    EXIT,
    MARKS,
    OPEN,
    ORDER,
    STAND_INS,
    STANDARD,
    WALL,
    Maze,
    Shape,
    Variant,
    solve,
)
from grader.model.runs import Case
from grader.support.errors import InputError
from grader.support.text import count, excerpt

MAX_CELLS = 8_000_000

_TO_MARKS = str.maketrans("01", OPEN + WALL)
_TO_DIGITS = str.maketrans(OPEN + WALL, "01")
_SEPARATORS = str.maketrans(",;", "  ")


class MazeCase(Case, frozen=True):
    variant: Variant


def read_maze(text: str, name: str = "maze", variant: Variant = STANDARD) -> Maze:
    """Spacing and blank lines are free. Anything else that is off raises InputError with its line."""
    numbered = enumerate(text.translate(_SEPARATORS).split("\n"), 1)
    lines = ((number, values) for number, line in numbered if (values := line.split()))

    def refuse(number: int, problem: str) -> InputError:
        return InputError(f"{name}, line {number}: {problem}")

    number, header = next(lines, (1, []))
    if len(header) != 3 or not all(re.fullmatch(r"0*[1-9][0-9]{0,99}", side) for side in header):
        found = f'"{excerpt(" ".join(header), 30)}"' if header else "nothing"
        raise refuse(number, f"expected height, width and layers as three numbers above 0, found {found}.")
    shape = Shape(*(int(side.lstrip("0")) for side in header))
    if shape.size > MAX_CELLS:
        raise refuse(number, f"{excerpt(str(shape))} is past the limit of {MAX_CELLS:,} cells.")
    rows: list[str] = []
    wanted = shape.height * shape.layers
    for number, values in lines:
        row = "".join(values)
        if len(rows) == wanted:
            raise refuse(number, f"a {shape} maze has {count(wanted, 'row')}, and this is one more.")
        if len(row) != len(values) or row.strip("01"):
            odd = next(value for value in values if value not in ("0", "1"))
            raise refuse(number, f'"{excerpt(odd, 20)}" is not 0 or 1.')
        if len(row) != shape.width:
            raise refuse(number, f"this row has {count(len(row), 'value')}; the width is {shape.width}.")
        if not rows and row[0] == "1":
            raise refuse(number, "the start (the first cell) is blocked; it must be 0.")
        rows.append(row)
        if len(rows) == wanted and row[-1] == "1":
            raise refuse(number, "the exit (the last cell) is blocked; it must be 0.")
    if len(rows) < wanted:
        raise refuse(number, f"the file ends after {count(len(rows), 'row')}; a {shape} maze has {wanted}.")
    return Maze(shape, "".join(rows).translate(_TO_MARKS), variant)


def write_input(maze: Maze) -> str:
    """LF, single spaces and no final newline: the one form that every real solution reads."""
    layers = ("\n".join(" ".join(row) for row in layer) for layer in maze.layers())
    return "\n\n".join([" ".join(map(str, maze.shape.sides)), *layers]).translate(_TO_DIGITS)


def draw(maze: Maze, first_layer: int = 1) -> str:
    return "".join(
        maze.variant.heading(number) + "\n" + "".join(f" {' '.join(row)}\n" for row in layer)
        for number, layer in enumerate(maze.with_cells(maze.printed).layers(), first_layer)
    )


def as_meant(maze: Maze, printed: str) -> Maze:
    """The marks behind the characters that a program printed for this maze's cells.

    A shared character is read by its place. Where that does not tell, it is read as the first of open, wall,
    a move and dead end that it may be: see `Variant.shows_dead_ends` and `shows_moves`.
    """
    variant = maze.variant
    if variant.symbols == MARKS:
        return maze.with_cells(printed)
    least_likely_first = EXIT + DEAD_END + ORDER + WALL + OPEN
    table = str.maketrans(MARKS + STAND_INS, STAND_INS + "?" * len(STAND_INS))
    table |= str.maketrans(variant.printed(least_likely_first), least_likely_first)
    cells = printed.translate(table)
    if variant.printed(DEAD_END) == variant.printed(WALL):
        pairs = zip(maze.cells, cells, strict=True)
        cells = "".join(DEAD_END if pair == (OPEN, WALL) else pair[1] for pair in pairs)
    if printed[-1] == variant.printed(EXIT):
        beside = [cells[cell] for _, cell in maze.shape.neighbours(maze.shape.size - 1)]
        if cells[-1] != OPEN or not beside or any(mark in ORDER for mark in beside):
            cells = cells[:-1] + EXIT
    return maze.with_cells(cells)


def write_answer(maze: Maze, result: Maze) -> str:
    variant = maze.variant
    ending = f"{variant.solution}\n{draw(result)}" if result.solved else variant.unsolvable
    return f"{variant.before}\n{draw(maze)}\n{ending}"


def case_of(maze: Maze) -> Case:
    """The maze and its answer as text, which is all that the stages know of."""
    right = solve(maze)
    title = str(maze.shape) + ("" if right.solved else ", no solution")
    return MazeCase(title, write_input(maze), write_answer(maze, right), maze.variant)


@functools.lru_cache(64)
def maze_of(case: Case) -> Maze:
    return read_maze(case.input, variant=cast(MazeCase, case).variant)


def is_answer(text: str, variant: Variant) -> bool:
    """Whether the text is just what the reference writes for the maze that it begins with."""
    heading = re.escape(variant.layer).replace(re.escape("{}"), r"\d+")
    layers = re.split(f"(?m)^{heading}\n", text.partition("\n\n")[0])[1:]
    cells = "".join("".join(layers).split())
    height = layers[0].strip().count("\n") + 1 if layers else 0
    if not cells or cells.strip(variant.printed(OPEN + WALL)) or len(cells) % (height * len(layers)):
        return False
    shape = Shape(height, len(cells) // (height * len(layers)), len(layers))
    maze = Maze(shape, cells.translate(str.maketrans(variant.printed(OPEN + WALL), OPEN + WALL)), variant)
    return text == write_answer(maze, solve(maze))
