"""A source file that does not compile, read as plain text, and the hints that point into it."""

import bisect
import re
from collections.abc import Iterator
from functools import cached_property

from grader.locate.build_errors.messages import Error
from grader.model.sources import Sources
from grader.model.value import Value
from grader.support import cpp

NAME = r"[A-Za-z_]\w*"


class File:
    """Offsets are the same in `text` and `code`."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]

    @cached_property
    def code(self) -> str:
        """Comments and directives are spaces, and each literal is a run of quotation marks."""
        pairs = zip(cpp.blank(self.text), cpp.blank(self.text, literals=True), strict=True)
        code = "".join(kept if kept == blanked else '"' for kept, blanked in pairs)
        return re.sub(r"(?m)^[ \t]*#(.*\\\n)*.*", lambda found: re.sub(".", " ", found[0]), code)

    def line_of(self, offset: int) -> int:
        return bisect.bisect_right(self.starts, offset)

    def span(self, line: int) -> tuple[int, int]:
        line = min(max(line, 1), len(self.starts))
        return self.starts[line - 1], self.starts[line] - 1 if line < len(self.starts) else len(self.text)

    def line(self, number: int) -> str:
        return self.code[slice(*self.span(number))]

    def indent(self, number: int) -> int:
        line = self.text[slice(*self.span(number))].expandtabs(4)
        return len(line) - len(line.lstrip())

    def code_line(self, number: int, step: int) -> int:
        """The nearest line with code before (-1) or after (1) this one. 0 if there is none."""
        others = range(number + step, len(self.starts) + 1 if step > 0 else 0, step)
        return next((other for other in others if self.line(other).strip()), 0)

    def find(self, pattern: str, line: int = 0) -> list[re.Match[str]]:
        span = self.span(line) if line else (0, len(self.text))
        return list(re.compile(pattern, re.MULTILINE).finditer(self.code, *span))

    @cached_property
    def partners(self) -> dict[int, int]:
        """Where the bracket at each offset is closed."""
        partners, opened = {}, {"(": list[int](), "{": list[int](), "[": list[int]()}
        for found in self.find(r"[][(){}]"):
            if found[0] in opened:
                opened[found[0]].append(found.start())
            elif waiting := opened["({["[")}]".index(found[0])]]:
                partners[waiting.pop()] = found.start()
        return partners

    def edit(self, span: tuple[int, int], new: str) -> "Edit":
        return Edit(self, *span, new)

    def insert(self, offset: int, new: str) -> "Edit":
        return Edit(self, offset, offset, new)


class Edit(Value, frozen=True):
    file: File
    start: int
    end: int
    new: str


class Hint(Value, frozen=True):
    """A hint with edits is given only after they were compiled. One without states what the error shows."""

    message: str
    edits: tuple[Edit, ...] = ()
    at: tuple[File, int] | None = None  # where it points, if not at the error
    strict: bool = False  # another edit might be meant, so this one must bring no new error anywhere

    @classmethod
    def to(cls, message: str, *edits: Edit, strict: bool = False) -> "Hint":
        """It points at its first edit."""
        return cls(message, edits, (edits[0].file, edits[0].start), strict)


class Failure:
    """The first error of a build, with the sources."""

    def __init__(self, error: Error, sources: Sources) -> None:
        self.error, self.sources, self.line = error, sources, error.line
        self.files = [File(name, text) for name, text in sorted(sources.files.items())]
        self.own = [file for file in self.files if file.name not in sources.supplied]
        self.file = next((file for file in self.files if file.name == error.file), File("", ""))
        self.offset = self.file.span(error.line)[0] + max(error.column - 1, 0)

    def says(self, pattern: str) -> str:
        """The first group of the pattern that the message matches, or else the whole match."""
        found = re.search(pattern, self.error.message)
        return next(filter(None, found.groups()), found[0]) if found else ""

    def here(self, pattern: str) -> list[re.Match[str]]:
        """The matches in the error's line, the nearest first."""
        return sorted(self.file.find(pattern, self.line), key=lambda found: abs(found.start() - self.offset))

    def nearby_lines(self) -> list[int]:
        """A compiler often notices a slip only on the next line."""
        return list(filter(None, (self.file.code_line(self.line, -1), self.line)))

    def everywhere(self, pattern: str) -> Iterator[tuple[File, re.Match[str]]]:
        return ((file, found) for file in self.files for found in file.find(pattern))
