"""`grader solve`."""

from argparse import Namespace
from pathlib import Path

from grader.kinds.maze import model
from grader.kinds.maze.formats import read_maze, write_answer
from grader.support.errors import InputError
from grader.support.files import MAX_FIXTURE_MB, read_text, refuse_to_replace, write_whole


def solve(arguments: Namespace) -> int:
    source, target = arguments.input, arguments.output
    maze = read_maze(read_text(source, MAX_FIXTURE_MB), str(source))
    if target.is_file() and target.samefile(source):
        raise InputError(f"{target} is the maze itself. Name another output file.")
    refuse_to_replace(target, _is_an_answer, force=arguments.force)
    write_whole(target, write_answer(maze, model.solve(maze)).encode())
    return 0


def _is_an_answer(path: Path) -> bool:
    start = f"{model.STANDARD.before}\n{model.STANDARD.heading(1)}\n".encode()
    with path.open("rb") as file:
        return file.read(len(start)) == start
