"""Seeded mazes. Only `random()` is used, the one method whose sequence Python keeps across versions."""

import math
from collections.abc import Callable, Sequence
from itertools import permutations
from random import Random
from typing import TypeVar

from grader.kinds.maze.model import OPEN, ORDER, STANDARD, WALL, Maze, Padded, Shape, Variant, follow, solve

T = TypeVar("T")

_ROUTE_TRIES = 40
_FORWARD = "RDI"


def pick(rng: Random, options: Sequence[T]) -> T:
    return options[int(rng.random() * len(options))]


def random_maze(shape: Shape, rng: Random, walls: float, variant: Variant = STANDARD) -> Maze:
    cells = [WALL if rng.random() < walls else OPEN for _ in range(shape.size)]
    cells[0] = cells[-1] = OPEN
    return Maze(shape, "".join(cells), variant)


def small_mazes(variant: Variant) -> list[Maze]:
    """A dozen with many different marks. No two sides are equal, and every fourth has no solution."""
    rng, mazes = Random(0), list[Maze]()
    for sides in (*permutations((2, 3, 4)), *permutations((3, 4, 5))):
        solvable = len(mazes) % 4 != 3
        drawn = (random_maze(Shape(*sides), rng, 0.35, variant) for _ in range(40))
        mazes.append(
            max(drawn, key=lambda maze: (solve(maze).solved == solvable, len(set(solve(maze).cells))))
        )
    return mazes


def loop_free_maze(
    shape: Shape, rng: Random, moves: str = ORDER, side_cells: int = 120, variant: Variant = STANDARD
) -> Maze:
    """A maze without loops: one path, made of `moves` and if possible of them all, and side passages."""
    padded, best = Padded(Maze(shape, OPEN * shape.size, variant)), None
    possible = dict([*shape.neighbours(0), *shape.neighbours(shape.size - 1)])
    moves = "".join(move for move in ORDER if move in moves + _FORWARD and move in possible)
    for _ in range(_ROUTE_TRIES):
        route = _route(padded, rng, moves)
        if route and (best is None or len(route[1]) > len(best[1])):
            best = route
        if best and len(best[1]) == len(moves):
            break
    carved, _ = best or _route(padded, rng, _FORWARD) or ([0], "")
    taken = set(carved)
    steps = tuple(padded.steps.values())
    for _ in range(3 * side_cells):
        here = pick(rng, carved)
        while side_cells > 0 and (there := here + pick(rng, steps)) not in taken:
            if padded.cells[there] != ord(OPEN) or not _touches_once(there, taken, steps):
                break
            carved.append(here := there)
            taken.add(there)
            side_cells -= 1
    padded.cells[:] = WALL.encode() * len(padded.cells)
    for cell in carved:
        padded.cells[cell] = ord(OPEN)
    return padded.maze()


def _touches_once(cell: int, taken: set[int], steps: tuple[int, ...]) -> bool:
    return len(taken.intersection([cell + step for step in steps])) == 1


def _route(padded: Padded, rng: Random, moves: str) -> tuple[list[int], set[str]] | None:
    """A walk to the exit that drifts forward and never brushes against itself; None if it gets stuck."""
    steps = tuple(padded.steps.values())
    choices = [(move, padded.steps[move]) for move in moves]
    route, taken, used = [0], {0}, set()
    while route[-1] != padded.exit:
        here = route[-1]
        ways = [
            (move, here + step)
            for move, step in choices
            if padded.cells[here + step] == ord(OPEN)
            and here + step not in taken
            and _touches_once(here + step, taken, steps)
        ]
        if not ways:
            return None
        home = [way for way in ways if way[1] == padded.exit]
        eager = [way for way in ways if way[0] in _FORWARD or way[0] not in used]
        move, there = pick(rng, home or ways + eager * 3)
        route.append(there)
        taken.add(there)
        used.add(move)
    return route, used


def block_path(maze: Maze, rng: Random) -> Maze:
    """A loop-free maze made unsolvable by one wall in the later half of its path."""
    path = follow(solve(maze))
    return maze.edited({pick(rng, path[len(path) // 2 : -1]): WALL})


def flip(maze: Maze, rng: Random) -> Maze:
    return maze.flipped([pick(rng, range(1, maze.shape.size - 1))])


def hill_climb(maze: Maze, rng: Random, flaws: Callable[[Maze], int], most_tries: float = math.inf) -> Maze:
    """Flip cells, keeping each flip that does no harm, until no flaw or no try is left."""
    left = flaws(maze)
    while left and (most_tries := most_tries - 1) >= 0:
        candidate = flip(flip(maze, rng), rng)
        if (candidate_flaws := flaws(candidate)) <= left:
            maze, left = candidate, candidate_flaws
    return maze
