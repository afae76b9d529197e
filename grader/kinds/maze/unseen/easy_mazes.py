"""Whether a program searches at all, tried on easy mazes that are the same for every program."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations
from random import Random
from typing import Literal

from grader.kinds.maze.comparison import SAYS_UNSOLVABLE, text_around
from grader.kinds.maze.formats import case_of
from grader.kinds.maze.generate import loop_free_maze, random_maze
from grader.kinds.maze.model import EXIT, OPEN, WALL, Maze, Shape, follow, is_legal, solve
from grader.kinds.maze.parse import parse
from grader.model.runs import JudgedRun, RunProgram, verdict_of
from grader.support.text import squeeze

# It draws some solution; it claims one only where there is one; it finds the way out of a dead end.
Skill = Literal["draws", "tells_apart", "backtracks"]

# Cubes forgive mixed-up sizes, and flat mazes a broken direction.
_SHAPES = (Shape(4, 4, 4), Shape(5, 5, 1), Shape(5, 1, 5), Shape(1, 5, 5), Shape(3, 3, 3))
_MAX_CELLS, _MAX_TIMEOUTS = 50_000, 3


def missing_skill(skill: Skill, fixed: Sequence[Maze], run_program: RunProgram) -> JudgedRun | None:
    """None if the program shows the skill on any one task; otherwise a run in which it did not."""
    known = [right for right in map(solve, fixed) if right.solved]
    runs: list[JudgedRun] = []

    def output_for(maze: Maze) -> str:
        case = case_of(maze)
        run = run_program(case.input)
        runs.append(JudgedRun(case, run, verdict_of(run, right=False)))
        return run.output

    def shows(maze: Maze) -> bool:
        stored = [follow(right) for right in known if right.shape == maze.shape]
        if any(is_legal(maze, path) for path in stored):
            return False
        if (drawn := solution_in(output_for(maze), maze.shape)) is None:
            return False
        if skill == "tells_apart":
            walled = Maze(maze.shape, OPEN + WALL * (maze.shape.size - 2) + OPEN)
            return bool(SAYS_UNSOLVABLE.search(squeeze(output_for(walled))))
        # In a shape that has no stored answer, even a wrong drawing is the program's own work.
        return is_legal(maze, follow(drawn)) or (skill == "draws" and drawn.solved and not stored)

    shapes = dict.fromkeys((*_SHAPES, *(maze.shape for maze in fixed if maze.shape.size <= _MAX_CELLS)))
    tasks = _fork_tasks if skill == "backtracks" else _easy_tasks
    for mazes in (task for shape in shapes for task in tasks(shape)):
        if all(map(shows, mazes)):
            return None
        if sum(judged.verdict == "timeout" for judged in runs) >= _MAX_TIMEOUTS:
            break
    return next((judged for judged in runs if text_around(judged.case, judged.run.output) is None), runs[0])


def solution_in(output: str, shape: Shape) -> Maze | None:
    """The second maze in the output, unless it is there only to show that the search failed."""
    drawings = [section.cells for section in parse(output, shape) if section.layers]
    if len(drawings) < 2 or (SAYS_UNSOLVABLE.search(squeeze(output)) and EXIT not in drawings[1]):
        return None
    return Maze(shape, drawings[1][: shape.size].ljust(shape.size, WALL))


def _easy_tasks(shape: Shape) -> Iterator[list[Maze]]:
    """Corridors, small mazes without loops, and open rooms: a half-working search gets through some."""
    rng = Random(0)
    yield from ([loop_free_maze(shape, rng, "", side_cells)] for side_cells in (0, 0, 10, 10))
    rooms = (random_maze(shape, rng, walls) for walls in (0, 0.05, 0.05))
    yield from ([room] for room in rooms if solve(room).solved)


def _fork_tasks(shape: Shape) -> Iterator[list[Maze]]:
    """Pairs of mazes whose way forks into two corridors. Each maze blocks one of them at its far end.

    However a walk chooses between the corridors, it has to turn back in one maze of the pair.
    """
    room, steps = {"R": shape.width - 1, "D": shape.height - 1, "I": shape.layers - 1}, shape.steps()
    for order in permutations(room):
        stem = next((move for move in order if room[move]), "")
        left = {move: room[move] - (move == stem) for move in order}
        apart = "".join(move * (left[move] - 1) for move in order if left[move] > 2)
        home = "".join(move * (left[move] - apart.count(move)) for move in order)
        if len(set(apart)) > 1:
            ways = [list(accumulate(map(steps.__getitem__, stem + w + home))) for w in (apart, apart[::-1])]
            opens = ({0, *ways[0], *ways[1]} - {way[len(apart) - 1]} for way in ways)
            yield [Maze(shape, "".join(OPEN if c in o else WALL for c in range(shape.size))) for o in opens]
