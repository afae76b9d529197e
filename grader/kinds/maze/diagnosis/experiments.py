"""Further runs of the program, to confirm a mistake that its outputs only suggest."""

from collections.abc import Sequence
from random import Random

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.comparison import text_around
from grader.kinds.maze.formats import case_of, maze_of
from grader.kinds.maze.generate import block_path, loop_free_maze
from grader.kinds.maze.model import solve
from grader.model.results import Mistake
from grader.model.runs import JudgedRun, RunProgram


def side_order(suspects: Sequence[JudgedRun], run_program: RunProgram) -> Mistake | None:
    """If the program is right once the first line is rearranged, that is the order it reads the sizes in."""
    case = next((run.case for run in suspects if len(set(maze_of(run.case).shape.sides)) == 3), None)
    if case is None:
        return None
    sides, body = maze_of(case).shape.sides, case.input.partition("\n")[2]
    for order in known.WRONG_SIDE_ORDERS:
        run = run_program(" ".join(str(sides[side]) for side in order) + "\n" + body)
        if text_around(case, run.output) is not None:
            return known.WRONG_SIDES.found(f"You read them as {', '.join(known.SIDES[i] for i in order)}.")
        if run.failure == "timeout":
            break
    return None


def reenters_dead_ends(judged: JudgedRun, run_program: RunProgram) -> bool:
    """Whether forgetting dead ends would explain the timeout, and a maze without loops gets finished."""
    maze = maze_of(judged.case)
    if not known.reentering_never_ends(maze):
        return False
    rng = Random(0)
    tree = loop_free_maze(maze.shape, rng, "", side_cells=60)
    return run_program(case_of(tree if solve(maze).solved else block_path(tree, rng)).input).failure is None
