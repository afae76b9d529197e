"""A submission in a terminal."""

import pytest
from msgspec.structs import replace

from grader.cli import check
from grader.cli.arguments import make_parser
from grader.judge.score import Adjustment, score
from grader.kinds import load_lab
from grader.model.results import Advice, Assessment, Difference, Panel, Place, Progress, Student
from grader.report import feedback
from grader.report.audience import for_student
from grader.report.pages import SubmissionPage, class_page
from tests import corpus
from tests.report.support import CLEAN, CONFIG, LEAKY, RELEASED, SUSPECT, WRONG, failing, shown
from tests.support import ROOT, SAMPLES, SCORES, graded, graded_once, in_matrix


def test_results_of_the_release_are_still_drawn():
    assert b"ann" in class_page(RELEASED)
    for submission in RELEASED.submissions:
        assert submission.id in shown(submission) and b"Test" in SubmissionPage(submission, CONFIG).draw(None)


def test_the_panels_say_what_to_draw():
    panels = (Panel("Aside", ("q",), ("z",), context=True), Panel("Board", ("#a",), ("#b",), solid="#"))
    wrong = failing(difference=Difference("Here.", panels=panels))
    assert "#>b" in shown(wrong) and " q" not in shown(wrong)
    assert b'<td class="x">#<td class="w">b' in SubmissionPage(wrong, CONFIG).draw(None)


def test_two_equal_pictures_are_not_drawn():
    wrong = failing(difference=Difference("The heading.", panels=(Panel("Board", ("#a",), ("#a",)),)))
    page = SubmissionPage(wrong, CONFIG).draw(None).decode()
    assert all("The heading." in text and "Expected" not in text for text in (shown(wrong), page))
    assert "boxed" not in page


@pytest.mark.parametrize("source", ["if (a = b) {", "\tif (名前 && a = b) {", f"if ({'x && ' * 28}a = b) {{"])
def test_the_caret_is_under_the_suspect(source):
    suspect = replace(SUSPECT, source=source, column=source.index("=") + 1)
    lines = shown(failing(suspects=(suspect,))).replace("名前", "name").splitlines()
    (at,) = (index for index, line in enumerate(lines) if line.strip() == "^")
    assert lines[at - 1][len(lines[at]) - 1] == "=" and max(map(len, lines)) <= 80
    assert lines[at + 1 : at + 3] == ["  Look at this comparison.", "  Fix: Write == for =."]
    assert lines[-1] == "Next: Start at line 40 of Maze.cpp."


def test_a_line_and_a_message_are_given_once():
    finding = LEAKY.findings[0]
    same = replace(
        SUSPECT,
        evidence="checker",
        line=finding.line,
        source=finding.source,
        message=f"{finding.message} Free it.",
    )
    text = " ".join(shown(replace(LEAKY, suspects=(same,)), verbose=True).split())
    assert text.count(finding.source) == text.count(finding.message) == text.count("Free it.") == 1
    assert (
        shown(failing(suspects=(SUSPECT, replace(SUSPECT, evidence="checker", line=41)))).count(
            SUSPECT.message
        )
        == 1
    )
    crash = replace(WRONG, place=Place(SUSPECT.file, SUSPECT.line, SUSPECT.source))
    text = shown(failing(crash, suspects=(SUSPECT,)))
    assert text.count(SUSPECT.source) == text.count(SUSPECT.message) == 1
    assert shown(failing()).count(WRONG.advice) == 1 and shown(failing()).endswith(f"Next: {WRONG.advice}")


def test_no_line_is_quoted_without_a_reason():
    said = replace(SUSPECT, evidence="checker", message=LEAKY.findings[0].message)
    text = " ".join(shown(replace(LEAKY, suspects=(said, replace(said, line=41))), verbose=True).split())
    assert f"^ {said.message} Fix:" in text and "^ The same goes for this line." in text
    crash = replace(WRONG, place=Place("Maze.cpp", 3, "x = *p;"))
    assert "x = *p;\n  It happens on this line." in shown(failing(crash))


def test_a_suspect_at_full_marks_says_that_it_costs_nothing():
    assert "no points lost" in shown(replace(CLEAN, suspects=(SUSPECT,)))


def test_half_done_work_hears_of_its_mistakes_and_not_of_later_steps():
    progress, later = Progress("Step 4 is done.", "Write the search."), "Use recursion."
    half = failing(progress=progress, advice=(Advice("style", later),))
    assert "Step 4 is done." in shown(half) and shown(half).endswith("Next: Write the search.")
    assert WRONG.summary in shown(half) and later not in shown(half) and later in shown(half, verbose=True)
    first, _, folded = SubmissionPage(half, CONFIG).draw(None).decode().partition('<details id="later">')
    assert "Write the search." in first and WRONG.summary in first and later not in first and later in folded


def test_what_does_not_fit_is_named_and_left_to_verbose():
    long = failing(advice=tuple(Advice("style", f"Tip {number}.") for number in range(20)), notes=("Mind.",))
    lines = shown(long).splitlines()
    assert len(lines) <= 30 and lines[-2] == "--verbose adds advice." and "Note: Mind." in lines
    assert "Tip 19." in shown(long, verbose=True) and "--verbose" not in shown(long, verbose=True)


def assert_fits(submission):
    lines = shown(for_student(submission, CONFIG)).splitlines()
    assert len(lines) <= 30, "\n".join(lines)
    assert any(line.startswith("Next: ") for line in lines[len(lines) - lines[::-1].index("") :])


@pytest.mark.parametrize("sample", in_matrix(*SCORES))
@pytest.mark.usefixtures("searching")
def test_each_samples_report_fits_a_screen(sample):
    assert_fits(graded(SAMPLES / sample, try_more_inputs=True))


@pytest.mark.matrix
@pytest.mark.parametrize("program", corpus.programs("wrong"), ids=lambda program: program["name"])
def test_each_wrong_programs_report_fits_a_screen(program):
    found = graded_once(program)
    assert_fits(replace(found, suspects=found.suspects or (SUSPECT,)))


def test_the_score_is_out_before_the_search_for_suspects(monkeypatch, capfd):
    def grade_submission(path, lab, fail_fast, on_score):
        on_score(failing())
        assert "Score" in capfd.readouterr().out
        return failing(suspects=(SUSPECT,))

    monkeypatch.setattr(check, "grade_submission", grade_submission)
    check.check(make_parser().parse_args(["check", "."]))
    rest = capfd.readouterr().out
    assert SUSPECT.source in rest and "Score" not in rest


@pytest.mark.parametrize("marks", [{}, {"total": 40}, {"01": 2.5}, {"deduction": 3, "interface": 1}])
def test_the_points_add_up(marks):
    found = Assessment(status="graded", findings=LEAKY.findings, review=LEAKY.review)
    scored = score(Student("a"), found, load_lab(ROOT), {row: Adjustment(to) for row, to in marks.items()})
    for lines in (feedback.short_rubric(scored), feedback.rubric(scored) + feedback.corrections(scored)):
        points = (line.points.partition("/")[0] for line in lines)
        assert sum(float(text) for text in points if text != "-") == scored.score


def test_a_mark_replaces_the_graders_word():
    missed = replace(CLEAN.review[0], state="missed", points=0, message="It is not there.")
    marked = replace(CLEAN, review=(replace(missed, points=2, adjusted=True),))
    for submission, told in ((replace(CLEAN, review=(missed,)), True), (marked, False)):
        report = class_page(replace(RELEASED, submissions=(submission,)))
        for page in (report, SubmissionPage(submission, CONFIG).draw(None), shown(submission).encode()):
            assert (b"not earned" in page) == (b"It is not there." in page) == told
