"""Whether an output counts as the expected one, and where two structures first differ."""

from collections.abc import Sequence
from typing import Any

from grader.results import Difference, Panel
from grader.rules import Case, Rules, Run, Trial, verdict_of
from grader.text import excerpt, printable

_CONTEXT = 3


def squeeze(text: str) -> str:
    return "".join(text.split())


def plain_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def judge(case: Case, run: Run, comparison: str, rules: Rules) -> Trial:
    right, note = run.output == case.expected, ""
    if not right and comparison == "lines":
        right = plain_lines(run.output) == plain_lines(case.expected)
    elif not right and comparison == "course" and (extra := text_around(case, run.output)) is not None:
        right = not (extra.strip() and rules.contradicts(case, extra))
        if right and extra.strip():
            note = f'The output holds extra text, which costs nothing: "{excerpt(extra, 40)}".'
    verdict = verdict_of(run, right=right)
    if verdict == "pass" and run.reason:
        note = f"The answer is right, but afterwards: {run.reason.summary}"
    return Trial(case, run, verdict, note)


def text_around(case: Case, output: str) -> str | None:
    """What stands before and after the expected output, spacing aside; None if that is not there."""
    expected, actual = squeeze(case.expected), squeeze(output)
    if not expected:
        return None if actual else ""
    return actual.replace(expected, "\n") if expected in actual else None


def first_difference(expected: Sequence[Any], actual: Sequence[Any]) -> tuple[int, ...] | None:
    """The indices that lead to the first difference between two nested lists."""
    if expected == actual:
        return None
    from deepdiff import DeepDiff

    # Only the first differing part is handed over: the rest may be a megabyte of noise.
    start = next(
        (i for i, pair in enumerate(zip(expected, actual, strict=False)) if pair[0] != pair[1]), None
    )
    if start is None:
        return (min(len(expected), len(actual)),)
    changes = DeepDiff(expected[start], actual[start], view="tree", zip_ordered_iterables=True)
    return start, *min(tuple(level.path(output_format="list")) for kind in changes.values() for level in kind)


def line_difference(expected: str, actual: str) -> Difference | None:
    """The first line that differs; where only spacing does, that is made visible."""
    right, written = plain_lines(expected), plain_lines(actual)
    if right == written or squeeze(expected) == squeeze(actual):
        right, written = (
            [ascii(line)[1:-1].replace(" ", "\u00b7") for line in text.splitlines(keepends=True)]
            for text in (expected, actual)
        )
    if (place := first_difference(right, written)) is None:
        return None
    index = place[0]
    start = max(0, index - _CONTEXT)
    pair = [lines[index] if index < len(lines) else None for lines in (right, written)]
    column = next(
        (i for i, (a, b) in enumerate(zip(pair[0] or "", pair[1] or "", strict=False)) if a != b), 0
    )
    left = max(0, column - 20)
    wanted, found = ("the end" if line is None else f'"{printable(line[left : left + 60])}"' for line in pair)
    shown = (
        tuple(printable(x[left : left + 100]) for x in y[start : index + _CONTEXT]) for y in (right, written)
    )
    panel = Panel("Output", next(shown), next(shown), grid=False, first_row=start + 1)
    return Difference(f"Line {index + 1}: expected {wanted}, found {found}.", row=index + 1, panels=(panel,))
