"""Whether a program searches at all, tried on easy mazes that are the same for every program."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations
from random import Random
from typing import Literal

from grader.analysis.graph_search import reachable
from grader.kinds.maze.comparison import says_unsolvable, text_around
from grader.kinds.maze.formats import as_meant, case_of
from grader.kinds.maze.generate import loop_free_maze, random_maze
from grader.kinds.maze.model import EXIT, OPEN, ORDER, WALL, Maze, Shape, Variant, follow, is_legal, solve
from grader.kinds.maze.parse import parse
from grader.model.runs import JudgedRun, RunProgram, verdict_of

# It draws some solution; it claims one only where there is one; it finds the way out of a dead end.
Skill = Literal["draws", "tells_apart", "backtracks"]

# Cubes forgive mixed-up sizes, and flat mazes a broken direction.
SHAPES = (Shape(4, 4, 4), Shape(5, 5, 1), Shape(5, 1, 5), Shape(1, 5, 5), Shape(3, 3, 3))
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
        if (drawn := solution_in(output_for(maze), maze)) is None:
            return False
        if skill == "tells_apart":
            walled = maze.with_cells(OPEN + WALL * (maze.shape.size - 2) + OPEN)
            return says_unsolvable(output_for(walled), maze.variant)
        # In a shape that has no stored answer, even a wrong drawing is the program's own work.
        return _leads_out(maze, drawn) or (skill == "draws" and drawn.solved and not stored)

    shapes = dict.fromkeys((*SHAPES, *(maze.shape for maze in fixed if maze.shape.size <= _MAX_CELLS)))
    tasks = fork_tasks if skill == "backtracks" else _easy_tasks
    for mazes in (task for shape in shapes for task in tasks(shape, fixed[0].variant)):
        if all(map(shows, mazes)):
            return None
        if sum(judged.verdict == "timeout" for judged in runs) >= _MAX_TIMEOUTS:
            break
    return next((judged for judged in runs if text_around(judged.case, judged.run.output) is None), runs[0])


def solution_in(output: str, maze: Maze) -> Maze | None:
    """The second maze in the output, unless it is there only to show that the search failed."""
    drawings = [section.cells for section in parse(output, maze) if section.layers]
    if len(drawings) < 2:
        return None
    size, variant = maze.shape.size, maze.variant
    drawn = as_meant(maze, drawings[1][:size].ljust(size, variant.printed(WALL)))
    has_exit = EXIT in drawn.cells or variant.printed(EXIT) in drawings[1][size:]
    return None if says_unsolvable(output, variant) and not has_exit else drawn


def _leads_out(maze: Maze, drawn: Maze) -> bool:
    if maze.variant.shows_moves:
        return is_legal(maze, follow(drawn))

    def onwards(cell: int) -> list[int]:
        sides = maze.shape.neighbours(cell) if drawn.cells[cell] in ORDER else ()
        return [side for _, side in sides if maze.cells[side] == OPEN]

    return maze.shape.size - 1 in reachable([0], onwards)


def _easy_tasks(shape: Shape, variant: Variant) -> Iterator[list[Maze]]:
    """Corridors, small mazes without loops, and open rooms: a half-working search gets through some."""
    rng = Random(0)
    yield from ([loop_free_maze(shape, rng, "", side_cells, variant)] for side_cells in (0, 0, 10, 10))
    rooms = (random_maze(shape, rng, walls, variant) for walls in (0, 0.05, 0.05))
    yield from ([room] for room in rooms if solve(room).solved)


def fork_tasks(shape: Shape, variant: Variant) -> Iterator[list[Maze]]:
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
            solid = Maze(shape, WALL * shape.size, variant)
            yield [solid.edited(dict.fromkeys(cells, OPEN)) for cells in opens]
