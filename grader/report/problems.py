"""What a report tells a student to mend, with each thing said once, and what to do first."""

import re

from msgspec.structs import replace

from grader.judge.score import before_lateness, lost_points
from grader.model.results import Difference, Finding, Mistake, Panel, Place, Row, Submission, Suspect
from grader.model.value import Value
from grader.report import feedback


class Quote(Value, frozen=True):
    """A line of the student's source, with what a suspect has to add."""

    file: str
    line: int
    source: str
    column: int = 0
    message: str = ""
    fix: str = ""


class Problem(Value, frozen=True):
    """`lead` says what it costs. `test` is the test whose output is drawn below it."""

    lead: str
    summary: str
    quotes: list[Quote]
    detail: str = ""
    advice: str = ""
    test: Row | None = None
    kind: str = ""


class Problems(Value, frozen=True):
    mistakes: list[Problem]
    findings: list[Problem]
    review: list[Problem]
    suspects: list[Quote]  # those on lines that nothing above quotes
    advice: list[Problem]

    def so_far(self) -> "Problems":
        """For unfinished work: what is wrong in the steps that it has begun."""
        return replace(
            self, mistakes=[m for m in self.mistakes if m.kind != "unfinished"], review=[], advice=[]
        )

    def later(self) -> "Problems":
        return Problems([], [], self.review, [], self.advice)


class _Quoter:
    """Quotes each line once, together with what its suspect says that has not been said yet."""

    def __init__(self, suspects: tuple[Suspect, ...], said: str) -> None:
        self._suspects = {(suspect.file, suspect.line): suspect for suspect in suspects}
        self._quoted: set[tuple[str, int]] = set()
        self._said, self._said_of_lines = said, ""

    def quotes(self, *places: Place | Finding | Suspect | None, said: str = "") -> list[Quote]:
        found = []
        self._said += said
        for place in filter(None, places):
            line = (place.file, place.line)
            if line in self._quoted:
                continue
            if suspect := self._suspects.get(line):
                sentences = re.split(r"(?<=[.?]) (?=[A-Z`])", suspect.message)
                # A proof holds for this line, whatever was said of another.
                known = self._said if suspect.evidence == "verified" else self._said + self._said_of_lines
                message = " ".join(sentence for sentence in sentences if sentence not in known)
                self._said_of_lines += message
                found.append(Quote(*line, suspect.source, suspect.column, message, suspect.fix))
            elif place.source:
                found.append(Quote(*line, place.source))
            self._quoted.add(line)
        return found


def problems_of(submission: Submission) -> Problems:
    # The first finding is always shown, though after the mistakes.
    charged = [finding.message for deduction in submission.deductions for finding in deduction.findings]
    quoter = _Quoter(submission.suspects, said="".join(charged[:1]))
    mistakes, findings = _mistakes(submission, quoter), _findings(submission, quoter)
    suspects = quoter.quotes(*submission.suspects, said=submission.problem)
    if submission.compiler_output:  # which quotes the line itself
        suspects = [quote for quote in suspects if quote.message or quote.fix]
    else:
        suspects = _each_with_a_message(suspects, submission.suspects)
    review = [
        Problem(f"{row.id}: {feedback.STATES[row.state]}.", row.message, quoter.quotes(*row.evidence))
        for row in submission.review
        if not row.adjusted and (row.state == "missed" or (row.state == "needs_person" and row.evidence))
    ]
    advice = [Problem("", item.message, quoter.quotes(item.place)) for item in submission.advice]
    return Problems(mistakes, findings, review, suspects, advice)


def _each_with_a_message(quotes: list[Quote], suspects: tuple[Suspect, ...]) -> list[Quote]:
    """A line that stands alone needs its reason, even one that was given further up."""
    reasons = {(suspect.file, suspect.line): suspect.message for suspect in suspects}
    found, previous = [], ""
    for quote in quotes:
        reason = reasons[quote.file, quote.line]
        again = "The same goes for this line." if reason == previous else reason
        found.append(replace(quote, message=quote.message or again))
        previous = reason
    return found


def _failed(submission: Submission) -> list[Row]:
    """Those that can be explained, and those that cost points, come first."""
    return sorted((row for row in submission.tests if row.diagnosis), key=lambda row: (row.bonus, row.hidden))


def _mistakes(submission: Submission, quoter: _Quoter) -> list[Problem]:
    """Each is explained at the first test that shows it, and that test is drawn below its last."""
    shown_by: dict[str, list[tuple[Row, Mistake]]] = {}
    for row in _failed(submission):
        for mistake in row.diagnosis.mistakes if row.diagnosis else ():
            shown_by.setdefault(mistake.summary, []).append((row, mistake))
    last = {cases[0][0].id: summary for summary, cases in shown_by.items()}
    found: list[Problem] = []
    for summary, cases in shown_by.items():
        (first, mistake), tests = cases[0], list({row.id: row for row, _ in cases}.values())
        lead = f"{feedback.named(tests, submission)} {'fail' if len(tests) > 1 else 'fails'}."
        detail = f"{first.note} {mistake.detail}".strip()
        detail = f"Test {first.id}: {detail}" if detail and len(tests) > 1 else detail
        quotes = quoter.quotes(mistake.place, said=f"{summary} {detail} {mistake.advice}")
        if mistake.place:
            quotes = [replace(quote, message=quote.message or "It happens on this line.") for quote in quotes]
        is_new = all(first.difference != problem.test.difference for problem in found if problem.test)
        drawn = first if first.difference and is_new and last[first.id] == summary else None
        found.append(Problem(lead, summary, quotes, detail, mistake.advice, drawn, mistake.kind))
    return found


def _findings(submission: Submission, quoter: _Quoter) -> list[Problem]:
    found = [
        Problem(
            f"Deduction of {-deduction.points}." if deduction.points else "No points lost.",
            f.message,
            quoter.quotes(f, said=f.message),
        )
        for deduction in submission.deductions
        for f in deduction.findings
    ]
    return [*found[:1], *(replace(problem, lead="Also:") for problem in found[1:])]


def suspects_title(submission: Submission) -> str:
    failing = submission.findings or not submission.passes_every_test
    return "Where to look" if failing else "Worth a look (no points lost)"


def differing(difference: Difference) -> list[Panel]:
    """A picture of two equal sides would show nothing."""
    return [panel for panel in difference.panels if panel.expected != panel.actual]


def next_step(submission: Submission, problems: Problems) -> str:
    """Empty if there is nothing to say but the `problem` of a submission that was not graded."""
    if submission.status in ("unreadable", "grader_error", "missing"):
        return ""
    if submission.status == "build_failed":
        return "Mend the compiler's first error. Later errors often go away with it."
    if submission.progress:
        return submission.progress.next
    if submission.suspects and (problems.mistakes or problems.findings):
        return f"Start at line {submission.suspects[0].line} of {submission.suspects[0].file}."
    # A memory fault that can be shown may be why a hidden test fails, and it matters more than a bonus.
    can_wait = all(row.hidden or row.bonus for row in _failed(submission))
    if problems.mistakes and not (can_wait and submission.findings):
        first, *others = problems.mistakes
        test = _failed(submission)[0].id
        compare = f"Compare your output for test {test} with the expected one."
        step = f"Start with the first mistake, in test {test}." if others else first.advice or compare
        optional = _failed(submission)[0].bonus and not lost_points(before_lateness(submission))
        return f"Only the bonus is left. {step}" if optional else step
    missed = [row.id for row in submission.review if row.state == "missed" and not row.adjusted]
    for finding in submission.findings[:1]:
        where = f", starting at line {finding.line} of {finding.file}" if finding.file else ""
        return f"Remove the cause of the deduction{where}."
    if missed:
        return f"Change what the code review says of {missed[0]}."
    if lost_points(before_lateness(submission)) or submission.needs_person:
        return "Read the notes." if feedback.notes(submission) else "Your instructor decides the rest."
    if submission.suspects:
        return f"Look at line {submission.suspects[0].line} of {submission.suspects[0].file} all the same."
    if any(row.is_withheld for row in submission.tests):
        return "Try your program on inputs of your own, to be ready for the hidden tests."
    return "Nothing is left to mend."
