"""The "course" comparison: spacing and surrounding text are free, but words and numbers must stay whole."""

import re
from itertools import groupby, islice

from grader.model.runs import Case

# A number with its sign and decimals, a word, or any other single character.
_TOKEN = re.compile(r"(?:(?<![\w)\]-])-)?(?:(?<![\w.])\.)?\d\w*(?:\.\d\w*)*|\w+|\S")
_VALUE = re.compile(r"(?i)-?\.?\d\S*|true|false|yes|no")
_COMPARED_WORDS = 12  # of a line: enough to tell what kind of line it is


def extra_text(case: Case, output: str) -> str | None:
    expected, actual = _spaced(case.expected), _spaced(output)
    if not expected.strip():
        return None if actual.strip() else ""
    # The answer on lines of its own, if it is there; else with its line ends anywhere.
    if (start := actual.find(expected)) < 0:
        start = actual.replace("\n", " ").rfind(expected.replace("\n", " "))
    if start < 0:
        return None
    before, after = actual[: start + 1], actual[start + len(expected) - 1 :]
    if _runs_on(before, expected, after) or _has_answer_line(f"{before}\n{after}", expected):
        return None
    return before + after


def _spaced(text: str) -> str:
    """One space between tokens, no blank lines, and a line feed at each end."""
    lines = (" ".join(_TOKEN.findall(line)) for line in text.split("\n"))
    return "\n" + "".join(f"{line}\n" for line in lines if line)


def _runs_on(before: str, answer: str, after: str) -> bool:
    """Whether text on the answer's first or last line changes its meaning: one more number, or a "not"."""
    return bool(
        re.search(r"(?i)\b(not|no) \Z", before[-5:])
        or (re.search(r"\d (, )?\Z", before[-4:]) and re.match(r"\n-?\d", answer))
        or (answer[-2].isdigit() and re.match(r" (, )?-?\d", after))
    )


def _has_answer_line(extra: str, answer: str) -> bool:
    """Whether the answer recurs, or one of its lines and an extra line agree for the first half of each."""
    starts = {start for line in set(answer.split("\n")) for start in _starts(line)}
    repeats = answer in f"\n{extra}\n"
    return repeats or any(not starts.isdisjoint(_starts(line)) for line in set(extra.split("\n")))


def _starts(line: str) -> list[tuple[str, ...]]:
    """The line's words, cut off at each place from the middle on. Any run of values counts as one "#"."""
    words = ("#" if _VALUE.fullmatch(t) else t for t in line.split() if t[-1].isalnum())
    form = tuple(word for word, _ in islice(groupby(words), _COMPARED_WORDS))
    starts = [form[:length] for length in range(1, len(form) + 1) if 2 * length >= len(form)]
    return [start for start in starts if start != ("#",) or start == form]
