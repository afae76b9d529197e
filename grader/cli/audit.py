"""`grader audit`."""

import itertools
import os
from argparse import Namespace
from pathlib import Path

from rich import box
from rich.table import Table

from grader.judge.diff import judge
from grader.kinds import load_lab
from grader.kinds.maze import audit as maze_audit
from grader.kinds.maze.formats import write_input
from grader.lab.folder import find_lab
from grader.model.runs import Run
from grader.report.terminal import new_console, say
from grader.support.errors import InputError
from grader.support.files import write_whole

_EXAMPLES = 3


def audit(arguments: Namespace) -> int:
    lab, console = load_lab(find_lab(arguments.lab)), new_console()
    if lab.config.kind != "maze":
        raise InputError("Only a maze lab has a catalogue of mistakes to audit with.")
    entries = maze_audit.audit(
        lab.cases, lambda case, text: judge(case, Run(text), lab.comparison, lab.kind).passed
    )
    offers = list(dict.fromkeys(maze for entry in entries for maze in entry.caught_by))
    columns = ("Known mistake", "Passes every test", "Caught by")
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for entry in entries:
        more = ", ..." if len(entry.passing) > _EXAMPLES else ""
        examples = ", ".join(filter(None, entry.passing[:_EXAMPLES])) + more
        passing = f"{len(entry.passing)} of {entry.forms}" + (f": {examples}" if examples else "")
        caught_by = ", ".join(f"maze {offers.index(maze) + 1}" for maze in entry.caught_by)
        table.add_row(entry.mistake.title, passing, caught_by, style="bold red" if entry.passing else "")
    console.print(table, "")
    if unseen := [
        f"{e.mistake.title} ({', '.join(e.unseen)})".removesuffix(" ()") for e in entries if e.unseen
    ]:
        say(console, f"Not counted, since this lab's [maze] makes them right: {'; '.join(unseen)}.")
    if not any(entry.passing for entry in entries):
        say(console, "The fixtures let no known mistake through.")
        return 0
    for number, maze in enumerate(offers, 1):
        text = write_input(maze) + "\n"
        if arguments.save:
            text = f"Maze {number} is in {_save(text.encode(), arguments.save, str(maze.shape))}."
        console.print(text if arguments.save else f"Maze {number}:\n{text}", soft_wrap=True)
    say(console, "Add each to lab.toml as a test (--save fixtures writes them), then run `grader expected`.")
    return 1


def _save(data: bytes, folder: Path, shape: str) -> Path:
    """Under the first free name. What an earlier audit saved may be a fixture by now, so it stays."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / f"audit_{number}_{shape}.txt" for number in itertools.count(1))
    path = next(p for p in paths if not os.path.lexists(p) or (p.is_file() and p.read_bytes() == data))
    write_whole(path, data)
    return path
