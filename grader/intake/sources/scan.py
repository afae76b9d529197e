"""What one C++ file includes, and whether it defines `main`, in time linear in its length.

Comments, strings and `#if 0` count for nothing. Code under an `#ifdef` that the file does not define is
doubtful: it is probably off, but a header could switch it on.
"""

import re
from enum import IntEnum
from typing import NamedTuple

from grader.support.cpp import blank


class Live(IntEnum):
    NO = 0
    DOUBTFUL = 1
    YES = 2


class Include(NamedTuple):
    """`start` and `end` enclose the name with its quotes or brackets."""

    name: str
    quoted: bool
    start: int
    end: int
    live: Live


class Scan(NamedTuple):
    includes: tuple[Include, ...]
    computed_include: bool  # a macro names the file
    main: Live
    main_takes_arguments: bool
    methods: frozenset[str]  # those defined outside their class, which only one unit may do


_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(\w*+)[ \t]*+((?:[^\n\\]++|\\\n?)*+)", re.MULTILINE)
_FILE_NAME = re.compile(r'"[^"]+"|<[^>]+>')
_MACRO_TEST = re.compile(r"(!?) *+(?:defined\b)?[ (]*+([A-Za-z_]\w*+)[ )]*+")
_MAIN = re.compile(
    r"main(?<![\w:.]main)\s*+\(((?:[^(){};]++|\([^(){};]*+\))*+)\)\s*+(?:(?:->|int|try|noexcept)\s*+)*+\{"
)
_METHOD = re.compile(r"(?<!\w)\w++::~?\w++\s*+\([^(){};]*+\)\s*+(?:const\s*+)?(?=\{)")


def scan(text: str) -> Scan:
    code = blank(text, literals=True, keep_lines=False)
    includes: list[Include] = []
    computed = False
    defined: set[str] = set()
    stack: list[tuple[Live, Live]] = []  # for each open #if: the state around it, and that of its #else
    live, position = Live.YES, 0
    views = {Live.YES: list[str](), Live.DOUBTFUL: list[str](), Live.NO: list[str]()}
    for directive in _DIRECTIVE.finditer(code):
        views[live].append(code[position : directive.start()])
        position = directive.end()
        word, rest = directive[1], directive[2].strip()
        if word in ("if", "ifdef", "ifndef"):
            stack.append((live, live))
        if word in ("if", "ifdef", "ifndef", "elif", "else") and stack:
            around, remaining = stack.pop()
            taken, otherwise = _branches(word, rest, defined)
            live = min(remaining, taken)
            stack.append((around, min(remaining, otherwise)))
        elif word == "endif" and stack:
            live = stack.pop()[0]
        elif word == "define" and live:
            defined.update(rest.split(maxsplit=1)[:1])
        elif word == "include" and live:
            if name := _FILE_NAME.match(code, directive.start(2), directive.end(2)):
                includes.append(Include(name[0][1:-1], name[0][0] == '"', *name.span(), live))
            else:
                computed = True
    views[live].append(code[position:])
    main = max(_main("".join(views[level]), level) for level in (Live.YES, Live.DOUBTFUL))
    methods = frozenset("".join(found.split()) for found in _METHOD.findall("".join(views[Live.YES])))
    return Scan(tuple(includes), computed, *main, methods)


def _branches(word: str, condition: str, defined: set[str]) -> tuple[Live, Live]:
    """How live a branch is, and how live those after it are."""
    if word == "else" or condition.strip("() ") in ("1", "true"):
        return Live.YES, Live.NO
    if condition.strip("() ") in ("0", "false"):
        return Live.NO, Live.YES
    test = _MACRO_TEST.fullmatch(condition)
    if not test or test[2] in defined or test[2].startswith("__"):
        return Live.YES, Live.YES
    return (Live.YES, Live.DOUBTFUL) if word == "ifndef" or test[1] else (Live.DOUBTFUL, Live.YES)


def _main(code: str, level: Live) -> tuple[Live, bool]:
    best = (Live.NO, False)
    depth = position = 0
    for found in _MAIN.finditer(code):
        depth += code.count("{", position, found.start()) - code.count("}", position, found.start())
        position = found.start()
        # Within braces it is a method, unless a brace is missing further up.
        best = max(best, (level if depth <= 0 else Live.DOUBTFUL, "," in found[1]))
    return best
