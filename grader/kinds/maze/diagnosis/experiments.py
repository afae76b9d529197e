"""Further runs of the program, to confirm a mistake that its outputs only suggest."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.comparison import text_around
from grader.kinds.maze.diagnosis.reading import Reading
from grader.kinds.maze.diagnosis.search import add_search_mistakes, check_move
from grader.kinds.maze.formats import case_of, maze_of
from grader.kinds.maze.generate import block_path, loop_free_maze
from grader.kinds.maze.model import AXES, MOVE_NAMES, OPEN, WALL, Maze, Shape, Variant, solve
from grader.model.results import Mistake
from grader.model.runs import JudgedRun, RunProgram

_SIDE = 5
_CUBE = Shape(_SIDE, _SIDE, _SIDE)  # it forgives mixed-up sizes


def side_order(suspects: Sequence[JudgedRun], run_program: RunProgram) -> Mistake | None:
    """If the program is right once the first line is rearranged, that is the order it reads the sizes in."""
    case = next((run.case for run in suspects if len(set(maze_of(run.case).shape.sides)) == 3), None)
    if case is None:
        return None
    sides, body = maze_of(case).shape.sides, case.input.partition("\n")[2]
    for order in known.WRONG_SIDE_ORDERS:
        run = run_program(" ".join(str(sides[side]) for side in order) + "\n" + body)
        if text_around(case, run.output) is not None:
            named = [known.SIDES[side] for side in order]
            detail = f"Your answer is right if the first line gives them as {', '.join(named)}."
            return known.WRONG_SIDES.found(detail, mixups=zip(known.SIDES, named, strict=True))
        if run.failure == "timeout":
            break
    return None


def reenters_dead_ends(judged: JudgedRun, run_program: RunProgram) -> bool:
    """Whether forgetting dead ends would explain the timeout, and a maze without loops gets finished."""
    maze = maze_of(judged.case)
    if not known.reentering_never_ends(maze):
        return False
    rng = Random(0)
    tree = loop_free_maze(maze.shape, rng, "", side_cells=60, variant=maze.variant)
    return _reading_of(tree if solve(maze).solved else block_path(tree, rng), run_program).complete


def narrowed_denial(variant: Variant, run_program: RunProgram) -> Mistake:
    """For a program that gives up on a solvable maze: the simplest task that it also fails."""

    def fails(shape: Shape, *ways: str) -> bool:
        reading = _reading_of(_corridors(shape, ways, variant), run_program)
        add_search_mistakes([reading])
        return reading.denies or not reading.complete or bool(reading.drawn and not reading.path)

    def lacks(move: str) -> Mistake:
        detail = f"It gets through other corridors, but not through one that leads {MOVE_NAMES[move]}."
        return known.GIVES_UP.found(detail, check_move(move), mixups=[(move, "")])

    down, right, inwards = (forth * (_SIDE - 1) for _, forth in AXES)
    lines = {down: Shape(_SIDE, 1, 1), right: Shape(1, _SIDE, 1), inwards: Shape(1, 1, _SIDE)}
    failed = [way for way, shape in lines.items() if fails(shape, way)]
    if fails(_CUBE, right + down + inwards):
        if len(failed) == 1:
            return lacks(failed[0][0])
        return known.GIVES_UP.found(
            "It fails even on a single corridor, with no fork and no dead end.",
            "Check the start cell, the test for the exit, and that the one search's result reaches main.",
        )
    if failed:
        return known.GIVES_UP.found(
            f"It gets through a corridor in a cube, but not through an open {lines[failed[0]]} maze.",
            "Check that the bounds tests and the test for the exit compare each index with its own size.",
        )
    for axis, (back, forth) in enumerate(AXES):
        across, last = AXES[axis - 1][1] * 2, AXES[axis - 2][1] * (_SIDE - 1)
        there = forth * (_SIDE - 1)
        if fails(_CUBE, there + across + back * (_SIDE - 1) + across + there + last):
            return lacks(back)
    for way, other in ((down + right, right), (right + down, down)):
        if fails(_CUBE, way + inwards, other[:2]):
            return known.GIVES_UP.found(
                "It gets through corridors in all six directions, but fails once it meets a dead end.",
                "Check that the next direction is still tried when one has failed.",
            )
    return known.GIVES_UP.found(
        "It does get through simple corridors in all six directions, and past a dead end.",
        "Follow your search by hand through a maze that it gives up on.",
    )


def _corridors(shape: Shape, ways: Iterable[str], variant: Variant) -> Maze:
    """All walls, but for the cells that these moves lead through from the start."""
    steps = shape.steps()
    opened = {cell for way in ways for cell in accumulate(map(steps.__getitem__, way), initial=0)}
    return Maze(shape, WALL * shape.size, variant).edited(dict.fromkeys(opened, OPEN))


def _reading_of(maze: Maze, run_program: RunProgram) -> Reading:
    run = run_program(case_of(maze).input)
    return Reading(maze, solve(maze), "" if run.failure else run.output.strip() or run.stdout)
