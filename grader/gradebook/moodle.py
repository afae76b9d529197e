"""A Moodle grading worksheet, filled in. Its headers are localised, so columns are also known by content."""

import html
import re
from pathlib import Path

from grader.errors import InputError
from grader.gradebook.matching import Choices, Entry, Export, check_maximum, in_locale, match
from grader.results import Results
from grader.sheet import Sheet, as_csv, number, plain, read_sheet

_PARTICIPANT = re.compile(r"[^\d,;\t|]+(\d+)\s*")
_EMAIL = re.compile(r"\s*[^\s@]+@[^\s@]+\s*")
_LEAST_COLUMNS = 5


def export(results: Results, worksheet: Path, choices: Choices) -> Export:
    sheet = read_sheet(worksheet, _is_header, "Identifier and Grade, above lines that start with Participant")
    identifier, name = sheet.column("Identifier") or 0, sheet.column("Full name")
    entries = [
        Entry(cells[1 if name is None else name], found[1], tuple(filter(_EMAIL.fullmatch, cells)), cells)
        for _, cells in sheet.rows
        if (found := _PARTICIPANT.fullmatch(cells[identifier]))
    ]
    if not entries:
        raise InputError(f"{worksheet} lists no participants.")
    maximum = _maximum_column(sheet, entries)
    named, comments = sheet.column("Grade"), _comments_column(sheet, entries, maximum)
    grade = maximum - 1 if named is None else named
    most = entries[0].cells[maximum]
    check_maximum(sheet, most, results, choices)
    pairs, left_out = match(results, entries, "moodle", choices)
    rows, too_high = [sheet.header], []
    for entry, submission in pairs:
        if (submission.score or 0) > (number(most) or 0):
            too_high.append(submission.id)
            continue
        cells = list(entry.cells)
        cells[grade] = in_locale(submission.score, most, sheet)
        if comments is not None and submission.comments:
            # Moodle shows it as HTML.
            cells[comments] = html.escape(" ".join(submission.comments), quote=False)
        rows.append(cells)
    left_out["Above the assignment's maximum, which Moodle would skip"] = too_high
    return Export(as_csv(rows, sheet.separator), sheet.header[grade], len(rows) - 1, left_out)


def _is_header(cells: list[str], following: list[str]) -> bool:
    if {"identifier", "grade"} <= set(plain(cells)):
        return True
    return min(len(cells), len(following)) >= _LEAST_COLUMNS and bool(_PARTICIPANT.fullmatch(following[0]))


def _maximum_column(sheet: Sheet, entries: list[Entry]) -> int:
    """The last column with one and the same number on every line."""
    columns = ({entry.cells[column] for entry in entries} for column in range(len(sheet.header)))
    constant = [index for index, values in enumerate(columns) if len(values) == 1 and number(min(values))]
    named = sheet.column("Maximum Grade")
    column = max((index for index in constant if index > 1), default=None) if named is None else named
    if column is None or column not in constant:
        raise InputError(f"{sheet.path} has no maximum grade. Set the assignment's grade type to points.")
    return column


def _comments_column(sheet: Sheet, entries: list[Entry], maximum: int) -> int | None:
    """It comes last, after a flag and two dates; and a date, unlike a comment, is never empty."""
    last = len(sheet.header) - 1
    if (named := sheet.column("Feedback comments")) is not None:
        return named
    guessed = last - maximum > 3 and any(not entry.cells[last].strip() for entry in entries)
    return last if guessed else None
