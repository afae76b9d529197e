"""`[mistakes]`: the arithmetic, and real programs all the way to every report."""

import csv
import subprocess
import sys

import pytest
from msgspec.structs import replace

from grader.classroom.export.gradescope.__main__ import _for_gradescope
from grader.judge.score import Adjustment, less_lateness, score
from grader.kinds import load_lab
from grader.model.results import Assessment, Finding, Lateness, Row, Student
from grader.report import charts, feedback
from grader.report.audience import for_student
from tests.lab.commands import new_lab, refusal
from tests.support import ROOT, flat, grader, results, solution

LAB = load_lab(ROOT)
H, P = "headings", "path_marks"
LEAK = (Finding("leak", "A block is never freed."),)


def assessment(*explained, **fields):
    """None is a passed test, and () one that nothing explains."""
    rows = (
        Row(f"0{number}", "", "pass" if kinds is None else "wrong_output", explained_by=kinds or ())
        for number, kinds in enumerate(explained, 1)
    )
    return Assessment(status="graded", tests=tuple(rows), **fields)


def priced(prices, **last_row):
    rows = (*LAB.config.rows[:-1], replace(LAB.config.rows[-1], **last_row))
    return replace(LAB, config=replace(LAB.config, mistakes=prices, rows=rows))


def scored(found, lab, **marks):
    submission = score(Student("ann"), found, lab, {row[-2:]: Adjustment(n) for row, n in marks.items()})
    assert_adds_up(submission, lab)
    return submission


def assert_adds_up(submission, lab):
    for lines in (
        feedback.rubric(submission) + feedback.corrections(submission),
        feedback.short_rubric(submission),
    ):
        shown = [line.points.partition("/")[0] for line in lines]
        assert sum(float(points) for points in shown if points != "-") == pytest.approx(submission.score)
    assert sum(test["score"] for test in _for_gradescope(submission, lab)["tests"]) == submission.score


@pytest.mark.parametrize(
    ("explained", "prices", "points", "charged"),
    [
        ([(P,)] * 4 + [None], {}, 10, []),
        ([(P,)] * 4 + [None], {P: 4, H: 1}, 46, [P]),
        ([(P,)] * 4 + [None], {P: 0}, 50, [P]),
        ([(P,)] * 4 + [None], {P: 41}, 10, []),
        ([(P,), (P,), (), (), None], {P: 2.5}, 27.5, [P]),
        ([(P, H)] * 4 + [(H,)], {H: 3}, 7, [H]),
        ([(P, H)] * 4 + [(H,)], {P: 3}, 0, []),
        ([(P, H)] * 4 + [(H,)], {P: 4, H: 15}, 31, [P, H]),
        ([(P,)] * 4 + [(H,)], {P: 4, H: 15}, 36, [P]),
    ],
)
def test_the_student_gets_the_best_choice_of_priced_mistakes(explained, prices, points, charged):
    submission = scored(assessment(*explained), priced(prices))
    assert (submission.score, [charge.kind for charge in submission.charges]) == (points, charged)


def test_the_deduction_marks_a_bonus_and_lateness_all_apply():
    found, lab = assessment(*[(H,)] * 5), priced({H: 4})
    assert scored(replace(found, findings=LEAK), lab).score == 36
    assert scored(assessment((H,), (), (), (), (), findings=LEAK), lab).score == 0
    assert scored(found, lab, test01=3).score == 39
    assert not scored(assessment(*[None] * 4, (H,)), lab, test05=10).charges
    with_bonus = scored(found, priced({H: 4}, bonus=True))
    assert (with_bonus.score, with_bonus.max_score) == (46, 46)
    late = less_lateness(scored(found, lab), Lateness(days=5, due="then"), 10)
    assert late.score == 23
    assert_adds_up(late, lab)


def test_a_test_that_comes_back_answers_for_what_its_crash_left_behind():
    def crashing(*explained):
        found = assessment(*explained)
        rows = (replace(row, leak_if_given_back=LEAK[0]) if row.explained_by else row for row in found.tests)
        return replace(found, tests=tuple(rows))

    back = scored(crashing(*[(H,)] * 5), priced({H: 2}))
    assert (back.score, back.findings) == (38, LEAK)
    assert not scored(crashing(*[(H,)] * 5), priced({})).findings
    assert scored(crashing(*[None] * 4, (H,)), priced({H: 2})).score == 40  # a price never lowers a score
    lab = priced({H: 2}, hidden=True)
    found = replace(crashing(*[(H,)] * 5), open_part=crashing(*[(H,)] * 4))
    shown = for_student(scored(found, lab), lab.config)
    assert_adds_up(shown, lab)
    assert shown.findings == LEAK and not shown.tests[-1].leak_if_given_back


@pytest.mark.matrix
def test_a_crash_costs_the_same_after_a_right_and_a_priced_answer(tmp_path):
    lab = new_lab(tmp_path)
    with (lab / "lab.toml").open("a") as toml:
        toml.write("\n[mistakes]\nheadings = 2\n")
    crash = ("Maze.cpp", "delete[] maze;", "*(volatile int*)0 = 1;")
    flushed = ("main.cpp", '<< "Solve Maze', '<< std::unitbuf << "Solve Maze')
    solution(tmp_path / "class/right", crash, flushed, style="if_chain")
    solution(tmp_path / "class/priced", crash, flushed, ("main.cpp", "Solve Maze", "Maze"), style="if_chain")
    grader("grade", "class", "--lab", lab, "--jobs", "1", cwd=tmp_path)
    for name, points in (("right", 46), ("priced", 44)):
        found = results(tmp_path / "results")[name]
        (finding,) = found["findings"]
        assert found["score"] == points and finding["message"].startswith("The program crashes at Maze.cpp:")


def test_tests_are_listed_in_the_labs_order():
    submission = scored(assessment(*[()] * 5), LAB)
    assert feedback.named([submission.tests[n] for n in (0, 4, 3)], submission) == "Tests 01, 04 and 05"


def test_a_doubt_about_memory_is_raised_only_once_a_test_has_points():
    found = assessment(*[(H,)] * 5, suspicions_if_given_back=("The builds differ.",))
    assert not scored(found, priced({})).needs_person
    assert [question.row for question in scored(found, priced({H: 4})).needs_person] == ["deduction"]


def test_a_mistake_that_only_a_hidden_test_shows_is_charged_but_not_named():
    lab = priced({H: 4}, hidden=True)
    found = assessment(*[None] * 4, (H,), open_part=assessment(*[None] * 4))
    shown = for_student(scored(found, lab), lab.config)
    assert_adds_up(shown, lab)
    assert shown.score == 46 and H not in repr(replace(shown, prices={}))


def test_the_class_is_told_whom_a_price_would_help():
    made = [assessment(*[kinds] * 5) for kinds in ((H,), (H, P), (P,), (P,), (), None)]

    def offers(prices):
        found = charts.offers([scored(found, priced(prices)) for found in made])
        return {offer.kind: (offer.helped, offer.with_others) for offer in found}

    assert offers({}) == {P: ([2, 3], [1]), H: ([0], [1])}
    assert offers({P: 4}) == {P: ([2, 3], [1]), H: ([0, 1], [])}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("hard_coded = 4", "Those that can: visited_marks, path_marks, headings,"),
        ("heading = 4", "Did you mean `headings`?"),
        ("headings = -1", ">= 0"),
        ('headings = "4"', "a number"),
    ],
)
def test_a_bad_price_is_refused_with_its_line(tmp_path, line, said):
    toml = new_lab(tmp_path) / "lab.toml"
    toml.write_text(text := f"{toml.read_text()}\n[mistakes]\npath_marks = 1\n{line}")
    message = refusal(toml.parent)
    assert f"line {len(text.splitlines())}:" in message and said in message


@pytest.mark.matrix
def test_real_programs_from_the_first_run_to_every_report(tmp_path):
    lab, out, heading = new_lab(tmp_path), tmp_path / "results", ("main.cpp", "Solve Maze", "Solve maze")
    programs = {
        "exit": [("Maze.cpp", '"E "', '"F "')],
        "heading": [heading],
        "leaky": [heading, ("Maze.cpp", "delete[] maze;", "")],
        "never_searches": [heading, ("main.cpp", "maze.find_maze_path()", "false")],
        "echo": [heading, ("main.cpp", "maze.find_maze_path()", "width < 20")],
    }
    for name, edits in programs.items():
        solution(tmp_path / "class" / name, *edits, style="if_chain")

    def grade():
        done = grader("grade", "class", "--lab", lab, "--jobs", "1", cwd=tmp_path)
        return flat(done.stdout), [results(out)[name]["score"] for name in programs]

    said, scores = grade()
    assert scores == [16, 6, 6, 6, 6] and "headings 2, path_marks 1" in said
    assert "Not priced." in (out / "report.html").read_text()
    digest = load_lab(lab).digest
    with (lab / "lab.toml").open("a") as toml:
        toml.write("\n[mistakes]\npath_marks = 4\nheadings = 2\n")
    said, scores = grade()
    assert scores == [52, 54, 44, 6, 6] and load_lab(lab).digest == digest
    assert "exit: 16 -> 52 (the prices of mistakes changed)" in said
    assert results(out)["exit"]["charges"] == [{"kind": P, "points": -4, "tests": ["01", "02", "03", "04"]}]
    with (out / "grades.csv").open(encoding="utf-8-sig") as sheet:
        row = next(row for row in csv.DictReader(sheet) if row["id"] == "leaky")
    assert sum(float(row[name]) for name in list(row)[7:-1]) == 44
    assert "once, in place of all 5 tests" in (out / "feedback/heading.html").read_text()
    options = [f"--submission={tmp_path / 'class/exit'}", f"--submission-lab={lab}"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert "path marks: -4, once, in place of tests 01, 02, 03 and 04" in done.stdout
