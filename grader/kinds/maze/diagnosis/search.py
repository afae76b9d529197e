"""Claims about the search itself: its direction order and its marks on dead ends.

One maze cannot always tell the two apart, but a program has the same order in every test. So an order is
named only if it explains all the tests at once, the passed ones included.
"""

import operator
from collections import Counter
from collections.abc import Collection, Sequence

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.diagnosis.reading import Reading
from grader.kinds.maze.direction_orders import ALL_ORDERS, moves_along, nearest, orders_behind
from grader.kinds.maze.model import DEAD_END, MOVE_NAMES, OPEN, ORDER, WALL, Maze, follow, solve
from grader.model.results import Mistake
from grader.support.text import printable


def add_search_mistakes(readings: Sequence[Reading]) -> None:
    walked = [(r, r.drawn, r.path) for r in readings if r.drawn and r.path]
    if _add_missing_move(readings):
        return
    # A search that fails outright elsewhere may only look like one with another order.
    broken = (known.ILLEGAL_PATH.summary, known.GIVES_UP.summary)
    trusted = not any(mistake.summary in broken for r in readings for mistake in r.mistakes)
    by_path = by_marks = ALL_ORDERS
    for reading, drawn, path in sorted(walked, key=lambda entry: entry[0].maze.shape.size):
        if len(by_path) == 1 and solve(reading.maze, *by_path) == drawn:
            continue  # the small mazes have settled it, and this one agrees
        paths, marks = orders_behind(reading.maze, path, drawn.cells)
        by_path, by_marks = by_path & paths, by_marks & marks
    any_marks = any(_off_path(r.maze, drawn, path) for r, drawn, path in walked)
    orders = by_marks if by_marks and (any_marks or ORDER not in by_path) else by_path
    order = nearest(orders) if orders and trusted else ORDER
    for reading, drawn, path in walked:
        model = reading.right if order == ORDER else solve(reading.maze, order)
        if follow(model) != path:
            summary = "Your path is legal, but it is not the one that the lab's search finds."
            reading.mistakes.append(Mistake("unknown", summary, _first_wrong_step(reading, path, drawn)))
            continue
        marking = _marking_mistake(drawn, model, path) if trusted else None
        if model != reading.right:
            what = "exact output" if model == drawn and not reading.mistakes else "path"
            others = f" (as do {len(orders) - 1} other orders)" if len(orders) > 1 else ""
            advice = f"The order {' '.join(order)} gives your {what}{others}. Use {' '.join(ORDER)}."
            reading.mistakes.insert(
                0, known.WRONG_ORDER.found(_first_wrong_step(reading, path, model, orders), advice)
            )
        if marking:
            reading.mistakes.append(marking)


def _add_missing_move(readings: Sequence[Reading]) -> bool:
    """Whether one move left out gives every path that was drawn, and every maze that was given up on."""
    walked = [reading for reading in readings if reading.path]
    given_up = [r for r in readings if any(m.summary == known.GIVES_UP.summary for m in r.mistakes)]
    if not walked or not given_up:
        return False

    def explains(order: str) -> bool:
        finds = all(follow(solve(reading.maze, order)) == reading.path for reading in walked)
        return finds and not any(solve(reading.maze, order).solved for reading in given_up)

    missing = [move for move in ORDER if explains(ORDER.replace(move, ""))]
    if len(missing) != 1:
        return False
    name = MOVE_NAMES[missing[0]]
    detail = f"Your answers are those of a search that never moves {name}."
    advice = f"Check that {name} is tried, with the right index and the right bounds test."
    for reading in given_up:
        reading.mistakes[:] = [
            known.GIVES_UP.found(detail, advice) if mistake.summary == known.GIVES_UP.summary else mistake
            for mistake in reading.mistakes
        ]
    for reading in walked:
        if solve(reading.maze, ORDER.replace(missing[0], "")) != reading.right:
            reading.mistakes.insert(0, known.MISSING_MOVE.found(detail, advice))
    return True


def _off_path(maze: Maze, drawn: Maze, path: list[int]) -> bool:
    changed = sum(map(operator.ne, maze.cells, drawn.cells))
    return changed > sum(drawn.cells[cell] != OPEN for cell in path)


def _first_wrong_step(reading: Reading, path: list[int], model: Maze, orders: Collection[str] = ()) -> str:
    """The first step on which the student's search, which left `model`, and the lab's part ways."""

    def surely_before(first: str, second: str) -> bool:
        return bool(orders) and all(order.index(first) < order.index(second) for order in orders)

    maze, right = reading.maze, reading.right
    right_path = follow(right)
    later = {*path}  # a cell that was open then is still untouched, or lies further along the path
    moves = zip(path, moves_along(maze, path), moves_along(maze, right_path), strict=False)
    for cell, taken, wanted in moves:
        later.remove(cell)
        place, went = maze.shape.describe(cell), MOVE_NAMES[taken]
        if taken != wanted:
            side = dict(maze.shape.neighbours(cell))[wanted]
            skipped = side in later or model.cells[side] == OPEN or surely_before(taken, wanted)
            if skipped and ORDER.index(wanted) < ORDER.index(taken):
                return f"At {place} you went {went}, but {MOVE_NAMES[wanted]} was open and is tried earlier."
            return f"At {place} you went {went}; the lab's search goes {MOVE_NAMES[wanted]}."
        for move, side in maze.shape.neighbours(cell):
            if model.cells[side] + right.cells[side] in (OPEN + DEAD_END, DEAD_END + OPEN):
                early, name = ORDER.index(move) < ORDER.index(taken), MOVE_NAMES[move]
                if early and right.cells[side] == DEAD_END:
                    return f"At {place} you went {went}, but {name} was open and is tried earlier."
                if not early and surely_before(move, taken):
                    return f"At {place} you tried {name} before {went}."
    return ""


def _marking_mistake(drawn: Maze, model: Maze, path: list[int]) -> Mistake | None:
    if drawn == model:
        return None
    on_path = set(path)
    pairs = enumerate(zip(model.cells, drawn.cells, strict=True))
    wrong = [cell for cell, (wanted, found) in pairs if wanted != found and cell not in on_path]
    if not wrong:
        return None
    (wanted, found), _ = Counter((model.cells[cell], drawn.cells[cell]) for cell in wrong).most_common(1)[0]
    cell = next(cell for cell in wrong if (model.cells[cell], drawn.cells[cell]) == (wanted, found))
    place, shown = model.shape.describe(cell), printable(found)
    if (wanted, found) == (DEAD_END, OPEN):
        mistake = known.SOME_DEAD_ENDS_MISSING if DEAD_END in drawn.cells else known.UNMARKED_DEAD_ENDS
        return mistake.found(f"The dead end at {place} is printed as _.")
    if (wanted, found) == (OPEN, DEAD_END):
        return known.SEARCHES_ON.found(f"The first is at {place}.")
    what = {DEAD_END: "dead end", OPEN: "unvisited cell", WALL: "wall"}[wanted]
    stale = " It keeps the last direction that was tried." if wanted == DEAD_END and found in ORDER else ""
    return known.MISMARKED_DEAD_ENDS.found(f"The {what} at {place} is printed as {shown}.{stale}")
