"""Mistakes in the first maze of an output, which should only repeat the input."""

from collections import Counter
from itertools import product

from msgspec.structs import replace

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.diagnosis.drawn_path import substitutions
from grader.kinds.maze.formats import draw
from grader.kinds.maze.model import DEAD_END, MARK_NAMES, MARKS, OPEN, ORDER, WALL, Maze, Shape, Variant
from grader.kinds.maze.parse import Section
from grader.model.results import Mistake
from grader.support.text import excerpt, printable, squeeze

Symbols = dict[str, str]  # what a program prints for an open cell and for a wall
_MAX_MARK_LENGTH, _MAX_TEXT_LINES = 3, 20


def read_first_maze(maze: Maze, first: Maze, second: Maze | None) -> tuple[Mistake | None, Symbols | None]:
    """The symbols are None if the drawing is of another maze altogether."""
    if first.printed == maze.printed:
        return None, {}
    variant = maze.variant
    if variant.printed(DEAD_END) == variant.printed(WALL):  # before a search, it is a wall
        first = first.with_cells(first.cells.replace(DEAD_END, WALL))
    shape, pairs = maze.shape, list(zip(maze.cells, first.cells, strict=True))
    symbols: Symbols = {}
    for (cell, symbol), _ in Counter(pairs).most_common():
        symbols.setdefault(cell, symbol)
    wall = symbols.get(WALL, WALL)
    changed = known.in_first_maze(shape, next(at for at, (cell, mark) in enumerate(pairs) if cell != mark))

    def misread(usual: Symbols) -> tuple[Mistake, None]:
        at = next(at for at, (cell, mark) in enumerate(pairs) if mark != usual[cell])
        return known.MISREAD.found(
            f"It differs at {shape.describe(at)}.", spot=known.in_first_maze(shape, at)
        ), None

    if any((cell == WALL) != (mark == wall) for cell, mark in pairs):
        is_own = wall != symbols[OPEN] and not {wall, symbols[OPEN]} <= {OPEN, WALL}
        return misread({OPEN: symbols[OPEN], WALL: wall} if is_own else {OPEN: OPEN, WALL: WALL})
    if symbols == {OPEN: WALL, WALL: OPEN} and not (second and second.cells[0] in ORDER):
        return known.MISREAD.found("Open cells and walls are swapped.", "0 is open and 1 is blocked."), None
    inner, varied = set(first.cells[1:-1]) - {wall}, len(set(first.cells) - {wall}) > 1
    if varied and (first.cells[0] in ORDER + DEAD_END or (len(inner) > 1 and first == second)):
        return known.PRINTED_AFTER_SOLVING.found(spot=changed), {}
    if len(inner) > 1:
        return misread(symbols)
    for end in (0, shape.size - 1):
        if first.cells[end] != symbols[OPEN]:
            early = f"The first maze already shows {excerpt(first.printed[end])} at {shape.describe(end)}."
            later = "Mark that cell only once the search has begun."
            return known.WRONG_MARKS.found(early, later, spot=known.in_first_maze(shape, end)), symbols
    rule = f"An open cell is {variant.printed(OPEN)}, and a wall is {variant.printed(WALL)}."
    return replace(substitutions(variant, symbols, changed), advice=rule), symbols


def misshapen(section: Section, shape: Shape) -> Mistake:
    rows = section.layers[0].rows
    drawn = Shape(len(rows), len(rows[0]), len(section.layers))
    if drawn == shape or drawn.size != len(section.cells):
        return known.MISREAD.found()
    mistake = known.WRONG_SIDES if sorted(drawn.sides) == sorted(shape.sides) else known.MISREAD
    return mistake.found(f"You draw it {drawn} (height x width x layers); it is {shape}.")


def misprinted_mark(maze: Maze, right: Maze, output: str) -> Mistake | None:
    """One kind of cell printed as no character or as two, which leaves no grid to read."""
    wanted, written = [maze, right] if right.solved else [maze], squeeze(output)
    if all(squeeze(draw(drawing)) in written for drawing in wanted):
        return None
    variant = maze.variant
    for mark in sorted({mark for drawing in wanted for mark in set(drawing.cells)}):
        gapped = [squeeze(draw(m.with_cells(m.cells.replace(mark, "\0")))) for m in wanted]
        for printed in ("", *(variant.printed(mark + other) for other in MARKS)):
            if all(drawing.replace("\0", printed) in written for drawing in reversed(gapped)):
                return misprinted(variant, mark, printed)
    return None


def other_marks(maze: Maze, output: str) -> Mistake | None:
    """The first maze is the input's, row by row, but with marks that are not one character each."""
    layers = [list(layer) for layer in maze.layers()]
    rows = [row for layer in layers for row in layer]
    lines = list(filter(None, map(squeeze, output.split("\n"))))
    at, telling = max(enumerate(rows), key=lambda numbered: len(set(numbered[1])))
    tables = (
        _table(telling, line, {OPEN: free, WALL: wall})
        for line in lines[: 2 * at + _MAX_TEXT_LINES]
        for free, wall in product(range(_MAX_MARK_LENGTH + 1), repeat=2)
        if (free, wall) != (1, 1) and free * telling.count(OPEN) + wall * telling.count(WALL) == len(line)
    )
    text, variant = "\n".join(["", *lines, ""]), maze.variant
    for table in filter(None, tables):
        place, marks = 0, str.maketrans(table)
        for layer in layers:
            drawn = "".join(f"\n{line}" for row in layer if (line := row.translate(marks)))
            if (place := text.find(drawn + "\n", place)) < 0:
                break
            place += len(drawn)
        else:
            mixups = [(mark, printable(own)) for mark, own in table.items() if own != variant.printed(mark)]
            changes = (
                f"{MARK_NAMES[mark]} as {own or 'a space or nothing'} instead of {variant.printed(mark)}"
                for mark, own in mixups
            )
            return known.WRONG_MARKS.found(f"You print {', and '.join(changes)}.", mixups=mixups)
    return None


def _table(row: str, line: str, lengths: dict[str, int]) -> Symbols | None:
    """The marks of these lengths with which the row gives the line, if they tell walls from open cells."""
    table, place = Symbols(), 0
    for cell in row:
        printed = line[place : place + lengths[cell]]
        if table.setdefault(cell, printed) != printed:
            return None
        place += len(printed)
    return table if len(set(table.values())) == 2 else None


def misprinted(variant: Variant, mark: str, printed: str) -> Mistake:
    mistake = known.MISMARKED_DEAD_ENDS if mark == DEAD_END else known.WRONG_MARKS
    what = f"{' '.join(printed)}: is a `break` or an `else` missing?" if printed else "a space or nothing."
    return mistake.found(f"Where {variant.printed(mark)} belongs, you print {what}", mixups=[(mark, printed)])
