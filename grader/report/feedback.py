"""The words for a score and its parts, whatever they are drawn with."""

from collections.abc import Iterable, Sequence
from itertools import product

from msgspec.structs import replace

from grader.intake.names import listing
from grader.judge.score import HIDDEN_TITLE, before_lateness
from grader.model.results import Points, ReviewRow, Row, Submission
from grader.model.value import Value
from grader.support.text import count

VERDICTS = {
    "pass": "passed",
    "wrong_output": "wrong output",
    "no_output": "no output",
    "crash": "crashed",
    "timeout": "out of time",
    "memory_limit": "out of memory",
    "output_limit": "too much output",
    "not_run": "not run",
    "failed": "failed",
}
STATES = {
    "earned": "earned",
    "missed": "not earned",
    "needs_person": "needs manual review",
    "not_checked": "not checked",
    "not_applicable": "not applicable",
    "checked": "none found",
}
STATUSES = {
    "graded": "graded",
    "build_failed": "does not compile",
    "unreadable": "unreadable",
    "grader_error": "grader error",
    "missing": "no submission",
}
FINDINGS = {
    "leak": "memory leak",
    "out_of_bounds": "out of bounds",
    "bad_delete": "bad delete",
    "stl_container": "STL container",
    "tampering": "tampering",
}
_MEANINGS = {
    "build_failed": "The compiler rejects the program, so no test was run.",
    "unreadable": "The upload holds no program that could be read.",
    "grader_error": "The grader failed. That is no fault of the student's.",
    "missing": "Nothing was handed in.",
    "leak": "Memory that the program asked for is never given back.",
    "out_of_bounds": "The program reads or writes memory that is not its own.",
    "bad_delete": "Memory is freed twice, or in the wrong way.",
    "stl_container": "The program uses a library container, which this lab forbids.",
    "tampering": "The program interferes with the memory check.",
}


class Line(Value, frozen=True):
    """One line of the rubric. `good` is None where nothing was decided."""

    name: str
    title: str
    result: str
    points: str
    good: bool | None


def out_of(points: Points | None, most: Points) -> str:
    return f"{'-' if points is None else points}/{most}"


def named(tests: Sequence[Row], submission: Submission) -> str:
    """As in "Tests 02 and 03", in the lab's order."""
    if len(tests) == len(submission.tests) > 2:
        return f"All {len(tests)} tests"
    words = ["hidden"] * all(test.hidden for test in tests) + ["bonus"] * all(test.bonus for test in tests)
    words.append("tests" if len(tests) > 1 else "test")
    ids = {test.id for test in tests}
    in_order = (test.id for test in submission.tests if test.id in ids)
    return f"{' '.join(words).capitalize()} {listing(in_order, most=6)}"


def graded_with(submissions: Iterable[Submission]) -> str:
    compilers = sorted({submission.compiler for submission in submissions} - {""})
    return f"Graded with {' and '.join(compilers)}." if compilers else ""


def rubric(submission: Submission) -> list[Line]:
    lines = list(map(_test_line, submission.tests))
    lines.append(_deduction(submission))
    lines += [_line(row, "code review", STATES[row.state], row.state, "earned") for row in submission.review]
    return lines


def _test_line(row: Row) -> Line:
    title = f"{row.title} (hidden)" if row.hidden and row.title != HIDDEN_TITLE else row.title
    line = _line(row, title, VERDICTS[row.verdict], row.verdict, "pass")
    if row.given_back:
        line = replace(line, result=f"{line.result}, points given back")
    if not row.bonus:
        return line
    # Without its maximum, so that both the points and the maxima add up to the score's.
    return replace(line, title=f"{title}, bonus of {row.max_points}", points=f"+{row.points}")


def _line(row: Row | ReviewRow, title: str, result: str, state: str, good: str) -> Line:
    undecided = state in ("not_run", "not_checked", "needs_person")
    points = out_of(None if undecided and not row.adjusted else row.points, row.max_points)
    if row.adjusted:
        return Line(row.id, title, "set by hand", points, None)
    return Line(row.id, title, result, points, None if undecided else state == good)


def _deduction(submission: Submission) -> Line:
    name, title = "deduction", "memory, containers"
    for deduction in submission.deductions:
        kinds = ", ".join(dict.fromkeys(FINDINGS[finding.kind] for finding in deduction.findings))
        result = "set by hand" if deduction.adjusted else kinds
        return Line(name, title, result, str(deduction.points), None if deduction.adjusted else False)
    if submission.memory != submission.containers:
        return Line(name, title, f"memory {STATES[submission.memory]}", "-", None)
    checked = submission.memory == "checked"
    return Line(name, title, STATES[submission.memory], "0" if checked else "-", checked or None)


def corrections(submission: Submission) -> list[Line]:
    """The lines that must follow the rubric's for the points to add up to the score."""
    lines = charge_lines(submission) + [
        Line("limit", "on the deduction", "test points stop at 0", f"{deduction.waived:+}", None)
        for deduction in submission.deductions
        if deduction.waived
    ]
    if submission.total_adjustment is not None:
        result = f"set by hand to {before_lateness(submission).score}"
        lines.append(Line("total", "the whole score", result, f"{submission.total_adjustment:+}", None))
    return lines + late_lines(submission)


def in_words(kind: str) -> str:
    """A kind of mistake."""
    return kind.replace("_", " ").replace("unknown", "unexplained output")


def charge_lines(submission: Submission) -> list[Line]:
    """A line for each priced mistake that is charged in place of its tests."""
    lines = []
    for charge in submission.charges:
        tests = named([row for row in submission.tests if row.id in charge.tests], submission)
        result = f"once, in place of {tests[0].lower()}{tests[1:]}"
        lines.append(Line("mistake", in_words(charge.kind), result, str(charge.points), False))
    return lines


def late_lines(submission: Submission) -> list[Line]:
    """One line, or none for work that is on time."""
    late = submission.lateness
    if late is None or not (late.days or late.adjusted or late.doubt):
        return []
    # Both are on the course's clock, so the offsets are left out.
    when = f"handed in {late.handed_in[:19]}, " * bool(late.handed_in) + f"due {late.due[:19]}"
    result = f"{count(late.days, 'day')} late, {late.percent}% off" if late.days else "no penalty"
    if late.doubt:
        result = f"at least {result}" if late.days else STATES["needs_person"]
    result += " (set by hand)" * late.adjusted
    points = "-" if late.doubt and not late.days else str(late.points)
    return [Line("late", when.replace("T", " "), result, points, False if late.points else None)]


def short_rubric(submission: Submission) -> list[Line]:
    """The rubric with one line for all the tests, or all the code review items, that went alike."""
    lines = {line.name: line for line in rubric(submission)}

    def merged(rows: Sequence[Row] | Sequence[ReviewRow]) -> Iterable[Line]:
        for result in dict.fromkeys(lines[row.id].result for row in rows):
            alike = [row for row in rows if lines[row.id].result == result]
            tests, first = [row for row in alike if isinstance(row, Row)], lines[alike[0].id]
            some = f" ({listing(row.id for row in alike)})" * (len(alike) < len(rows))
            points = None if first.points.startswith("-") else round(sum(row.points for row in alike), 6)
            most = round(sum(row.max_points for row in alike), 6)
            name = named(tests, submission) if tests else f"Code review{some}"
            shown = f"+{points}" if tests and tests[0].bonus else out_of(points, most)
            yield Line(name, "", result, shown, first.good)

    deduction = replace(_deduction(submission), name="Memory, containers")
    charges = charge_lines(submission)
    limits = (
        replace(line, name=line.name.capitalize() + f": {line.title}" * (line in charges))
        for line in corrections(submission)
    )
    groups = (
        [row for row in submission.tests if (row.bonus, row.hidden) == group]
        for group in product((False, True), repeat=2)
    )
    return [
        *(line for rows in groups for line in merged(rows)),
        deduction,
        *merged(submission.review),
        *limits,
    ]


def notes(submission: Submission) -> list[str]:
    told = {finding.message for finding in submission.findings}
    more = submission.suspicions_if_given_back if submission.charges else ()
    doubts = [doubt for doubt in (*submission.concerns, *submission.suspicions, *more) if doubt not in told]
    passed = [row for row in submission.tests if row.note and row.verdict == "pass"]
    return [*submission.notes, *doubts, *(f"{named(passed, submission)}: {row.note}" for row in passed[:1])]


def faults(submission: Submission) -> dict[str, str]:
    """A few words for each thing that cost points, and what they mean. What a mark forgave is left out."""
    if submission.status != "graded":
        return {STATUSES[submission.status]: _MEANINGS[submission.status]}
    found = {"unfinished": submission.progress.done} if submission.progress else {}
    for row in submission.tests:
        if row.diagnosis and not row.bonus and not (row.adjusted and row.points == row.max_points):
            for mistake in row.diagnosis.mistakes:
                found.setdefault(in_words(mistake.kind), mistake.summary)
    for deduction in submission.deductions:
        if deduction.points or not deduction.adjusted:
            found |= {FINDINGS[finding.kind]: _MEANINGS[finding.kind] for finding in deduction.findings}
    for item in submission.review:
        if item.adjusted and item.points < item.max_points:
            found[f"{item.id} marked down"] = "A mark in adjustments.csv gives less than its full points."
        elif item.state == "missed" and not item.adjusted:
            found[f"{item.id} not earned"] = item.message
    return found


def reasons(submission: Submission) -> list[str]:
    """Why it needs manual review. Code review items with the same reason are named together."""
    rows: dict[str, list[str]] = {}
    for question in submission.needs_person:
        rows.setdefault(question.reason, []).append(question.row)
    reviews = {row.id for row in submission.review}
    return [
        f"{', '.join(names)}: {reason}" if names[0] in reviews else reason for reason, names in rows.items()
    ]
