"""A submission after intake: clean text in memory, so that no later stage touches the original."""

import hashlib
import json

from grader.results import Language, Place, Value
from grader.text import printable


class Sources(Value, frozen=True):
    """`files` maps the student's own relative paths to text; `units` are compiled, or the one script run."""

    language: Language
    files: dict[str, str]
    units: tuple[str, ...]
    supplied: tuple[str, ...] = ()  # those of `files` that the lab added
    notes: tuple[str, ...] = ()  # what intake repaired or left out
    concerns: tuple[str, ...] = ()  # what a person has to decide

    def digest(self) -> str:
        """The same for the same sources, however they were packed."""
        return hashlib.sha256(json.dumps([sorted(self.files.items()), self.units]).encode()).hexdigest()

    def place(self, file: str, line: int) -> Place:
        lines = self.files.get(file, "").split("\n", line)
        source = lines[line - 1] if 0 < line <= len(lines) else ""
        return Place(file, line, printable(source.strip()[:160]))
