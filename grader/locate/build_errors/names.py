"""A name that the compiler does not know: misspelt, used too early, or a stray word."""

import re
from collections import Counter
from collections.abc import Iterator

from grader.locate.build_errors.library import HEADER_OF
from grader.locate.build_errors.source import NAME, Failure, Hint
from grader.support.text import common_length, excerpt

_UNKNOWN = (
    r"'(\w+)' (?:was not declared|is not a member of|does not name a|in namespace '|has not been declared)"
    r"|(?:undeclared identifier|unknown type name|no (?:type|member|template|field|class) named) '(\w+)'"
    r"|does not have any field named '(\w+)'|member initializer '(\w+)'|arguments to '(\w+)' that depend"
)
_TYPES = "int char bool void double float long short unsigned auto string"
_KEYWORDS = (
    f"{_TYPES} if else for while do switch case default break continue return class struct enum public "
    "private protected virtual override const static new delete this true false nullptr NULL "
    "using namespace std main"
).split()
_STATEMENT_STARTS = r"(?:if|for|while|switch|return|delete|break|int|char|bool|void|class)\b"


def unknown_name(failure: Failure) -> str:
    return failure.says(_UNKNOWN)


def is_misspelling(word: str, right: str) -> bool:
    """Letter case, underscores, or one slip in a longer word. `row` and `rows` are two names."""
    ours, theirs = word.lower().replace("_", ""), right.lower().replace("_", "")
    if ours == theirs:
        return word != right and len(ours) + abs(len(word) - len(right)) > 1
    same = common_length(ours, theirs)
    a, b = ours[same:], theirs[same:]
    if max(len(ours), len(theirs)) < 4 or {a, b} == {"", "s"} or re.search(r"\d", a + b):
        return False
    swapped = a[:2] == b[1::-1] and a[2:] == b[2:]
    # `newRow` is no slip for `nextRow`, nor `maxX` for `maxY`, nor `dRow` for `nRow`.
    replaced = a[1:] == b[1:] and same > 0 and len(a) > 1 and len(ours) > 4
    return swapped or replaced or (same > 0 and (a[1:] == b or a == b[1:]))


def misspelt(failure: Failure) -> Iterator[Hint]:
    counts = Counter(found[0] for _, found in failure.everywhere(rf"\b{NAME}"))
    suggested = re.findall(r"did you mean '(?:\w+::)*(\w+)'", failure.error.message)
    known = [*_KEYWORDS, *HEADER_OF, *suggested]
    rare = [found[0] for found in failure.here(rf"\b{NAME}") if counts[found[0]] == 1]
    unknown = unknown_name(failure)
    for word in [unknown] if unknown else rare[:3]:
        if word in _KEYWORDS or word in HEADER_OF:
            continue
        pool = {*counts, *known} if unknown else _KEYWORDS
        alike = [name for name in pool if is_misspelling(word, name)]
        if _is_declared(word, failure):  # out of scope here, which is another mistake
            alike = [name for name in alike if name.strip("_") == word.strip("_") or counts[name] == 1]
        if failure.here(rf"\b{word}\s*>>"):  # the enumerator IN would compile in place of a stream
            alike = [name for name in alike if not name.isupper()]
        same_letters = [name for name in alike if name.lower() == word.lower()]
        if len(alike := same_letters or alike) != 1:
            continue
        right = alike[0]
        if counts[right] == 1 < counts[word] and right not in _KEYWORDS and _is_declared(right, failure):
            file, found = next(failure.everywhere(rf"\b{right}\b"))
            message = f"This declares `{right}`, but the program uses `{word}`. Spell it the same."
            yield Hint.to(message, file.edit(found.span(), word), strict=True)
        case = " Upper and lower case differ in C++." if same_letters else ""
        if edits := [failure.file.edit(found.span(), right) for found in failure.here(rf"\b{word}\b")]:
            yield Hint.to(f"`{word}` is not known here, but `{right}` is.{case} Spell it the same.", *edits)


def _is_declared(name: str, failure: Failure) -> bool:
    before = r"\b(?!return\b|delete\b|else\b|case\b|new\b)\w+(?:[*&]+ *| +[*&]*)"
    return any(failure.everywhere(rf"{before}{name}\s*[;,=()\[{{]"))


def used_too_early(failure: Failure) -> Iterator[Hint]:
    name, file = unknown_name(failure), failure.file
    heads = file.find(rf"^\w[\w:<>*& ]{{0,80}}[ *&]{name}\s*\([^(){{}};]*\)(?=\s*\{{)") if name else []
    starts = [found.start() for found in file.find(r"^\w") if found.start() <= failure.offset]
    for head in heads[:1] if starts else ():
        if (line := file.line_of(head.start())) > failure.line:
            prototype = " ".join(head[0].split()) + ";"
            message = (
                f"`{name}` is not defined until line {line}. Declare it above this function: `{prototype}`"
            )
            yield Hint(message, (file.insert(starts[-1], f"{prototype}\n"),))


def stray_words(failure: Failure) -> Iterator[Hint]:
    """Words that stand where no statement can, and that mean nothing anywhere else in the program."""
    file = failure.file
    alone = rf"(?:^|(?<=[;{{}}]))[ \t]*+(/? ?{NAME}(?:[ ,']+\w+)*+[.!?]?)[ \t]*$"
    leading = rf"^[ \t]*+({NAME})[ \t]+(?={_STATEMENT_STARTS})"
    for line in failure.nearby_lines():
        for found in file.find(alone, line) + file.find(leading, line):
            first = re.findall(NAME, found[1])[0]
            is_prose = len(found[1].split()) > 3 or found[1].startswith("/")
            is_used = first in _KEYWORDS or len(list(failure.everywhere(rf"\b{first}\b"))) > 1
            if is_prose or not is_used:
                message = f"`{excerpt(found[1], 40)}` is not C++. Remove it, or write `//` before a comment."
                yield Hint.to(message, file.edit(found.span(1), ""), strict=True)
