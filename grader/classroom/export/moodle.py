"""A Moodle grading worksheet, filled in. Its headers are localised, so columns are also known by content."""

import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.classroom.export import teams
from grader.classroom.export.matching import Choices, Entry, Matcher
from grader.classroom.export.output import Export, as_text, in_locale, late_penalty
from grader.classroom.export.scale import scale_to
from grader.classroom.sheet import Sheet, number, plain, read_sheet
from grader.model.results import Results
from grader.support.errors import InputError

_PARTICIPANT = re.compile(r"[^\d,;\t|]+(\d+)\s*")
_EMAIL = re.compile(r"\s*[^\s@]+@[^\s@]+\s*")
_NO = re.compile(r"n[eou]|non|nein|ne[eijm]|não|nie|ei|hay.r|tidak|không|нет|ні|όχι|否|いいえ|아니오|لا|לא")
_OUR_NOTE = re.compile(
    r" ?\[([\d,]+ days? late, [\d.]+% off|[\d.]+/[\d.]+ scaled to [\d.]+/[\d.]+(, capped at [\d.]+)?)\]"
)
_LEAST_COLUMNS = 5


class Worksheet(NamedTuple):
    sheet: Sheet
    matcher: Matcher
    why_none: Callable[[Entry], str]
    grade: int  # the column
    maximum: int


def match(results: Results, worksheet: Path) -> Worksheet:
    """Reads the worksheet, and finds the lines that each submission is for."""
    sheet, identifier, lines = _read(worksheet)
    if not lines:
        raise InputError(f"{worksheet} lists no participants.")
    grade, maximum = _grade_columns(sheet, lines)
    name = sheet.column("Full name")
    if name is None:  # under blind marking there is no such column
        name = identifier if sheet.column("Status") == 1 else 1
    matcher = Matcher(results, [_entry(cells, identifier, name, grade) for cells in lines])
    group = sheet.column("Group")
    unnamed = [column for column in range(2, grade) if column not in (identifier, name)]
    why_none = teams.match(matcher, identifier, unnamed if group is None else [group])
    return Worksheet(sheet, matcher, why_none, grade, maximum)


def export(results: Results, worksheet: Path, choices: Choices) -> Export:
    sheet, matcher, why_none, grade, maximum = match(results, worksheet)
    most = matcher.entries[0].cells[maximum]
    scale, top = scale_to(sheet.path, most, results, raw=choices.raw), number(most) or 0
    unlocked = sheet.column("Grade can be changed") or maximum + 1
    comments = _comments_column(sheet, [entry.cells for entry in matcher.entries], maximum)
    rows, written, left_out, capped = [sheet.header], [], matcher.left_out, replace(scale, top=top)
    for entry, submission in matcher.pairs("moodle", choices, why_none):
        if any(map(_NO.fullmatch, plain(entry.cells[unlocked : unlocked + 1]))):
            left_out["Moodle does not let the grade be changed"].append(str(entry))
            continue
        if scale.grade(submission) > top:
            if choices.raw and submission.max_score > top:
                left_out["Above the assignment's maximum, which Moodle would skip"].append(str(entry))
                continue
            reason = "Only the bonus above the maximum, since Moodle would skip the whole grade"
            left_out[reason].append(f"{entry}: {scale.grade(submission)}")
        cells, ours = list(entry.cells), " ".join(submission.comments).strip()
        cells[grade] = in_locale(capped.grade(submission), most, sheet)
        if ours and comments is None:
            left_out["Only your comment, as no column for comments was found"].append(str(entry))
        elif comments is not None:
            theirs = _OUR_NOTE.sub("", cells[comments])  # an earlier export's may no longer be true
            if ours and theirs.strip() and html.unescape(theirs).strip() != ours:
                left_out["Only your comment, as the worksheet has one, which stays"].append(str(entry))
            text = _as_html(ours) if ours and not theirs.strip() else theirs
            notes = [f"[{note}]" for note in (late_penalty(submission), capped.explained(submission)) if note]
            cells[comments] = " ".join([text, *notes]).lstrip() if notes else text
        rows.append(cells)
        written.append((entry, submission))
    return Export(as_text(rows, sheet), sheet.header[grade], written, left_out, capped)


def looks_exported(path: Path) -> bool:
    """Moodle's own file has a byte order mark, more quotation marks, and mostly some empty grades."""
    sheet, _, lines = _read(path)
    grade = _grade_columns(sheet, lines)[0] if lines else 0
    graded = all(number(cells[grade]) is not None for cells in lines)
    return graded and path.read_bytes() == as_text([sheet.header, *lines], sheet).encode()


def _read(path: Path) -> tuple[Sheet, int, list[list[str]]]:
    """The worksheet, its column of identifiers, and the participants' lines."""
    sheet = read_sheet(path, _is_header, "Identifier and Grade, above lines that start with Participant")
    identifier = sheet.column("Identifier") or 0
    lines = [cells for _, cells in sheet.rows if _PARTICIPANT.fullmatch(cells[identifier])]
    return sheet, identifier, lines


def _entry(cells: list[str], identifier: int, name: int, grade: int) -> Entry:
    own_id, emails = re.sub(r"\D", "", cells[identifier]), tuple(filter(_EMAIL.fullmatch, cells))
    return Entry(cells[name], own_id, emails, cells[grade], cells)


def _as_html(comment: str) -> str:
    """Moodle shows it as HTML, where an entity looks the same and starts no formula in a spreadsheet."""
    return re.sub(r"^[=+@-]", lambda sign: f"&#{ord(sign[0])};", html.escape(comment, quote=False))


def _is_header(cells: list[str], following: list[str]) -> bool:
    if {"identifier", "grade"} <= set(plain(cells)):
        return True
    return min(len(cells), len(following)) >= _LEAST_COLUMNS and bool(_PARTICIPANT.fullmatch(following[0]))


def _grade_columns(sheet: Sheet, lines: list[list[str]]) -> tuple[int, int]:
    """The grade's and the maximum's. That is the last with one and the same number on every line."""
    columns = ({cells[column] for cells in lines} for column in range(len(sheet.header)))
    constant = [index for index, values in enumerate(columns) if len(values) == 1 and number(min(values))]
    named = sheet.column("Maximum Grade")
    column = max((index for index in constant if index > 1), default=None) if named is None else named
    if column is None or column not in constant:
        raise InputError(f"{sheet.path} has no maximum grade. Set the assignment's grade type to points.")
    grade = sheet.column("Grade")
    return column - 1 if grade is None else grade, column


def _comments_column(sheet: Sheet, lines: list[list[str]], maximum: int) -> int | None:
    """It comes last, after a flag and two dates. A date is never empty, nor does it hold our note."""
    last = len(sheet.header) - 1
    if (named := sheet.column("Feedback comments")) is not None:
        return named
    guessed = last - maximum > 3 and any(
        not cells[last].strip() or _OUR_NOTE.search(cells[last]) for cells in lines
    )
    return last if guessed else None
