"""Seeded mazes. Only `random()` is used, the one method whose sequence Python keeps across versions."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from grader.kinds.maze.model import OPEN, ORDER, WALL, Fenced, Maze, Shape, follow, solve

T = TypeVar("T")

_ROUTE_TRIES = 40
_FORWARD = "RDI"


def pick(rng: Random, options: Sequence[T]) -> T:
    return options[int(rng.random() * len(options))]


def scatter(shape: Shape, rng: Random, walls: float) -> Maze:
    cells = [WALL if rng.random() < walls else OPEN for _ in range(shape.size)]
    cells[0] = cells[-1] = OPEN
    return Maze(shape, "".join(cells))


def carve(shape: Shape, rng: Random, moves: str = ORDER, side_cells: int = 120) -> Maze:
    """A maze without loops: one path, made of `moves` and if possible of them all, and side passages."""
    blank, best = Maze(shape, OPEN * shape.size), None
    fenced = Fenced(blank)
    room = dict(
        zip(
            ORDER,
            (shape.width, shape.width, shape.height, shape.height, shape.layers, shape.layers),
            strict=True,
        )
    )
    moves = "".join(move for move in ORDER if move in moves + _FORWARD and room[move] > 1)
    for _ in range(_ROUTE_TRIES):
        route = _route(fenced, rng, moves)
        if route and (best is None or len(route[1]) > len(best[1])):
            best = route
        if best and len(best[1]) == len(moves):
            break
    carved, _ = best or _route(fenced, rng, _FORWARD) or ([0], "")
    taken = set(carved)
    steps = tuple(fenced.steps.values())
    for _ in range(3 * side_cells):
        here = pick(rng, carved)
        while side_cells > 0 and (there := here + pick(rng, steps)) not in taken:
            if fenced.cells[there] != ord(OPEN) or not _touches_once(there, taken, steps):
                break
            carved.append(here := there)
            taken.add(there)
            side_cells -= 1
    fenced.cells[:] = WALL.encode() * len(fenced.cells)
    for cell in carved:
        fenced.cells[cell] = ord(OPEN)
    return fenced.maze()


def _touches_once(cell: int, taken: set[int], steps: tuple[int, ...]) -> bool:
    return len(taken.intersection([cell + step for step in steps])) == 1


def _route(fenced: Fenced, rng: Random, moves: str) -> tuple[list[int], set[str]] | None:
    """A walk to the exit that drifts forward and never brushes against itself; None if it gets stuck."""
    steps = tuple(fenced.steps.values())
    choices = [(move, fenced.steps[move]) for move in moves]
    route, taken, used = [0], {0}, set()
    while route[-1] != fenced.exit:
        here = route[-1]
        ways = [
            (move, here + step)
            for move, step in choices
            if fenced.cells[here + step] == ord(OPEN)
            and here + step not in taken
            and _touches_once(here + step, taken, steps)
        ]
        if not ways:
            return None
        home = [way for way in ways if way[1] == fenced.exit]
        eager = [way for way in ways if way[0] in _FORWARD or way[0] not in used]
        move, there = pick(rng, home or ways + eager * 3)
        route.append(there)
        taken.add(there)
        used.add(move)
    return route, used


def sever(maze: Maze, rng: Random) -> Maze:
    """A loop-free maze made unsolvable by one wall in the later half of its path."""
    path = follow(solve(maze))
    cell = pick(rng, path[len(path) // 2 : -1])
    return Maze(maze.shape, maze.cells[:cell] + WALL + maze.cells[cell + 1 :])


def flip(maze: Maze, rng: Random) -> Maze:
    cell = pick(rng, range(1, maze.shape.size - 1))
    other = OPEN if maze.cells[cell] == WALL else WALL
    return Maze(maze.shape, maze.cells[:cell] + other + maze.cells[cell + 1 :])


def climb(maze: Maze, rng: Random, flaws: Callable[[Maze], int]) -> Maze:
    """Flip cells, keeping each flip that does no harm, until no flaw is left."""
    left = flaws(maze)
    while left:
        candidate = flip(flip(maze, rng), rng)
        if (candidate_flaws := flaws(candidate)) <= left:
            maze, left = candidate, candidate_flaws
    return maze
