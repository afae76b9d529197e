"""Mistakes in an output's fixed text."""

import re

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.model import Maze, Variant
from grader.kinds.maze.parse import Section
from grader.model.results import Mistake
from grader.support.text import excerpt, squeeze

_NO_SOLUTION_IN_ANY_WORDS = re.compile(
    r"(\bno|\bnot|cannot|n't|unable|fail\w*).{0,25}(solu|solv|path|exit|way|route)"
    r"|(solu|path|exit|way|route).{0,25}(not|n't)|^\W*not found|unsolv|impossible",
    re.IGNORECASE,
)

Mixup = tuple[str, str]  # the text that belongs somewhere, and what stands there; either may be empty


def denies(lines: list[str], variant: Variant) -> bool:
    """Whether the text says, in any words, that there is no solution."""
    others = (line for line in lines if not reads_as(variant.solution, [line]))
    return any(variant.unsolvable in line or _NO_SOLUTION_IN_ANY_WORDS.search(line[:200]) for line in others)


def reads_as(wanted: str, lines: list[str]) -> bool:
    return squeeze("".join(lines)) == squeeze(wanted)


def wrong_headings(mazes: list[Section], closing: list[str], maze: Maze, *, solvable: bool) -> list[Mistake]:
    first, second = mazes[0], mazes[1] if len(mazes) > 1 else None
    variant, mixups = maze.variant, []
    if not squeeze("".join(first.text)).endswith(squeeze(variant.before)):  # what comes before it is free
        start = max(
            (at for at, line in enumerate(first.text) if reads_as(variant.before, [line])), default=-1
        )
        mixups.append(_mixup(variant.before, first.text[start:]))
    # Where cells are missing or surplus, the text may be right and only stand in the wrong place.
    whole = [section for section in mazes[:2] if len(section.cells) == maze.shape.size]
    numbered = ((variant.heading(n), [x.heading]) for m in whole for n, x in enumerate(m.layers, 1))
    mixups += [_mixup(*layer) for layer in numbered if not reads_as(*layer)][:1]
    mixups += [_mixup("", section.stray[:1]) for section in whole if section.stray][:1]
    if (
        second
        and second in whole
        and not denies(second.text, variant)
        and not reads_as(variant.solution, second.text)
    ):
        mixups.append(_mixup(variant.solution, second.text))
    mistakes = [_told(known.WRONG_HEADINGS, mixups)] if mixups else []
    said = second.text if second else closing
    if (
        not solvable
        and denies(said, variant)
        and not squeeze("".join(said)).startswith(squeeze(variant.unsolvable))
    ):
        mixup = _mixup(variant.unsolvable, said)
        mistakes.append(_told(known.WRONG_UNSOLVABLE_TEXT if mixup[0] else known.WRONG_HEADINGS, [mixup]))
    return mistakes


def _mixup(wanted: str, lines: list[str]) -> Mixup:
    """A heading that is there is not wrong: then the mistake is the text beside it."""
    others = [line for line in lines if not reads_as(wanted, [line])]
    if wanted and len(others) < len(lines):
        return "", excerpt((others or lines)[0], 50)
    return wanted, excerpt(" ".join(lines), 50)


def _told(mistake: known.KnownMistake, mixups: list[Mixup]) -> Mistake:
    def sentence(wanted: str, found: str) -> str:
        printed = f'"{found}"' if found else "nothing"
        return (
            f'Where "{wanted}" belongs, you print {printed}.' if wanted else f"You print an extra {printed}."
        )

    return mistake.found(" ".join(sentence(*mixup) for mixup in mixups), mixups=mixups)
