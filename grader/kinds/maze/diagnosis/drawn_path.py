"""Reads a solved maze as a student drew it: which path it means, and which characters are off."""

from collections import defaultdict
from collections.abc import Iterator

from grader.kinds.maze.direction_orders import moves_along
from grader.kinds.maze.model import DEAD_END, EXIT, MOVE_NAMES, OPEN, ORDER, WALL, Maze, follow, is_legal
from grader.support.text import printable

_WALK_STEPS = 20_000
_MEANINGS = {OPEN: "an open cell", WALL: "a wall", EXIT: "the exit", **MOVE_NAMES}


def where_it_breaks(maze: Maze, drawn: Maze) -> str:
    path, describe = follow(drawn), maze.shape.describe
    if (wall := next((cell for cell in path if maze.cells[cell] == WALL), None)) is not None:
        return f"It runs into the wall at {describe(wall)}."
    mark, place = drawn.cells[path[-1]], describe(path[-1])
    if mark not in ORDER:
        return f"It ends at {place}, which is not the exit."
    inside = mark in dict(maze.shape.neighbours(path[-1]))
    return f"The {mark} at {place} leads {'back onto the path' if inside else 'out of the maze'}."


def intended_path(maze: Maze, drawn: Maze, right: Maze) -> list[int] | None:
    """The legal path that the drawing shows, in whatever characters."""
    marked = {cell for cell, mark in enumerate(drawn.cells[:-1]) if mark not in (OPEN, WALL, DEAD_END)}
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
        same_traces = [mark == OPEN for mark in drawn.cells] == [mark == OPEN for mark in right.cells]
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


def wrong_path_marks(maze: Maze, drawn: Maze, path: list[int]) -> str | None:
    moves, written = moves_along(maze, path), "".join(drawn.cells[cell] for cell in path)
    if written == moves + EXIT:
        return None
    if written[:-1] != moves and len(set(moves)) > 1 and written[1:-1] == moves[:-1]:
        return "Each path cell shows the move that entered it, not the one that leaves it."
    if written[1:] == (moves + EXIT)[1:]:
        return f"The start is printed as {printable(written[0])}, not as its move, {moves[:1] or EXIT}."
    symbols = {**_symbols_by_move(maze, drawn, path), EXIT: {written[-1]}}
    if len(set(written[:-1])) == 1 and len(set(moves)) > 1:
        earlier = " That is an earlier term's format." if written[0] == "2" else ""
        return f"The whole path is printed as {printable(written[0])}.{earlier}"
    return substitutions({meaning: "/".join(sorted(seen)) for meaning, seen in symbols.items()})


def substitutions(printed_as: dict[str, str]) -> str:
    changes = [
        f"{_MEANINGS[meaning]} as {printable(printed_as[meaning])} instead of {meaning}"
        for meaning in _MEANINGS
        if printed_as.get(meaning, meaning) != meaning
    ]
    return f"You print {', '.join(changes[:4])}{', and more' if len(changes) > 4 else ''}."
