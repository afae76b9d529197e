"""`grader solve`."""

from argparse import Namespace

from grader.errors import InputError
from grader.files import MAX_FIXTURE_MB, read_text, write_whole
from grader.maze import model
from grader.maze.formats import read_maze, write_answer


def solve(arguments: Namespace) -> int:
    source, target = arguments.input, arguments.output
    maze = read_maze(read_text(source, MAX_FIXTURE_MB), str(source))
    if target.is_file() and target.samefile(source):
        raise InputError(f"{target} is the maze itself. Name another output file.")
    write_whole(target, write_answer(maze, model.solve(maze)).encode())
    return 0
