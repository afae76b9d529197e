"""A program's output as sections, layers and rows, however loosely it keeps to the format."""

import functools
import re
from collections import Counter

from grader.kinds.maze.comparison import heading_pattern
from grader.kinds.maze.formats import as_meant
from grader.kinds.maze.model import DEAD_END, EXIT, OPEN, ORDER, WALL, Maze, Variant
from grader.model.value import Value
from grader.support.text import printable, squeeze

_LAYER_HEADING = re.compile(r"\D{0,24}\d{1,9}(\D{1,6}\d{1,9})?\D{0,8}|(?i:\W*(layer|level|floor)\b.{0,12})")
_WIDE_MARK = "\ufffd"


class Layer(Value, frozen=True):
    heading: str
    rows: list[str]


class Section(Value, frozen=True):
    """The lines of text that come before a maze, and the maze, one character to a cell."""

    text: list[str]
    layers: list[Layer]
    stray: list[str] = []  # noqa: RUF012 - msgspec copies it; text between the rows of a layer

    @property
    def cells(self) -> str:
        return "".join(row for layer in self.layers for row in layer.rows)

    def as_maze(self, maze: Maze) -> Maze | None:
        """None unless it has that maze's shape. Line ends are free, so only the layers' sizes may tell."""
        shape = maze.shape
        area = shape.height * shape.width
        fits = all(sum(map(len, layer.rows)) % area == 0 for layer in self.layers)
        widths = {len(row) for layer in self.layers for row in layer.rows}
        if (
            fits
            and len(cells := self.cells) == shape.size
            and all(width % shape.width == 0 or width == 1 for width in widths)
        ):
            return as_meant(maze, cells)
        return None


def in_words(cells: str) -> str:
    return printable(cells.replace(_WIDE_MARK, "a number or an unreadable character"))


def parse(output: str, maze: Maze) -> list[Section]:
    """Text after the last maze is a section without layers. Cells are as they were printed."""
    shape, variant = maze.shape, maze.variant
    titles = (squeeze(variant.before), squeeze(variant.solution))
    is_heading = re.compile(heading_pattern(variant)).fullmatch
    letters = frozenset(variant.symbols + variant.symbols.lower())

    def as_row(line: str) -> str | None:
        is_fixed = line in (variant.before, variant.solution, variant.unsolvable) or is_heading(squeeze(line))
        return None if is_fixed else _as_row(line, letters)

    broken = _run_on(variant).sub("\\g<0>\n", output)
    lines = [(line, as_row(line)) for line in map(str.strip, broken.split("\n")) if line]
    widths = Counter(len(row) for _, row in lines if row)
    usual, sizes = max(widths, key=widths.__getitem__, default=0), list(map(str, shape.sides))
    # If the rows add up to whole mazes, no text can cut one in two, whatever it says.
    whole = usual == shape.width and widths[usual] * usual % shape.size == 0
    sections: list[Section] = []
    text: list[str] = []
    drawn = 0
    for line, row in lines:
        # A stray mark, an echo of the sizes or a scrap of a word is text to a reader.
        scrap = line.isalpha() and line.islower()
        if row is None or (len(row) != usual and (len(row) == 1 or line.split() == sizes or scrap)):
            text.append(line)
            continue
        last = text[-1] if text and squeeze(text[-1]) not in titles else ""
        heading = text.pop() if _LAYER_HEADING.fullmatch(last) or is_heading(squeeze(last)) else ""
        if whole and text and drawn % shape.size:
            if heading or drawn % (shape.height * shape.width):
                sections[-1].stray.extend(text)
            else:
                heading = " ".join(text)
            text = []
        elif not heading and text[1:] and squeeze(text[-2]) in titles:
            heading = text.pop()
        if text or not sections or _starts_again(sections[-1], heading, drawn - shape.size):
            sections.append(Section(text, []))
            text, drawn = [], 0
        if heading or not sections[-1].layers:
            sections[-1].layers.append(Layer(heading, []))
        sections[-1].layers[-1].rows.append(row)
        drawn += len(row)
    return [*sections, Section(text, [])] if text else sections


@functools.lru_cache(16)
def _run_on(variant: Variant) -> re.Pattern[str]:
    """Line ends are free, so a heading may share its line with what comes before or after it."""
    word, _, ending = (re.escape(part.strip()) for part in variant.layer.partition("{}"))
    ends = re.escape(
        variant.before[-1] + variant.solution[-1] + variant.printed(OPEN + WALL + EXIT + DEAD_END)
    )
    starts = re.escape(variant.printed(OPEN + WALL + DEAD_END + ORDER))
    denial = " ".join(variant.unsolvable.split()[:2])
    fixed = "|".join(map(re.escape, (variant.before, variant.solution, variant.unsolvable)))
    following = rf"{word} ?\d|{re.escape(variant.solution)}|{re.escape(denial)}"
    heading = rf"{word} ?\d+(?!\d){ending and ' ?'}{ending}"
    return re.compile(rf"(?m)^(?:{fixed})$|[{ends}](?= ?(?:{following}))|{heading}(?= ?[{starts}](?![a-z]))")


def _starts_again(section: Section, heading: str, surplus: int) -> bool:
    """Whether a second maze begins here, with no text to announce it."""
    return heading == section.layers[0].heading and (surplus >= 0 if heading else surplus == 0)


def _as_row(line: str, mark_letters: frozenset[str]) -> str | None:
    tokens = line.split()
    row = "".join(tokens)
    if len(row) == len(tokens):
        return row
    if len(tokens) > 1 and all(len(token) == 1 or token.lstrip("-").isdigit() for token in tokens):
        return "".join(token if len(token) == 1 else _WIDE_MARK for token in tokens)
    wordy = any(
        not mark_letters.issuperset(word) and not word.isupper() for word in re.findall("[A-Za-z]{3,}", line)
    )
    shouted = re.search("LAYER|SOL[UV]|MAZE|EXIST|PATH|LEVEL", line)
    return None if wordy or shouted or re.fullmatch(r"[-=~\s]{3,}", line) or ":" in line else row
