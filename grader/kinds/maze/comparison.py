"""The course's comparison for a maze: spacing is free, and so is text that gives no second answer."""

import re

from grader.kinds.maze.formats import draw, maze_of
from grader.kinds.maze.model import EXIT, ORDER, solve
from grader.model.runs import Case
from grader.support.text import squeeze

SAYS_UNSOLVABLE = re.compile("nosolution", re.IGNORECASE)


def extra_text(case: Case, output: str) -> str | None:
    extra = text_around(case, output)
    return None if extra is None or (extra.strip() and _contradicts(case, extra)) else extra


def text_around(case: Case, output: str) -> str | None:
    """What stands before and after the expected output, spacing aside; None if that is not there."""
    expected, actual = squeeze(case.expected), squeeze(output)
    return actual.replace(expected, "\n") if expected in actual else None


def _contradicts(case: Case, extra: str) -> bool:
    """`extra` has no spacing, and a line feed where the expected output stood."""
    right = solve(maze_of(case))
    if right.solved:
        extra = extra.replace(squeeze(draw(right)), "\n")
        if SAYS_UNSOLVABLE.search(extra):
            return True
    drawings = re.finditer(r"(Solution:)?((?:Layer\d+(?:[_X*RUDOIE]|L(?!ayer))+)+)", extra)
    unmarked = squeeze(draw(maze_of(case)))
    for heading, drawing in (match.groups() for match in drawings):
        is_solution = EXIT in drawing and not set(ORDER).isdisjoint(drawing.replace("Layer", ""))
        if is_solution or (heading and (drawing != unmarked or not right.solved)):
            return True
    return False
