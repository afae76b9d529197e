"""One submission in a terminal. It reads the same without colour, at 80 columns and in a pipe."""

from collections.abc import Iterable
from itertools import zip_longest

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grader.model.results import Difference, FailingInput, Finding, Panel, Place, Submission
from grader.report import feedback
from grader.support.text import printable

_STYLES = {True: "green", False: "red", None: "yellow"}
_MAX_ROWS = 12


def new_console(**settings: object) -> Console:
    return Console(markup=False, highlight=False, emoji=False, **settings)  # type: ignore[arg-type]


def say(console: Console, text: str, indent: int = 0, style: str = "") -> None:
    if text:
        console.print(Padding(Text(printable(text), style), (0, 0, 0, indent), expand=False))


def show(console: Console, submission: Submission, lab_name: str) -> None:
    say(console, f"{submission.id} - {lab_name}", style="bold")
    if submission.status in ("unreadable", "grader_error"):
        say(
            console, f"Not graded ({feedback.STATUSES[submission.status]}). {submission.problem}", style="red"
        )
        return
    say(console, feedback.graded_with([submission]), style="dim")
    console.print(_rubric(submission))
    if submission.status == "build_failed":
        _heading(console, submission.problem, "bold red")
        console.print(Text(submission.compiler_output), soft_wrap=True)
    for explanation in feedback.explanations(submission):
        _explain(console, explanation)
    for deduction in submission.deductions:
        for index, finding in enumerate(deduction.findings):
            console.print(end="" if index else "\n")
            say(console, f"{'' if index else deduction.points:>3}  {finding.message}", style="bold")
            _quote(console, finding)
    for row in submission.review:
        if row.state == "missed" or (row.state == "needs_person" and row.evidence):
            _heading(console, f"{row.id}  {row.message}")
            for place in row.evidence:
                _quote(console, place, named=True)
    if submission.smallest:
        _example(console, submission.smallest)
    for advice in submission.advice:
        _heading(console, f"Advice (no points lost): {advice.message}", "")
        _quote(console, advice.place, named=True)
    for note in feedback.notes(submission):
        _heading(console, f"Note: {note}", "")


def _rubric(submission: Submission) -> Table:
    table = Table("Test", "What", "Result", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Points", justify="right")
    for line in feedback.rubric(submission):
        result = Text(line.result, _STYLES[line.good])
        table.add_row(Text(line.name), Text(printable(line.title)), result, line.points)
    waiting = "so far" if submission.needs_person or submission.memory != submission.containers else ""
    table.add_row("Score", "", waiting, feedback.out_of(submission.score, submission.max_score), style="bold")
    return table


def _heading(console: Console, text: str, style: str = "bold") -> None:
    console.print()
    say(console, text, style=style)


def _explain(console: Console, explanation: feedback.Explanation) -> None:
    row = explanation.row
    also = f"  (also {feedback.named('test', explanation.also)})" if explanation.also else ""
    points = feedback.out_of(row.points, row.max_points)
    _heading(console, f"Test {row.id}  {row.title}  {points}{also}", "bold red")
    say(console, row.note, 2)
    for mistake in explanation.mistakes:
        say(console, mistake.summary, 2, "bold")
        say(console, mistake.detail, 4)
        _quote(console, mistake.place, named=True)
        say(console, mistake.advice, 4)
    if row.difference:
        _difference(console, row.difference)


def _quote(console: Console, place: Place | Finding | None, *, named: bool = False) -> None:
    if place and place.source:
        say(
            console,
            f"{place.file + ':' if named else ''}{place.line} | {place.source}",
            4 if named else 5,
            "cyan",
        )


def _difference(console: Console, difference: Difference) -> None:
    _heading(console, f"  {difference.message}", "")
    for panel in difference.panels:
        if not panel.grid:
            _side_by_side(console, ("Expected", "Yours"), *_marked_lines(panel))
        elif not panel.context:
            _grid(console, panel, difference.row or 1, difference.column or 1)


def _marked_lines(panel: Panel) -> tuple[list[Text], list[Text]]:
    pairs = zip_longest(panel.expected, panel.actual)
    yours = [Text(f"  {b}") if a == b else Text(f"> {b or ''}", "bold red") for a, b in pairs]
    return list(map(Text, panel.expected)), yours


def _grid(console: Console, panel: Panel, row: int, column: int) -> None:
    room = max(4, (console.width - 14) // 4)
    widest = max(map(len, panel.expected + panel.actual), default=0)
    left = max(0, min(column - panel.first_column - room // 2, widest - room))
    top = max(0, min(row - panel.first_row - _MAX_ROWS // 2, len(panel.expected) - _MAX_ROWS))
    expected, actual = [], []
    pairs = list(enumerate(zip_longest(panel.expected, panel.actual, fillvalue=""), panel.first_row))
    for number, (wanted, found) in pairs[top : top + _MAX_ROWS]:
        cells = list(zip_longest(wanted, found, fillvalue=" "))[left : left + room]
        expected.append(Text.assemble((f"{number:>3} ", "dim"), "".join(f" {a}" for a, _ in cells)))
        actual.append(Text.assemble(*(f" {b}" if a == b else (f">{b}", "bold red") for a, b in cells)))
    _side_by_side(console, ("     Expected", " Yours"), expected, actual)
    first = panel.first_column + left
    shown = f"; columns {first} to {first + min(room, widest) - 1}" if widest > room or first > 1 else ""
    say(console, f"> marks a wrong cell{shown}", 7, "dim")


def _side_by_side(console: Console, titles: tuple[str, ...], *columns: Iterable[Text]) -> None:
    table = Table(*titles, box=None, pad_edge=False, padding=(0, 2))
    for column in table.columns:
        column.no_wrap = True
    for cells in zip_longest(*columns):
        table.add_row(*cells)
    console.print(Padding(table, (0, 0, 0, 2), expand=False))


def _example(console: Console, example: FailingInput) -> None:
    _heading(console, f"A small input on which it goes wrong ({example.title})")
    texts = (example.input, example.expected, example.actual or "(nothing)")
    _side_by_side(console, ("Input", "Expected", "Yours"), *(map(Text, text.splitlines()) for text in texts))
    say(console, example.ending, 2)
