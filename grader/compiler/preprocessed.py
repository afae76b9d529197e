"""The student's part of the preprocessor's output: macros expanded, comments and disabled code gone."""

import posixpath
import re

from grader.model.value import Value

_MARKER = re.compile(r'^# (\d+) "(.*)"((?: \d)*)\n', re.MULTILINE)
_NOT_SYSTEM = re.compile(r"/+(proc|dev)/|.*/grader-\w+/src/")


class Line(Value, frozen=True, array_like=True):
    file: str
    number: int
    text: str


def own_lines(preprocessed: str, unit: str) -> list[Line]:
    """The file is tracked by entries and returns alone, so `#line` cannot pass code off as the library's."""
    lines, stack = [], [unit]
    pieces = _MARKER.split(preprocessed)
    for number, name, flags, body in zip(*(pieces[start::4] for start in (1, 2, 3, 4)), strict=True):
        if flags.startswith(" 1"):
            stack.append(posixpath.normpath(_unescape(name)))
        elif flags.startswith(" 2") and len(stack) > 1:
            stack.pop()
        file = stack[-1]
        if not file.startswith(("/", "<", "../")) or _NOT_SYSTEM.match(file):
            numbered = enumerate(body.split("\n"), int(number))
            lines += [Line(file, index, text) for index, text in numbered if text.strip()]
    return [line for line in lines if not line.text.startswith("#pragma GCC pch_preprocess")]


def merge(units: list[list[Line]]) -> list[Line]:
    """One text for the whole program, with each header once."""
    merged: list[Line] = []
    seen: set[tuple[Line, ...]] = set()
    for lines in units:
        by_file: dict[str, list[Line]] = {}
        for line in lines:
            by_file.setdefault(line.file, []).append(line)
        fresh = {file for file, text in by_file.items() if tuple(text) not in seen}
        seen.update(map(tuple, by_file.values()))
        merged += [line for line in lines if line.file in fresh]
    return merged


def _unescape(name: str) -> str:
    """Compilers write a path's non-ASCII bytes as octal escapes."""
    raw = re.sub(rb"\\([0-3][0-7]{2})", lambda digits: bytes([int(digits[1], 8)]), name.encode())
    return raw.decode(errors="replace")
