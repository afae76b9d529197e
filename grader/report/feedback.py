"""What every report of one submission says, whatever it is drawn with."""

from collections.abc import Iterable, Sequence

from grader.model.results import Mistake, Points, ReviewRow, Row, Submission
from grader.model.value import Value

VERDICTS = {
    "pass": "passed",
    "wrong_output": "wrong output",
    "no_output": "no output",
    "crash": "crashed",
    "timeout": "out of time",
    "memory_limit": "out of memory",
    "output_limit": "too much output",
    "not_run": "not run",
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
}
FINDINGS = {
    "leak": "memory leak",
    "out_of_bounds": "out of bounds",
    "bad_delete": "bad delete",
    "stl_container": "STL container",
    "tampering": "tampering",
}


class Line(Value, frozen=True):
    """One line of the rubric. `good` is None where nothing was decided."""

    name: str
    title: str
    result: str
    points: str
    good: bool | None


class Explanation(Value, frozen=True):
    """Mistakes that are explained once, at the first test that shows them."""

    row: Row
    mistakes: list[Mistake]
    also: list[Row]


def out_of(points: Points | None, most: Points) -> str:
    return f"{'-' if points is None else points}/{most}"


def named(noun: str, tests: Sequence[Row]) -> str:
    """As in "tests 02, 03"."""
    return f"{noun}{'s' * (len(tests) > 1)} {', '.join(test.id for test in tests)}"


def graded_with(submissions: Iterable[Submission]) -> str:
    compilers = sorted({submission.compiler for submission in submissions} - {""})
    return f"Graded with {' and '.join(compilers)}." if compilers else ""


def rubric(submission: Submission) -> list[Line]:
    lines = [_line(row, row.title, VERDICTS[row.verdict], row.verdict, "pass") for row in submission.tests]
    lines.append(_deduction(submission))
    lines += [_line(row, "code review", STATES[row.state], row.state, "earned") for row in submission.review]
    return lines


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


def explanations(submission: Submission) -> list[Explanation]:
    failed = [(row, row.diagnosis.mistakes) for row in submission.tests if row.diagnosis]
    told: set[str] = set()
    found = []
    for index, (row, mistakes) in enumerate(failed):
        fresh = [mistake for mistake in mistakes if mistake.summary not in told]
        summaries = {mistake.summary for mistake in fresh}
        also = [later for later, theirs in failed[index + 1 :] if any(m.summary in summaries for m in theirs)]
        told |= summaries
        if fresh:
            found.append(Explanation(row, fresh, also))
    return found


def notes(submission: Submission) -> list[str]:
    told = {finding.message for finding in submission.findings}
    doubts = [doubt for doubt in (*submission.concerns, *submission.suspicions) if doubt not in told]
    passed = [row for row in submission.tests if row.note and row.verdict == "pass"]
    return [*submission.notes, *doubts, *(f"{named('Test', passed)}: {row.note}" for row in passed[:1])]


def faults(submission: Submission) -> list[str]:
    """A few words for each thing that cost points."""
    if submission.status != "graded":
        return [STATUSES[submission.status]]
    kinds = [m.kind for row in submission.tests if row.diagnosis for m in row.diagnosis.mistakes]
    words = [kind.replace("_", " ").replace("unknown", "unexplained output") for kind in kinds]
    words += [FINDINGS[finding.kind] for finding in submission.findings]
    words += [f"{row.id} not earned" for row in submission.review if row.state == "missed"]
    return list(dict.fromkeys(words))


def reasons(submission: Submission) -> list[str]:
    """Why it needs manual review. Code review items with the same reason are named together."""
    rows: dict[str, list[str]] = {}
    for question in submission.needs_person:
        rows.setdefault(question.reason, []).append(question.row)
    reviews = {row.id for row in submission.review}
    return [
        f"{', '.join(names)}: {reason}" if names[0] in reviews else reason for reason, names in rows.items()
    ]
