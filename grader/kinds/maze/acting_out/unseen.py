"""Whether a model also holds on mazes that the program has not seen. They are the same for every program."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from grader.kinds.maze.acting_out.fitting import Model, narrowed
from grader.kinds.maze.formats import case_of
from grader.kinds.maze.model import Maze, solve
from grader.kinds.maze.unseen.easy_mazes import SHAPES, fork_tasks
from grader.kinds.maze.unseen.near_copies import edits_by_kind, unseeded_copies
from grader.model.runs import Passes, RunProgram

_MAX_COPIES, _EDITS_OF_A_KIND, _MAX_TIMEOUTS = 8, 6, 2
_MAX_FORKS = 12


class UnseenMazes:
    def __init__(self, run_program: RunProgram, passes: Passes) -> None:
        self._run_program, self._passes, self._timeouts = run_program, passes, 0

    def backtracking_mistakes(self, models: list[Model], like: Maze) -> set[str] | None:
        """The mistakes that show as it solves both mazes of a fork. None if it solves no such pair."""
        pairs = (pair for shape in SHAPES for pair in islice(fork_tasks(shape, like.variant), 3))
        for first, second in islice(pairs, _MAX_FORKS):
            if (held := self._holding(models, first)) and (held := self._holding(held, second)):
                return held[0].mistakes(second)
        return None

    def has_new_answer(self, models: list[Model], maze: Maze) -> bool:
        """Whether it holds on one near copy of the maze, if there are any."""
        tried = False
        for copy in islice(_copies(models[0], maze), _MAX_COPIES):
            if self._holding(models, copy):
                return True
            tried = True
        return not tried

    def _holding(self, models: Sequence[Model], maze: Maze) -> list[Model]:
        if self._timeouts >= _MAX_TIMEOUTS:
            return []
        case = case_of(maze)
        run = self._run_program(case.input)
        self._timeouts += run.failure == "timeout"
        return narrowed(models, case, run, self._passes)


def _copies(model: Model, maze: Maze) -> Iterator[Maze]:
    """Those on which the program must print something new in a cell that is the same in both mazes."""
    script = model.script(maze)
    if not script.result.solved:
        yield from unseeded_copies(maze, 1)
        return
    stored = script.printed(model.filling)
    # The usual copies are the gentlest, but they change the lab's path, which may not be this program's.
    own = (
        maze.edited(edit) for kind in edits_by_kind(script.result) for edit in islice(kind, _EDITS_OF_A_KIND)
    )
    for copy in chain(unseeded_copies(maze, 1), own):
        if solve(copy, model.orders[0]).solved:
            cells = zip(
                maze.cells, copy.cells, stored, model.script(copy).printed(model.filling), strict=True
            )
            if any(cell == same and old != new for cell, same, old, new in cells):
                yield copy
