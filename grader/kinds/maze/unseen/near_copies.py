"""Near copies of a fixed maze: they have another answer, but are no harder for a faulty search.

The edits that a search can notice are the same for every program. The seed only flips cells that make no
difference to a search, so a copy cannot be stored in advance, and no seed is luckier than another.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from random import Random

from grader.kinds.maze.direction_orders import orders_alike
from grader.kinds.maze.generate import pick
from grader.kinds.maze.model import DEAD_END, EXIT, OPEN, ORDER, WALL, Maze, Shape, follow, solve

_COPIES, _EDITS_OF_A_KIND, _LOOKALIKES = 16, 5, 4
_MAX_NEW_STEPS = 6
_CELL_BUDGET = 1_000_000  # trying an edit costs a search, so a large maze gets fewer tries
_AXIS = dict(zip(ORDER, (2, 2, 1, 1, 0, 0), strict=True))
_UNVISITED = OPEN + WALL


def near_copies(maze: Maze, seed: str) -> Iterator[Maze]:
    """There are none of a maze that leaves no room for a change."""
    rng = Random(seed)
    for first in unseeded_copies(maze, 1):  # nearly every program needs only this one
        yield _with_random_flips(first, maze, rng)
        for copy in islice(cycle(unseeded_copies(maze)), 1, _COPIES):
            yield _with_random_flips(copy, maze, rng)


def lookalikes(maze: Maze) -> Iterator[Maze]:
    """Mazes that differ in one early cell, which the search never looks at."""
    cells = filter(_is_spare(maze), range(1, maze.shape.size - 1))
    # A copy that came out wrong is reason enough to try a mark that the fixed maze does without.
    wanted = _LOOKALIKES if _has_spare_marks(maze) or unseeded_copies(maze, 1) else 0
    return (maze.flipped([cell]) for cell in islice(cells, wanted))


@functools.lru_cache(64)
def unseeded_copies(maze: Maze, wanted: int = _COPIES) -> list[Maze]:
    """The near copies before the seed has changed them."""
    right, tries = solve(maze), max(4, _CELL_BUDGET // maze.shape.size)

    def copies(edits: Iterator[dict[int, str]], is_near: Callable[[Maze, Maze], bool]) -> Iterator[Maze]:
        return (copy for edit in islice(edits, tries) if is_near(maze, copy := maze.edited(edit)))

    if not right.solved:
        return list(islice(copies(_early_walls(maze), _keeps_most_dead_ends), 1))
    kinds = (copies(edits, _same_search) for edits in edits_by_kind(right))
    return list(islice((copy for kind in kinds for copy in islice(kind, _EDITS_OF_A_KIND)), wanted))


def has_marks_of(right: Maze, copy: Maze, drawn: Maze) -> bool:
    """Whether a drawing of the copy has the fixed maze's marks wherever both are open, and no new step."""
    cells = zip(drawn.printed, right.printed, drawn.cells, right.cells, copy.cells, strict=True)
    return all(
        printed == stored_as or cell == WALL or (stored == WALL and mark not in ORDER)
        for printed, stored_as, mark, stored, cell in cells
    )


def edits_by_kind(right: Maze) -> list[Iterator[dict[int, str]]]:
    """The small changes to a maze that alter this solution of it."""
    kinds = (_detours, *[_cut_dead_ends] * right.variant.shows_dead_ends, _blocked_steps)
    return [kind(right) for kind in kinds]


def _detours(right: Maze) -> Iterator[dict[int, str]]:
    """The path goes round a corner the other way, between walls that leave it no choice."""
    path, marks, neighbours = follow(right), right.cells, right.shape.neighbours
    for index in _scattered(range(1, len(path) - 2)):
        before, corner, after = path[index - 1 : index + 2]
        if marks[other := before + after - corner] in _UNVISITED + DEAD_END:
            beside = {cell for _, cell in neighbours(other)} - {before, after}
            if not any(marks[cell] in ORDER + EXIT for cell in beside):
                beside |= {cell for _, cell in neighbours(before) if marks[cell] == OPEN}
                yield dict.fromkeys((*beside, corner), WALL) | {other: OPEN}


def _cut_dead_ends(right: Maze) -> Iterator[dict[int, str]]:
    """A cell in a dead end is walled in, and so loses its mark."""
    for cell in _scattered([cell for cell, mark in enumerate(right.cells) if mark == DEAD_END]):
        beside = [other for _, other in right.shape.neighbours(cell)]
        if all(right.cells[other] in DEAD_END + WALL for other in beside):
            yield dict.fromkeys(beside, WALL)


def _blocked_steps(right: Maze) -> Iterator[dict[int, str]]:
    """In an open room, the path finds its own way round a new wall."""
    return ({cell: WALL} for cell in _scattered(follow(right)[1:-2]))


def _early_walls(maze: Maze) -> Iterator[dict[int, str]]:
    """No search gets further for one more wall. It comes early, so that the file starts differently."""
    return ({cell: WALL} for cell in range(1, maze.shape.size - 1) if maze.cells[cell] == OPEN)


def _same_search(maze: Maze, copy: Maze) -> bool:
    """Whether the copy has another answer, yet needs the same marks, steps and decisions."""
    right, answer, shape = solve(maze), solve(copy), maze.shape
    if not answer.solved or set(answer.cells) != set(right.cells):
        return False
    changed = [cell for cell, mark in enumerate(answer.cells) if mark != right.cells[cell]]
    new = [(cell, answer.cells[cell]) for cell in changed if answer.cells[cell] not in _UNVISITED]
    if len(new) > _MAX_NEW_STEPS or not any(maze.cells[cell] == copy.cells[cell] for cell in changed):
        return False
    if has_marks_of(right, copy, answer):  # what has changed does not show in this variant
        return False
    steps, sides = _steps_and_sides(right)
    return (
        all(mark in ORDER and (mark, shape.locate(cell)[_AXIS[mark]]) in steps for cell, mark in new)
        # A careless test for the exit looks at only one or two of the coordinates.
        and all(any(_far_sides(shape, cell) <= known for known in sides) for cell, _ in new)
        and follow(answer)[-2] == follow(right)[-2]
        and _orders(copy) == _orders(maze)
    )


def _keeps_most_dead_ends(maze: Maze, copy: Maze) -> bool:
    return 2 * solve(copy).cells.count(DEAD_END) > solve(maze).cells.count(DEAD_END)


@functools.lru_cache(16)
def _steps_and_sides(right: Maze) -> tuple[set[tuple[str, int]], set[frozenset[int]]]:
    """Each move of the path with the coordinate that it changes, and the far sides that the path touches."""
    shape, path = right.shape, follow(right)[:-1]
    steps = {(right.cells[cell], shape.locate(cell)[_AXIS[right.cells[cell]]]) for cell in path}
    return steps, {_far_sides(shape, cell) for cell in path}


def _far_sides(shape: Shape, cell: int) -> frozenset[int]:
    """The axes on which the cell is level with the exit."""
    place, last = shape.locate(cell), (shape.layers - 1, shape.height - 1, shape.width - 1)
    return frozenset(axis for axis in range(3) if place[axis] == last[axis])


_orders = functools.lru_cache(16)(orders_alike)


def _with_random_flips(copy: Maze, maze: Maze, rng: Random) -> Maze:
    if not _has_spare_marks(copy):
        return copy
    right = solve(maze)
    picked = (pick(rng, range(1, maze.shape.size - 1)) for _ in range(500))
    # A cell that has lost its mark stays open: it is what gives stored marks away.
    free = (cell for cell in picked if not right.solved or right.cells[cell] in _UNVISITED)
    return copy.flipped(islice(filter(_is_spare(copy), free), pick(rng, range(3, 7))))


def _is_spare(maze: Maze) -> Callable[[int], bool]:
    """A test for the cells that can be flipped without any difference to a search.

    With a solution, they are out of its sight. Without one, they are out of reach or the tips of dead ends.
    """
    right, size = solve(maze), maze.shape.size
    marks, steps = right.cells, maze.shape.steps().values()

    def is_spare(cell: int) -> bool:
        # A search without bounds tests also sees across the end of a row, so those cells count as beside.
        beside = [marks[cell + step] for step in steps if 0 <= cell + step < size]
        visited = sum(mark not in _UNVISITED for mark in beside)
        # Where dead ends do not show, a search may have been anywhere. So no new opening may join two cells.
        if not maze.variant.shows_dead_ends and marks[cell] == WALL and len(beside) - beside.count(WALL) > 1:
            return False
        return not visited if right.solved else marks[cell] != WALL and visited <= 1

    return is_spare


def _has_spare_marks(maze: Maze) -> bool:
    """An answer without walls, or without unvisited cells, does not show how a program draws them."""
    right = solve(maze)
    return not right.solved or (set(right.printed) >= set(maze.variant.printed(_UNVISITED)))


def _scattered(items: Sequence[int]) -> Iterator[int]:
    """Each item once, in steps of a large prime, so that the first few lie far apart."""
    return (items[index * 2_654_435_761 % len(items)] for index in range(1, len(items) + 1))
