"""`grader grade`."""

import contextlib
from argparse import Namespace

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from grader.classroom.run import grade_class
from grader.cli import COULD_NOT
from grader.errors import GraderError
from grader.lab import find_lab, load_lab
from grader.options import default_options, usable_cores
from grader.report.changes import changes
from grader.report.overview import show_class
from grader.report.terminal import new_console, say
from grader.sandbox.guarantees import weakness
from grader.text import count

_MAX_LISTED = 400


def grade(arguments: Namespace) -> int:
    lab, out = load_lab(find_lab(arguments.lab)), arguments.out
    if problem := weakness():
        raise GraderError(f"It is not safe to run a class here. {problem}")
    console, errors, options = new_console(), new_console(stderr=True), default_options(lab)
    # No refresh thread: workers are forked while the bar is up.
    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(
        *columns, console=errors, auto_refresh=False, transient=True, disable=not errors.is_terminal
    )
    task = bar.add_task("", total=None)
    with contextlib.ExitStack() as stack:
        stack.callback(options.cache.prune)
        stack.enter_context(bar)
        graded = grade_class(
            arguments.path,
            out,
            lab,
            options,
            arguments.jobs or usable_cores(),
            progress=lambda done, total: bar.update(
                task, completed=done, total=total, refresh=done % (total // 100 + 1) == 0
            ),
            wait=lambda: say(errors, f"Another run is using {out}. Waiting for it."),
        )
    source = "" if graded.platform == "folder" else f" from {graded.platform.capitalize()}"
    say(
        console,
        f"{lab.config.name}: {count(len(graded.results.submissions), 'submission')}{source}",
        style="bold",
    )
    show_class(console, graded.results)
    console.print()
    if graded.before:
        moved = changes(graded.before, graded.results)
        say(console, f"Since the last run: {count(len(moved), 'change')}", style="bold")
        console.print("".join(f"  {line}\n" for line in moved), soft_wrap=True)
    console.print(
        f"Open {out / 'report.html'}. Beside it: grades.csv, results.json, adjustments.csv, feedback/",
        soft_wrap=True,
    )
    if graded.failures:
        say(errors, "Could not be graded this time (any earlier result is kept):", style="bold red")
        say(errors, "\n".join(graded.failures[:_MAX_LISTED]), 2)
    return COULD_NOT if graded.failures else 0
