"""Finds the failed tests that a few known mistakes explain completely. See docs/scoring.md.

Diagnosis may name a mistake on good evidence. Partial credit needs proof: one model of the program must
reproduce its outputs, on the fixed mazes and on unseen ones.
"""

from collections.abc import Sequence

from grader.judge.rows import WROTE_TO_STDOUT
from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.acting_out.fitting import Model, first_models, narrowed
from grader.kinds.maze.acting_out.unseen import UnseenMazes
from grader.kinds.maze.direction_orders import ALL_ORDERS, swaps
from grader.kinds.maze.formats import maze_of
from grader.kinds.maze.model import solve
from grader.model.results import Mistake
from grader.model.runs import JudgedRun, Passes, Run, RunProgram

PRICEABLE = (
    known.MISMARKED_DEAD_ENDS.kind,
    known.WRONG_MARKS.kind,
    known.WRONG_HEADINGS.kind,
    known.WRONG_ORDER.kind,
    known.MISSING_MOVE.kind,
    known.PRINTED_AFTER_SOLVING.kind,
    known.NO_FIRST_MAZE.kind,
    WROTE_TO_STDOUT.kind,
)


def act_out(
    judged_runs: Sequence[JudgedRun], told: Sequence[Mistake], run_program: RunProgram, passes: Passes
) -> list[tuple[str, ...]]:
    honest = [
        judged for judged in judged_runs if not known.HARD_CODED.is_among(filter(None, [judged.reason]))
    ]
    kinds = {} if all(judged.passed for judged in honest) else _explained(honest, told, run_program, passes)
    return [tuple(kind for kind in PRICEABLE if kind in kinds.get(judged, ())) for judged in judged_runs]


def _explained(
    judged_runs: Sequence[JudgedRun], told: Sequence[Mistake], run_program: RunProgram, passes: Passes
) -> dict[JudgedRun, set[str]]:
    mazes = {judged: maze_of(judged.fixed.case) for judged in judged_runs}
    # Small mazes with a solution tell the most for the least work.
    in_turn = sorted(mazes, key=lambda judged: (not solve(mazes[judged]).solved, mazes[judged].shape.size))
    some_maze = mazes[in_turn[0]]
    models, reproduced = _fitted(first_models(_orders(told, some_maze.variant.order)), in_turn, passes)
    unseen = UnseenMazes(run_program, passes)
    if not reproduced or (on_forks := unseen.backtracking_mistakes(models, some_maze)) is None:
        return {}
    # A right answer is cancelled if the program seems never to solve, for which its mistakes are to blame.
    return {
        judged: on_forks if judged.instead_of else models[0].mistakes(mazes[judged])
        for judged in reproduced
        if unseen.has_new_answer(models, mazes[judged])
    }


def _fitted(
    models: list[Model], judged_runs: Sequence[JudgedRun], passes: Passes
) -> tuple[list[Model], list[JudgedRun]]:
    """The models, and the failed runs that they reproduce. They must reproduce every passed run too."""
    reproduced = []
    for judged in judged_runs:
        case, run = judged.fixed.case, judged.fixed.run
        # The text around a right answer has been found harmless.
        fewer = narrowed(models, case, Run(case.expected) if judged.fixed.passed else run, passes)
        if judged.passed and not fewer:
            return [], []
        models = fewer or models
        reproduced += [judged] if fewer and not judged.passed else []
    return models, reproduced


def _orders(told: Sequence[Mistake], wanted: str) -> list[str]:
    """A faulty search may look like another order on one maze, so the diagnosis of all must name that."""
    if known.MISSING_MOVE.is_among(told):
        return [wanted.replace(move, "") for move in wanted]
    swapped = {pair for mistake in told if known.WRONG_ORDER.is_among([mistake]) for pair in mistake.mixups}

    def distance(order: str) -> tuple[int, int, str]:
        return sum(order.index(a) < order.index(b) for a, b in swapped), swaps(order, wanted), order

    return sorted(ALL_ORDERS, key=distance) if known.WRONG_ORDER.is_among(told) else [wanted]
