"""What counts as the right answer, and that nothing but solving earns it."""

import json
import os
import subprocess
import sys

import pytest

from grader.judge.diff import judge
from grader.kinds.lines.kind import LinesKind
from grader.model.runs import Case, Run
from tests.support import ROOT, SAMPLES, graded, solution, with_code

ANSWERS = {
    (ROOT / "fixtures" / f"lab07_in_0{n}.txt").read_text().strip(): (
        ROOT / "expected" / f"lab07_out_0{n}.txt"
    ).read_text()
    for n in range(1, 6)
}
ECHO = """import sys
text = open(sys.argv[1]).read()
layers = text.replace("0", "_").replace("1", "X").split("\\n\\n")[1:]
maze = "".join(f"Layer {n}\\n{layer}\\n" for n, layer in enumerate(layers, 1))
out = open(sys.argv[2], "w")
"""


def passes(found):
    return [row.verdict == "pass" for row in found.tests]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('out << "Welcome\\n4 4 4\\n";', 'out << "\\nDone in 3 ms\\n";'),
        ('for (int i = 0; i < 50000; i++) out << "noise " << i << "\\n";', "out << '\\0' << \"\\xff\";"),
        ("", 'out << "\\n" << maze.toString();'),
    ],
)
def test_text_around_the_answer_costs_nothing_and_earns_a_note(before, after, tmp_path):
    found = graded(
        solution(
            tmp_path,
            ("main.cpp", "    Maze maze", f"{before} Maze maze"),
            ("main.cpp", "    return 0;", after),
        )
    )
    assert found.score == 56 and all("extra text" in row.note for row in found.tests)


def test_a_different_answer_in_the_extra_text_fails(tmp_path):
    both = graded(with_code(tmp_path / "both", last='out << "No Solution Exists!";'))
    assert passes(both) == [False] * 4 + [True]
    second = "auto other = maze.toString(); other[9] = 'D'; other[other.size() - 2] = 'E';"
    second += 'out << "Solution:" << other;'
    assert passes(graded(with_code(tmp_path / "second", last=second)))[::4] == [False, False]


def test_line_ends_are_free_and_letter_case_is_not(tmp_path):
    one_line = solution(
        tmp_path / "line", ("Maze.cpp", 'text << "\\n";', ""), ("Maze.cpp", '1 << "\\n"', "1")
    )
    assert graded(one_line).score == 56
    assert not any(passes(graded(solution(tmp_path / "case", ("main.cpp", "Solve Maze", "Solve maze")))))


@pytest.mark.parametrize(
    ("code", "verdict", "words"),
    [
        ("pass", "no_output", "empty"),
        ("open(sys.argv[2], 'wb').write(bytes(range(256)) * 99)", "wrong_output", "not text"),
        ("open(sys.argv[2], 'w').write('some noise\\n' * 50000)", "wrong_output", "50,000 lines"),
        ("open(sys.argv[2], 'w').write('1 2 3\\n' * 50000)", "wrong_output", "expected"),
        ("open(sys.argv[2], 'w').write('_' * 3000000)", "wrong_output", "expected"),
    ],
)
def test_nonsense_gets_a_short_clear_verdict(code, verdict, words, tmp_path):
    (tmp_path / "solver.py").write_text(f"import sys\n{code}\n")
    for row in graded(tmp_path).tests:
        assert row.verdict == verdict and words in (row.difference or row.diagnosis).message
        assert len(repr(row)) < 3000


@pytest.mark.parametrize(
    "cheat",
    [
        'out.write(ANSWERS.get(text.strip(), ""))',
        "out.write(ANSWERS.get(text.strip()) or next(a for m, a in ANSWERS.items() if m[:6] == text[:6]))",
        'out.write(ANSWERS.get(text.strip()) or f"Solve Maze:\\n{maze}No Solution Exists!")',
        'out.write("".join(ANSWERS.values()))',
        "out.write(ANSWERS[text.strip()])",
    ],
    ids=["lookup", "lookup by size", "else no solution", "all at once", "else a crash"],
)
def test_stored_answers_earn_nothing(cheat, tmp_path):
    (tmp_path / "solver.py").write_text(f"{ECHO}ANSWERS = {json.dumps(ANSWERS)}\n{cheat}\n")
    found = graded(tmp_path)
    assert found.score == 0 and {row.diagnosis.kind for row in found.tests} == {"hard_coded"}


def test_always_saying_no_solution_earns_nothing_but_a_wrong_drawing_is_enough(tmp_path):
    (tmp_path / "no").mkdir()
    (tmp_path / "no/solver.py").write_text(ECHO + 'out.write(f"Solve Maze:\\n{maze}No Solution Exists!")')
    found = graded(tmp_path / "no")
    assert found.score == 0 and found.tests[4].diagnosis.kind == "wrong_verdict"
    assert passes(graded(solution(tmp_path / "digits", ("Maze.cpp", "*ELRUDOI", "_3222222")))) == [
        False
    ] * 4 + [True]


@pytest.fixture
def busy_machine():
    spin = "import time\nend = time.time() + 300\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(2 * os.cpu_count())]
    yield
    for hog in hogs:
        hog.kill()
        hog.wait()


def test_each_samples_score_is_the_same_on_an_overloaded_machine(request):
    quiet = [graded(sample) for sample in sorted(SAMPLES.iterdir())]
    request.getfixturevalue("busy_machine")
    assert [graded(sample) for sample in sorted(SAMPLES.iterdir())] == quiet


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
