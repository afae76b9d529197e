"""The "course" comparison of a lab that has a reference program."""

import pytest

from grader.judge.diff import judge
from grader.kinds.lines.kind import LinesKind
from grader.model.runs import Case, Run


@pytest.mark.parametrize(
    ("expected", "output", "right"),
    [
        ("Size 1\n", "Size 15\n", False),
        ("Size 1\n", "Size 1.5\n", False),
        ("Size 1\n", "Size 1 5\n", False),
        ("Size 1\n", "Size1\n", False),
        ("Size 1\n", "MaxSize 1\n", False),
        ("Size 1\n", "Size 1\nSize 2\n", False),
        ("Size 1\n", "Size 0\nSize 1\n", False),
        ("Size 1\n", "Size 1 Size 1", False),
        ("1 2 3 4\n", "12 34\n", False),
        ("12 34\n", "1 2 3 4\n", False),
        ("1 2 3 4\n", "0 1 2 3 4\n", False),
        ("1,2\n", "1,2,3\n", False),
        ("5\n", "-5\n", False),
        ("5\n", "0.5\n", False),
        ("5\n", ".5\n", False),
        ("5\n", "4\n5\n6\n", False),
        ("3.14\n", "3. 14\n", False),
        ("Insert a\nPrint a\n", "Insert a\nPrint a\nPrint a\n", False),
        ("Insert a\nPrint a\n", "Insert a\nPrint a\nPrint b\n", False),
        ("Empty true\n", "Empty true\nEmpty false\n", False),
        ("yes\n", "yes\nno\n", False),
        ("found\n", "not found\n", False),
        ("---\n", "---\n---\n", False),
        ("", "0\n", False),
        ("", " \n", True),
        ("Size 1\nSize 2\n", "  Size\t1 Size\r\n\r\n2", True),
        ("Size: 1\n", "Size:1", True),
        ("1, 2, 3\n", "1,2 ,3", True),
        ("7 - 2 = 5\n", "7-2=5", True),
        ("Size 1\n", "Lab 3\n-----\nSize 1\nDone in 3 ms\n", True),
        ("Size 1\n", "Answer: Size 1. Bye!", True),
        ("3\n", "Lab 3\n3\n3 ms\n", True),
        ("The sum is 3\n", "The sum is 3\nThe end\n", True),
        ("caf\xe9 1\n", "caf\udce9 1\n", True),
        ("caf\xe9 1\n", "caf\xe9 1\n\udcff", True),
    ],
)
def test_the_course_comparison_of_a_lines_lab(expected, output, right):
    assert judge(Case("", "", expected), Run(output), "course", LinesKind()).passed == right
