"""Where an output differs from the expected one, by section, layer, row and column."""

from itertools import islice

from grader.judge.diff import first_difference
from grader.kinds.maze.known_mistakes import WRONG_HEADINGS
from grader.kinds.maze.model import DEAD_END, OPEN, ORDER, WALL, Maze, Variant
from grader.kinds.maze.parse import Layer, Section, in_words, parse
from grader.model.results import Difference, Mistake, Panel
from grader.support.text import common_length, count, excerpt, printable, squeeze

_MAX_CELLS, _MAX_SIDE = 2400, 40  # what a page draws of a large maze, around the difference
_MAX_LINES = 4
_NO_LAYER = Layer("", [])


def difference(expected: str, output: str, maze: Maze, mistake: Mistake | None) -> Difference | None:
    """Where the mistake shows, if it says so; otherwise the first difference."""
    if "\0" in output or "\udc80" <= max(output, default="") <= "\udcff":
        return Difference("The output holds bytes that are not text.")
    right, written = parse(expected, maze), parse(output, maze)
    if not any(section.layers for section in written):
        lines = count(output.strip().count("\n") + 1, "line")
        return Difference(f'No maze is drawn in the output\'s {lines}. It starts: "{excerpt(output, 50)}".')
    written[0] = Section(written[0].text[-1:], written[0].layers)  # text before the first heading is free
    if spot := mistake and mistake.spot:
        # The mazes are counted, so that stray text cannot shift them. A lone one may be either.
        ours, theirs = ([s for s in each if s.layers][: spot[0] + 1][-1] for each in (right, written))
        if _cell(theirs, *spot[1:]) not in ("", _cell(ours, *spot[1:])):
            return _in_layer(maze.variant, ours, theirs, *spot[1:])
    cells = not mistake or mistake.kind != WRONG_HEADINGS.kind
    place = first_difference(*([_structure(s, cells=cells) for s in each] for each in (right, written)))
    if place is None:
        return None
    wanted, found = (
        sections[place[0]] if place[0] < len(sections) else None for sections in (right, written)
    )
    if wanted is None or found is None or place[1] == 0:
        said = (
            "the end" if s is None else f'"{excerpt(" ".join(s.text), 50)}"' if s.text else "a maze"
            for s in (wanted, found)
        )
        where = (
            "At the start" if place[0] == 0 else "After the " + ("first", "second")[place[0] > 1] + " maze"
        )
        panels = _lines(where, wanted.text, found.text) if wanted and found and wanted.text else ()
        return Difference(
            f"{where}: expected {next(said)}, found {next(said)}.", _name(wanted or found), panels=panels
        )
    return _in_layer(maze.variant, wanted, found, place[2], place[4] if len(place) > 4 else None)


def _structure(section: Section, *, cells: bool) -> list[object]:
    return [
        squeeze("".join(section.text)),
        [[squeeze(layer.heading), layer.rows if cells else []] for layer in section.layers],
    ]


def _name(section: Section | None) -> str:
    return excerpt(" ".join(section.text), 30).rstrip(":") if section else ""


def _layer(section: Section, index: int) -> Layer:
    return section.layers[index] if index < len(section.layers) else _NO_LAYER


def _cell(section: Section, layer: int, row: int, column: int) -> str:
    return "".join(_layer(section, layer).rows[row : row + 1])[column : column + 1]


def _in_layer(
    variant: Variant, wanted: Section, found: Section, index: int, row: int | None, column: int | None = None
) -> Difference:
    name, right, written = _name(wanted), _layer(wanted, index), _layer(found, index)
    if _NO_LAYER in (right, written):
        problem = f"expected {count(len(wanted.layers), 'layer')}, found {len(found.layers)}"
    elif row is None:
        problem = f'expected the heading "{right.heading}", found ' + (
            f'"{excerpt(written.heading)}"' if written.heading else "none"
        )
    elif row >= min(len(right.rows), len(written.rows)):
        problem = f"expected {count(len(right.rows), 'row')}, found {len(written.rows)}"
    else:
        cells, marks = right.rows[row], written.rows[row]
        column = common_length(cells, marks) if column is None else column
        problem = f"expected {count(len(cells), 'cell')}, found {len(marks)}"
        if column < min(len(cells), len(marks)):
            problem = f"expected {cells[column]}, found {in_words(marks[column])}"
    layer, row_number, column_number = (None if at is None else at + 1 for at in (index, row, column))
    numbers = (("layer", layer), ("row", row_number), ("column", column_number))
    where = ", ".join(f"{unit} {number}" for unit, number in numbers if number)
    if row is None and _NO_LAYER not in (right, written):
        panels = _lines(name, [right.heading], [written.heading])
    else:
        panels = _panels(variant, wanted, found, index, row or 0, column or 0) if wanted.layers else ()
    return Difference(f"{name}, {where}: {problem}.", name, layer, row_number, column_number, panels)


def _panels(
    variant: Variant, wanted: Section, found: Section, index: int, row: int, column: int
) -> tuple[Panel, ...]:
    """The layer with the difference, and the nearest others that differ too."""
    top, left = (max(0, at - _MAX_SIDE // 2) if at >= _MAX_SIDE else 0 for at in (row, column))
    area = min(len(wanted.layers[0].rows), _MAX_SIDE) * min(len(wanted.layers[0].rows[0]), _MAX_SIDE)
    room = min(max(1, _MAX_CELLS // area), 12)
    off_path = {*variant.printed(WALL + OPEN + DEAD_END), " "}

    def window(section: Section, layer: int) -> tuple[str, ...]:
        rows = _layer(section, layer).rows
        return tuple(printable(cells[left : left + _MAX_SIDE]) for cells in rows[top : top + _MAX_SIDE])

    def panel(layer: int) -> Panel:
        expected, actual = window(wanted, layer), window(found, layer)
        path = set("".join(expected + actual)) - (off_path - set(variant.printed(ORDER)))
        return Panel(
            variant.heading(layer + 1),
            expected,
            actual,
            first_row=top + 1,
            first_column=left + 1,
            context=layer != index,
            solid=variant.printed(WALL),
            faint=variant.printed(OPEN),
            highlighted="".join(sorted(path)),
        )

    nearest = sorted(range(max(len(wanted.layers), index + 1)), key=lambda layer: abs(layer - index))
    differing = (layer for layer in nearest if window(wanted, layer) != window(found, layer))
    return tuple(map(panel, sorted(islice(differing, room))))


def _lines(title: str, expected: list[str], actual: list[str]) -> tuple[Panel, ...]:
    shown = [tuple(excerpt(line) for line in lines[:_MAX_LINES] if line) for lines in (expected, actual)]
    return (Panel(title, shown[0], shown[1] or ("(nothing)",), grid=False),) if shown[0] != shown[1] else ()
