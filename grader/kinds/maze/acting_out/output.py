"""What a program wrote, read without its spacing, and what might stand for a text at each place in it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, islice

from grader.kinds.maze.formats import draw
from grader.kinds.maze.model import Maze
from grader.kinds.maze.parse import parse
from grader.model.runs import Run
from grader.support.text import squeeze

IN_FILE = "file"
_MAX_TEXT_LINES, _MAX_TEXT_LENGTH, _MAX_STARTS = 3, 200, 3
_WORD = re.compile("[A-Za-z][a-z]{3}")
_RUN_ON_HEADING = re.compile(r"[^\d:]{1,24}(\d+:?|:) ?")


class Output:
    """A place is an index into `squeezed`. An answer that is split between file and screen has a `seam`."""

    def __init__(self, maze: Maze, channel: str, text: str, rest: str = "") -> None:
        self._maze, self.channel, self.text = maze, channel, text + rest
        self._lines = re.findall(r"[^\n]*\n|[^\n]+", text) + re.findall(r"[^\n]*\n|[^\n]+", rest)
        self._squeezed_lines = list(map(squeeze, self._lines))
        self._starts = list(accumulate(map(len, self._squeezed_lines), initial=0))
        self.squeezed = "".join(self._squeezed_lines)
        self._letters = set(maze.variant.symbols + maze.variant.symbols.lower())
        self.seam = len(squeeze(text)) if rest else None

    @cached_property
    def drawings(self) -> int:
        return sum(bool(section.layers) for section in parse(self.text, self._maze))

    @cached_property
    def has_unsolved_maze(self) -> bool:
        return squeeze(draw(self._maze)) in self.squeezed

    @cached_property
    def beginnings(self) -> list[int]:
        """Where the answer may begin, since other text may come before it."""
        variant, width = self._maze.variant, self._maze.shape.width
        if found := self._places_of(variant.before + variant.heading(1)):
            return found
        places = {0}.union(*map(self._places_of, (variant.before, variant.heading(1), variant.solution)))
        row = next((at for at, line in enumerate(self._lines) if len(line.split()) == width), 0)
        return sorted(places.union(self._starts[max(0, row - 2) : row + 1]))

    def _places_of(self, text: str) -> list[int]:
        return [
            at.start() for at in islice(re.finditer(re.escape(squeeze(text)), self.squeezed), _MAX_STARTS)
        ]

    def is_line_end(self, place: int) -> bool:
        return self._starts[bisect_right(self._starts, place) - 1] == place

    def marks_at(self, place: int, column: int) -> list[str]:
        """A mark may also be printed as a space, or run on into the next case of a `switch`."""
        index = min(bisect_right(self._starts, place), len(self._lines)) - 1
        ahead = self.squeezed[place : place + 4]
        if _WORD.fullmatch(ahead) and ahead in self._lines[index] and not self._letters.issuperset(ahead):
            return [""]
        in_grid = len(self._squeezed_lines[index]) == self._maze.shape.width
        return (
            [ahead[:1]] if in_grid and place - self._starts[index] == column else [ahead[:1], "", ahead[:2]]
        )

    def texts_at(self, place: int, marks: set[str]) -> list[str]:
        """Nothing, or the next few lines. A line of these marks is a row of a maze, and no text."""
        texts, index = [""], bisect_right(self._starts, place) - 1
        if index == len(self._lines):
            return texts
        line, skipped = self._lines[index], place - self._starts[index]
        cut = bisect_right(range(len(line)), skipped - 1, key=lambda end: len(squeeze(line[:end])))
        lines = [line[cut:], *self._lines[index + 1 : index + 2 * _MAX_TEXT_LINES]]
        for line, text in zip(lines, accumulate(lines), strict=True):
            is_row = len(cells := squeeze(line)) > 1 and marks.issuperset(cells)
            is_next_heading = text != line and cells == squeeze(self._maze.variant.heading(1))
            if is_row or is_next_heading or len(text) > _MAX_TEXT_LENGTH or len(texts) > _MAX_TEXT_LINES:
                break
            texts += [text] * bool(cells)
        run_on = _RUN_ON_HEADING.match(lines[0])
        return texts + ([run_on[0]] if run_on and lines[0][run_on.end() :].strip() else [])


def outputs_of(run: Run, maze: Maze) -> list[Output]:
    """The output file; and, in case that is where the answer went, the screen and the two together."""
    in_file, on_screen = run.output, run.stdout
    outputs = [Output(maze, IN_FILE, in_file)] if in_file.strip() else []
    if on_screen.strip():
        if squeeze(in_file) in squeeze(on_screen):
            outputs.append(Output(maze, "screen", on_screen))
        elif in_file.strip():
            if text := _mazes_put_back(in_file, on_screen, maze):
                outputs.append(Output(maze, "mazes on screen", text))
            outputs.append(Output(maze, "file, then screen", in_file, on_screen))
            outputs.append(Output(maze, "screen, then file", on_screen, in_file))
    return outputs


def _mazes_put_back(in_file: str, on_screen: str, maze: Maze) -> str:
    """For a program that has its headings in the file, while `toString` prints the mazes."""
    top, shape = maze.variant.heading(1) + "\n", maze.shape
    drawings = [top + rest for rest in on_screen.split(top)[1:]]
    if top in in_file or len(drawings) not in (1, 2):
        return ""
    heading, _, verdict = in_file.lstrip().partition("\n")
    first = [line for line in drawings[0].split("\n") if line.strip()][: shape.layers * (shape.height + 1)]
    return "\n".join([heading, *first, verdict + "".join(drawings[1:])])
