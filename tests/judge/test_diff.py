"""Where deepdiff finds the first difference, and that it stops there."""

import time

import pytest

from grader.judge.diff import first_difference, line_difference


@pytest.mark.parametrize(
    ("actual", "place"),
    [
        ([["a", "b"], ["c"]], None),
        ([["a", "x"], ["x"]], (0, 1)),
        ([["a", "bb"], ["c"]], (0, 1)),
        ([["a"], ["x"]], (0, 1)),
        ([["a", "b", "c", "d"]], (0, 2)),
        ([["a", "b"], ["c"], [], []], (2,)),
        ([], (0,)),
    ],
)
def test_the_first_of_several_differences_is_found(actual, place):
    assert first_difference([["a", "b"], ["c"]], actual) == place


@pytest.mark.parametrize("line", [1, 500, 501, 1000, 1001, 1200])
def test_a_changed_a_missing_and_a_surplus_line_are_named(line):
    lines = [f"{number}\n" for number in range(1, 1201)]
    whole, start = "".join(lines), "".join(lines[: line - 1])
    assert line_difference(whole, start + "x\n" * 9).message == f'Line {line}: expected "{line}", found "x".'
    assert line_difference(whole, start).row == line_difference(start, whole).row == line


@pytest.mark.parametrize(
    ("expected", "actual", "line"),
    [
        ("1\n", "x\n" * 500_000, 1),
        ("1\n" * 500_000, "x\n" * 500_000, 1),
        ("1\n" * 500_000, "1\n" * 499_999, 500_000),
    ],
    ids=["surplus", "all wrong", "wrong at the end"],
)
def test_a_megabyte_is_compared_quickly(expected, actual, line):
    start = time.process_time()
    assert line_difference(expected, actual).row == line
    assert time.process_time() - start < 2


def test_so_is_a_hundred_cubed():
    right, wrong = ([[mark * 100] * 100] * 100 for mark in "_X")
    start = time.process_time()
    assert first_difference(right, [*right[:99], wrong[0]]) == (99, 0)
    assert first_difference(right, wrong) == (0, 0)
    assert first_difference([["_"]], [["_"] * 1_000_000]) == (0, 1)
    assert time.process_time() - start < 2
