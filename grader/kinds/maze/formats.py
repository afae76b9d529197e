"""The lab's two file formats: the input that describes a maze, and the output that answers it."""

import functools
import re

from grader.kinds.maze.model import OPEN, WALL, Maze, Shape, solve
from grader.model.runs import Case
from grader.support.errors import InputError
from grader.support.text import count, excerpt

MAX_CELLS = 8_000_000
FIRST_HEADING, SOLUTION_HEADING, NO_SOLUTION = "Solve Maze:", "Solution:", "No Solution Exists!"
LAYER_HEADING = "Layer {}"

_TO_MARKS = str.maketrans("01", OPEN + WALL)
_TO_DIGITS = str.maketrans(OPEN + WALL, "01")
_SEPARATORS = str.maketrans(",;", "  ")


def read_maze(text: str, name: str = "maze") -> Maze:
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
    return Maze(shape, "".join(rows).translate(_TO_MARKS))


def write_input(maze: Maze) -> str:
    """LF, single spaces and no final newline: the one form that every real solution reads."""
    layers = ("\n".join(" ".join(row) for row in layer) for layer in maze.layers())
    return "\n\n".join([" ".join(map(str, maze.shape.sides)), *layers]).translate(_TO_DIGITS)


def draw(maze: Maze, first_layer: int = 1) -> str:
    return "".join(
        LAYER_HEADING.format(number) + "\n" + "".join(f" {' '.join(row)}\n" for row in layer)
        for number, layer in enumerate(maze.layers(), first_layer)
    )


def write_answer(maze: Maze, result: Maze) -> str:
    ending = f"{SOLUTION_HEADING}\n{draw(result)}" if result.solved else NO_SOLUTION
    return f"{FIRST_HEADING}\n{draw(maze)}\n{ending}"


def case_of(maze: Maze) -> Case:
    """The maze and its answer as text, which is all that the stages know of."""
    right = solve(maze)
    title = str(maze.shape) + ("" if right.solved else ", no solution")
    return Case(title, write_input(maze), write_answer(maze, right))


@functools.lru_cache(64)
def maze_of(case: Case) -> Maze:
    return read_maze(case.input)


def is_answer(text: str) -> bool:
    """Whether the text is just what the reference writes for the maze that it begins with."""
    layers = re.split(r"Layer \d+\n", text.partition("\n\n")[0])[1:]
    cells = "".join("".join(layers).split())
    height = layers[0].strip().count("\n") + 1 if layers else 0
    if not cells or cells.strip(OPEN + WALL) or len(cells) % (height * len(layers)):
        return False
    maze = Maze(Shape(height, len(cells) // (height * len(layers)), len(layers)), cells)
    return text == write_answer(maze, solve(maze))
