"""Claims about the search itself: its direction order and its marks on dead ends.

One maze cannot always tell the two apart, but a program has the same order in every test. So an order is
named only if it explains all the tests at once, the passed ones included.
"""

import operator
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.diagnosis.reading import Reading
from grader.kinds.maze.direction_orders import ALL_ORDERS, moves_along, nearest, orders_behind
from grader.kinds.maze.model import DEAD_END, MOVE_NAMES, OPEN, ORDER, WALL, Maze, follow, solve
from grader.model.results import Mistake
from grader.support.text import count, printable

_MAX_CELLS_SEARCHED = 400_000  # for one drawing, over all the orders that are tried on it
_OTHER_PATH = "Your path is legal, but it is not the one that the lab's search finds."


def add_search_mistakes(readings: Sequence[Reading]) -> None:
    readings = sorted(readings, key=lambda reading: reading.maze.shape.size)
    if not readings:
        return
    variant = readings[0].maze.variant
    fitting = _settle([reading for reading in readings if reading.unclear], variant.order)
    walked = [(r, r.drawn, r.path) for r in readings if r.drawn and r.path]
    # A search that fails outright elsewhere may only look like one with another order.
    trusted = not any(m.is_among(r.mistakes) for m in (known.ILLEGAL_PATH, known.GIVES_UP) for r in readings)
    # Without a character for each move, the same cells may be walked in several ways: only trying tells.
    by_path = by_marks = ALL_ORDERS if variant.shows_moves else fitting
    for reading, drawn, path in walked if variant.shows_moves else ():
        if len(by_path) == 1 and solve(reading.maze, *by_path) == drawn:
            continue  # the small mazes have settled it, and this one agrees
        paths, marks = orders_behind(reading.maze, path, drawn.cells)
        by_path, by_marks = by_path & paths, by_marks & marks
    any_marks = any(_off_path(r.maze, drawn, path) for r, drawn, path in walked)
    if _add_missing_move(readings, by_marks=any_marks and not by_marks):
        return
    marks_tell = any_marks or (variant.shows_dead_ends and variant.order not in by_path)
    orders = by_marks if by_marks and marks_tell else by_path
    order = nearest(orders, variant.order) if orders and trusted else variant.order
    has_stars = any(DEAD_END in drawn.cells for _, drawn, _ in walked)
    models = [solve(reading.maze, order) for reading, _, _ in walked]
    markings = [
        _marking_mistake(reading, drawn, model, has_stars=has_stars) if trusted else None
        for (reading, drawn, _), model in zip(walked, models, strict=True)
    ]
    # A wrong bounds test keeps a search out of some cells, and its path may then be another order's.
    doubtful = known.SOME_DEAD_ENDS_MISSING.is_among(filter(None, markings))
    for (reading, drawn, path), model, marking in zip(walked, models, markings, strict=True):
        if not reading.takes_path_of(model) or (doubtful and not reading.takes_path_of(reading.right)):
            detail, spot = _first_wrong_step(reading, path, drawn)
            reading.mistakes.append(Mistake("unknown", _OTHER_PATH, detail, spot=spot))
            continue
        if doubtful:
            marking = _marking_mistake(reading, drawn, reading.right, has_stars=has_stars)
        elif model.printed != reading.right.printed:
            reading.mistakes.insert(0, _wrong_order(reading, model, orders))
        reading.mistakes += filter(None, [marking])


def _settle(unclear: list[Reading], wanted: str) -> frozenset[str]:
    """Finds the path in drawings whose letters do not show it, by trying each order on all of them."""
    orders: Collection[str] = [wanted]
    if not all(reading.shows(reading.right) for reading in unclear):
        orders = ALL_ORDERS
        for reading in unclear:
            affordable = len(orders) * reading.maze.shape.size <= _MAX_CELLS_SEARCHED
            orders = [order for order in orders if affordable and reading.shows(solve(reading.maze, order))]
    for reading in unclear:
        reading.settle(solve(reading.maze, nearest(orders, wanted)) if orders else None)
    return frozenset(orders)


def _wrong_order(reading: Reading, model: Maze, orders: Collection[str]) -> Mistake:
    wanted = model.variant.order
    order, others = nearest(orders, wanted), len(orders) - 1
    also = f" (as {'does' if others == 1 else 'do'} {count(others, 'other order')})" if others else ""
    advice = f"The order {' '.join(order)} gives your paths{also}. Use {' '.join(wanted)}."
    detail, spot = _first_wrong_step(reading, follow(model), model, orders)
    swapped = [
        (early, late) for early, late in combinations(wanted, 2) if _always_before(late, early, orders)
    ]
    return known.WRONG_ORDER.found(detail, advice, spot, swapped)


def _always_before(first: str, second: str, orders: Collection[str]) -> bool:
    return bool(orders) and all(order.index(first) < order.index(second) for order in orders)


def _add_missing_move(readings: Sequence[Reading], *, by_marks: bool) -> bool:
    """Whether one move left out gives every path that was drawn, and every maze that was given up on.

    If none was given up on, only the dead ends tell it from an order that tries the move last.
    """
    walked = [(r, r.drawn) for r in readings if r.drawn and r.path]
    given_up = [reading for reading in readings if known.GIVES_UP.is_among(reading.mistakes)]
    if not walked or not (given_up or by_marks):
        return False

    def explains(order: str) -> bool:
        finds = all(r.takes_path_of(solve(r.maze, order)) for r, _ in walked)
        if not given_up:
            return finds and all(reading.shows(solve(reading.maze, order)) for reading, _ in walked)
        return finds and not any(solve(reading.maze, order).solved for reading in given_up)

    missing = [move for move in ORDER if explains(readings[0].maze.variant.order.replace(move, ""))]
    if len(missing) != 1 or not (given_up or any(_differs_without(missing[0], r) for r, _ in walked)):
        return False
    detail = f"Your answers are those of a search that never moves {MOVE_NAMES[missing[0]]}."
    advice, mixups = check_move(missing[0]), [(missing[0], "")]
    for reading in given_up:
        reading.mistakes[:] = [
            known.GIVES_UP.found(detail, advice, (), mixups)
            if known.GIVES_UP.is_among([mistake])
            else mistake
            for mistake in reading.mistakes
        ]
    for reading, drawn in walked:
        if _differs_without(missing[0], reading):
            _, spot = _first_wrong_step(reading, reading.path or [], drawn)
            reading.mistakes.insert(0, known.MISSING_MOVE.found(detail, advice, spot, mixups))
    return True


def _differs_without(move: str, reading: Reading) -> bool:
    return solve(reading.maze, reading.maze.variant.order.replace(move, "")).printed != reading.right.printed


def check_move(move: str) -> str:
    return f"Check the move {MOVE_NAMES[move]}: that it is tried, its index, its bounds test and its result."


def _off_path(maze: Maze, drawn: Maze, path: list[int]) -> bool:
    changed = sum(map(operator.ne, maze.cells, drawn.cells))
    return changed > sum(drawn.cells[cell] != OPEN for cell in path)


def _first_wrong_step(
    reading: Reading, path: list[int], model: Maze, orders: Collection[str] = ()
) -> tuple[str, known.Spot]:
    """The first step on which the student's search, which left `model`, and the lab's part ways."""
    maze, right = reading.maze, reading.right
    if not maze.variant.shows_moves:
        return _first_wrong_cell(right, path, model)
    right_path, order = follow(right), maze.variant.order
    later = {*path}  # a cell that was open then is still untouched, or lies further along the path
    moves = zip(path, moves_along(maze, path), moves_along(maze, right_path), strict=False)
    for cell, taken, wanted in moves:
        later.remove(cell)
        place, went = maze.shape.describe(cell), MOVE_NAMES[taken]
        if taken != wanted:
            side, spot = dict(maze.shape.neighbours(cell))[wanted], known.in_solution(maze.shape, cell)
            skipped = side in later or model.cells[side] == OPEN or _always_before(taken, wanted, orders)
            if skipped and order.index(wanted) < order.index(taken):
                return (
                    f"At {place} you went {went}, but {MOVE_NAMES[wanted]} was open and is tried earlier.",
                    spot,
                )
            return f"At {place} you went {went}; the lab's search goes {MOVE_NAMES[wanted]}.", spot
        for move, side in maze.shape.neighbours(cell) if maze.variant.shows_dead_ends else ():
            if model.cells[side] + right.cells[side] in (OPEN + DEAD_END, DEAD_END + OPEN):
                early, name = order.index(move) < order.index(taken), MOVE_NAMES[move]
                spot = known.in_solution(maze.shape, side)
                # A program that marks no dead ends may have been there after all.
                skipped = _always_before(taken, move, orders) if orders else DEAD_END in model.cells
                if early and right.cells[side] == DEAD_END and skipped:
                    return f"At {place} you went {went}, but {name} was open and is tried earlier.", spot
                if not early and _always_before(move, taken, orders):
                    return f"At {place} you tried {name} before {went}.", spot
    return "", ()


def _first_wrong_cell(right: Maze, path: list[int], model: Maze) -> tuple[str, known.Spot]:
    """For a drawing that shows which cells are on the path, but not which way it goes."""
    for cells, words in ((follow(right), "The lab's path"), (path, "Your path")):
        for cell in cells:
            marks = model.cells[cell] + right.cells[cell]
            if {OPEN, DEAD_END} & set(marks) and len(set(right.variant.printed(marks))) > 1:
                other = "the lab's" if cells is path else "yours"
                detail = f"{words} goes through {right.shape.describe(cell)}, and {other} does not."
                return detail, known.in_solution(right.shape, cell)
    return "", ()


def _marking_mistake(reading: Reading, drawn: Maze, model: Maze, *, has_stars: bool) -> Mistake | None:
    if drawn.printed == model.printed:
        return None
    on_path, variant = set(reading.path or ()), model.variant
    pairs = enumerate(zip(model.printed, drawn.printed, strict=True))
    wrong = [cell for cell, (wanted, found) in pairs if wanted != found and cell not in on_path]
    if not wrong:
        return None
    (wanted, found), _ = Counter((model.cells[cell], drawn.cells[cell]) for cell in wrong).most_common(1)[0]
    alike = [cell for cell in wrong if (model.cells[cell], drawn.cells[cell]) == (wanted, found)]
    # The picture is of the lab's own order, so it shows the mistake only where that has the same mark.
    cell = next((cell for cell in alike if reading.right.cells[cell] == wanted), alike[0])
    place, shown = model.shape.describe(cell), printable(variant.printed(found))
    what = {DEAD_END: "dead end", OPEN: "unvisited cell", WALL: "wall"}.get(wanted, "cell")
    mistake = known.MISMARKED_DEAD_ENDS
    if (wanted, found) == (DEAD_END, OPEN):
        mistake = known.SOME_DEAD_ENDS_MISSING if has_stars else known.UNMARKED_DEAD_ENDS
    elif (wanted, found) == (OPEN, DEAD_END):
        mistake = known.SEARCHES_ON
    detail = f"The {what} at {place} is printed as {shown}."
    return mistake.found(detail, spot=known.in_solution(model.shape, cell), mixups=[(wanted, shown)])
