"""`grader audit`."""

from argparse import Namespace

from rich import box
from rich.table import Table

from grader.diff import judge
from grader.errors import InputError
from grader.files import write_whole
from grader.lab import find_lab, load_lab
from grader.maze import audit as maze_audit
from grader.maze.formats import write_input
from grader.report.terminal import new_console, say
from grader.rules import Run

_EXAMPLES = 3


def audit(arguments: Namespace) -> int:
    lab, console = load_lab(find_lab(arguments.lab)), new_console()
    if lab.config.kind != "maze":
        raise InputError("Only a maze lab has a catalogue of mistakes to audit with.")
    holes = maze_audit.audit(
        lab.cases, lambda case, text: judge(case, Run(text), lab.comparison, lab.rules).passed
    )
    offers = list(dict.fromkeys(hole.closer for hole in holes if hole.closer))
    table = Table(
        "Known mistake", "Passes every row", "Caught by", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False
    )
    for hole in holes:
        examples = ", ".join(filter(None, hole.passing[:_EXAMPLES])) + ", ..." * (
            len(hole.passing) > _EXAMPLES
        )
        passing = f"{len(hole.passing)} of {hole.forms}" + (f": {examples}" if examples else "")
        closer = f"maze {offers.index(hole.closer) + 1}" if hole.closer else ""
        table.add_row(hole.mistake.title, passing, closer, style="bold red" if hole.passing else "")
    console.print(table, "")
    if not any(hole.passing for hole in holes):
        say(console, "The fixtures let no known mistake through.")
        return 0
    for number, maze in enumerate(offers, 1):
        text = write_input(maze) + "\n"
        if arguments.save:
            arguments.save.mkdir(parents=True, exist_ok=True)
            path = arguments.save / f"audit_{number}_{maze.shape}.txt"
            if path.exists() and path.read_text(errors="replace") != text:
                raise InputError(f"{path} is already there. Name another folder.")
            write_whole(path, text.encode())
        console.print(
            f"Maze {number} is in {path}." if arguments.save else f"Maze {number}:\n{text}", soft_wrap=True
        )
    say(
        console,
        "Add each as a row of lab.toml (--save fixtures writes the files), then run `grader expected`.",
    )
    return 1
