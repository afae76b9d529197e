"""Mistakes in an output's fixed text."""

import re

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.formats import FIRST_HEADING, LAYER_HEADING, NO_SOLUTION, SOLUTION_HEADING
from grader.kinds.maze.parse import Section
from grader.model.results import Mistake
from grader.support.text import excerpt, squeeze

_NO_SOLUTION_IN_ANY_WORDS = re.compile(
    r"(\bno|\bnot|cannot|n't|unable|fail\w*).{0,25}(solu|solv|path|exit|way|found|exist)|unsolv|impossible",
    re.IGNORECASE,
)


def denies(lines: list[str]) -> bool:
    """Whether the text says, in any words, that there is no solution."""
    return any(_NO_SOLUTION_IN_ANY_WORDS.search(line[:200]) for line in lines)


def reads_as(wanted: str, lines: list[str]) -> bool:
    return squeeze("".join(lines)) == squeeze(wanted)


def wrong_headings(mazes: list[Section], closing: list[str], *, solvable: bool) -> list[Mistake]:
    first, second = mazes[0], mazes[1] if len(mazes) > 1 else None
    faults = []
    if not squeeze("".join(first.text)).endswith(squeeze(FIRST_HEADING)):  # what comes before it is free
        faults.append(_instead_of(FIRST_HEADING, first.text[-1:]))
    numbered = ((LAYER_HEADING.format(n), [x.heading]) for m in mazes[:2] for n, x in enumerate(m.layers, 1))
    faults += [_instead_of(*layer) for layer in numbered if not reads_as(*layer)][:1]
    if second and not denies(second.text) and not reads_as(SOLUTION_HEADING, second.text):
        faults.append(_instead_of(SOLUTION_HEADING, second.text))
    mistakes = [known.WRONG_HEADINGS.found(" ".join(faults))] if faults else []
    said = second.text if second else closing
    stands_for_it = denies(said) or (said and not second and not reads_as(SOLUTION_HEADING, said))
    if stands_for_it and not solvable and not squeeze("".join(said)).startswith(squeeze(NO_SOLUTION)):
        mistakes.append(known.WRONG_UNSOLVABLE_TEXT.found(_instead_of(NO_SOLUTION, said)))
    return mistakes


def _instead_of(wanted: str, lines: list[str]) -> str:
    found = f'"{excerpt(" ".join(lines), 50)}"' if any(lines) else "nothing"
    return f'Where "{wanted}" belongs, you print {found}.'
