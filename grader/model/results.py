"""What grading finds: the frozen values behind `results.json`, `check --json` and every report."""

from pathlib import Path
from typing import Literal

import msgspec

from grader.model.value import Value
from grader.support.errors import InputError

FORMAT = 1

Points = int | float
Language = Literal["c++", "python"]
Status = Literal["graded", "build_failed", "unreadable", "grader_error", "missing"]
Verdict = Literal[
    "pass",
    "wrong_output",
    "no_output",
    "crash",
    "timeout",
    "memory_limit",
    "output_limit",
    "not_run",
    "failed",  # all that a student is told of a hidden test
]
FindingKind = Literal["leak", "out_of_bounds", "bad_delete", "stl_container", "tampering"]
MEMORY_FAULTS = frozenset({"leak", "out_of_bounds", "bad_delete"})
ReviewState = Literal["earned", "missed", "needs_person", "not_checked"]
Evidence = Literal["verified", "compiler", "checker", "reading"]
CheckState = Literal["checked", "not_checked", "not_applicable"]


class Place(Value, frozen=True):
    """A line of the student's source."""

    file: str
    line: int
    source: str = ""


class Finding(Value, frozen=True):
    kind: FindingKind
    message: str
    file: str = ""
    line: int = 0
    source: str = ""


class Mistake(Value, frozen=True):
    """`summary` is the same wherever the mistake recurs; `detail` says where it shows in one test."""

    kind: str
    summary: str
    detail: str = ""
    advice: str = ""
    place: Place | None = None
    spot: tuple[int, ...] = ()  # the cell that shows it: section, layer, row and column, from 0
    mixups: tuple[tuple[str, str], ...] = ()  # each thing that was expected, and what came in its place


class Diagnosis(Value, frozen=True):
    """`kind` is the first mistake's; `message` tells them all."""

    kind: str
    message: str
    mistakes: tuple[Mistake, ...]

    @classmethod
    def of(cls, *mistakes: Mistake) -> "Diagnosis":
        parts = (part for mistake in mistakes for part in (mistake.summary, mistake.detail, mistake.advice))
        return cls(mistakes[0].kind, " ".join(filter(None, parts)), mistakes)


class Panel(Value, frozen=True):
    """Expected and actual side by side. In a grid, each character of a row is one cell."""

    title: str
    expected: tuple[str, ...]
    actual: tuple[str, ...]
    grid: bool = True
    first_row: int = 1
    first_column: int = 1
    context: bool = False  # the difference is in another panel, so a short report leaves this one out
    solid: str = ""  # the characters whose cells are drawn filled in
    faint: str = ""
    highlighted: str = ""


class Difference(Value, frozen=True):
    """Where the output shows its mistake, or else first goes wrong. Positions count from 1."""

    message: str
    section: str | None = None
    layer: int | None = None
    row: int | None = None
    column: int | None = None
    panels: tuple[Panel, ...] = ()


class Row(Value, frozen=True):
    """The result of one test, which `lab.toml` calls a row."""

    id: str
    title: str
    verdict: Verdict
    points: Points = 0
    max_points: Points = 0
    diagnosis: Diagnosis | None = None
    difference: Difference | None = None
    note: str = ""
    adjusted: bool = False
    hidden: bool = False
    bonus: bool = False  # its `max_points` are no part of `max_score`
    explained_by: tuple[str, ...] = ()  # the kinds of mistake that, acted out, give just this wrong output
    given_back: bool = False  # it has its points, and those mistakes are charged instead
    leak_if_given_back: Finding | None = None  # what its crash left behind, which a lost test is spared

    @property
    def is_withheld(self) -> bool:
        return self.hidden and self.verdict == "not_run"


class ReviewRow(Value, frozen=True):
    id: str
    state: ReviewState
    message: str
    evidence: tuple[Place, ...] = ()
    points: Points = 0
    max_points: Points = 0
    adjusted: bool = False


class Advice(Value, frozen=True):
    """Worth knowing, and worth no points."""

    kind: str
    message: str
    place: Place | None = None


class Suspect(Value, frozen=True):
    """A line that is likely to hold a mistake. `message` says what to look at; only `fix` gives the cure."""

    file: str
    line: int
    source: str
    message: str
    evidence: Evidence
    column: int = 0  # in `source`, from 1; 0 for the whole line
    fix: str = ""

    @classmethod
    def at(cls, place: Place, message: str, evidence: Evidence, fix: str = "") -> "Suspect":
        return cls(place.file, place.line, place.source, message, evidence, fix=fix)


class Progress(Value, frozen=True):
    """How far an unfinished program has come in the handout's steps."""

    done: str
    next: str


class FailingInput(Value, frozen=True):
    """A tiny input on which the program goes wrong."""

    title: str
    input: str
    expected: str
    actual: str
    ending: str
    rerun: tuple[str, ...] = ()


class Assessment(Value, frozen=True, kw_only=True):
    """What a program does, before any points are given. It depends on neither who wrote it nor the points."""

    status: Status
    problem: str = ""
    compiler_output: str = ""
    language: Language | None = None
    compiler: str = ""  # the name and version of the compiler, or of Python
    tests: tuple[Row, ...] = ()
    findings: tuple[Finding, ...] = ()
    memory: CheckState = "not_checked"
    containers: CheckState = "not_checked"
    review: tuple[ReviewRow, ...] = ()
    advice: tuple[Advice, ...] = ()
    notes: tuple[str, ...] = ()
    concerns: tuple[str, ...] = ()  # doubts about which files are the program
    suspicions: tuple[str, ...] = ()  # doubts about the deduction
    suspicions_if_given_back: tuple[str, ...] = ()  # more, which matter only once a test has points
    smallest: FailingInput | None = None
    suspects: tuple[Suspect, ...] = ()  # the likeliest first
    progress: Progress | None = None
    fingerprint: str = ""  # of the sources
    lab_fingerprint: str = ""
    outdated: str = ""  # why this is an earlier run's assessment
    open_part: "Assessment | None" = None  # the same program without the hidden tests, if the lab has any

    @property
    def passes_every_test(self) -> bool:
        return self.status == "graded" and all(row.verdict == "pass" or row.is_withheld for row in self.tests)

    @property
    def passes_some_test(self) -> bool:
        return any(row.verdict == "pass" for row in self.tests)


class Student(Value, frozen=True):
    """`id` is unique in the class and the same from one download to the next."""

    id: str
    name: str = ""
    platform: str = "folder"
    lms_id: str = ""
    late: bool = False


class Deduction(Value, frozen=True):
    points: Points
    findings: tuple[Finding, ...]
    adjusted: bool = False
    waived: Points = 0  # the part that is not taken, since the tests' points stop at 0


class Charge(Value, frozen=True):
    """What a priced mistake costs in place of the tests that it fails."""

    kind: str
    points: Points  # 0 or less
    tests: tuple[str, ...]


class Lateness(Value, frozen=True, kw_only=True):
    """What the lab's late policy makes of a submission."""

    days: int  # while there is a `doubt`, the fewest that are certain
    due: str
    handed_in: str = ""
    percent: Points = 0
    points: Points = 0  # 0 or less
    adjusted: bool = False
    doubt: str = ""


class Question(Value, frozen=True):
    """What keeps a score from being final, and the row of the adjustments that settles it."""

    row: str
    reason: str
    held: bool = False  # a mark is not applied until it is confirmed, so the score must not be exported


class Submission(Assessment, frozen=True, kw_only=True):
    """A scored assessment. While `needs_person` lists a reason for manual review, the score is not final."""

    id: str
    name: str = ""
    platform: str = "folder"
    lms_id: str = ""
    late: bool = False
    score: Points | None
    max_score: Points
    max_deduction: Points = 0
    deductions: tuple[Deduction, ...] = ()
    prices: dict[str, Points] = {}  # noqa: RUF012 - msgspec copies it; the lab's [mistakes]
    charges: tuple[Charge, ...] = ()
    needs_person: tuple[Question, ...] = ()
    comments: tuple[str, ...] = ()
    adjusted: bool = False
    total_adjustment: Points | None = None  # what a mark for the total adds to the sum of the rest
    lateness: Lateness | None = None  # its points come off last


class Results(Value, frozen=True, kw_only=True):
    format: int = FORMAT
    lab: str = ""
    submissions: tuple[Submission, ...]
    skipped: tuple[str, ...] = ()
    adjustments: str = ""  # a digest of the marks that were applied


class _Header(Value, frozen=True):
    format: int


def encode(results: Results) -> bytes:
    return msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n"


def load(path: Path) -> Results:
    data = path.read_bytes()
    try:
        version = msgspec.json.decode(data, type=_Header).format
        if version != FORMAT:
            raise InputError(f"{path} has format {version}; this grader reads {FORMAT}. Upgrade the grader.")
        return msgspec.json.decode(data, type=Results)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is not a results file of this grader ({error}). Move it away.") from error
