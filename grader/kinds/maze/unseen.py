"""Fails each passed row whose answer turns out to be stored or constant. See docs/unseen-mazes.md."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from grader.kinds.maze.cases import case_of, maze_of, searched
from grader.kinds.maze.catalogue import HARD_CODED, NEVER_SOLVES
from grader.kinds.maze.comparison import extra_text
from grader.kinds.maze.copies import edited, lookalikes, near_copies
from grader.kinds.maze.model import DEAD_END, ORDER, WALL, Maze
from grader.kinds.maze.skills import Skill, missing_skill, solution_in
from grader.model.runs import JudgedRun, RunProgram, verdict_of
from grader.sandbox.threads import parallel_map

_MAX_TIMEOUTS = 2
_CRASHES_BY_CHANCE = 7

# What its near copies say about a row. A JudgedRun is the evidence that its answer was stored.
Evidence = JudgedRun | Literal["confirmed", "unexplained", "no_copy"]


def fail_stored_answers(
    judged_runs: Sequence[JudgedRun], run_program: RunProgram, seed: str, threads: int
) -> list[JudgedRun]:
    passed = [judged for judged in judged_runs if judged.passed]
    evidence_for = dict(
        zip(
            passed,
            parallel_map(lambda judged: _try_copies(judged, run_program, seed), passed, threads),
            strict=True,
        )
    )
    suspect = any(
        isinstance(evidence, JudgedRun) or (evidence == "unexplained" and _has_dead_ends(_answer(judged)))
        for judged, evidence in evidence_for.items()
    )
    solved = [_answer(t) for t in passed if evidence_for[t] == "confirmed" and _answer(t).solved]
    fixed = [maze_of(judged.case) for judged in passed]
    failure_at = functools.cache(lambda skill: missing_skill(skill, fixed, run_program))

    def doubt(judged: JudgedRun) -> JudgedRun | None:
        if isinstance(evidence := evidence_for[judged], JudgedRun):
            return replace(evidence, reason=HARD_CODED.seen())
        for skill in _skills_to_show(_answer(judged), solved, suspect=suspect):
            if failure := failure_at(skill):
                return replace(failure, reason=(HARD_CODED if skill == "backtracks" else NEVER_SOLVES).seen())
        return None

    return [replace(lost, instead_of=t) if t.passed and (lost := doubt(t)) else t for t in judged_runs]


def _try_copies(judged: JudgedRun, run_program: RunProgram, seed: str) -> Evidence:
    maze, right = maze_of(judged.case), _answer(judged)
    copies = list(_until_right(near_copies(maze, seed), run_program))
    if copies and copies[-1].passed:
        return "confirmed"
    if sum(copy.verdict == "timeout" for copy in copies) < _MAX_TIMEOUTS:
        # The search for evidence does without the seed. Without a solution, all copies are lookalikes.
        alike = list(_until_right(lookalikes(maze), run_program)) if right.solved else copies
        if alike and _is_no_accident(alike, copies):
            return alike[0]
        tried = _until_right(edited(maze), run_program) if right.solved else ()
        if replay := next((copy for copy in tried if _has_marks_of(right, copy)), None):
            return replay
    return "unexplained" if copies else "no_copy"


def _until_right(mazes: Iterable[Maze], run_program: RunProgram) -> Iterator[JudgedRun]:
    timeouts = 0
    for case in map(case_of, _distinct(mazes)):
        run = run_program(case.input)
        judged = JudgedRun(case, run, verdict_of(run, right=extra_text(case, run.output) is not None))
        yield judged
        timeouts += judged.verdict == "timeout"
        if judged.passed or timeouts == _MAX_TIMEOUTS:
            return


def _distinct(mazes: Iterable[Maze]) -> Iterator[Maze]:
    seen = set()
    for maze in mazes:
        if maze not in seen:
            seen.add(maze)
            yield maze


def _is_no_accident(alike: list[JudgedRun], copies: list[JudgedRun]) -> bool:
    """Whether all lookalikes failed. The fixed maze may have been close to a time-out, or to a crash."""
    if any(judged.verdict in ("pass", "timeout") for judged in alike):
        return False
    return not all(judged.run.failure for judged in alike) or len({*alike, *copies}) > _CRASHES_BY_CHANCE


def _has_marks_of(right: Maze, judged: JudgedRun) -> bool:
    """Whether the output for a copy has the fixed maze's marks wherever both are open, and no new step."""
    drawn = solution_in(judged.run.output, right.shape)
    return drawn is not None and all(
        mark == stored or cell == WALL or (stored == WALL and mark not in ORDER)
        for mark, stored, cell in zip(drawn.cells, right.cells, maze_of(judged.case).cells, strict=True)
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


def _answer(judged: JudgedRun) -> Maze:
    return searched(maze_of(judged.case))
