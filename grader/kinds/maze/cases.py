"""Between the stages' cases, which are text, and mazes. Each maze is read and solved once."""

import functools

from grader.kinds.maze.formats import read_maze, write_answer, write_input
from grader.kinds.maze.model import ORDER, Maze, solve
from grader.model.runs import Case

_known: dict[str, Maze] = {}
_REMEMBERED = 64


def case_of(maze: Maze) -> Case:
    right = searched(maze)
    case = Case(
        str(maze.shape) + ("" if right.solved else ", no solution"),
        write_input(maze),
        write_answer(maze, right),
    )
    if len(_known) > _REMEMBERED:
        _known.clear()
    _known[case.input] = maze
    return case


def maze_of(case: Case) -> Maze:
    return _known.get(case.input) or _known.setdefault(case.input, read_maze(case.input))


@functools.lru_cache(_REMEMBERED)
def searched(maze: Maze, order: str = ORDER) -> Maze:
    return solve(maze, order)
