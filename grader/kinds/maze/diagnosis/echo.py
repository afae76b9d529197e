"""Mistakes in the first maze of an output, which should only repeat the input."""

from collections import Counter

from grader.kinds.maze import catalogue as known
from grader.kinds.maze.diagnosis.marks import substitutions
from grader.kinds.maze.drawing import Section
from grader.kinds.maze.formats import draw
from grader.kinds.maze.model import DEAD_END, EXIT, OPEN, ORDER, WALL, Maze, Shape
from grader.model.results import Mistake
from grader.support.text import common_length, excerpt, squeeze

Symbols = dict[str, str]  # what a program prints for an open cell and for a wall


def read_echo(maze: Maze, echo: Maze, second: Maze | None) -> tuple[Mistake | None, Symbols | None]:
    """The symbols are None if the drawing is of another maze altogether."""
    if echo == maze:
        return None, {}
    symbols: Symbols = {}
    for (cell, symbol), _ in Counter(zip(maze.cells, echo.cells, strict=True)).most_common():
        symbols.setdefault(cell, symbol)
    wall = symbols.get(WALL, WALL)
    if any((cell == WALL) != (mark == wall) for cell, mark in zip(maze.cells, echo.cells, strict=True)):
        place = maze.shape.describe(common_length(maze.cells, echo.cells))
        return known.MISREAD.seen(f"It first differs at {place}."), None
    if symbols == {OPEN: WALL, WALL: OPEN} and not (second and second.cells[0] in ORDER):
        return known.MISREAD.seen("Open cells and walls are swapped.", "0 is open and 1 is blocked."), None
    inner = set(echo.cells[1:-1]) - {wall}
    if len(inner) > 1 or (echo.cells[0] in ORDER + DEAD_END and OPEN in echo.cells) or inner & set("RDI*"):
        searched = echo == second or echo.cells[0] in ORDER + DEAD_END
        return (known.PRINTED_AFTER_SOLVING.seen(), {}) if searched else (None, None)
    for end in (0, maze.shape.size - 1):
        if echo.cells[end] != symbols[OPEN]:
            early = f"The first maze already shows {excerpt(echo.cells[end])} at {maze.shape.describe(end)}."
            return known.WRONG_MARKS.seen(early), symbols
    return known.WRONG_MARKS.seen(substitutions(symbols)), symbols


def misshapen(section: Section, shape: Shape) -> Mistake:
    rows = section.layers[0].rows
    drawn = Shape(len(rows), len(rows[0]), len(section.layers))
    if drawn == shape:
        return known.MISREAD.seen()
    mistake = known.WRONG_SIDES if sorted(drawn.sides) == sorted(shape.sides) else known.MISREAD
    return mistake.seen(f"You draw it {drawn} (height x width x layers); it is {shape}.")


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
                return mistake.seen(f"Where {mark} belongs, you print {what}")
    return None
