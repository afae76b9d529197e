"""Copies of `adjustments.csv` in `record/marks/`: one for each state of the marks that a run has seen."""

from collections.abc import Iterator
from pathlib import Path

from grader.classroom import ADJUSTMENTS, RECORD, RESULTS
from grader.classroom.adjustments.file import Line, add_lines, digest_of_lines, open_sheet, read_lines
from grader.classroom.sheet import Sheet, plain_id
from grader.judge.score import before_lateness, charged, maxima_of
from grader.lab.config import DEDUCTION, LATE, TOTAL
from grader.model.results import Results, ReviewRow, Row, Submission
from grader.support.files import strictest_mode, write_whole
from grader.support.text import count, excerpt

_FOLDER = f"{RECORD}/marks"


def recover(out: Path, before: Results | None) -> list[str]:
    """Puts back the marks of a file that was deleted or emptied, and says so."""
    if open_sheet(out / ADJUSTMENTS) or not (copy := _last_copy(out, before)):
        return []
    if not digest_of_lines(read_lines(open_sheet(copy))):
        return []
    write_whole(out / ADJUSTMENTS, copy.read_bytes(), mode=strictest_mode([copy]))
    return [
        f"{out / ADJUSTMENTS} was missing or empty, so your marks were put back from {copy}. "
        "To remove marks, delete their lines and leave the header."
    ]


def back_up(out: Path, sheet: Sheet | None, before: Results | None) -> list[str]:
    """Says which marks have gone from the file, and where they still are."""
    lines = read_lines(sheet)
    digest = digest_of_lines(lines)
    copy = _last_copy(out, before if before and before.adjustments != digest else None)
    earlier = read_lines(open_sheet(copy)) if copy else []
    if sheet and digest != digest_of_lines(earlier):
        mode = strictest_mode([sheet.path])
        write_whole(_next_copy(out), sheet.text.encode("utf-8-sig"), mode=mode)
    now = _marked(lines)
    gone = [f"{line.student} {line.row}" for key, line in _marked(earlier).items() if key not in now]
    if not gone:
        return []
    return [
        f"No longer in {ADJUSTMENTS}, and so no longer applied: {count(len(gone), 'mark')} "
        f"({excerpt(', '.join(gone), 400)}). The file as it was before is {copy}."
    ]


def _marked(lines: list[Line]) -> dict[tuple[str, str, bool], Line]:
    marked = (line for line in lines if line.points or line.comment)
    return {(plain_id(line.student), plain_id(line.row), bool(line.points)): line for line in marked}


def copies(out: Path) -> dict[int, Path]:
    numbers = ((path.stem.removeprefix("adjustments-"), path) for path in (out / _FOLDER).glob("*.csv"))
    return {int(number): path for number, path in numbers if number.isdecimal()}


def _next_copy(out: Path) -> Path:
    (out / _FOLDER).mkdir(parents=True, exist_ok=True)
    return out / _FOLDER / f"adjustments-{max(copies(out), default=0) + 1}.csv"


def _last_copy(out: Path, before: Results | None) -> Path | None:
    """Where there is none, the marks that were applied in `before` make the first."""
    if kept := copies(out):
        return kept[max(kept)]
    if not before or not before.adjustments:
        return None
    copy = _next_copy(out)
    copy.touch(strictest_mode([out / RESULTS, out / ADJUSTMENTS]))
    add_lines(copy, None, (line for submission in before.submissions for line in _lines_of(submission)))
    return copy


def _lines_of(submission: Submission) -> Iterator[dict[str, object]]:
    late, submission = submission.lateness, before_lateness(submission)
    rows: tuple[Row | ReviewRow, ...] = (*submission.tests, *submission.review)
    points = {row.id: row.points for row in rows if row.adjusted}
    if submission.deductions and submission.deductions[0].adjusted:
        points[DEDUCTION] = -submission.deductions[0].points
    tested = sum(row.points for row in submission.tests) + sum(d.points for d in submission.deductions)
    total = max(0, tested + charged(submission)) + sum(row.points for row in submission.review)
    if submission.adjusted and submission.score is not None:
        points |= {TOTAL: submission.score} if not points or abs(submission.score - total) > 1e-6 else {}
    if late and late.adjusted:
        points[LATE] = late.days
    comments: dict[str, str] = {}
    for comment in submission.comments:
        row, _, text = comment.partition(": ")
        comments |= (
            {row: text} if row in maxima_of(submission) or (late and row == LATE) else {TOTAL: comment}
        )
    for row in points | comments:
        yield {"student": submission.id, "row": row, "points": points.get(row), "comment": comments.get(row)}
