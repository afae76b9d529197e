"""Spreadsheets as CSV: read however a locale saved them, written so that no cell can be a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from pathlib import Path
from unicodedata import normalize

from grader.model.value import Value
from grader.support.errors import InputError
from grader.support.files import read_text
from grader.support.text import excerpt

MAX_MB = 50
SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 30
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTED = re.compile(r' *"((?:[^"]++|"")*+)" *')
_FORMULA = re.compile(r"\s*[=+@-](?![\d.,]*$)")


class Sheet(Value, frozen=True):
    path: Path
    text: str
    separator: str
    header: list[str]
    rows: list[tuple[int, list[str]]]  # by line number; no empty rows, and none shorter than the header
    header_line: int = 1
    typed: Mapping[int, list[str]] = {}  # every row by line, with its quotation marks and no padding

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


def words(name: str) -> list[str]:
    """A student's name without the accents and punctuation that a file's name may have lost."""
    found = (re.sub(r"[\W_]", "", word) for word in re.split(r"[\s,_]", normalize("NFKD", name).casefold()))
    return list(filter(None, found))


def letters(name: str) -> str:
    """The same for "Lee, Ann", "Ann Lee" and "leeann"."""
    return "".join(sorted("".join(words(name))))


class Spellings:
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

    def one(self, typed: str, what: str) -> str:
        found = self.find(typed)
        if len(found) == 1:
            return next(iter(found))
        doubt = f"could be {' or '.join(sorted(found))}" if found else f"is no known {what}"
        raise InputError(f'"{excerpt(typed)}" {doubt}.')


def read_sheet(path: Path, is_header: Callable[[list[str], list[str]], bool], wanted: str) -> Sheet:
    """The separator is the one under which `is_header` accepts some row, given that row and the next.

    A cell keeps all that is in it, spaces too.
    """
    try:
        text = read_text(path, MAX_MB, keep_line_ends=True)
    except InputError as error:
        raise InputError(f"{error} Save it as CSV UTF-8.") from error
    for separator in SEPARATORS:
        top = [(line, _unquoted(row)) for line, row in islice(_rows(text, separator), _MAX_TITLE_ROWS + 1)]
        for (line, cells), (_, following) in pairwise([*top, (0, [])]):
            if is_header(cells, following):
                return _sheet(path, text, separator, cells, line)
    raise InputError(f"{path} has no header row with {wanted}.")


def _sheet(path: Path, text: str, separator: str, header: list[str], header_line: int) -> Sheet:
    sheet = Sheet(path, text, separator, header, [], header_line, dict(_rows(text, separator)))
    for line, typed in sheet.typed.items():
        if line > header_line and (cells := _unquoted(typed)) != header:
            if any(cell.lstrip().startswith('"') and cell.count('"') % 2 for cell in typed):
                advice = "Close it at the end of the cell, or delete it."
                raise InputError(sheet.problem(line, f"a quotation mark is left open. {advice}"))
            sheet.rows.append((line, cells + [""] * (len(header) - len(cells))))
    return sheet


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The csv module would hide which cells were quoted, and would read on past a stray quotation mark."""
    end = f"{separator}\r\n"
    cell = re.compile(f"(?P<typed>{_QUOTED.pattern}|[^{end}]*+)(?P<end>\r\n|[{end}]|\\Z)")
    line, row = 1, []
    for match in cell.finditer(text):
        row.append(match["typed"])
        if match["end"] == separator:
            continue
        lines, cells = len(_LINE_END.findall(separator.join(row))) + 1, _unquoted(row)
        # Where a locale's separator is another, Excel keeps each whole line in one cell.
        if lines == len(row) == 1 and cells != row and cells[0].count(separator) > 1:
            yield from ((line, inner) for _, inner in _rows(cells[0], separator))
        elif any(map(str.strip, cells)):
            yield line, row
        line, row = line + lines, []


def _unquoted(row: list[str]) -> list[str]:
    return [match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell for cell in row]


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
