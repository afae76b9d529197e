"""Fails each passed row whose answer turns out to be stored or constant. See docs/unseen-mazes.md."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from grader.maze.cases import case_of, maze_of, searched
from grader.maze.catalogue import HARD_CODED, NEVER_SOLVES
from grader.maze.comparison import extra_text
from grader.maze.copies import edited, lookalikes, near_copies
from grader.maze.model import DEAD_END, ORDER, WALL, Maze
from grader.maze.skills import Skill, missing_skill, solution_in
from grader.rules import Ask, Trial, verdict_of
from grader.threads import Spread

_MAX_TIMEOUTS = 2
_CRASHES_BY_CHANCE = 7

# What its near copies say about a row. A Trial is the evidence that its answer was stored.
Outcome = Trial | Literal["confirmed", "unexplained", "no_copy"]


def confirm(trials: Sequence[Trial], ask: Ask, seed: str, spread: Spread) -> list[Trial]:
    passed = [trial for trial in trials if trial.passed]
    outcomes = dict(zip(passed, spread(lambda trial: _try_copies(trial, ask, seed), passed), strict=True))
    suspect = any(
        isinstance(outcome, Trial) or (outcome == "unexplained" and _has_dead_ends(_answer(trial)))
        for trial, outcome in outcomes.items()
    )
    solved = [_answer(t) for t in passed if outcomes[t] == "confirmed" and _answer(t).solved]
    fixed = [maze_of(trial.case) for trial in passed]
    failure_at = functools.cache(lambda skill: missing_skill(skill, fixed, ask))

    def doubt(trial: Trial) -> Trial | None:
        if isinstance(outcome := outcomes[trial], Trial):
            return replace(outcome, reason=HARD_CODED.seen())
        for skill in _skills_to_show(_answer(trial), solved, suspect=suspect):
            if failure := failure_at(skill):
                return replace(failure, reason=(HARD_CODED if skill == "backtracks" else NEVER_SOLVES).seen())
        return None

    return [replace(lost, instead_of=t) if t.passed and (lost := doubt(t)) else t for t in trials]


def _try_copies(trial: Trial, ask: Ask, seed: str) -> Outcome:
    maze, right = maze_of(trial.case), _answer(trial)
    copies = list(_until_right(near_copies(maze, seed), ask))
    if copies and copies[-1].passed:
        return "confirmed"
    if sum(copy.verdict == "timeout" for copy in copies) < _MAX_TIMEOUTS:
        # The search for evidence does without the seed. Without a solution, all copies are lookalikes.
        alike = list(_until_right(lookalikes(maze), ask)) if right.solved else copies
        if alike and _is_no_accident(alike, copies):
            return alike[0]
        tried = _until_right(edited(maze), ask) if right.solved else ()
        if replay := next((copy for copy in tried if _has_marks_of(right, copy)), None):
            return replay
    return "unexplained" if copies else "no_copy"


def _until_right(mazes: Iterable[Maze], ask: Ask) -> Iterator[Trial]:
    timeouts = 0
    for case in map(case_of, _distinct(mazes)):
        run = ask(case.input)
        trial = Trial(case, run, verdict_of(run, right=extra_text(case, run.output) is not None))
        yield trial
        timeouts += trial.verdict == "timeout"
        if trial.passed or timeouts == _MAX_TIMEOUTS:
            return


def _distinct(mazes: Iterable[Maze]) -> Iterator[Maze]:
    seen = set()
    for maze in mazes:
        if maze not in seen:
            seen.add(maze)
            yield maze


def _is_no_accident(alike: list[Trial], copies: list[Trial]) -> bool:
    """Whether all lookalikes failed. The fixed maze may have been close to a time-out, or to a crash."""
    if any(trial.verdict in ("pass", "timeout") for trial in alike):
        return False
    return not all(trial.run.failure for trial in alike) or len({*alike, *copies}) > _CRASHES_BY_CHANCE


def _has_marks_of(right: Maze, trial: Trial) -> bool:
    """Whether the output for a copy has the fixed maze's marks wherever both are open, and no new step."""
    drawn = solution_in(trial.run.output, right.shape)
    return drawn is not None and all(
        mark == stored or cell == WALL or (stored == WALL and mark not in ORDER)
        for mark, stored, cell in zip(drawn.cells, right.cells, maze_of(trial.case).cells, strict=True)
    )


def _skills_to_show(right: Maze, solved: list[Maze], *, suspect: bool) -> list[Skill]:
    """What a row with this answer takes, less what the program has shown on copies of the `solved` mazes."""
    needed: dict[Skill, bool] = {
        "backtracks": suspect and not any(map(_has_dead_ends, solved)),
        "draws": right.solved and not solved,
        "tells_apart": not right.solved and not any(maze.shape == right.shape for maze in solved),
    }
    return [skill for skill in needed if needed[skill]]


def _has_dead_ends(right: Maze) -> bool:
    return right.solved and DEAD_END in right.cells


def _answer(trial: Trial) -> Maze:
    return searched(maze_of(trial.case))
