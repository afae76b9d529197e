"""`grader grade`."""

import contextlib
from argparse import Namespace
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from grader.classroom.record.lab import is_copy
from grader.classroom.run import Graded, Request, grade_class
from grader.cli import COULD_NOT
from grader.kinds import load_lab
from grader.lab.folder import find_lab
from grader.lab.kind import Lab
from grader.lab.options import usable_cores
from grader.report import feedback
from grader.report.changes import changes
from grader.report.overview import show_class
from grader.report.terminal import new_console, say
from grader.support.cache import user_cache
from grader.support.text import count, printable

_MAX_LISTED = 400


def grade(arguments: Namespace) -> int:
    request = Request(
        path=arguments.path,
        out=arguments.out,
        lab=_lab(arguments),
        jobs=arguments.jobs or usable_cores(),
        add=arguments.add,
        remove=arguments.remove,
        prefer=arguments.prefer,
        worksheet=arguments.worksheet,
        on_time=arguments.on_time,
        switch_lab=arguments.switch_lab,
        allow_older=arguments.allow_older,
        allow_unrelated=arguments.allow_unrelated,
        force=arguments.force,
    )
    return _run(request)


def merge(arguments: Namespace) -> int:
    lab, sheets = _lab(arguments), arguments.sheets
    return _run(Request(path=None, out=arguments.results, lab=lab, jobs=usable_cores(), merge=sheets))


def _lab(arguments: Namespace) -> Lab | None:
    return load_lab(find_lab(arguments.lab)) if arguments.lab else None


def _run(request: Request) -> int:
    out = request.out
    console, errors = new_console(), new_console(stderr=True)
    # No refresh thread: workers are forked while the bar is up.
    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(
        *columns, console=errors, auto_refresh=False, transient=True, disable=not errors.is_terminal
    )
    task = bar.add_task("", total=None)
    with contextlib.ExitStack() as stack:
        stack.callback(user_cache().prune)
        stack.enter_context(bar)
        graded = grade_class(
            request,
            progress=lambda done, total: bar.update(
                task, completed=done, total=total, refresh=done % (total // 100 + 1) == 0
            ),
            wait=lambda: say(errors, f"Another run is using {out}. Waiting for it."),
        )
    _heading(console, graded, out)
    show_class(console, graded.results)
    console.print()
    if graded.before:
        moved = changes(graded.before, graded.results)
        say(console, f"Since the last run: {count(len(moved), 'change')}", style="bold")
        console.print("".join(f"  {line}\n" for line in moved), soft_wrap=True)
    for notice in graded.notices:
        console.print(f"{printable(notice)}\n", style="yellow", soft_wrap=True)
    console.print(
        f"Open {out / 'report.html'}. Beside it: grades.csv, results.json, adjustments.csv, feedback/",
        soft_wrap=True,
    )
    if graded.failures:
        say(errors, "Could not be graded this time (any earlier result is kept):", style="bold red")
        say(errors, "\n".join(graded.failures[:_MAX_LISTED]), 2)
    return COULD_NOT if graded.failures else 0


def _heading(console: Console, graded: Graded, out: Path) -> None:
    submissions, platform = graded.results.submissions, graded.roster.platform
    read = len(graded.roster.uploads)
    parts = [count(read, "submission") + ("" if platform == "folder" else f" from {platform.capitalize()}")]
    if kept := len(submissions) - read:
        parts = [*parts, f"{kept:,} from earlier runs"] if read else [count(kept, "submission")]
    say(console, f"{graded.lab.config.name}: {', and '.join(parts)}", style="bold")
    copy = " (the kept copy of the lab)" * is_copy(graded.lab, out)
    console.print(printable(f"Lab: {graded.lab.folder}{copy}"), style="dim", soft_wrap=True)
    say(console, feedback.graded_with(submissions), style="dim")
