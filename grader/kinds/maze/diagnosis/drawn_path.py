"""Reads a solved maze as a student drew it: which path it means, and which characters are off."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from grader.analysis.graph_search import reachable
from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.direction_orders import moves_along
from grader.kinds.maze.model import (
    DEAD_END,
    EXIT,
    MARK_NAMES,
    MARKS,
    OPEN,
    ORDER,
    WALL,
    Maze,
    Variant,
    follow,
    is_legal,
)
from grader.kinds.maze.parse import in_words
from grader.model.results import Mistake
from grader.support.text import common_length, printable

_WALK_STEPS = 20_000


def broken_path(maze: Maze, drawn: Maze) -> list[Mistake]:
    """Where a drawing that shows no legal path breaks. In other characters, only its cells can tell."""
    shape, variant = maze.shape, maze.variant
    path = follow(drawn) if variant.shows_moves else [0]
    foreign = sorted(set(drawn.cells) - set(MARKS))

    def illegal(words: str, cell: int) -> Mistake:
        return known.ILLEGAL_PATH.found(
            words.replace("{}", shape.describe(cell)), spot=known.in_solution(shape, cell)
        )

    def by_cells() -> list[Mistake]:
        marked = _marked(drawn)
        joined = reachable([0], lambda cell: (side for _, side in shape.neighbours(cell) if side in marked))
        if (wall := next((cell for cell in joined if maze.cells[cell] == WALL), None)) is not None:
            return [illegal("It runs into the wall at {}.", wall)]
        arrives = any(side in joined for _, side in shape.neighbours(shape.size - 1))
        # With marks elsewhere too, the path may be whole and only have gaps where a move prints wrongly.
        if not arrives and len(joined) > 1 and len(marked) - len(joined) < 2:
            end = next((cell for cell in reversed(joined) if drawn.cells[cell] == EXIT), joined[-1])
            return [illegal("Its marks end at {}, short of the exit.", end)]
        return []

    if (wall := next((cell for cell in path if maze.cells[cell] == WALL), None)) is not None:
        return [illegal("It runs into the wall at {}.", wall)]
    mark, symbol = drawn.cells[path[-1]], drawn.printed[path[-1]]
    if mark in foreign:
        listed = ", ".join(map(printable, variant.printed("".join(foreign[:4]))))
        marks = known.WRONG_MARKS.found(
            f"You print {listed}, which the lab does not use.",
            spot=known.in_solution(shape, path[-1]),
            mixups=[(move, symbol) for move in ORDER if len(foreign) <= 2 and len(path) == 1],
        )
        return [*by_cells(), marks]
    if drawn.cells[0] not in ORDER + EXIT:
        return []
    if not variant.shows_moves:
        if (mistakes := by_cells()) or drawn.cells[-1] != OPEN or drawn.cells.count(EXIT) != 1:
            return mistakes
        return [illegal("It ends at {}, which is not the exit.", drawn.cells.index(EXIT))]
    if mark not in ORDER:
        return [illegal("It ends at {}, which is not the exit.", path[-1])]
    inside = mark in dict(shape.neighbours(path[-1]))
    where = "back onto the path" if inside else "out of the maze"
    return [illegal(f"The {symbol} at {{}} leads {where}.", path[-1])]


def _marked(drawn: Maze) -> set[int]:
    return {cell for cell, mark in enumerate(drawn.cells[:-1]) if mark not in (OPEN, WALL, DEAD_END)}


def intended_path(maze: Maze, drawn: Maze, right: Maze) -> list[int] | None:
    """The legal path that the drawing shows, in whatever characters."""
    marked = _marked(drawn)
    if not maze.variant.shows_moves:
        if right.solved and marked - {0} == set(follow(right)[1:-1]):
            return follow(right)
        return next(_walks(maze, drawn, marked, by_symbol=False), None)
    if is_legal(maze, path := follow(drawn)):
        # A wrong letter on the right path can, by chance, point along a short cut.
        return follow(right) if len(marked) >= len(path) and marked == set(follow(right)[:-1]) else path
    if len(path) > 1 and drawn.cells[path[-1]] == EXIT and not drawn.solved:
        return None
    if any(cell == WALL and mark in ORDER for cell, mark in zip(maze.cells, drawn.cells, strict=True)):
        return None
    if right.solved:
        path = follow(right)
        symbols = _symbols_by_move(maze, drawn, path[1:])
        consistent = all(len(seen) == 1 for seen in symbols.values())
        free = maze.variant.printed(OPEN)
        same_traces = [mark == free for mark in drawn.printed] == [mark == free for mark in right.printed]
        shown = marked.issuperset(path[1:-1]) or same_traces
        if marked - {0} == set(path[1:-1]) or (consistent and shown):
            return path
        if not marked and drawn.cells[-1] == EXIT:
            return path if consistent else None
    return next(_walks(maze, drawn, marked, by_symbol=True), None) or next(
        _walks(maze, drawn, marked, by_symbol=False), None
    )


def _walks(maze: Maze, drawn: Maze, marked: set[int], *, by_symbol: bool) -> Iterator[list[int]]:
    """Paths over marked cells: on which each character always means the same move, or that use them all."""
    goal = maze.shape.size - 1
    path, on_path, untried = [0], {0}, [maze.shape.neighbours(0)]
    meanings: list[dict[str, str]] = [{}]
    for _ in range(_WALK_STEPS):
        symbol, meaning = drawn.cells[path[-1]], meanings[-1]
        for move, cell in untried[-1]:
            fits = not by_symbol or meaning.get(symbol, move) == move
            if fits and cell not in on_path and maze.cells[cell] == OPEN and (cell in marked or cell == goal):
                if cell != goal:
                    path.append(cell)
                    on_path.add(cell)
                    untried.append(maze.shape.neighbours(cell))
                    meanings.append({**meaning, symbol: move})
                    break
                if by_symbol or on_path >= marked:
                    yield [*path, goal]
        else:
            on_path.remove(path.pop())
            del untried[-1], meanings[-1]
            if not path:
                return


def _symbols_by_move(maze: Maze, drawn: Maze, path: list[int]) -> dict[str, set[str]]:
    symbols = defaultdict(set)
    for cell, move in zip(path, moves_along(maze, path), strict=False):
        symbols[move].add(drawn.cells[cell])
    return symbols


def wrong_path_marks(maze: Maze, drawn: Maze, path: list[int]) -> Mistake | None:
    variant = maze.variant
    wanted = variant.printed(moves_along(maze, path) + EXIT)
    moves, written = wanted[:-1], variant.printed("".join(drawn.cells[cell] for cell in path))
    if written == wanted:
        return None
    spot = known.in_solution(maze.shape, path[common_length(written, wanted)])
    if written[:-1] != moves and len(set(moves)) > 1 and written[1:-1] == moves[:-1]:
        detail = "Each path cell shows the move that entered it, not the one that leaves it."
        return known.WRONG_MARKS.found(detail, spot=spot)
    if written[1:] == wanted[1:]:
        its_move = "its move, " * variant.shows_moves
        detail = f"The start is printed as {in_words(written[0])}, not as {its_move}{wanted[0]}."
        return known.WRONG_MARKS.found(detail, spot=spot)
    symbols = {**_symbols_by_move(maze, drawn, path), EXIT: {drawn.cells[path[-1]]}}
    mistake = substitutions(variant, {mark: "/".join(sorted(seen)) for mark, seen in symbols.items()}, spot)
    exit_too = f", and the exit as {in_words(written[-1])}" if written[-1] != wanted[-1] else ""
    if len(set(written[:-1])) == 1 and len(set(moves)) > 1:
        return replace(mistake, detail=f"The whole path is printed as {in_words(written[0])}{exit_too}.")
    if written[:-1] != moves and len(set(variant.printed(ORDER))) == 1:
        others = ", ".join(map(in_words, sorted(set(written[:-1]) - set(moves))[: len(ORDER)]))
        return replace(mistake, detail=f"You print path cells as {others} instead of {moves[0]}{exit_too}.")
    return mistake


def substitutions(variant: Variant, drawn_as: dict[str, str], spot: known.Spot) -> Mistake:
    found_for = {mark: variant.printed(drawn_as[mark]) for mark in MARK_NAMES if mark in drawn_as}
    mixups = [(mark, printable(found)) for mark, found in found_for.items() if found != variant.printed(mark)]
    changes = [
        f"{MARK_NAMES[mark]} as {in_words(found)} instead of {variant.printed(mark)}"
        for mark, found in mixups
    ]
    detail = f"You print {', '.join(changes[:4])}{', and more' if len(changes) > 4 else ''}."
    return known.WRONG_MARKS.found(detail, spot=spot, mixups=mixups)
