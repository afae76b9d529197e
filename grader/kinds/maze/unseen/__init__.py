"""Fails each passed test whose answer turns out to be stored or constant. See docs/unseen-mazes.md."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from grader.kinds.maze.comparison import extra_text
from grader.kinds.maze.formats import case_of, maze_of
from grader.kinds.maze.known_mistakes import HARD_CODED, NEVER_SOLVES
from grader.kinds.maze.model import DEAD_END, Maze, solve
from grader.kinds.maze.unseen.easy_mazes import Skill, missing_skill, solution_in
from grader.kinds.maze.unseen.near_copies import has_marks_of, lookalikes, near_copies, unseeded_copies
from grader.model.runs import JudgedRun, RunProgram, verdict_of
from grader.sandbox.threads import parallel_map

_MAX_TIMEOUTS = 2
_CRASHES_BY_CHANCE = 7

# What its near copies say about a test. A JudgedRun is the evidence that its answer was stored.
Evidence = JudgedRun | Literal["confirmed", "unexplained", "no_copy"]


def fail_stored_answers(
    judged_runs: Sequence[JudgedRun], run_program: RunProgram, seed: str, threads: int
) -> list[JudgedRun]:
    passed = [judged for judged in judged_runs if judged.passed]
    findings = parallel_map(lambda judged: _try_copies(judged, run_program, seed), passed, threads)
    evidence_for = dict(zip(passed, findings, strict=True))
    suspect = any(
        isinstance(evidence, JudgedRun) or (evidence == "unexplained" and _has_dead_ends(_answer(judged)))
        for judged, evidence in evidence_for.items()
    )
    solved = [_answer(run) for run in passed if evidence_for[run] == "confirmed" and _answer(run).solved]
    fixed = [maze_of(judged.case) for judged in passed]
    failure_at = functools.cache(lambda skill: missing_skill(skill, fixed, run_program))

    def reason_to_fail(judged: JudgedRun) -> JudgedRun | None:
        if isinstance(evidence := evidence_for[judged], JudgedRun):
            return replace(evidence, reason=HARD_CODED.found())
        for skill in _skills_to_show(_answer(judged), solved, suspect=suspect):
            if failure := failure_at(skill):
                mistake = HARD_CODED if skill == "backtracks" else NEVER_SOLVES
                return replace(failure, reason=mistake.found())
        return None

    lost = {judged: reason_to_fail(judged) for judged in passed}
    return [replace(new, instead_of=old) if (new := lost.get(old)) else old for old in judged_runs]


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
        tried = _until_right(unseeded_copies(maze), run_program) if right.solved else ()
        if replay := next((copy for copy in tried if _replays(right, copy)), None):
            return replay
    return "unexplained" if copies else "no_copy"


def _until_right(mazes: Iterable[Maze], run_program: RunProgram) -> Iterator[JudgedRun]:
    timeouts, seen = 0, set()
    for maze in (maze for maze in mazes if maze not in seen):
        seen.add(maze)
        case = case_of(maze)
        run = run_program(case.input)
        judged = JudgedRun(case, run, verdict_of(run, right=extra_text(case, run.output) is not None))
        yield judged
        timeouts += judged.verdict == "timeout"
        if judged.passed or timeouts == _MAX_TIMEOUTS:
            return


def _is_no_accident(alike: list[JudgedRun], copies: list[JudgedRun]) -> bool:
    """Whether all lookalikes failed. The fixed maze may have been close to a time-out, or to a crash."""
    if any(judged.verdict in ("pass", "timeout") for judged in alike):
        return False
    return not all(judged.run.failure for judged in alike) or len({*alike, *copies}) > _CRASHES_BY_CHANCE


def _replays(right: Maze, judged: JudgedRun) -> bool:
    copy = maze_of(judged.case)
    drawn = solution_in(judged.run.output, copy)
    return drawn is not None and has_marks_of(right, copy, drawn)


def _skills_to_show(right: Maze, solved: list[Maze], *, suspect: bool) -> list[Skill]:
    """The skills that this answer needs, and that the copies of the `solved` mazes have not shown."""
    needed: dict[Skill, bool] = {
        "backtracks": suspect and not any(map(_has_dead_ends, solved)),
        "draws": right.solved and not solved,
        "tells_apart": not right.solved and not any(maze.shape == right.shape for maze in solved),
    }
    return [skill for skill in needed if needed[skill]]


def _has_dead_ends(right: Maze) -> bool:
    return right.solved and DEAD_END in right.cells


def _answer(judged: JudgedRun) -> Maze:
    return solve(maze_of(judged.case))
