"""Splits a test's cases between the quick suite and the matrix."""

import pytest


def quick_first(count, cases):
    """The first `count` cases run in the quick suite, and the rest only in the matrix."""
    cases = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [
        pytest.param(*case, marks=() if index < count else pytest.mark.matrix)
        for index, case in enumerate(cases)
    ]
