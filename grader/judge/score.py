"""The only arithmetic on points: it scores an assessment, and applies the instructor's marks."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

from msgspec.structs import asdict, replace

from grader.lab.config import DEDUCTION, LATE, TOTAL, Config
from grader.lab.kind import Lab
from grader.model.results import (
    Assessment,
    Charge,
    Deduction,
    Finding,
    Lateness,
    Points,
    Question,
    ReviewRow,
    Row,
    Student,
    Submission,
)
from grader.model.value import Value

HIDDEN_TITLE = "hidden test"


class Adjustment(Value, frozen=True):
    """The instructor's mark for one row, the deduction or the total. It may be a comment alone."""

    points: float | None
    comment: str = ""


def maxima(config: Config) -> dict[str, Points]:
    """The most that each row can earn, the deduction can take, and the total can be with every bonus."""
    earned = {row.id: row.points for row in config.rows} | config.review
    worth = earned | {DEDUCTION: abs(config.deduction.points), TOTAL: sum(earned.values())}
    return {name: _tidy(points) for name, points in worth.items()}


def maxima_of(submission: Submission) -> dict[str, Points]:
    """The `maxima` with which it was scored."""
    rows: tuple[Row | ReviewRow, ...] = (*submission.tests, *submission.review)
    earned = {row.id: row.max_points for row in rows}
    bonus = sum(row.max_points for row in submission.tests if row.bonus)
    return earned | {DEDUCTION: submission.max_deduction, TOTAL: _tidy(submission.max_score + bonus)}


def score(
    student: Student,
    found: Assessment,
    lab: Lab,
    adjustments: Mapping[str, Adjustment] | None = None,
    questions: Sequence[Question] = (),
) -> Submission:
    """`questions` are the caller's own. A mark settles those too, except one about a held mark."""
    most, adjustments = maxima(lab.rubric), adjustments or {}
    given = {name: _tidy(item.points) for name, item in adjustments.items() if item.points is not None}

    def points_of(name: str, earned: bool) -> dict[str, object]:
        return {
            "points": given.get(name, most[name] if earned else 0),
            "max_points": most[name],
            "adjusted": name in given,
        }

    ran, reviewed = {row.id: row for row in found.tests}, {row.id: row for row in found.review}
    titles = [*(case.title for case in lab.cases), *(HIDDEN_TITLE for _ in lab.withheld)]
    rows = [
        replace(ran.get(row.id) or Row(row.id, title, "not_run"), hidden=row.hidden, bonus=row.bonus)
        for row, title in zip(lab.rubric.rows, titles, strict=True)
    ]
    tests = tuple(replace(row, **points_of(row.id, row.verdict == "pass")) for row in rows)
    prices = {kind: _tidy(points) for kind, points in lab.config.mistakes.items()}
    at_stake = 0 if found.findings or DEDUCTION in given else most[DEDUCTION]
    tests, charges = _with_partial_credit(tests, prices, at_stake)
    found = replace(found, findings=found.findings or leak_in([row for row in tests if row.given_back]))
    marks = [reviewed.get(name) or ReviewRow(name, "not_checked", "") for name in lab.config.review]
    review = tuple(replace(row, **points_of(row.id, row.state == "earned")) for row in marks)
    taken = abs(given.get(DEDUCTION, most[DEDUCTION] if found.findings else 0))
    left = sum(row.points for row in tests) + sum(charge.points for charge in charges) - taken
    deduction = Deduction(-taken, found.findings, DEDUCTION in given, waived=_tidy(max(0, -left)))
    deductions = (deduction,) if found.findings or taken else ()
    total = max(0, left) + sum(row.points for row in review)
    asked = (*(Question(*question) for question in _questions(found, charged=bool(charges))), *questions)
    unsettled = [question for question in asked if question.held or not {question.row, TOTAL} & given.keys()]
    return Submission(
        **asdict(student),
        **asdict(replace(found, tests=tests, review=review)),
        score=given.get(TOTAL, None if found.status == "grader_error" else _tidy(total)),
        max_score=_tidy(most[TOTAL] - sum(row.max_points for row in tests if row.bonus)),
        max_deduction=most[DEDUCTION],
        deductions=deductions,
        prices=prices,
        charges=charges,
        needs_person=(*unsettled, *_conflict(given, _tidy(total))),
        comments=tuple(
            item.comment if name == TOTAL else f"{name}: {item.comment}"
            for name, item in adjustments.items()
            if item.comment
        ),
        adjusted=bool(given),
        total_adjustment=_tidy(given[TOTAL] - total) if TOTAL in given else None,
    )


def charged(submission: Submission) -> Points:
    """What its priced mistakes cost together: 0 or less."""
    return _tidy(sum(charge.points for charge in submission.charges))


def covered_by(kinds: Collection[str], tests: Sequence[Row]) -> list[Row]:
    """The failed tests that these mistakes explain completely. A test with a mark keeps its mark."""
    return [row for row in tests if row.explained_by and not row.adjusted and {*row.explained_by} <= {*kinds}]


def leak_in(given_back: Sequence[Row]) -> tuple[Finding, ...]:
    """A test that has its points answers for what its crash left behind, as a passed one does."""
    return tuple(row.leak_if_given_back for row in given_back if row.leak_if_given_back)[:1]


def _with_partial_credit(
    tests: Sequence[Row], prices: Mapping[str, Points], deduction: Points
) -> tuple[tuple[Row, ...], tuple[Charge, ...]]:
    """Charges the priced mistakes that leave the student the most, which may be none of them."""

    def gain(kinds: Sequence[str]) -> Points:
        rows = covered_by(kinds, tests)
        cost = sum(prices[kind] for kind in kinds) + (deduction if leak_in(rows) else 0)
        return _tidy(sum(row.max_points for row in rows) - cost)

    made = [kind for kind in prices if any(kind in row.explained_by for row in tests)]
    best = max((kinds for size in range(len(made) + 1) for kinds in combinations(made, size)), key=gain)
    back = {row.id: row for row in covered_by(best, tests)}
    rows = (
        replace(row, given_back=row.id in back, points=row.max_points if row.id in back else row.points)
        for row in tests
    )
    charges = (
        Charge(kind, -prices[kind], tuple(row.id for row in back.values() if kind in row.explained_by))
        for kind in best
    )
    return tuple(rows), tuple(charges)


def less_lateness(submission: Submission, lateness: Lateness, percent_per_day: float) -> Submission:
    """It comes off the score that the marks have made, also if that is a total set by hand."""
    earned, percent = submission.score or 0, _tidy(min(100, lateness.days * percent_per_day))
    taken, doubt = _tidy(earned * percent / 100), lateness.doubt if earned else ""
    return replace(
        submission,
        score=submission.score and _tidy(earned - taken),
        late=lateness.days > 0 or bool(lateness.doubt and submission.late),
        lateness=replace(lateness, percent=percent, points=-taken, doubt=doubt),
        needs_person=(*submission.needs_person, *[Question(LATE, doubt)] * bool(doubt)),
    )


def before_lateness(submission: Submission) -> Submission:
    if submission.lateness is None or submission.score is None:
        return submission
    return replace(submission, score=_tidy(submission.score - submission.lateness.points), lateness=None)


def _questions(found: Assessment, *, charged: bool) -> list[tuple[str, str]]:
    if found.outdated:
        return [(TOTAL, found.outdated)]
    if found.status in ("unreadable", "grader_error", "missing"):
        return [(TOTAL, found.problem)]
    doubts = [(TOTAL, concern) for concern in found.concerns]
    suspicions = (*found.suspicions, *(found.suspicions_if_given_back if charged else ()))
    doubts += [(DEDUCTION, suspicion) for suspicion in suspicions]
    return doubts + [(row.id, row.message) for row in found.review if row.state == "needs_person"]


def _conflict(given: Mapping[str, Points], total: Points) -> list[Question]:
    hidden = ", ".join(name for name in given if name != TOTAL)
    if not hidden or given.get(TOTAL, total) == total:
        return []
    reason = (
        f"Two marks conflict: the total of {given[TOTAL]} hides the points for {hidden}, "
        f"with which the score would be {total}. In adjustments.csv, clear the points of one or the other."
    )
    return [Question(TOTAL, reason)]


def lost_points(submission: Submission) -> bool:
    """Points that await manual review or a hidden test are not lost. A bonus neither counts nor makes up."""
    waiting = sum(
        row.max_points for row in submission.review if row.state == "needs_person" and not row.adjusted
    )
    waiting += sum(row.max_points for row in submission.tests if row.is_withheld and not row.bonus)
    extra = sum(row.points for row in submission.tests if row.bonus)
    extra += sum(deduction.waived for deduction in submission.deductions)
    kept = (submission.score or 0) - (extra if submission.total_adjustment is None else 0)
    return _tidy(kept + waiting) < submission.max_score or submission.status != "graded"


def _tidy(points: float) -> Points:
    """Whole points are written without a fraction, and sums without floating-point dust."""
    points = round(points, 6)
    return int(points) if points == int(points) else points
