"""`grader solve`."""

from argparse import Namespace
from pathlib import Path

from grader.kinds import open_lab
from grader.kinds.maze import model
from grader.kinds.maze.formats import read_maze, write_answer
from grader.kinds.maze.kind import MazeKind
from grader.lab.folder import find_lab
from grader.support.errors import InputError
from grader.support.files import MAX_FIXTURE_MB, read_text, refuse_to_replace, write_whole


def solve(arguments: Namespace) -> int:
    source, target = arguments.input, arguments.output
    variant = _variant(arguments.lab)
    maze = read_maze(read_text(source, MAX_FIXTURE_MB), str(source), variant)
    if target.is_file() and target.samefile(source):
        raise InputError(f"{target} is the maze itself. Name another output file.")
    refuse_to_replace(
        target,
        lambda path: any(_is_an_answer(path, v) for v in (variant, model.STANDARD)),
        force=arguments.force,
    )
    write_whole(target, write_answer(maze, model.solve(maze)).encode())
    return 0


def _variant(choice: Path | None) -> model.Variant:
    lab = open_lab(find_lab(choice))
    if isinstance(lab.kind, MazeKind):
        return lab.kind.variant
    if choice:
        raise InputError(f"{lab.folder} is not a maze lab, so it has no solver.")
    return model.STANDARD


def _is_an_answer(path: Path, variant: model.Variant) -> bool:
    start = f"{variant.before}\n{variant.heading(1)}\n".encode()
    with path.open("rb") as file:
        return file.read(len(start)) == start
