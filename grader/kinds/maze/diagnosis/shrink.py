"""The smallest maze on which a wrong program still makes the same mistake."""

import time
from collections.abc import Iterator, Sequence

from grader.kinds.maze.cases import case_of, maze_of
from grader.kinds.maze.diagnosis import mistakes_in
from grader.kinds.maze.model import OPEN, WALL, Maze, Shape
from grader.model.results import FailingInput
from grader.model.runs import JudgedRun, RunAndJudge
from grader.support.text import printable

_SECONDS, _MAX_CELLS, _MAX_SHOWN_LINES = 1.0, 64, 60
# Tried first: most mistakes show on one of these, and then there is little left to shrink.
_TINY = [
    Maze(Shape(*sides), cells)
    for sides, cells in (
        ((1, 2, 1), "__"),
        ((1, 3, 1), "_X_"),
        ((2, 2, 1), "____"),
        ((1, 2, 2), "____"),
        ((2, 1, 2), "____"),
        ((2, 3, 1), "___X__"),
        ((2, 3, 2), "______XX_XX_"),
        ((2, 3, 2), "_____X_XX___"),
        ((3, 2, 1), "___X__"),
    )
]


def smallest(judged_runs: Sequence[JudgedRun], run_and_judge: RunAndJudge) -> FailingInput | None:
    failed = [judged for judged in judged_runs if judged.verdict not in ("pass", "not_run")]
    best = min(failed, key=lambda judged: maze_of(judged.case).shape.size)
    verdict, kinds = best.verdict, mistakes_in(best)
    deadline, tried = time.monotonic() + _SECONDS, set()

    def improves(maze: Maze) -> JudgedRun | None:
        if maze in tried or time.monotonic() > deadline:
            return None
        tried.add(maze)
        judged = run_and_judge(case_of(maze))
        return judged if judged.verdict == verdict and (not kinds or kinds & mistakes_in(judged)) else None

    tiny = (
        maze
        for maze in sorted(_TINY, key=lambda maze: maze.shape.size)
        if maze.shape.size < maze_of(best.case).shape.size
    )
    if verdict == "timeout":  # an run_and_judge gets little time, which proves something only on a tiny maze
        tiny = (maze for maze in tiny if maze.shape.size <= 3)
    best = next(filter(None, map(improves, tiny)), best)
    while verdict != "timeout" and (
        better := next(filter(None, map(improves, _simpler(maze_of(best.case)))), None)
    ):
        best = better
    if maze_of(best.case).shape.size > _MAX_CELLS:
        return None
    actual = "\n".join(
        line[:60]
        for line in printable(best.run.output[:8000].replace("\r", "")).split("\n")[:_MAX_SHOWN_LINES]
    )
    ending = best.run.reason.summary if best.run.reason else ""
    return FailingInput(best.case.title, best.case.input, best.case.expected, actual, ending)


def _simpler(maze: Maze) -> Iterator[Maze]:
    """The maze with slices cut out, thick ones first; then with one more wall."""
    shape = maze.shape
    if shape.size > 50_000:
        return
    places = [shape.locate(cell) for cell in range(shape.size)]
    sides = [shape.layers, shape.height, shape.width]
    cuts = [
        (thickness, axis)
        for axis in range(3)
        for thickness in {sides[axis] // 2, 1}
        if 0 < thickness < sides[axis]
    ]
    for thickness, axis in sorted(cuts, reverse=True):
        for start in range(0, sides[axis] - thickness + 1, thickness):
            kept = [
                c
                for c, place in zip(maze.cells, places, strict=True)
                if not 0 <= place[axis] - start < thickness
            ]
            kept[0] = kept[-1] = OPEN
            layers, height, width = (side - thickness * (index == axis) for index, side in enumerate(sides))
            if len(kept) > 1:  # a single cell is a trap of its own
                yield Maze(Shape(height, width, layers), "".join(kept))
    for cell in range(1, shape.size - 1):
        if maze.cells[cell] == OPEN:
            yield Maze(shape, maze.cells[:cell] + WALL + maze.cells[cell + 1 :])
