"""The expected output beside the student's, in a terminal."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grader.model.results import Difference, FailingInput, Panel
from grader.report.problems import differing


def draw_difference(difference: Difference, width: int, most_rows: int) -> Iterator[RenderableType]:
    for panel in differing(difference):
        if not panel.grid:
            yield _side_by_side(("Expected", "Yours"), *_marked_lines(panel))
        elif not panel.context:
            yield _grid(panel, difference.row or 1, difference.column or 1, width, most_rows)


def draw_example(example: FailingInput) -> RenderableType:
    texts = (example.input, example.expected, example.actual.rstrip() or "(nothing)")
    return _side_by_side(("Input", "Expected", "Yours"), *(map(Text, text.splitlines()) for text in texts))


def _marked_lines(panel: Panel) -> tuple[list[Text], list[Text]]:
    pairs = zip_longest(panel.expected, panel.actual)
    yours = [Text(f"  {b}") if a == b else Text(f"> {b or ''}", "bold red") for a, b in pairs]
    return list(map(Text, panel.expected)), yours


def _grid(panel: Panel, row: int, column: int, width: int, most_rows: int) -> RenderableType:
    room = max(4, (width - 14) // 4)
    widest = max(map(len, panel.expected + panel.actual), default=0)
    pairs = list(enumerate(zip_longest(panel.expected, panel.actual, fillvalue=""), panel.first_row))
    left = max(0, min(column - panel.first_column - room // 2, widest - room))
    top = max(0, min(row - panel.first_row - most_rows // 2, len(pairs) - most_rows))
    expected, actual = [], []
    for number, (wanted, found) in pairs[top : top + most_rows]:
        cells = list(zip_longest(wanted, found, fillvalue=" "))[left : left + room]
        expected.append(Text.assemble((f"{number:>3} ", "dim"), "".join(f" {a}" for a, _ in cells)))
        actual.append(Text.assemble(*(f" {b}" if a == b else (f">{b}", "bold red") for a, b in cells)))
    first = panel.first_column + left
    shown = f", columns {first} to {first + min(room, widest) - 1}" if widest > room or first > 1 else ""
    return _side_by_side((f"     Expected{shown}", " Yours (> marks a wrong cell)"), expected, actual)


def _side_by_side(titles: tuple[str, ...], *columns: Iterable[Text]) -> RenderableType:
    table = Table(*titles, box=None, pad_edge=False, padding=(0, 2))
    for column in table.columns:
        column.no_wrap = True
    for cells in zip_longest(*columns):
        table.add_row(*cells)
    return Padding(table, (0, 0, 0, 2), expand=False)
