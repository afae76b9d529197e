"""One submission in a terminal. It reads the same without colour, at 80 columns and in a pipe.

The score comes first and the next thing to do comes last. Between them, the parts that matter least make
way until the report fits on a screen.
"""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grader.intake.names import listing
from grader.model.results import Submission
from grader.model.value import Value
from grader.report import feedback
from grader.report.problems import Problem, Problems, Quote, next_step, problems_of, suspects_title
from grader.report.terminal_pictures import draw_difference, draw_example
from grader.support.text import printable

SCREEN_LINES = 30
_STYLES = {True: "green", False: "red", None: "yellow"}
_GRID_ROWS, _VERBOSE_GRID_ROWS, _COMPILER_LINES = 5, 12, 8
# What a part may be left out as, from the first to be given room to the last.
_MORE_PROBLEMS, _MORE_LINES, _DIFFERENCE, _PICTURE, _ADVICE, _EXAMPLE, _COMPILER = _BY_IMPORTANCE = (
    "more to mend",
    "more lines to look at",
    "the first difference",
    "a picture",
    "advice",
    "a small failing input",
    "the compiler's whole message",
)


class _Part(Value, frozen=True):
    """A part without a `name` is always shown; any other, only if the part that it `follows` is."""

    content: Sequence[RenderableType]
    name: str = ""
    follows: "_Part | None" = None


def new_console(**settings: object) -> Console:
    return Console(markup=False, highlight=False, emoji=False, **settings)  # type: ignore[arg-type]


def say(console: Console, text: str, indent: int = 0, style: str = "") -> None:
    console.print(Group(*_paragraph(text, indent, style)))


def show(console: Console, submission: Submission, lab_name: str, *, verbose: bool = False) -> None:
    show_score(console, submission, lab_name, verbose=verbose)
    show_feedback(console, submission, lab_name, verbose=verbose)


def show_score(console: Console, submission: Submission, lab_name: str, *, verbose: bool = False) -> None:
    """The part that is known before the search for suspects."""
    console.print(_score(submission, lab_name, verbose))
    console.file.flush()


def show_feedback(console: Console, submission: Submission, lab_name: str, *, verbose: bool = False) -> None:
    """What follows `show_score`."""
    problems = problems_of(submission)
    if not (step := next_step(submission, problems)):
        return
    left_out = []
    if submission.progress and not verbose:
        left_out += ["what matters for later steps"] * bool(problems.review or problems.advice)
        problems = problems.so_far()
    parts = list(_parts(submission, problems, step, console.width, verbose))
    if submission.progress:
        parts.insert(0, _Part(["", *_paragraph(submission.progress.done, style="bold")]))
    if notes := feedback.notes(submission):
        parts.append(_Part(["", *(line for note in notes for line in _paragraph(f"Note: {note}"))]))
    end = _paragraph(f"Next: {step}", style="bold")
    if not verbose:
        parts, dropped = _fitting(console, parts, around=[_score(submission, lab_name, verbose), "", *end])
        left_out += dropped
    lines = (line for part in parts for line in part.content)
    console.print(Group(*lines, "", *_more(left_out), *end), crop=False)


def _fitting(
    console: Console, parts: list[_Part], around: list[RenderableType]
) -> tuple[list[_Part], list[str]]:
    """The parts that fit on a screen with what is `around` them, and the names of the others."""

    def height(content: Iterable[RenderableType]) -> int:
        return len(console.render_lines(Group(*content), pad=False))

    optional = sorted((part for part in parts if part.name), key=lambda part: _BY_IMPORTANCE.index(part.name))
    kept = {id(part) for part in parts if not part.name}
    room = SCREEN_LINES - height([*around, *(line for p in parts if not p.name for line in p.content)])
    if height(line for part in optional for line in part.content) <= room:
        return parts, []
    room -= height(_more([part.name for part in optional]))
    for part in optional:
        if (part.follows is None or id(part.follows) in kept) and (needed := height(part.content)) <= room:
            kept.add(id(part))
            room -= needed
    return [p for p in parts if id(p) in kept], [p.name for p in optional if id(p) not in kept]


def _more(names: list[str]) -> list[RenderableType]:
    words = listing(dict.fromkeys(names), most=len(_BY_IMPORTANCE))
    return _paragraph(words and f"--verbose adds {words}.", style="dim")


def _score(submission: Submission, lab_name: str, verbose: bool) -> RenderableType:
    title = _paragraph(f"{submission.id} - {lab_name}", style="bold")
    if submission.status in ("unreadable", "grader_error"):
        why = f"Not graded ({feedback.STATUSES[submission.status]}). {submission.problem}"
        return Group(*title, *_paragraph(why, style="red"))
    table = Table(box=box.SIMPLE_HEAD if verbose else None, show_edge=False, pad_edge=False)
    table.show_header = verbose
    for column in ("Test", *["What"] * verbose, "Result"):
        table.add_column(column, overflow="fold")
    table.add_column("Points", justify="right", no_wrap=True)
    whole = [*feedback.rubric(submission), *feedback.corrections(submission)]
    for line in whole if verbose else feedback.short_rubric(submission):
        what = [Text(printable(line.title))] * verbose
        table.add_row(Text(line.name), *what, Text(line.result, _STYLES[line.good]), line.points)
    withheld = submission.status == "graded" and any(row.is_withheld for row in submission.tests)
    waiting = (
        "so far" if withheld or submission.needs_person or submission.memory != submission.containers else ""
    )
    score = feedback.out_of(submission.score, submission.max_score)
    table.add_row("Score", *[""] * verbose, waiting, score, style="bold")
    return Group(*title, *_paragraph(feedback.graded_with([submission]), style="dim"), table)


def _parts(
    submission: Submission, problems: Problems, step: str, width: int, verbose: bool
) -> Iterator[_Part]:
    if submission.status == "build_failed":
        lines = [
            Text(line, no_wrap=True, overflow="ignore")
            for line in printable(submission.compiler_output).splitlines()
        ]
        yield _Part(["", *_paragraph(submission.problem, style="bold red"), *lines[:_COMPILER_LINES]])
        yield _Part(lines[_COMPILER_LINES:], _COMPILER)
    for index, problem in enumerate(problems.mistakes):
        yield (told := _Part(_problem(problem, width, step), _MORE_PROBLEMS if index > 1 else ""))
        if problem.test and (difference := problem.test.difference):
            words = _paragraph(f"In test {problem.test.id}: {difference.message}", 2)
            yield (where := _Part(words, _DIFFERENCE, told))
            rows = _VERBOSE_GRID_ROWS if verbose else _GRID_ROWS
            if picture := list(draw_difference(difference, width, rows)):
                yield _Part(picture, _PICTURE, where)
    if example := submission.smallest:
        title = _paragraph(f"A small input on which it goes wrong ({example.title})", style="bold")
        told_already = any(example.ending == problem.summary for problem in problems.mistakes)
        ending = _paragraph("" if told_already else example.ending, 2)
        keep = _paragraph("Add --save-maze FILE to keep it and debug with it.", 2, "dim")
        yield _Part(["", *title, draw_example(example), *ending, *keep], _EXAMPLE)
    for index, problem in enumerate(problems.findings):
        yield _Part(_problem(problem, width, step), _MORE_PROBLEMS if index else "")
    for index, quote in enumerate(problems.suspects):
        title = _paragraph("" if index else suspects_title(submission), style="bold")
        yield _Part([*[""] * (not index), *title, *_quote(quote, width)], _MORE_LINES if index else "")
    for problem in problems.review:
        yield _Part(_problem(problem, width, step), _MORE_PROBLEMS)
    for problem in problems.advice:
        words = _paragraph(f"Advice (no points lost): {problem.summary}")
        yield _Part(["", *words, *(line for q in problem.quotes for line in _quote(q, width))], _ADVICE)


def _problem(problem: Problem, width: int, step: str) -> list[RenderableType]:
    heading = Text.assemble((problem.lead, "red"), " ", printable(problem.summary), style="bold")
    advice = "" if problem.advice == step else problem.advice
    quotes = (line for quote in problem.quotes for line in _quote(quote, width))
    return ["", heading, *_paragraph(f"{problem.detail} {advice}".strip(), 2), *quotes]


def _quote(quote: Quote, width: int) -> list[RenderableType]:
    """The caret stays under its character, so a long line is cut around it and never wrapped."""
    place, source = printable(f"  {quote.file}:{quote.line}   "), printable(quote.source).replace("\t", " ")
    lines: list[RenderableType] = []
    if cell_len(place + source) > width:
        lines, place = [Text(place.rstrip(), "cyan", overflow="fold")], "    "
    room, at = width - len(place), quote.column - 1
    if 0 <= at < len(source) and cell_len(source[:at]) > room - 10:
        start = at - room // 3
        source, at = "..." + source[start:], at - start + 3
    line = Text.assemble((place, "cyan"), source, no_wrap=True, overflow="ellipsis")
    lines.append(line)
    if 0 <= at <= len(source):
        lines.append(Text(" " * cell_len(place + source[:at]) + "^", "bold red"))
    return [*lines, *_paragraph(quote.message, 2), *_paragraph(quote.fix and f"Fix: {quote.fix}", 2, "green")]


def _paragraph(text: str, indent: int = 0, style: str = "") -> list[RenderableType]:
    return [Padding(Text(printable(text), style), (0, 0, 0, indent), expand=False)] if text else []
