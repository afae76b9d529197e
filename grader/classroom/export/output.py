"""The file that an export writes, and how a later export knows that it may replace it."""

import contextlib
import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from grader.classroom import STATE
from grader.classroom.export.matching import Entry, LeftOut
from grader.classroom.export.scale import Scale
from grader.classroom.sheet import Sheet, number
from grader.model.results import Points, Submission
from grader.model.value import Value
from grader.support.errors import InputError
from grader.support.files import refuse_to_replace, write_whole
from grader.support.text import count


class Export(Value, frozen=True):
    text: str
    column: str
    pairs: list[tuple[Entry, Submission]]
    left_out: LeftOut
    scale: Scale
    remark: str = ""

    def changes(self) -> list[str]:
        """The grades that the gradebook has, and that the import would change."""
        return [
            f"{entry}: {entry.grade.strip()} becomes {self.scale.grade(submission)}"
            for entry, submission in self.pairs
            if number(entry.grade) not in (None, self.scale.grade(submission))
        ]

    def without_work(self) -> list[str]:
        """By the gradebook's names, so that a slip in an id shows."""
        return [f"{entry}: {self.scale.grade(one)}" for entry, one in self.pairs if one.status == "missing"]

    def late_penalties(self) -> list[str]:
        return [f"{entry}: {penalty}" for entry, one in self.pairs if (penalty := late_penalty(one))]


def late_penalty(submission: Submission) -> str:
    late = submission.lateness
    return f"{count(late.days, 'day')} late, {late.percent}% off" if late and late.points else ""


def as_text(rows: Iterable[list[str]], sheet: Sheet) -> str:
    """The instructor's cells go back exactly as they came, so each caller guards the text that it adds."""
    special = re.compile(f'[{sheet.separator}"\r\n]')  # the csv module would not quote a lone \r

    def quoted(cell: str) -> str:
        return '"' + cell.replace('"', '""') + '"' if special.search(cell) else cell

    return "".join(sheet.separator.join(map(quoted, row)) + "\n" for row in rows)


def in_locale(score: Points | None, sample: str, sheet: Sheet) -> str:
    """With the decimal mark of `sample`, a number from the instructor's own file."""
    comma = "," in sample or ("." not in sample and sheet.separator == ";")
    return str(score).replace(".", "," if comma else ".")


def write(
    export: Export, target: Path, default: Path, looks_exported: Callable[[Path], bool], *, force: bool
) -> None:
    """An export can look just like a gradebook, so the results folder lists the digests of its exports."""
    digests, data = default.parent / STATE / "exports", export.text.encode()
    known = set(digests.read_text(errors="replace").split()) if digests.is_file() else set()
    at_default = target.resolve() == default.resolve()
    new = hashlib.sha256(data).hexdigest()

    def is_ours(path: Path) -> bool:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() in {*known, new}:
                return True
        # The list may be newer than the file, or have been deleted.
        with contextlib.suppress(InputError):
            return at_default and default.name not in known and looks_exported(path)
        return False

    refuse_to_replace(target, is_ours, force=force)
    write_whole(target, data)
    with contextlib.suppress(OSError):  # results that are read-only can still be exported elsewhere
        digests.parent.mkdir(exist_ok=True)
        write_whole(digests, "\n".join(sorted({*known, new, default.name if at_default else new})).encode())
