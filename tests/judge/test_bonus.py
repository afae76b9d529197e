"""Bonus tests, from the score to the gradebook."""

import pytest

from grader.classroom.export import moodle
from grader.classroom.export.gradescope.__main__ import _for_gradescope
from grader.classroom.export.matching import Choices
from grader.judge.score import lost_points, maxima, maxima_of, score
from grader.kinds import load_lab
from grader.model.results import Assessment, Finding, Results, Row, Student
from grader.report import charts, feedback
from tests.kinds.lines.support import written_lab
from tests.support import graded

ROWS = [("0", "0", ""), ("1", "1", ""), ("2", "2", "bonus = true")]


@pytest.fixture
def lab(tmp_path):
    return load_lab(written_lab(tmp_path / "lab", ROWS))


def scored(lab, passes, leak=False, name="ann"):
    tests = tuple(Row(f"0{n}", "", "pass" if mark == "+" else "crash") for n, mark in enumerate(passes, 1))
    found = Assessment(status="graded", tests=tests, findings=(Finding("leak", "A leak."),) * leak)
    return score(Student(name), found, lab)


@pytest.mark.parametrize(
    ("passes", "leak", "points", "lost"),
    [("+++", False, 30, False), ("++x", False, 20, False), ("+x+", False, 20, True), ("+++", True, 20, True)],
)
def test_a_bonus_adds_to_the_score_alone(lab, passes, leak, points, lost):
    found = scored(lab, passes, leak)
    assert (found.score, found.max_score, lost_points(found)) == (points, 20, lost)
    assert maxima_of(found) == maxima(lab.config) and maxima(lab.config)["total"] == 30
    for lines in (feedback.rubric(found), feedback.short_rubric(found)):
        cells = [line.points.partition("/") for line in lines if line.points != "-"]
        assert (sum(int(cell[0]) for cell in cells), sum(int(cell[2] or 0) for cell in cells)) == (points, 20)
    tests = _for_gradescope(found, lab)["tests"]
    assert [sum(test[key] for test in tests) for key in ("score", "max_score")] == [points, 20]


def test_the_chart_has_everyone_once(lab):
    bars = charts.scores([scored(lab, passes) for passes in ("+++", "++x", "+xx")])
    assert [(bar.label, bar.members) for bar in bars if bar.members] == [
        ("over 20 (with bonus)", [0]),
        ("20 (full marks)", [1]),
        ("9 to under 12", [2]),
    ]


@pytest.mark.parametrize(("most", "whole"), [(20, 30), (100, 150)])
def test_moodle_gets_the_maximum_and_the_instructor_is_told(most, whole, lab, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        f"Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 7,Ann,Submitted,,{most}\n"
    )
    export = moodle.export(Results(submissions=(scored(lab, "+++", name="7"),)), sheet, Choices())
    assert export.text.endswith(f"Submitted,{most},{most}\n")
    assert [who for why, who in export.left_out.items() if "bonus" in why] == [[f"Ann (7): {whole}"]]


@pytest.mark.matrix
@pytest.mark.parametrize(("answer", "points", "charged"), [("0", 20, False), ("n", 20, True)])
def test_a_leak_on_a_bonus_counts_only_if_the_bonus_is_earned(lab, tmp_path, answer, points, charged):
    (tmp_path / "main.cpp").write_text(
        "#include <fstream>\nint main(int, char** argv) { int n; std::ifstream(argv[1]) >> n;\n"
        f"if (n == 2) {{ new int; n = {answer}; }} std::ofstream(argv[2]) << n; }}\n"
    )
    found = graded(tmp_path / "main.cpp", lab.folder)
    assert (found.score, bool(found.deductions)) == (points, charged)
