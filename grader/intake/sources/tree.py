"""One upload as a flat map of safe paths, whose text is read only when asked for.

Litter is left out. An archive stays a file until `open_archive` turns it into a folder of the same name.
"""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from grader.intake import limits, names
from grader.intake.archives import listing, parts
from grader.intake.archives.spool import Spool
from grader.intake.limits import Budget, LimitError
from grader.intake.sources.scan import Scan, scan
from grader.intake.upload import Part
from grader.support.errors import UnreadableError
from grader.support.files import MB
from grader.support.text import decode

# In Shift-JIS, GBK and Big5 a character's second byte may be a backslash. At the end of a comment it
# would swallow the next line.
_FALSE_SPLICE = re.compile(r"^.*+(?<=[^\0-\x7f]\\)", re.MULTILINE)


class Tree:
    def __init__(self, found: Iterable[Part], spool: Spool, budget: Budget | None = None) -> None:
        self.parts: dict[str, Part] = {}
        self.notes: list[str] = []
        self.failures: list[UnreadableError] = []  # archives and folders that could not be opened
        self.spool = spool
        self._budget = budget or Budget()
        self._texts: dict[Part, str | UnreadableError] = {}
        self._scans: dict[str, Scan] = {}
        self._bytes_read = self._archives_opened = 0
        for part in found:
            self._add(part)

    def having(self, suffixes: Iterable[str]) -> list[str]:
        return sorted(path for path in self.parts if names.suffix(path) in suffixes)

    def packed_with(self, path: str) -> dict[str, Part]:
        """The files in the same archive as `path`, or as loose as it is. A program never mixes the two."""
        origin = names.enclosing_archive(path)
        return {other: part for other, part in self.parts.items() if names.enclosing_archive(other) == origin}

    def text(self, path: str) -> str:
        """UnreadableError if the file cannot be read as source code."""
        text = self._text_or_error(path)
        if isinstance(text, UnreadableError):
            raise text
        return text

    def peek(self, path: str) -> str:
        """The text, or nothing if it is unreadable: for files that may turn out not to matter."""
        text = self._text_or_error(path)
        return text if isinstance(text, str) else ""

    def scan(self, path: str) -> Scan:
        text = self.peek(path)
        if text not in self._scans:
            self._scans[text] = scan(text)
        return self._scans[text]

    def open_archive(self, path: str) -> None:
        self._archives_opened += 1
        if self._archives_opened > limits.MAX_ARCHIVES:
            raise LimitError.over(f"{limits.MAX_ARCHIVES} archives")
        if sum(names.suffix(step) in names.ARCHIVES for step in names.steps(path)) > limits.MAX_NESTING:
            raise LimitError.over(f"{limits.MAX_NESTING} archives within one another")
        archive = self.parts.pop(path)
        if archive.is_packed and archive.size > limits.MAX_UNPACKED:
            self._budget.admit(archive.size)  # it came from a class download, so nothing has counted it
        try:
            members = listing.members(archive, self.spool, self._budget)
        except LimitError:
            raise
        except UnreadableError as error:
            self.failures.append(error)
            return
        for member in members:
            self._add(replace(member, name=names.join(path, member.name)))

    def _add(self, part: Part) -> None:
        steps = names.steps(part.name)
        if ".." in steps:
            raise UnreadableError(
                f"The path {names.listing([part.name])} leads outside the upload. "
                "Make the zip from within the project's folder."
            )
        if names.is_litter(part.name):
            return
        if len(steps) > limits.MAX_DEPTH:
            raise LimitError.over(f"{limits.MAX_DEPTH} folders within one another")
        if part.kind != "folder":
            path = names.safe(part.name)
            if path in self.parts and self.parts[path].name != part.name:
                path = names.join(names.folder(path), f"{len(self.parts)}_{names.base(path)}")
            self.parts.pop(path, None)  # the order stays that of arrival
            self.parts[path] = part
        elif part.file:
            try:
                found = parts.inside(part)
            except UnreadableError as error:
                self.failures.append(error)
                return
            for inner in found:
                self._budget.admit()
                self._add(inner)

    def _text_or_error(self, path: str) -> str | UnreadableError:
        part = self.parts[path]
        if part not in self._texts:
            size = part.size if part.size <= limits.MAX_SOURCE_FILE else 0
            self._budget.spend(size)
            self._bytes_read += size
            if self._bytes_read > limits.MAX_SOURCE_TOTAL:
                raise LimitError.over(f"{limits.MAX_SOURCE_TOTAL // MB} MB of source code")
            if len(self._texts) >= limits.MAX_SOURCE_FILES:
                raise LimitError.over(f"{limits.MAX_SOURCE_FILES:,} source files")
            try:
                self._texts[part] = _source_text(part)
            except UnreadableError as error:
                self._texts[part] = error
        return self._texts[part]


def _source_text(part: Part) -> str:
    text = decode(parts.read(part, limits.MAX_SOURCE_FILE))
    # A compiler lets a stray NUL through, and Windows reads Ctrl-Z as the end of a file.
    if text is None or text.rstrip("\0").count("\0") > 2 or text.startswith(("{\\rtf", "%PDF-")):
        raise UnreadableError(
            f"{part.name} is not plain text. Save it from a code editor, as UTF-8, and hand it in again."
        )
    # A BOM is left over when a stray byte follows it.
    text = text.removeprefix("ï»¿").lstrip("\ufeff").rstrip("\0\x1a")
    return _FALSE_SPLICE.sub(lambda line: line[0][:-1] if "//" in line[0] else line[0], text)
