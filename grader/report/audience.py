"""What a student may see of a result. Every report that is meant for students starts here.

A program can repeat its input in almost anything that we say about its run. So where a lab hides tests,
nothing is filtered: every explanation comes from `open_part`, an assessment that never met those tests.
From the whole assessment come only the points, which tests passed, and the kind of a deduction.
"""

from msgspec.structs import asdict, replace

from grader.judge.score import HIDDEN_TITLE, leak_in
from grader.lab.config import Config
from grader.model.results import Assessment, Diagnosis, Finding, Mistake, Question, Row, Submission
from grader.report.feedback import FINDINGS

_HIDDEN = Mistake(
    "hidden",
    "What a hidden test holds, and how it went wrong, is not shown.",
    advice="Read the assignment again, and try your program on inputs of your own.",
)
_UNTOLD = Mistake("unknown", "The reason is not shown, as it may tell of a hidden test. Ask your instructor.")
_GRADER_FAILED = "The grader failed, which is not your fault. Ask your instructor."


def for_student(submission: Submission, config: Config) -> Submission:
    """`submission` is as it was scored."""
    if config.hides_rows or submission.open_part:
        submission = _without_hidden(submission)
    if config.hints == "fix":
        return submission
    suspects = () if config.hints == "none" else submission.suspects
    return replace(submission, suspects=tuple(replace(suspect, fix="") for suspect in suspects))


def _without_hidden(whole: Submission) -> Submission:
    told = _open_part(whole)
    rows = {row.id: row for row in told.tests}
    findings = whole.findings and (
        told.findings or leak_in(told.tests) or (_only_the_kind(whole.findings[0]),)
    )
    shown = replace(
        told,
        tests=tuple(
            _hidden_row(row) if row.hidden else _open_row(row, rows.get(row.id)) for row in whole.tests
        ),
        findings=findings,
        memory=whole.memory,
        containers=whole.containers,
        review=whole.review,  # decided from the source alone
        fingerprint=whole.fingerprint,
    )
    reasons = {told.problem, *told.concerns, *told.suspicions, *(row.message for row in whole.review)}
    reasons |= {*told.suspicions_if_given_back, whole.lateness.doubt if whole.lateness else ""}
    seen = {kind for row in told.tests for kind in row.explained_by}
    return replace(
        whole,
        **asdict(shown),
        deductions=tuple(replace(deduction, findings=findings) for deduction in whole.deductions),
        charges=tuple(one if one.kind in seen else replace(one, kind=_HIDDEN.kind) for one in whole.charges),
        needs_person=tuple(
            one if one.reason in reasons else Question(one.row, "This needs manual review.", one.held)
            for one in whole.needs_person
        ),
    )


def _open_part(whole: Submission) -> Assessment:
    """An earlier result, kept when grading failed, may have none, or one from before a test was hidden."""
    part, hidden = whole.open_part, {row.id for row in whole.tests if row.hidden}
    if part and part.status == whole.status and hidden.isdisjoint(row.id for row in part.tests):
        return part
    if whole.status in ("build_failed", "unreadable", "missing"):  # nothing was run
        fields = {name: getattr(whole, name) for name in Assessment.__struct_fields__}
        return replace(Assessment(**fields), outdated="")
    return Assessment(status=whole.status, problem=_GRADER_FAILED * (whole.status == "grader_error"))


def _hidden_row(row: Row) -> Row:
    failed = row.verdict not in ("pass", "not_run")
    return Row(
        row.id,
        HIDDEN_TITLE,
        "failed" if failed else row.verdict,
        row.points,
        row.max_points,
        Diagnosis.of(_HIDDEN) if failed else None,
        adjusted=row.adjusted,
        hidden=True,
        bonus=row.bonus,
        given_back=row.given_back,
    )


def _open_row(row: Row, told: Row | None) -> Row:
    """The two assessments may disagree, as when a program's output is random."""
    row = replace(row, explained_by=told.explained_by if told else ())
    row = replace(row, leak_if_given_back=told.leak_if_given_back if told else None)
    if told and (told.verdict == "pass") == (row.verdict == "pass") and row.verdict != "not_run":
        return replace(
            row, verdict=told.verdict, diagnosis=told.diagnosis, difference=told.difference, note=told.note
        )
    return replace(row, diagnosis=row.diagnosis and Diagnosis.of(_UNTOLD), difference=None, note="")


def _only_the_kind(finding: Finding) -> Finding:
    return Finding(
        finding.kind,
        f"The fault ({FINDINGS[finding.kind]}) does not show on the open tests, so its line is not given. "
        "Look for it with inputs of your own.",
    )
