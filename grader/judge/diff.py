"""Whether an output counts as the expected one, and where two structures first differ."""

import re
from itertools import islice
from typing import Any

from grader.lab.kind import WORDS_IN_ANY_CASE, Kind
from grader.model.results import Difference, Panel
from grader.model.runs import Case, JudgedRun, Run, verdict_of
from grader.support.text import common_length, excerpt, printable, squeeze

_CONTEXT = 3
_BY_WORDS = ("words", WORDS_IN_ANY_CASE)
_PAGE = 500  # lines; deepdiff passes over an equal page in one step


def plain_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _words(text: str, comparison: str) -> list[str]:
    return (text.casefold() if comparison == WORDS_IN_ANY_CASE else text).split()


def judge(case: Case, run: Run, comparison: str, kind: Kind) -> JudgedRun:
    extra = "" if run.output == case.expected else _allowed_extra(case, run.output, comparison, kind)
    verdict, note = verdict_of(run, right=extra is not None), ""
    if verdict == "pass" and run.failure and run.reason:
        note = f"The answer is right, but the run ended badly. {run.reason.summary}"
    elif extra and extra.strip():
        note = f'The output holds extra text, which costs nothing: "{excerpt(extra, 40)}".'
    return JudgedRun(case, run, verdict, note)


def _allowed_extra(case: Case, output: str, comparison: str, kind: Kind) -> str | None:
    """None if the output is wrong. It is also read as it is, since one stray byte can mislead decoding."""
    if comparison == "exact":
        return None
    readings = dict.fromkeys((kind.as_text(output), output))
    if comparison == "lines":
        return "" if plain_lines(case.expected) in map(plain_lines, readings) else None
    if comparison in _BY_WORDS:
        return "" if _words(case.expected, comparison) in (_words(r, comparison) for r in readings) else None
    return next((extra for text in readings if (extra := kind.extra_text(case, text)) is not None), None)


def first_difference(expected: list[Any], actual: list[Any]) -> tuple[int, ...] | None:
    """The indices that lead to the first difference between two nested lists."""
    from deepdiff import DeepDiff  # slow to load, and only a wrong answer needs it

    stop: Any = _StopAtFirstDifference()
    changes = DeepDiff(expected, actual, view="tree", zip_ordered_iterables=True, custom_operators=[stop])
    paths = (tuple(level.path(output_format="list")) for kind in changes.values() for level in kind)
    return min(paths, default=None)


class _StopAtFirstDifference:
    """A deepdiff operator. What follows the first difference may be a megabyte of noise."""

    def match(self, level: Any) -> bool:
        return True

    def give_up_diffing(self, level: Any, diff_instance: Any) -> bool:
        if any(diff_instance.tree.values()) or level.t1 == level.t2:
            return True
        # deepdiff lists surplus items without asking the operator, so it is shown only the first.
        end = min(len(level.t1), len(level.t2)) + 1
        level.t1, level.t2 = level.t1[:end], level.t2[:end]
        return False


def text_difference(expected: str, actual: str, comparison: str) -> Difference | None:
    if comparison in _BY_WORDS:
        return _word_difference(expected, actual, comparison)
    return line_difference(expected, actual)


def _word_difference(expected: str, actual: str, comparison: str) -> Difference | None:
    """The first word that differs. Line ends are free, so it may be on another line in each text."""
    right, written = _words(expected, comparison), _words(actual, comparison)
    if right == written:
        return None
    index = common_length(right, written)
    (wanted, _, right_lines), (found, row, lines) = (_word_at(text, index) for text in (expected, actual))
    left = max(0, common_length(wanted, found) - 20)
    wanted, found = (
        f'"{printable(word[left : left + 60])}"' if word else "the end" for word in (wanted, found)
    )
    panel = Panel("Output", right_lines, lines, grid=False, first_row=row)
    return Difference(
        f"Word {index + 1}, on line {row} of your output: expected {wanted}, found {found}.",
        row=row,
        panels=(panel,),
    )


def _word_at(text: str, index: int) -> tuple[str, int, tuple[str, ...]]:
    """The word, or "" past the last; the number of its line; and the text from that line on."""
    word = next(islice(re.finditer(r"\S+", text), index, None), None)
    at = word.start() if word else len(text.rstrip())
    start = max(text.rfind("\n", 0, at) + 1, at - 40)
    lines = text[start:].rstrip().split("\n", _CONTEXT)[:_CONTEXT]
    return word[0] if word else "", text.count("\n", 0, at) + 1, tuple(printable(x[:100]) for x in lines)


def line_difference(expected: str, actual: str) -> Difference | None:
    """The first line that differs; where only spacing does, that is made visible."""
    right, written = plain_lines(expected), plain_lines(actual)
    if right == written or squeeze(expected) == squeeze(actual):
        right, written = (
            [ascii(line)[1:-1].replace(" ", "\u00b7") for line in text.splitlines(keepends=True)]
            for text in (expected, actual)
        )
    pages = ([lines[at : at + _PAGE] for at in range(0, len(lines), _PAGE)] for lines in (right, written))
    if (place := first_difference(*pages)) is None:
        return None
    index = place[0] * _PAGE + sum(place[1:])  # a missing page has no line number
    start = max(0, index - _CONTEXT)
    pair = [lines[index] if index < len(lines) else None for lines in (right, written)]
    left = max(0, common_length(pair[0] or "", pair[1] or "") - 20)
    wanted, found = ("the end" if line is None else f'"{printable(line[left : left + 60])}"' for line in pair)
    shown = (
        tuple(printable(x[left : left + 100]) for x in y[start : index + _CONTEXT]) for y in (right, written)
    )
    panel = Panel("Output", next(shown), next(shown), grid=False, first_row=start + 1)
    return Difference(f"Line {index + 1}: expected {wanted}, found {found}.", row=index + 1, panels=(panel,))
