"""Spreadsheets as CSV: read however a locale saved them, written so that no cell can be a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

from grader.errors import InputError
from grader.files import read_text
from grader.results import Value

MAX_MB = 50
_FORMULA = re.compile(r"\s*[=+@-](?![\d.,]*$)")


class Sheet(Value, frozen=True):
    path: Path
    text: str
    separator: str
    header: list[str]
    rows: list[tuple[int, list[str]]]  # by line number; no empty rows, and none shorter than the header

    def column(self, *names: str) -> int | None:
        titles = plain(self.header)
        return next((titles.index(name) for name in plain(names) if name in titles), None)

    def problem(self, line: int, message: str) -> str:
        return f"{self.path}, line {line}: {message}"


def plain(cells: Iterable[str]) -> list[str]:
    return [" ".join(normalize("NFKC", cell).replace("_", " ").split()).casefold() for cell in cells]


def plain_id(cell: str) -> str:
    """The same for an id before and after a spreadsheet took it for a number."""
    (cell,) = plain([cell.strip().lstrip("'")])
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", cell)


def read_sheet(path: Path, is_header: Callable[[list[str], list[str]], bool], wanted: str) -> Sheet:
    """The separator is the one under which `is_header` accepts some row, given that row and the next."""
    try:
        text = read_text(path, MAX_MB)
    except InputError as error:
        raise InputError(f"{error} Save it as CSV UTF-8.") from error
    for separator in ",;\t|":
        rows = _rows(path, text, separator)
        for index, ((_, cells), (_, following)) in enumerate(
            zip(rows[:30], [*rows[1:31], (0, [])], strict=False)
        ):
            if is_header(cells, following):
                body = [
                    (line, row + [""] * (len(cells) - len(row)))
                    for line, row in rows[index + 1 :]
                    if row != cells
                ]
                return Sheet(path, text, separator, cells, body)
    raise InputError(f"{path} has no header row with {wanted}.")


def _rows(path: Path, text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    rows, line = [], 1
    try:
        for cells in reader:
            # Where a locale's separator is another, Excel keeps each whole line in one cell.
            if len(cells) == 1 and cells[0].count(separator) > 1 and "\n" not in cells[0]:
                cells = next(csv.reader(cells, delimiter=separator))
            if any(cell.strip() for cell in cells):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Is a quotation mark left open?") from error
    return rows


def number(cell: str) -> float | None:
    """With either decimal mark."""
    digits = cell.strip().lstrip("'").replace("\u2212", "-").replace(",", ".").replace("\u066b", ".")
    return float(digits) if re.fullmatch(r"[+-]?(\d{1,9}\.?\d*|\.\d+)([eE][+-]?\d\d?)?", digits) else None


def as_csv(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    buffer = io.StringIO()
    safe = (
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    csv.writer(buffer, delimiter=separator, lineterminator="\n").writerows(safe)
    return buffer.getvalue()
