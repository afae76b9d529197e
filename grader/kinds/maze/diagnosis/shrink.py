"""The smallest maze on which a wrong program still makes the same mistake."""

from collections.abc import Iterable, Iterator, Sequence

from grader.kinds.maze.diagnosis import mistakes_in
from grader.kinds.maze.formats import case_of, maze_of
from grader.kinds.maze.model import OPEN, WALL, Maze, Shape
from grader.model.results import FailingInput
from grader.model.runs import JudgedRun, RunAndJudge
from grader.support.text import printable

MAX_RUNS, _MAX_BROKEN_LIMITS = 40, 2  # counts, not a clock, so that the result repeats
_MAX_CELLS, _MAX_SHOWN_LINES = 64, 60
# Tried first, from the smallest up: most mistakes show on one, and then there is no need to shrink.
_TINY = [
    (Shape(*sides), cells)
    for sides, cells in (
        ((1, 2, 1), "__"),
        ((1, 3, 1), "_X_"),
        ((2, 2, 1), "____"),
        ((1, 2, 2), "____"),
        ((2, 1, 2), "____"),
        ((2, 3, 1), "___X__"),
        ((3, 2, 1), "___X__"),
        ((2, 3, 2), "______XX_XX_"),
        ((2, 3, 2), "_____X_XX___"),
    )
]


def smallest(judged_runs: Sequence[JudgedRun], run_and_judge: RunAndJudge) -> FailingInput | None:
    failed = [judged for judged in judged_runs if not judged.passed]
    best = min(failed, key=lambda judged: maze_of(judged.case).shape.size)
    verdict, kinds = best.verdict, mistakes_in(best)
    if verdict == "no_output" and not any(judged.run.output.strip() for judged in judged_runs):
        return None  # the maze plays no part
    tried: dict[Maze, JudgedRun] = {}

    def first_to_show_it(mazes: Iterable[Maze]) -> JudgedRun | None:
        for maze in (maze for maze in mazes if maze not in tried):
            slow = sum(judged.run.failure not in (None, "crash") for judged in tried.values())
            if len(tried) == MAX_RUNS or slow == _MAX_BROKEN_LIMITS:
                break
            tried[maze] = judged = run_and_judge(case_of(maze))
            if judged.verdict == verdict and (not kinds or kinds & mistakes_in(judged)):
                return judged
        return None

    # These runs get little time, so a timeout means something only on the very smallest mazes.
    most_cells = min(maze_of(best.case).shape.size - 1, 3 if verdict == "timeout" else _MAX_CELLS)
    variant = maze_of(best.case).variant
    if tiny := first_to_show_it(
        Maze(shape, cells, variant) for shape, cells in _TINY if shape.size <= most_cells
    ):
        best = tiny
    while not tiny and verdict != "timeout" and (better := first_to_show_it(_simpler(maze_of(best.case)))):
        best = better
    if maze_of(best.case).shape.size > _MAX_CELLS:
        return None
    lines = printable(best.run.output[:8000].replace("\r", "")).split("\n")
    actual = "\n".join(line[:60] for line in lines[:_MAX_SHOWN_LINES])
    ending = best.run.reason.summary if best.run.reason else ""
    return FailingInput(best.case.title, best.case.input, best.case.expected, actual, ending)


def _simpler(maze: Maze) -> Iterator[Maze]:
    """The maze with slices cut out, thick ones first; then with one more wall."""
    shape = maze.shape
    if shape.size > 50_000:
        return
    places = [shape.locate(cell) for cell in range(shape.size)]
    sides = [shape.layers, shape.height, shape.width]
    cuts = [(cut, axis) for axis, side in enumerate(sides) for cut in {side // 2, 1} if 0 < cut < side]
    for thickness, axis in sorted(cuts, reverse=True):
        for start in range(0, sides[axis] - thickness + 1, thickness):
            cut = range(start, start + thickness)
            kept = [mark for mark, place in zip(maze.cells, places, strict=True) if place[axis] not in cut]
            kept[0] = kept[-1] = OPEN
            layers, height, width = (side - thickness * (index == axis) for index, side in enumerate(sides))
            if len(kept) > 1:  # a single cell is a trap of its own
                yield Maze(Shape(height, width, layers), "".join(kept), maze.variant)
    for cell in range(1, shape.size - 1):
        if maze.cells[cell] == OPEN:
            yield maze.edited({cell: WALL})
