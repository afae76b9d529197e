"""Mistakes in the first maze of an output, which should only repeat the input."""

from collections import Counter

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.diagnosis.drawn_path import substitutions
from grader.kinds.maze.formats import draw
from grader.kinds.maze.model import DEAD_END, EXIT, OPEN, ORDER, WALL, Maze, Shape
from grader.kinds.maze.parse import Section
from grader.model.results import Mistake
from grader.support.text import common_length, excerpt, squeeze

Symbols = dict[str, str]  # what a program prints for an open cell and for a wall


def read_first_maze(maze: Maze, first: Maze, second: Maze | None) -> tuple[Mistake | None, Symbols | None]:
    """The symbols are None if the drawing is of another maze altogether."""
    if first == maze:
        return None, {}
    symbols: Symbols = {}
    for (cell, symbol), _ in Counter(zip(maze.cells, first.cells, strict=True)).most_common():
        symbols.setdefault(cell, symbol)
    wall = symbols.get(WALL, WALL)
    if any((cell == WALL) != (mark == wall) for cell, mark in zip(maze.cells, first.cells, strict=True)):
        place = maze.shape.describe(common_length(maze.cells, first.cells))
        return known.MISREAD.found(f"It first differs at {place}."), None
    if symbols == {OPEN: WALL, WALL: OPEN} and not (second and second.cells[0] in ORDER):
        return known.MISREAD.found("Open cells and walls are swapped.", "0 is open and 1 is blocked."), None
    inner = set(first.cells[1:-1]) - {wall}
    if len(inner) > 1 or (first.cells[0] in ORDER + DEAD_END and OPEN in first.cells) or inner & set("RDI*"):
        is_marked = first == second or first.cells[0] in ORDER + DEAD_END
        return (known.PRINTED_AFTER_SOLVING.found(), {}) if is_marked else (None, None)
    for end in (0, maze.shape.size - 1):
        if first.cells[end] != symbols[OPEN]:
            early = f"The first maze already shows {excerpt(first.cells[end])} at {maze.shape.describe(end)}."
            return known.WRONG_MARKS.found(early), symbols
    return known.WRONG_MARKS.found(substitutions(symbols)), symbols


def misshapen(section: Section, shape: Shape) -> Mistake:
    rows = section.layers[0].rows
    drawn = Shape(len(rows), len(rows[0]), len(section.layers))
    if drawn == shape:
        return known.MISREAD.found()
    mistake = known.WRONG_SIDES if sorted(drawn.sides) == sorted(shape.sides) else known.MISREAD
    return mistake.found(f"You draw it {drawn} (height x width x layers); it is {shape}.")


def misprinted_mark(maze: Maze, right: Maze, output: str) -> Mistake | None:
    """One kind of cell printed as no character or as two, which leaves no grid to read."""
    wanted, written = [maze, right] if right.solved else [maze], squeeze(output)
    for mark in sorted({mark for drawing in wanted for mark in set(drawing.cells)}):
        gapped = [squeeze(draw(Maze(m.shape, m.cells.replace(mark, "?")))) for m in wanted]
        for printed in ("", *(mark + other for other in OPEN + WALL + DEAD_END + EXIT + ORDER)):
            if all(drawing.replace("?", printed) in written for drawing in reversed(gapped)):
                mistake = known.MISMARKED_DEAD_ENDS if mark == DEAD_END else known.WRONG_MARKS
                what = (
                    f"{' '.join(printed)}: is a `break` or an `else` missing?"
                    if printed
                    else "a space or nothing."
                )
                return mistake.found(f"Where {mark} belongs, you print {what}")
    return None
