"""What counts as the right answer, and that nothing but solving earns it."""

import json
import os
import subprocess
import sys

import pytest

from tests.kinds.sampling import quick_first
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
    quick_first(
        2,
        [
            ('out << "Welcome\\n4 4 4\\n";', 'out << "\\nDone in 3 ms\\n";'),
            ('for (int i = 0; i < 50000; i++) out << "noise " << i << "\\n";', "out << '\\0' << \"\\xff\";"),
            ("", 'out << "\\n" << maze.toString();'),
        ],
    ),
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
    quick_first(
        3,
        [
            ("pass", "no_output", "empty"),
            ("open(sys.argv[2], 'wb').write(bytes(range(256)) * 99)", "wrong_output", "not text"),
            ("open(sys.argv[2], 'w').write('some noise\\n' * 50000)", "wrong_output", "50,000 lines"),
            ("open(sys.argv[2], 'w').write('1 2 3\\n' * 50000)", "wrong_output", "expected"),
            ("open(sys.argv[2], 'w').write('_' * 3000000)", "wrong_output", "expected"),
        ],
    ),
)
def test_nonsense_gets_a_short_clear_verdict(code, verdict, words, tmp_path):
    (tmp_path / "solver.py").write_text(f"import sys\n{code}\n")
    for row in graded(tmp_path).tests:
        assert row.verdict == verdict and words in (row.difference or row.diagnosis).message
        assert len(repr(row)) < 3000


@pytest.mark.parametrize(
    "cheat",
    quick_first(
        1,
        [
            'out.write(ANSWERS.get(text.strip(), ""))',
            "out.write(ANSWERS.get(text.strip()) or next(ANSWERS[m] for m in ANSWERS if m[:6] == text[:6]))",
            'out.write(ANSWERS.get(text.strip()) or f"Solve Maze:\\n{maze}No Solution Exists!")',
            'out.write("".join(ANSWERS.values()))',
            "out.write(ANSWERS[text.strip()])",
        ],
    ),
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


@pytest.mark.matrix
def test_each_samples_score_is_the_same_on_an_overloaded_machine(request):
    quiet = [graded(sample) for sample in sorted(SAMPLES.iterdir())]
    request.getfixturevalue("busy_machine")
    assert [graded(sample) for sample in sorted(SAMPLES.iterdir())] == quiet
