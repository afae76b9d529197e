"""Which standard headers a file may get precompiled without any change in meaning.

A precompiled header comes before the file's first line. So it holds the headers that the file includes
before any code or macro that could tell the difference. If nothing in the whole file could tell, it also
holds <fstream> and <sstream>, so that two files serve most of a class. It never adds <iostream>, which runs
code at start-up. The scan stops at what it does not fully understand.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping

from grader.model.value import Value
from grader.support.cpp import without_comments

HEADERS = ("fstream", "iostream", "sstream", "string")
WORD = re.compile(r"[A-Za-z_]\w*")

_DIRECTIVE = re.compile(r"\s*#\s*(\w*)\s*(.*?)\s*$")
_GUARD = re.compile(r"[A-Za-z]\w*|(?!_+(GLIBCXX|LIBCPP|GNU))\w+_(H|HPP|INCLUDED)_*")
_OTHER_PLATFORMS = {"_MSC_VER", "_WIN32", "_WIN64", "WIN32", "_DEBUG"}
_BEYOND_THE_SCAN = r'R"[^\s()\\]{0,16}\(|%:|##|_Pragma|\\[ \t]+\n'  # raw strings, digraphs, pasting
# Students' favourites among the words that the headers use only for members and parameters.
_NEVER_GLOBAL = {"file", "filename", "result", "str", "ok"}
_MAX_DEPTH = 20
# <string> names these types, but only the header on the left completes them.
_COMPLETED_BY = (
    ({"fstream"}, re.compile(r"(basic_|w)?([io]?fstream|filebuf)|codecvt\w*")),
    ({"sstream"}, re.compile(r"(basic_|w)?([io]?stringstream|stringbuf)")),
    ({"fstream", "iostream", "sstream"}, re.compile(r"(basic_|w)?([io]o?stream|ios|streambuf)\w*|locale")),
)


class Vocabulary(Value, frozen=True):
    """The words and macros of `HEADERS` and of the compiler itself, and the words that each header lacks."""

    words: frozenset[str]
    macros: frozenset[str]
    lacking: dict[str, frozenset[str]]


class _Stop(Exception):
    pass


def leading_headers(unit: str, files: Mapping[str, str], folders: list[str], known: Vocabulary) -> list[str]:
    scan, found = _Scan(files, folders, known), set[str]()
    try:
        for header, words in scan.read(unit, 0):
            if header:
                found.add(header)
            elif _would_notice(words, found, known):
                break
        else:
            if found - {"string"}:
                found.update(("fstream", "sstream"))
    except _Stop:
        pass
    return sorted(found - {"string"} or found)  # each of the others brings <string> along


def _would_notice(words: set[str], included: set[str], known: Vocabulary) -> bool:
    """Whether code with these words could compile only because later headers came first."""
    unknown = (words & known.words) - _NEVER_GLOBAL
    if any(
        pattern.fullmatch(word)
        for headers, pattern in _COMPLETED_BY
        if not headers & included
        for word in unknown
    ):
        return True
    for header in included:
        unknown &= known.lacking[header]
    return bool(unknown)


class _Scan:
    def __init__(self, files: Mapping[str, str], folders: list[str], known: Vocabulary) -> None:
        self._files, self._folders, self._known = files, folders, known
        self._defined: set[str] = set()
        self._seen: set[str] = set()

    def read(self, file: str, depth: int) -> Iterator[tuple[str, set[str]]]:
        """In order, each of `HEADERS` that is included and the words of each line of code."""
        if depth > _MAX_DEPTH or re.search(_BEYOND_THE_SCAN, self._files[file]):
            raise _Stop
        self._seen.add(file)
        lines, active = list(filter(str.strip, without_comments(self._files[file]).split("\n"))), [True]
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            name, rest = match.groups() if (match := _DIRECTIVE.match(line)) else (None, line)
            if name in ("if", "ifdef", "ifndef"):
                active.append(all(active) and self._condition(name, rest, following))
            elif name == "else" and len(active) > 1:
                active[-1] = not active[-1]
            elif name == "endif" and len(active) > 1:
                active.pop()
            elif not all(active) and not (name or "").startswith("el"):
                continue
            elif name is None:
                yield "", set(WORD.findall(without_comments(line, literals=True)))
            elif name == "include":
                yield from self._include(rest, file, depth)
            elif name == "define" and (macro := WORD.match(rest)) and self._is_free(macro[0]):
                self._defined.add(macro[0])
                yield "", set(WORD.findall(rest[macro.end() :]))
            elif name != "pragma" or not rest.startswith(("once", "warning")):
                raise _Stop

    def _is_free(self, macro: str) -> bool:
        return macro not in self._known.words and macro != "NDEBUG" and bool(_GUARD.fullmatch(macro))

    def _condition(self, directive: str, macro: str, following: str) -> bool:
        guard = directive == "ifndef" and following.split()[:2] == ["#define", macro] and self._is_free(macro)
        if directive == "if" or not (guard or macro in _OTHER_PLATFORMS - self._known.macros):
            raise _Stop
        return (macro in self._defined) == (directive == "ifdef")

    def _include(self, target: str, file: str, depth: int) -> Iterator[tuple[str, set[str]]]:
        name = target[1:-1]
        if target.startswith('"'):
            for folder in (posixpath.dirname(file), *self._folders):
                if (path := posixpath.normpath(posixpath.join(folder, name))) in self._files:
                    if path not in self._seen:  # a second reading adds no header and no word
                        yield from self.read(path, depth + 1)
                    return
        if name in self._files or not re.fullmatch(r"[<\"][a-z_]+(\.h)?[>\"]", target):
            raise _Stop
        if name in HEADERS:
            yield name, set()
