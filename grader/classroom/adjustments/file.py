"""The file `adjustments.csv`. Each line is read as it was typed, or refused by its number.

The instructor's lines stay as they are; ours are added below.
"""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.classroom.sheet import Sheet, as_csv, number, plain, plain_id, read_sheet
from grader.model.value import Value
from grader.support.cache import digest_of
from grader.support.errors import InputError
from grader.support.files import read_text, write_whole

_NEEDED = ("student", "row", "points")
_MAX_BLANK = 4096
HEADER = (*_NEEDED, "comment", "max", "why")
# Ids that Excel would turn into a number, a date or a truth value.
_FRAGILE = re.compile(
    r"[\W\d]|true$|false$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?\d", re.I
)


class Line(Value, frozen=True):
    number: int
    student: str
    row: str
    points: str
    comment: str
    most: str  # the `max` cell
    why: str
    cells: list[str]
    shifted: bool  # some cell is not under its own title


def open_sheet(path: Path) -> Sheet | None:
    """None if the file is missing or blank."""
    _refuse_newer_spreadsheet(path)
    if not path.exists() or (
        path.stat().st_size < _MAX_BLANK and not read_text(path, 1).strip(" \t\n,;\ufeff")
    ):
        return None
    sheet = read_sheet(path, lambda cells, _: set(_NEEDED) <= set(plain(cells)), "student, row and points")
    titles = plain(sheet.header)
    if twice := next((title for title in (*_NEEDED, "comment") if titles.count(title) > 1), None):
        raise InputError(sheet.problem(sheet.header_line, f'two columns are called "{twice}".'))
    return sheet


def read_lines(sheet: Sheet | None) -> list[Line]:
    if sheet is None:
        return []
    at, most = sheet.column("comment", "comments"), sheet.column("max")
    columns = [*map(sheet.column, _NEEDED), at, most, sheet.column("why")]
    width = len(_without_empty_end(sheet.header))
    # A comment may run on over the columns that are ours, and past the last one.
    may_run_on = at is not None and at + 1 in (most, width)
    lines = []
    for line, cells in sheet.rows:
        student, row, points, comment, maximum, why = (
            "" if column is None else re.sub(r"\r\n?", "\n", cells[column]).strip() for column in columns
        )
        typed = _without_empty_end(sheet.typed[line])
        rest = typed[width if at is None else at + 1 :]
        spaced = rest and rest[0].startswith(" ") and not typed[1].startswith(" ")
        shifted = bool(len(typed) > width or spaced or (maximum and number(maximum) is None))
        if shifted and may_run_on and number(comment) is None and _is_prose(cells[at : len(typed)], rest):
            comment, maximum, why, shifted = (
                sheet.separator.join(cells[at : len(typed)]).strip(),
                "",
                "",
                False,
            )
        lines.append(Line(line, student, row, points, comment, maximum, why, cells, shifted))
    return lines


def add_lines(
    path: Path, sheet: Sheet | None, lines: Iterable[Mapping[str, object]], drop: Sequence[int] = ()
) -> None:
    """`lines` hold cells by title; `drop` has the numbers of lines to take out. A missing file is made."""
    header = plain(sheet.header) if sheet else HEADER
    rows: list[Sequence[object]] = [] if sheet else [header]
    for cells in lines:
        student = _as_text(cells["student"])
        rows.append([student if title == "student" else cells.get(title, "") for title in header])
    if rows or drop:
        old = re.sub(r"\r\n?", "\n", sheet.text).removesuffix("\n").split("\n") if sheet else []
        gone = {at for at in drop if sheet and not re.search(r"[\r\n]", "".join(sheet.typed[at]))}
        above = "".join(f"{line}\n" for at, line in enumerate(old, 1) if at not in gone)
        text = above + as_csv(rows, sheet.separator if sheet else ",")
        write_whole(path, text.encode("utf-8-sig"))  # with the mark, Excel reads and saves it as UTF-8


def with_lines(sheet: Sheet | None, lines: Iterable[tuple[int, Mapping[str, object]]]) -> str:
    """The sheet's text with these cells, by title, on the lines with these numbers. Number 0 adds a line.

    Any of our columns that it lacks are added. All other lines stay as they were typed.
    """
    sheet = sheet or Sheet(Path(), "", ",", [], [], typed={1: []})
    titles = [
        "comment" if title == "comments" else title for title in plain(_without_empty_end(sheet.header))
    ]
    lacking = [title for title in HEADER if title not in titles]
    text, old = re.sub(r"\r\n?", "\n", sheet.text).removesuffix("\n").split("\n"), dict(sheet.rows)
    text = [f"{line}\n" for line in text]

    def put(at: int, cells: list[str]) -> None:
        csv.writer(buffer := io.StringIO(), delimiter=sheet.separator, lineterminator="\n").writerow(cells)
        if not at:
            text.append(buffer.getvalue())
            return
        more = len(re.findall(r"\r\n?|\n", "".join(sheet.typed[at])))  # a cell may hold line ends
        text[at - 1 : at + more] = [buffer.getvalue(), *[""] * more]

    if lacking:
        put(sheet.header_line, [*sheet.header[: len(titles)], *lacking])
    for at, cells in lines:
        points = "" if cells["points"] is None else f"{cells['points']:.10g}"
        points = points.replace(".", ",") if sheet.separator == ";" else points
        new = {**cells, "student": _as_text(cells["student"]), "points": points}
        kept = [*old.get(at, [])[: len(titles)], *[""] * len(titles + lacking)]
        put(at, [str(new.get(title, cell)) for title, cell in zip(titles + lacking, kept, strict=False)])
    return "".join(text)


def row_cell(row: str, turn: int) -> str:
    return row if turn == 1 else f"{row} ({turn})"


def _as_text(student: object) -> str:
    return "'" * bool(_FRAGILE.match(str(student))) + str(student)


def digest_of_marks(path: Path) -> str:
    """Changes with what the instructor typed, so that an export can tell results that are behind."""
    return digest_of_lines(read_lines(open_sheet(path)))


def digest_of_lines(lines: Iterable[Line]) -> str:
    marks = [
        (plain_id(line.student), plain_id(line.row), number(line.points), line.comment)
        for line in lines
        if line.points or line.comment
    ]
    return digest_of(sorted(marks, key=str))[:16] if marks else ""


def _refuse_newer_spreadsheet(path: Path) -> None:
    for other in (path.with_suffix(suffix) for suffix in (".xlsx", ".xls", ".ods", ".numbers")):
        if other.exists() and (not path.exists() or other.stat().st_mtime > path.stat().st_mtime):
            raise InputError(f"{other} is newer than {path.name}, and is not read. Save it as {path.name}.")


def _without_empty_end(cells: list[str]) -> list[str]:
    filled = (index for index in reversed(range(len(cells))) if cells[index].strip() not in ("", '""'))
    return cells[: next(filled, -1) + 1]


def _is_prose(pieces: list[str], typed: list[str]) -> bool:
    """Whether a comment's pieces are text that was cut at its separators, and not cells of their own."""
    return all(map(str.strip, pieces)) and not any(
        piece.startswith('"') or (not piece.startswith(" ") and number(piece) is not None) for piece in typed
    )
