"""A submission after intake: clean text in memory, so that no later stage touches the original."""

import hashlib
import json
import posixpath

from grader.model.results import Language, Place
from grader.model.value import Value
from grader.support import cpp
from grader.support.text import printable


class Sources(Value, frozen=True):
    """`files` maps the student's own relative paths to text; `units` are compiled, or the one script run."""

    language: Language
    files: dict[str, str]
    units: tuple[str, ...]
    supplied: tuple[str, ...] = ()  # those of `files` that the lab added
    notes: tuple[str, ...] = ()  # what intake repaired or left out
    concerns: tuple[str, ...] = ()  # what needs manual review
    alternatives: tuple[str, ...] = ()  # archives and copies left out that hold, or may hold, other code
    other_programs: "dict[str, Sources]" = {}  # noqa: RUF012 - those alternatives that are whole programs

    def digest(self) -> str:
        """The same for the same sources, however they were packed."""
        return hashlib.sha256(json.dumps([sorted(self.files.items()), self.units]).encode()).hexdigest()

    def folders(self) -> list[str]:
        """Where an #include is looked for, the top first."""
        return sorted({posixpath.dirname(name) or "." for name in self.files}, key=lambda f: (len(f), f))

    def is_copy_of(self, other: "Sources") -> bool:
        essence = cpp.bare_code if self.language == "c++" else str
        ours, theirs = ({name: essence(text) for name, text in s.files.items()} for s in (self, other))
        return (ours, self.units) == (theirs, other.units)

    def place(self, file: str, line: int) -> Place:
        lines = self.files.get(file, "").split("\n", line)
        source = lines[line - 1] if 0 < line <= len(lines) else ""
        return Place(file, line, printable(source.strip()[:160]))
