"""Reads what g++, clang++, the linker or Python said about a failed build."""

import posixpath
import re

from grader.model.sources import Sources
from grader.model.value import Value
from grader.support.text import printable

_MAX_LINES, _MAX_WIDTH, _MAX_ERRORS = 30, 300, 100
_LOCATED = re.compile(r"(?P<file>[^\s:][^:]{0,800}):(?P<line>\d+):(?:(?P<column>\d+):)? +(?P<rest>.*)")
_ERROR = re.compile(r"(?:fatal )?error: (.*)")
_LINK = re.compile(r"(?:undefined (?:reference to|symbol)|multiple definition of|duplicate symbol).*")
_PYTHON = re.compile(
    r'File "(?P<file>.*)", line (?P<line>\d+)\n(?:    .*\n(?:    (?P<before>\s*)\^+\n)?)?(?P<message>\w+: .*)'
)
_SUGGESTION = re.compile(r"[;,] did you mean.*")
_QUOTED_SOURCE = re.compile(r"\s*\d* \||.*: (warning|note): ")


class Error(Value, frozen=True):
    """An error in a library's header has the place in the student's code that led there."""

    message: str
    file: str = ""
    line: int = 0
    column: int = 0  # counts characters, from 1; 0 if unknown
    notes: str = ""  # what the compiler adds, up to its next error

    @property
    def gist(self) -> str:
        return _SUGGESTION.sub("", self.message)


def errors_in(messages: str, sources: Sources) -> list[Error]:
    """In the compiler's order. There is always one."""
    if sources.language == "python" and (found := _PYTHON.search(messages)):
        text = _line(sources, found["file"], int(found["line"]))
        indent = len(text) - len(text.lstrip())
        column = 0 if found["before"] is None else indent + len(found["before"]) + 1
        return [Error(found["message"], found["file"], int(found["line"]), column)]
    lines = [line[:2000] for line in messages.splitlines()]
    located = [_LOCATED.match(line) for line in lines]
    starts = [i for i, at in enumerate(located) if at and _ERROR.match(at["rest"])][:_MAX_ERRORS]
    if not starts or messages.startswith("error: "):
        links = [found[0] for line in lines if (found := _LINK.search(line))]
        return [Error(link) for link in dict.fromkeys(links)] or [Error(excerpt_of(messages))]
    counts_bytes = bool(re.search(r"^\d+ (warnings? and \d+ )?errors? generated", messages, re.MULTILINE))
    errors = []
    for before, start, end in zip([0, *starts], starts, [*starts[1:], len(lines)], strict=False):
        leads_here = [at for at in located[before:start] if at and "required from" in at["rest"]]
        own = (at for at in (located[start], *leads_here, *located[start:end]) if at and _own(at, sources))
        message, notes = lines[start].partition("error: ")[2], "\n".join(lines[start + 1 : end])
        if at := next(own, None):
            file, line = posixpath.normpath(at["file"]), int(at["line"])
            column = _character(_line(sources, file, line), int(at["column"] or 0), counts_bytes)
            errors.append(Error(message, file, line, column, notes))
        else:
            errors.append(Error(message, notes=notes))
    return errors


def _own(at: re.Match[str], sources: Sources) -> bool:
    return posixpath.normpath(at["file"]) in sources.files


def _line(sources: Sources, file: str, number: int) -> str:
    return "".join(sources.files.get(file, "").split("\n", number)[number - 1 : number])


def _character(text: str, column: int, counts_bytes: bool) -> int:
    """clang++ counts bytes. g++ counts places on a screen, with a tab stop at every eighth."""
    width = 0
    for index, character in enumerate(text[:column]):
        width += len(character.encode()) if counts_bytes else 8 - width % 8 if character == "\t" else 1
        if width >= column:
            return index + 1
    return min(column, len(text) + 1)


def excerpt_of(messages: str) -> str:
    """The compiler's text from its first error on, cut to a screen."""
    lines = [line[:_MAX_WIDTH] for line in printable(messages).splitlines()]
    errors = (
        i for i, line in enumerate(lines) if re.search(r"(?i)error\b|undefined|multiple def|memory", line)
    )
    first = next((i for i in errors if not _QUOTED_SOURCE.match(lines[i]) and ": In " not in lines[i]), 0)
    kept = lines[first : first + _MAX_LINES]
    if kept and kept[0].startswith("/"):  # the lines before say which of the student's led there
        kept = [line for line in lines[:first] if re.match(r"[^/ ].*required from here", line)] + kept
    if len(lines) > first + _MAX_LINES:
        kept.append(f"... and {len(lines) - first - _MAX_LINES} more lines. Mend the first error first.")
    return "\n".join(kept)
