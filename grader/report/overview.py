"""A whole class in a terminal and in `grades.csv`."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.judge.score import charged
from grader.lab.config import MISTAKES
from grader.model.results import Results, Submission
from grader.report import charts, feedback
from grader.report.terminal import say
from grader.support.text import count, excerpt

_MAX_LINES = 400  # past this, a terminal's scrollback is no place for a class


def show_class(console: Console, results: Results) -> None:
    submissions = results.submissions
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Student", overflow="fold", max_width=32)
    table.add_column("Tests")
    table.add_column("Score", justify="right", no_wrap=True)
    table.add_column("Why")
    for submission in submissions[:_MAX_LINES]:
        marks = "".join({"pass": "+", "not_run": "."}.get(row.verdict, "x") for row in submission.tests)
        score = feedback.out_of(submission.score, submission.max_score)
        table.add_row(Text(submission.id), marks, score, Text(", ".join(remarks(submission))))
    console.print(table)
    say(console, "Tests: + passed, x failed, . not run", style="dim")
    if len(submissions) > _MAX_LINES:
        say(console, f"... and {len(submissions) - _MAX_LINES:,} more in report.html.")
    if offers := [offer for offer in charts.offers(submissions) if offer.price is None]:
        counts = ", ".join(f"{offer.kind} {offer.how_many}" for offer in offers)
        say(console, f"Students who would get tests back if [mistakes] in lab.toml priced: {counts}.")
    waiting = [submission for submission in submissions if submission.needs_person]
    if waiting:
        console.print()
        say(console, f"Needs manual review: {count(len(waiting), 'submission')}", style="bold yellow")
    for submission in waiting[:_MAX_LINES]:
        say(console, f"{submission.id}: {excerpt(' '.join(feedback.reasons(submission)), 400)}", 2)
    for skipped in results.skipped[:_MAX_LINES]:
        say(console, f"Not a submission: {skipped}")


def remarks(submission: Submission) -> Iterator[str]:
    yield from feedback.faults(submission)
    if submission.language == "python":
        yield "Python: C++ rules not applicable"
    flags = {
        "needs manual review": submission.needs_person,
        "partial credit": submission.charges,
        "adjusted": submission.adjusted,
        "late": submission.late and not (submission.lateness and submission.lateness.days),
    }
    yield from (word for word, raised in flags.items() if raised)
    if (late := submission.lateness) and late.days:
        yield f"{count(late.days, 'day')} late ({late.points})"


def grade_rows(results: Results) -> list[list[object]]:
    first = results.submissions[0]
    header: list[object] = ["id", "name", "lms_id", "late", "status", "score", "max_score"]
    header += [
        *(row.id for row in first.tests),
        *[MISTAKES] * bool(first.prices),
        "deduction",
        *(row.id for row in first.review),
        *(("days_late", "late_penalty") if first.lateness else ()),
        "needs_person",
    ]
    rows = [header]
    for s in results.submissions:
        parts = [
            *(r.points for r in s.tests),
            *[charged(s)] * bool(first.prices),
            sum(d.points for d in s.deductions),
            *(r.points for r in s.review),
            *((s.lateness.days, s.lateness.points) if s.lateness else ()),
        ]
        shown = [None if s.status == "grader_error" else points for points in parts]
        student = [s.id, s.name, s.lms_id, "late" if s.late else ""]
        rows.append([*student, s.status, s.score, s.max_score, *shown, " ".join(feedback.reasons(s))])
    return rows
