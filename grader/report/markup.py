"""The pieces of HTML that a template would draw too slowly or too clumsily."""

import functools
import re
from itertools import zip_longest

from markupsafe import Markup, escape

from grader.model.results import Panel

_ALL_NUMBERED = 24  # a grid with more columns has room only for every fifth number


def prose(text: str) -> Markup:
    """A message, with what it has between backticks set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def pointed(source: str, column: int) -> Markup:
    """A line of source, with the word or the operator at `column` marked."""
    if not column or not (word := re.compile(r"\w+|[-+<>=!&|]+|.").match(source, column - 1)):
        return escape(source)
    return Markup("{}<mark>{}</mark>{}").format(source[: word.start()], word[0], source[word.end() :])


@functools.lru_cache(1024)
def _cell(mark: str, style: str, wrong: bool) -> str:
    classes = f"{style}{' w' * wrong}".strip()
    return f'<td class="{classes}">{escape(mark)}' if classes else f"<td>{escape(mark)}"


def grid(panel: Panel, side: str, caption: str) -> Markup:
    """One side of a panel, with row and column numbers. A cell that only the other side has is left empty."""
    own, other = (panel.expected, panel.actual) if side == "expected" else (panel.actual, panel.expected)
    classes = (("x", panel.solid), ("o", panel.faint), ("p", panel.highlighted))
    styles = {mark: style for style, marks in classes for mark in marks}
    width = max(map(len, own + other), default=0)
    columns = range(panel.first_column, panel.first_column + width)
    every = 1 if width <= _ALL_NUMBERED and columns.stop <= 100 else 5
    html = [f'<table class="grid" style="--columns:{width + 1}"><caption>{escape(caption)}</caption><tr><td>']
    html += ["<td>" if number % every else f'<th scope="col">{number}' for number in columns]
    for number, (row, twin) in enumerate(zip_longest(own, other, fillvalue=""), panel.first_row):
        html.append(f'<tr><th scope="row">{number}')
        html += [_cell(a, styles.get(a, ""), a != b) for a, b in zip_longest(row, twin, fillvalue="")]
    return Markup("".join(html) + "</table>")
