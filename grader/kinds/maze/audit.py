"""Which mistakes of the catalogue a lab's fixtures let through, and mazes that would catch them."""

import functools
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from random import Random

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.direction_orders import ALL_ORDERS, orders_alike
from grader.kinds.maze.formats import case_of, maze_of
from grader.kinds.maze.generate import hill_climb, random_maze, small_mazes
from grader.kinds.maze.model import DEAD_END, OPEN, ORDER, STANDARD, Maze, Shape, Variant, follow, solve
from grader.model.runs import Case
from grader.model.value import Value

_SHAPE = Shape(4, 6, 5)
_MAX_CLIMBS, _TRIES_A_CLIMB = 8, 4000


class Coverage(Value, frozen=True):
    mistake: known.KnownMistake
    forms: int
    passing: list[str]  # the forms that pass every test
    caught_by: tuple[Maze, ...]  # new mazes that fail them all
    unseen: tuple[str, ...] = ()  # forms that are no mistake in this variant, which `forms` leaves out


def audit(cases: Sequence[Case], accepts: Callable[[Case, str], bool]) -> list[Coverage]:
    """One entry for each mistake that the fixed mazes are there to catch."""
    mazes = sorted(map(maze_of, cases), key=lambda maze: maze.shape.size)
    variant = mazes[0].variant
    orders = _passing_orders(mazes, ALL_ORDERS - {variant.order})
    offers = _mazes_against(orders, variant)
    entries = [Coverage(known.WRONG_ORDER, len(ALL_ORDERS) - 1, sorted(orders), tuple(offers))]
    probes = functools.cache(small_mazes)

    def passes(imitate: known.Imitation, tried: Iterable[Maze]) -> bool:
        return all(accepts(case_of(maze), imitate(maze, solve(maze))) for maze in tried)

    def is_unseen(imitate: known.Imitation) -> bool:
        """Such as Left printed for Right, where the two share a mark."""
        return passes(imitate, probes(variant)) and not passes(imitate, probes(STANDARD))

    for mistake in (mistake for mistake in known.CATALOGUE if mistake.forms):
        passing = {name: form for name, form in mistake.forms.items() if passes(form, mazes)}
        unseen = tuple(name for name, form in passing.items() if is_unseen(form))
        passing = {name: form for name, form in passing.items() if name not in unseen}
        new = _candidates(offers, variant) if passing else ()
        catching = tuple(islice((m for m in new if not any(passes(f, [m]) for f in passing.values())), 1))
        offers += [maze for maze in catching if maze not in offers]
        entries.append(Coverage(mistake, len(mistake.forms) - len(unseen), list(passing), catching, unseen))
    return entries


def _passing_orders(mazes: Iterable[Maze], orders: frozenset[str]) -> frozenset[str]:
    for maze in mazes:
        if orders and (right := solve(maze)).solved:
            alike = orders & orders_alike(maze)
            others = orders - alike if _may_hide_its_way(right) else ()
            orders = alike | {order for order in others if solve(maze, order).printed == right.printed}
    return orders


def _may_hide_its_way(right: Maze) -> bool:
    """Whether another walk over the same cells might be drawn in the same way."""
    if right.variant.shows_moves:
        return False
    path = set(follow(right))
    touches = sum(side in path for cell in path for _, side in right.shape.neighbours(cell)) // 2
    return touches >= len(path) or right.variant.printed(DEAD_END) in right.variant.printed(ORDER)


def _mazes_against(orders: frozenset[str], variant: Variant) -> list[Maze]:
    """Mazes that together fail all these orders. One is enough, unless shared marks hide much."""
    rng, found = Random("audit"), []

    def flaws(maze: Maze) -> int:
        if not solve(maze).solved:
            return len(orders) + 1
        # The first count is quick, so the whole one is made only at the end.
        return (
            len(alike) + 1
            if (alike := orders & orders_alike(maze))
            else bool(_passing_orders([maze], orders))
        )

    for _ in range(_MAX_CLIMBS):
        if orders:
            maze = hill_climb(random_maze(_SHAPE, rng, 0.45, variant), rng, flaws, _TRIES_A_CLIMB)
            if (left := _passing_orders([maze], orders)) != orders:
                orders = left
                found.append(maze)
    return found


def _candidates(offered: list[Maze], variant: Variant) -> Iterable[Maze]:
    """Those already offered come first, so that few mazes catch many mistakes."""
    yield from offered
    rng = Random("closers")
    yield from (random_maze(_SHAPE, rng, 0.45, variant) for _ in range(3))
    room = Maze(_SHAPE, OPEN * _SHAPE.size, variant)
    yield room.flipped(cell for _, cell in _SHAPE.neighbours(_SHAPE.size - 1))  # its exit is walled in
    yield from (random_maze(_SHAPE, rng, 0.55, variant) for _ in range(20_000))
