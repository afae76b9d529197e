"""A Moodle grading worksheet, filled in. Its headers are localised, so columns are also known by content."""

import html
import re
from pathlib import Path

from grader.errors import InputError
from grader.gradebook.matching import Choices, Entry, Export, check_maximum, in_locale, match
from grader.results import Results
from grader.sheet import Sheet, as_csv, number, read_sheet

_PARTICIPANT = re.compile(r"[^\d,;\t|]+(\d+)\s*")
_LEAST_COLUMNS = 5


def export(results: Results, worksheet: Path, choices: Choices) -> Export:
    sheet = read_sheet(worksheet, _is_header, "Identifier and Grade, above lines that start with Participant")
    entries = [
        Entry(cells[1], found[1], tuple(cell for cell in cells[2:5] if "@" in cell), cells)
        for _, cells in sheet.rows
        if (found := _PARTICIPANT.fullmatch(cells[0]))
    ]
    maximum = _maximum_column(sheet, entries)
    grade, comments = sheet.column("Grade") or maximum - 1, _comments_column(sheet, entries, maximum)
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
        if comments and submission.comments:
            cells[comments] = html.escape(
                " ".join(submission.comments), quote=False
            )  # Moodle shows it as HTML
        rows.append(cells)
    left_out["Above the assignment's maximum, which Moodle would skip"] = too_high
    return Export(as_csv(rows, sheet.separator), sheet.header[grade], len(rows) - 1, left_out)


def _is_header(cells: list[str], following: list[str]) -> bool:
    return min(len(cells), len(following)) >= _LEAST_COLUMNS and bool(_PARTICIPANT.fullmatch(following[0]))


def _maximum_column(sheet: Sheet, entries: list[Entry]) -> int:
    """The last column with one and the same number on every line."""
    columns = ({entry.cells[column] for entry in entries} for column in range(len(sheet.header)))
    constant = [index for index, values in enumerate(columns) if len(values) == 1 and number(min(values))]
    column = sheet.column("Maximum Grade") or max(constant, default=0)
    if column not in constant or column < 2:
        raise InputError(f"{sheet.path} has no maximum grade. Set the assignment's grade type to points.")
    return column


def _comments_column(sheet: Sheet, entries: list[Entry], maximum: int) -> int | None:
    """It comes last, after a flag and two dates; and a date, unlike a comment, is never empty."""
    last = len(sheet.header) - 1
    guessed = last - maximum > 3 and any(not entry.cells[last].strip() for entry in entries)
    return sheet.column("Feedback comments") or (last if guessed else None)
