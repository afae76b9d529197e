"""Syntax errors in a Python script."""

import re
from collections.abc import Iterator

from grader.locate.build_errors.source import Failure, Hint
from grader.support.text import excerpt

# The text to replace (its first group), what replaces it, and the hint.
_SLIPS = (
    (r"^\s*(else\s+if)\b", "elif", "Python has no `else if`. Write `elif`."),
    (r"^\s*(else)(?=[\s(]+[^\s:#].*:)", "elif", "An `else` takes no condition. Write `elif`."),
    (
        r"^\s*(?:if|elif|while)\b[^=#]*?(?:[=!<>]=[^=#]*?)*(?<![=!<>:])(=)(?!=)",
        "==",
        "A comparison is written `==`.",
    ),
    (r"(&&)", " and ", "Python has no `&&`. Write `and`."),
    (r"(\|\|)", " or ", "Python has no `||`. Write `or`."),
    (r"\w(\+\+)\s*$", " += 1", "Python has no `++`. Write `+= 1`."),
    (r"^\s*(//)", "#", "In Python, a comment starts with `#`."),
    (
        r"^\s*(?:if|elif|while|for|def|class|with|except|(?:else|try|finally)(?=\s*(?:#|$)))\b[^#]*?(?<![:\s])()\s*(#|$)",
        ":",
        "A `:` is missing at the end of this line.",
    ),
)
_MEANINGS = (
    (r"'(.)' was never closed", "The `{}` on this line is never closed."),
    (r"unmatched '(.)'", "This `{}` closes nothing."),
    (r"unterminated .*string", "A string on this line is opened and never closed."),
    (r"TabError", "The indentation here mixes tabs and spaces."),
    (r"expected an indented block", "The block that should start here is not indented."),
    (r"IndentationError", "This line's indentation does not fit the lines above it."),
    (r"Missing parentheses in call to '(\w+)'", "In Python 3, `{}` is a function and needs parentheses."),
)
_MAX_LINE = 300


def slips(failure: Failure) -> Iterator[Hint]:
    file = failure.file
    start, end = file.span(failure.line)
    for pattern, new, message in _SLIPS if end - start < _MAX_LINE else ():
        spans = [found.span(1) for found in re.finditer(pattern, file.text[start:end])]
        if spans:
            yield Hint.to(message, *(file.edit((start + first, start + last), new) for first, last in spans))
    for pattern, meaning in _MEANINGS:
        if said := failure.says(pattern):
            yield Hint(meaning.format(said))
    if failure.line:
        yield Hint(f"Python cannot read this line: {excerpt(failure.error.message.partition(': ')[2], 160)}")
