"""Which mistakes of the catalogue a lab's fixtures let through, and mazes that would catch them."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.direction_orders import ALL_ORDERS, orders_behind
from grader.kinds.maze.formats import case_of, maze_of
from grader.kinds.maze.generate import hill_climb, random_maze
from grader.kinds.maze.model import OPEN, ORDER, STANDARD, Maze, Shape, follow, solve
from grader.model.runs import Case
from grader.model.value import Value

_SHAPE = Shape(4, 6, 5)


class Coverage(Value, frozen=True):
    mistake: known.KnownMistake
    forms: int
    passing: list[str]  # the forms that pass every test
    caught_by: Maze | None = None  # a new maze that fails them all


def audit(cases: Sequence[Case], accepts: Callable[[Case, str], bool]) -> list[Coverage]:
    """One entry for each mistake that the fixed mazes are there to catch."""
    mazes = sorted(map(maze_of, cases), key=lambda maze: maze.shape.size)
    orders = _passing_orders(mazes, ALL_ORDERS - {ORDER})
    offers: list[Maze] = []
    if orders:
        rng = Random("audit")
        start = random_maze(_SHAPE, rng, 0.45)
        offers.append(hill_climb(start, rng, lambda maze: len(_passing_orders([maze], orders))))
    entries = [Coverage(known.WRONG_ORDER, len(ALL_ORDERS) - 1, sorted(orders), *offers)]

    def passes(maze: Maze, imitate: known.Imitation) -> bool:
        return accepts(case_of(maze), imitate(maze, solve(maze)))

    for mistake in (mistake for mistake in known.CATALOGUE if mistake.forms):
        passing = {name: form for name, form in mistake.forms.items() if all(passes(m, form) for m in mazes)}
        catching = (m for m in _candidates(offers) if not any(passes(m, form) for form in passing.values()))
        offer = next(catching, None) if passing else None
        offers += [offer] if offer and offer not in offers else []
        entries.append(Coverage(mistake, len(mistake.forms), list(passing), offer))
    return entries


def _passing_orders(mazes: Iterable[Maze], orders: frozenset[str]) -> frozenset[str]:
    for maze in mazes:
        if orders and (right := solve(maze)).solved:
            orders &= orders_behind(maze, follow(right), right.cells)[1]
    return orders


def _candidates(offered: list[Maze]) -> Iterable[Maze]:
    """Those already offered come first, so that few mazes catch many mistakes."""
    yield from offered
    rng = Random("closers")
    yield from (random_maze(_SHAPE, rng, 0.45) for _ in range(3))
    room = Maze(_SHAPE, OPEN * _SHAPE.size, STANDARD)
    yield room.flipped(cell for _, cell in _SHAPE.neighbours(_SHAPE.size - 1))  # its exit is walled in
    yield from (random_maze(_SHAPE, rng, 0.55) for _ in range(20_000))
