"""Which mistakes of the catalogue a lab's fixtures let through, and mazes that would catch them."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from grader.kinds.maze import catalogue as known
from grader.kinds.maze.cases import case_of, maze_of, searched
from grader.kinds.maze.generate import climb, scatter
from grader.kinds.maze.model import OPEN, ORDER, WALL, Maze, Shape, follow
from grader.kinds.maze.orders import ALL_ORDERS, orders_behind
from grader.model.runs import Case
from grader.model.value import Value

Accepts = Callable[[Case, str], bool]

_SHAPE = Shape(4, 6, 5)


class Hole(Value, frozen=True):
    mistake: known.Known
    forms: int
    passing: list[str]
    closer: Maze | None = None


def audit(cases: Sequence[Case], accepts: Accepts) -> list[Hole]:
    """One entry for each mistake that the fixed mazes are there to catch."""
    mazes = sorted(map(maze_of, cases), key=lambda maze: maze.shape.size)
    orders = _passing_orders(mazes, ALL_ORDERS - {ORDER})
    offers: list[Maze] = []
    if orders:
        rng = Random("audit")
        offers.append(
            climb(scatter(_SHAPE, rng, 0.45), rng, lambda maze: len(_passing_orders([maze], orders)))
        )
    holes = [Hole(known.WRONG_ORDER, len(ALL_ORDERS) - 1, sorted(orders), *offers)]
    for mistake in (mistake for mistake in known.CATALOGUE if mistake.forms):
        passing = [
            name for name, form in mistake.forms.items() if all(_passes(m, form, accepts) for m in mazes)
        ]
        closer = None
        if passing:
            forms = [mistake.forms[name] for name in passing]
            closer = next(
                (m for m in _candidates(offers) if not any(_passes(m, f, accepts) for f in forms)), None
            )
            offers += [closer] if closer and closer not in offers else []
        holes.append(Hole(mistake, len(mistake.forms), passing, closer))
    return holes


def _passes(maze: Maze, imitate: known.Imitation, accepts: Accepts) -> bool:
    return accepts(case_of(maze), imitate(maze, searched(maze)))


def _passing_orders(mazes: Iterable[Maze], orders: frozenset[str]) -> frozenset[str]:
    for maze in mazes:
        if orders and (right := searched(maze)).solved:
            orders &= orders_behind(maze, follow(right), right.cells)[1]
    return orders


def _candidates(offered: list[Maze]) -> Iterable[Maze]:
    """Those already offered come first, so that few mazes close many holes."""
    yield from offered
    # An open room whose exit is walled in.
    walls = {cell for _, cell in _SHAPE.neighbours(_SHAPE.size - 1)}
    rng = Random("closers")
    yield from (scatter(_SHAPE, rng, 0.45) for _ in range(3))
    yield Maze(_SHAPE, "".join(WALL if cell in walls else OPEN for cell in range(_SHAPE.size)))
    yield from (scatter(_SHAPE, rng, 0.55) for _ in range(20_000))
