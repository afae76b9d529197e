"""`adjustments.csv`, where a person has the last word. Their lines stay; ours are added below."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.cache import digest_of
from grader.config import DEDUCTION
from grader.errors import InputError
from grader.files import write_whole
from grader.results import Points, Student, Submission
from grader.score import Adjustment
from grader.sheet import Sheet, as_csv, number, plain, plain_id, read_sheet
from grader.text import excerpt, printable

FILE = "adjustments.csv"
_NEEDED = ("student", "row", "points")
_HEADER = (*_NEEDED, "comment", "max", "why")
_MAX_PROBLEMS = 20
# Ids that Excel would turn into a number, a date or a truth value.
_FRAGILE = re.compile(
    r"[\W\d]|true$|false$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?\d", re.I
)


class _Names:
    """Finds what a typed name means, if it can mean only one thing."""

    def __init__(self, spellings: Iterable[tuple[str, Sequence[str]]]) -> None:
        self._exact: set[str] = set()
        self._loose: dict[str, set[str]] = {}
        for name, others in spellings:
            self._exact.add(name)
            for spelling in filter(None, (name, *others)):
                self._loose.setdefault(plain_id(spelling), set()).add(name)

    def find(self, typed: str) -> set[str]:
        exact = self._exact & {typed, typed.removeprefix("'")}
        return exact or self._loose.get(plain_id(typed), set())


def read_adjustments(
    path: Path, students: Sequence[Student], maxima: Mapping[str, Points]
) -> dict[str, dict[str, Adjustment]]:
    """By student and row. Every line that cannot be followed is named at once."""
    sheet = _open(path)
    if sheet is None:
        return {}
    who, which = _names(students, maxima)
    found: dict[str, dict[str, Adjustment]] = {}
    lines: dict[tuple[str, str], int] = {}
    problems = []
    for line, student, row, points, comment in _entries(sheet):
        if not (points or comment):
            continue
        try:
            student, row = _one(who, student, "student"), _one(which, row, f"row ({', '.join(maxima)})")
            if (earlier := lines.setdefault((student, row), line)) != line:
                raise InputError(f"line {earlier} already sets {row} for {student}.")
            if sheet.separator == "," and points.isdigit() and comment.isdigit():
                raise InputError(f'"{points},{comment}" may be one number. Write it with a point.')
            found.setdefault(student, {})[row] = Adjustment(
                _points(points, row, maxima[row]), printable(comment)
            )
        except InputError as error:
            problems.append(sheet.problem(line, str(error)))
    if problems:
        raise InputError("\n".join(problems[:_MAX_PROBLEMS]))
    return found


def add_open_questions(
    path: Path, submissions: Sequence[Submission], students: Sequence[Student], maxima: Mapping[str, Points]
) -> None:
    sheet = _open(path)
    who, which = _names(students, maxima)
    listed = {
        (s, r)
        for _, student, row, *_ in (_entries(sheet) if sheet else ())
        for s in who.find(student)
        for r in which.find(row)
    }
    header = plain(sheet.header) if sheet else list(_HEADER)
    rows: list[Sequence[object]] = [] if sheet else [header]
    for submission in submissions:
        for row, reason in {question.row: question.reason for question in submission.needs_person}.items():
            if (submission.id, row) not in listed:
                student = "'" * bool(_FRAGILE.match(submission.id)) + submission.id
                cells = {"student": student, "row": row, "max": maxima[row], "why": excerpt(reason, 300)}
                rows.append([cells.get(title, "") for title in header])
    if rows:
        text = sheet.text.removesuffix("\n") + "\n" + as_csv(rows, sheet.separator) if sheet else as_csv(rows)
        write_whole(path, text.encode("utf-8-sig"))  # with the mark, Excel reads and saves it as UTF-8


def digest_of_marks(path: Path) -> str:
    """Changes with what a person typed, so that an export can tell results that are behind."""
    sheet = _open(path)
    entries = _entries(sheet) if sheet else ()
    marks = [
        (plain_id(who), plain_id(row), number(points), said)
        for _, who, row, points, said in entries
        if points or said
    ]
    return digest_of(sorted(marks, key=str))[:16] if marks else ""


def _open(path: Path) -> Sheet | None:
    for other in (path.with_suffix(suffix) for suffix in (".xlsx", ".xls", ".ods", ".numbers")):
        if other.exists() and (not path.exists() or other.stat().st_mtime > path.stat().st_mtime):
            raise InputError(f"{other} is newer than {path.name}, and is not read. Save it as {path.name}.")
    if not path.exists() or not path.stat().st_size:
        return None
    return read_sheet(path, lambda cells, _: set(_NEEDED) <= set(plain(cells)), "student, row and points")


def _names(students: Sequence[Student], maxima: Mapping[str, Points]) -> tuple[_Names, _Names]:
    return _Names((s.id, (s.lms_id, s.name)) for s in students), _Names(
        (row, (f"row {row}",)) for row in maxima
    )


def _entries(sheet: Sheet) -> Iterable[tuple[int, str, str, str, str]]:
    columns = [*map(sheet.column, _NEEDED), sheet.column("comment", "comments")]
    for line, cells in sheet.rows:
        student, row, points, comment = (
            "" if column is None else cells[column].strip() for column in columns
        )
        if (column := columns[-1]) is not None and _runs_on(sheet, cells, column + 1):
            comment = f"{sheet.separator} ".join(filter(None, map(str.strip, cells[column:])))
        yield line, student, row, points, comment


def _runs_on(sheet: Sheet, cells: list[str], column: int) -> bool:
    """Whether this cell is the rest of a comment that was typed with a separator in it, and no quotes."""
    if column >= len(cells) or not cells[column].strip():
        return False
    return column >= len(sheet.header) or (column == sheet.column("max") and number(cells[column]) is None)


def _one(names: _Names, typed: str, what: str) -> str:
    found = names.find(typed)
    if len(found) == 1:
        return next(iter(found))
    doubt = f"could be {' or '.join(sorted(found))}" if found else f"is no known {what}"
    raise InputError(f'"{excerpt(typed)}" {doubt}.')


def _points(typed: str, row: str, most: Points) -> float | None:
    if not typed:
        return None
    points = number(typed)
    if points is None or not (-most if row == DEDUCTION else 0) <= points <= most:
        raise InputError(f'"{excerpt(typed, 20)}" is not a number from 0 to {most}, which {row} needs.')
    return points
