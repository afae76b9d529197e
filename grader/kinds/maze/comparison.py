"""The course's comparison for a maze: spacing is free, and so is text that gives no second answer."""

import re

from grader.kinds.maze.formats import draw, maze_of
from grader.kinds.maze.model import EXIT, MARKS, ORDER, Maze, Variant, solve
from grader.model.runs import Case
from grader.support.text import squeeze


def says_unsolvable(text: str, variant: Variant) -> bool:
    return bool(re.search(f"(?i:nosolution)|{re.escape(squeeze(variant.unsolvable))}", squeeze(text)))


def heading_pattern(variant: Variant) -> str:
    """For any layer's heading, without its spacing."""
    return r"\d+".join(map(re.escape, squeeze(variant.layer).split("{}")))


def extra_text(case: Case, output: str) -> str | None:
    extra = text_around(case, output)
    return None if extra is None or (extra.strip() and contradicts(maze_of(case), extra)) else extra


def text_around(case: Case, output: str) -> str | None:
    """What stands before and after the expected output, spacing aside; None if that is not there."""
    expected, actual = squeeze(case.expected), squeeze(output)
    return actual.replace(expected, "\n") if expected in actual else None


def contradicts(maze: Maze, extra: str) -> bool:
    """`extra` has no spacing, and a line feed where the expected output stood."""
    right, variant = solve(maze), maze.variant
    if right.solved:
        extra = extra.replace(squeeze(draw(right)), "\n")
        if any(says_unsolvable(part, variant) for part in extra.split("\n")):
            return True
    before, solution = (re.escape(squeeze(text)) for text in (variant.before, variant.solution))
    word = re.escape(squeeze(variant.layer).partition("{}")[0])
    layer = f"{heading_pattern(variant)}(?:(?!{word})[{re.escape(variant.symbols)}])+"
    unmarked = squeeze(draw(maze))
    for match in re.finditer(f"(?:{before}|({solution}))?((?:{layer})+)", extra):
        heading, drawing = match.groups()
        if _is_solution(drawing, variant) or (heading and (drawing != unmarked or not right.solved)):
            return True
    return False


def _is_solution(drawing: str, variant: Variant) -> bool:
    word, _, ending = squeeze(variant.layer).partition("{}")
    # Marks may be digits too, so a layer's number is best told by counting.
    layers = enumerate(drawing.split(word)[1:], 1)
    cells = "".join(re.sub(rf"^(?:{n}|\d+){re.escape(ending)}", "", layer) for n, layer in layers)
    # Other marks than the standard ones may well start the text after a maze, so there the start must tell.
    telling = cells if variant.symbols == MARKS else cells[:1]
    return variant.printed(EXIT) in cells and not set(variant.printed(ORDER)).isdisjoint(telling)
