"""Where the grammar needs help."""

import pytest

from grader.analysis.syntax import parse
from grader.compiler.preprocessed import Line


@pytest.mark.parametrize(("test", "last"), [("a < n && b >= 0", ">="), ("a < n && b > -1", ">")])
def test_two_comparisons_are_no_template(test, last):
    root = parse([Line("main.cpp", 1, f"bool f() {{ return b >= 0 && {test} && b < n; }}")])
    signs = [node.operator for node in root.find("binary_expression") if node.operator != "&&"]
    assert signs == [">=", "<", last, "<"]
