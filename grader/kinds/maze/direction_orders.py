"""Which of the 720 direction orders lead to a given path, found in one pass rather than 720 searches.

Take the path away, and the open cells fall into pockets. From a path cell, a neighbour leads on to the
exit if it lies later on the path, or in a pocket that touches the path later. The search would have
succeeded there, so the move taken must come before that one. Any other pocket is a dead end, and is
explored in full exactly when a move into it comes before the move taken.
"""

from collections.abc import Iterable
from itertools import pairwise, permutations

from grader.kinds.maze.model import OPEN, ORDER, Maze, Padded, follow, solve

ALL_ORDERS = frozenset(map("".join, permutations(ORDER)))

# The move taken, some other moves, and whether one of those is tried before it.
Constraint = tuple[str, str, bool]


def orders_behind(maze: Maze, path: list[int], visited: str) -> tuple[frozenset[str], frozenset[str]]:
    """The orders that find `path`; and of those, the ones that enter just the cells not open in `visited`."""
    visited = visited.encode("ascii", "replace").decode()  # a student's mark may be any byte, or several
    padded, seen = Padded(maze), Padded(maze.with_cells(visited)).cells
    cells, free = padded.cells, ord(OPEN)
    trail = [padded.index(cell) for cell in path]
    moves = [*moves_along(maze, path), None]
    pocket_of = [0] * len(cells)  # a path cell is a pocket of its own; 0 is none yet
    for position, cell in enumerate(trail, 1):
        cells[cell], pocket_of[cell] = 0, position
    for_path: set[Constraint] = set()
    for_marks: set[Constraint] = set()
    explained, pockets, steps = True, len(trail), tuple(padded.steps.items())
    entered: dict[int, bool] = {}
    for position in range(len(trail), 0, -1):
        here, taken, known = trail[position - 1], moves[position - 1], pockets
        dead_ends: dict[int, str] = {}
        for move, step in steps:
            if cells[side := here + step] == free:
                pockets += 1
                members = _flood(padded, side, pocket_of, pockets)
                marked = sum(seen[cell] != free for cell in members)
                entered[pockets] = marked > 0
                explained &= marked in ((0, len(members)) if taken else (0,))
            pocket = pocket_of[side]
            if pocket > known:
                dead_ends[pocket] = dead_ends.get(pocket, "") + move
            elif pocket > position and taken and move != taken:
                for_path.add((taken, move, False))
        if taken and dead_ends:
            for_marks |= {(taken, ways_in, entered[pocket]) for pocket, ways_in in dead_ends.items()}
    explained &= all(seen[cell] == free for cell, mark in enumerate(cells) if mark == free)
    by_path = _satisfying(ALL_ORDERS, for_path)
    return by_path, _satisfying(by_path, for_marks) if explained else frozenset()


def orders_alike(maze: Maze) -> frozenset[str]:
    """The orders that take the right path, and enter the right dead ends if the variant shows those."""
    right = solve(maze)
    by_path, by_marks = orders_behind(maze, follow(right), right.cells)
    return by_marks if maze.variant.shows_dead_ends else by_path


def moves_along(maze: Maze, path: list[int]) -> str:
    # In a maze one cell wide, two moves share a step; the later of them is the real one.
    move_of = {step: move for move, step in maze.shape.steps().items()}
    return "".join(move_of[there - here] for here, there in pairwise(path))


def nearest(orders: Iterable[str], wanted: str) -> str:
    """The order that is fewest swaps away from the wanted one."""
    return min(orders, key=lambda order: (swaps(order, wanted), order))


def swaps(order: str, wanted: str) -> int:
    ranks = [wanted.index(move) for move in order]
    return sum(early > late for index, early in enumerate(ranks) for late in ranks[index:])


def _flood(padded: Padded, start: int, pocket_of: list[int], pocket: int) -> list[int]:
    cells, steps, free = padded.cells, tuple(padded.steps.values()), ord(OPEN)
    members, cells[start], pocket_of[start] = [start], 0, pocket
    for cell in members:
        for step in steps:
            if cells[cell + step] == free:
                cells[cell + step], pocket_of[cell + step] = 0, pocket
                members.append(cell + step)
    return members


def _satisfying(orders: frozenset[str], constraints: set[Constraint]) -> frozenset[str]:
    for taken, others, tried_first in constraints:
        rivals = frozenset(others)
        orders = frozenset(o for o in orders if rivals.isdisjoint(o.partition(taken)[0]) != tried_first)
    return orders
