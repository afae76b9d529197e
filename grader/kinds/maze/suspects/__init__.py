"""The lines behind the diagnosed mistakes, where the source shows them plainly.

Each rule needs both: a mistake in the output, and code that would make just that mistake. A wrong line is
worse than none, so a rule that has to choose between lines gives none.
"""

import re
from collections.abc import Callable, Iterable

from grader.analysis.outline import Outline
from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.landmarks import Landmarks, is_readable
from grader.kinds.maze.model import Variant
from grader.kinds.maze.suspects import marks, moves, sizes, text, verdict
from grader.kinds.maze.suspects.clue import Clue
from grader.model.results import Assessment, Mistake, Suspect

Rule = Callable[[Landmarks, Mistake], Iterable[Clue]]

# For each mistake, the first rule that finds anything has the say.
_RULES: list[tuple[known.KnownMistake, list[Rule]]] = [
    (known.WRONG_ORDER, [moves.out_of_order]),
    (known.MISSING_MOVE, [moves.left_out]),
    (
        known.GIVES_UP,
        [
            verdict.searched_twice,
            verdict.never_searched,
            verdict.ignored,
            moves.left_out,
            moves.unreachable_exit,
            moves.result_lost,
        ],
    ),
    (known.REVERSED_VERDICTS, [verdict.reversed_test]),
    (known.MISSES_UNSOLVABLE, [verdict.ignored, text.misworded_denial, verdict.always_a_solution]),
    (known.BOTH_VERDICTS, [verdict.always_a_denial]),
    (known.NO_PATH, [verdict.never_searched, verdict.stale_solution]),
    (known.PRINTED_AFTER_SOLVING, [verdict.searched_too_early]),
    (known.ILLEGAL_PATH, [moves.loose_exit_test, moves.result_lost]),
    (known.UNMARKED_DEAD_ENDS, [marks.misprinted, marks.dead_end]),
    (known.MISMARKED_DEAD_ENDS, [marks.misprinted, marks.dead_end]),
    (known.REENTERS_DEAD_ENDS, [marks.reopened]),
    (known.WRONG_MARKS, [marks.misprinted, marks.misassigned]),
    (known.WRONG_HEADINGS, [text.misworded]),
    (known.WRONG_UNSOLVABLE_TEXT, [text.misworded]),
    (known.WRONG_SIDES, [sizes.first_line, sizes.mixed_up, sizes.loops]),
    (known.MISREAD, [sizes.mixed_up, sizes.loops]),
]


def suspects(outline: Outline, found: Assessment, variant: Variant) -> list[Suspect]:
    mistakes = [mistake for row in found.tests if row.diagnosis for mistake in row.diagnosis.mistakes]
    if not mistakes or not is_readable(outline):
        return []
    landmarks = Landmarks(outline, variant)
    rules_for = {mistake.summary: rules for mistake, rules in _RULES}
    clues: dict[str, list[Clue]] = {}
    # Mixed-up sizes do no harm in a cube. Elsewhere they may show as anything, a crash too.
    cubes = [row.verdict == "pass" for row in found.tests if re.match(r"(\d+)x\1x\1\b", row.title)]
    otherwise = [sizes.mixed_up] if cubes and all(cubes) else []
    for mistake in mistakes:
        for rule in rules_for.get(mistake.summary, otherwise):
            clues[mistake.summary] = clues.get(mistake.summary) or list(rule(landmarks, mistake))[:2]
    ranked = [clue for rank in (0, 1) for each in clues.values() for clue in each[rank : rank + 1]]
    return [Suspect.at(outline.place(clue.node), clue.message, "reading", clue.fix) for clue in ranked]
