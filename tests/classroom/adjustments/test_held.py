"""Marks count only for what they were given for, and are never lost."""

import shutil

import pytest

from grader.classroom.adjustments import digest_of_marks
from grader.model import results as results_file
from tests.classroom.support import HALF, HEADER, RIGHT
from tests.downloads import write_folder
from tests.support import edit, grader, results


def test_a_mark_is_held_for_new_work_until_it_is_confirmed(term):
    edit(term.marks, "cy,total,,", "cy,total,0,Nothing to grade")
    term.hand_in("class", cy=RIGHT)  # the mark was typed before this was ever graded
    assert 'on the line "total (2)"' in term.grade("class")
    unconfirmed = term.marks.read_bytes()
    edit(term.marks, "Nothing to grade", "No program")
    term.grade("class")
    cy = results(term.out)["cy"]
    assert term.held() == {("cy", "total")} and (cy["score"], cy["comments"]) == (10, [])
    edit(term.marks, "cy,total (2),,", "cy,total (2),0,")
    term.grade()
    cy = results(term.out)["cy"]
    assert (cy["score"], cy["comments"], cy["needs_person"]) == (0, ["No program"], [])
    assert digest_of_marks(term.marks) == results_file.load(term.out / "results.json").adjustments
    term.marks.write_bytes(unconfirmed)
    term.grade()
    assert term.held() == {("cy", "total")}
    shutil.rmtree(term.out / "record")
    term.grade("class", "--lab", "lab")
    assert term.held() == {("cy", "total")}


def test_a_held_mark_may_be_changed_or_removed(term):
    term.marks.write_text(HEADER + "cy,total,1,\nbob,total,9,\nann,small,,Tidy\n")
    term.hand_in("class", bob=HALF + "# again\n", ann=RIGHT + "# again\n")
    write_folder(term.folder / "class", {"cy/note.txt": "Next week"})
    term.grade("class")
    assert term.held() == {("cy", "total"), ("bob", "total"), ("ann", "small")}
    term.marks.write_text(HEADER + "cy,total,2,\n")
    term.grade()
    assert not term.held() and term.scores() == {"ann": 10, "bob": 4, "cy": 2}


@pytest.mark.parametrize("points", [60, 1])
def test_a_mark_is_held_when_its_maximum_changes(points, term):
    term.marks.write_text(HEADER + "ann,total,9,\nbob,small,3,\n")
    term.grade()
    edit(term.folder / "lab/lab.toml", "points = 6", f"points = {points}")
    assert f"out of 10, not {points + 4}" in term.grade()
    assert term.held() == {("ann", "total")} and term.scores() == {"ann": points + 4, "bob": 3, "cy": 0}


def test_a_total_that_hides_another_mark_is_a_conflict(term):
    term.marks.write_text(HEADER + "bob,total,3.5,\nbob,negative,5,\nann,total,9,\nann,small,3,\n")
    assert "the total of 3.5 hides the points for negative, with which the score would be 9" in term.grade()
    assert [name for name, entry in results(term.out).items() if entry["needs_person"]] == ["bob", "cy"]


def test_marks_outlive_their_file(term):
    old = term.marks.read_bytes()
    term.marks.write_text(HEADER + "bob,total,9,Well argued\n")
    term.grade()
    for lose in (term.marks.unlink, lambda: term.marks.write_text("\n")):
        lose()
        assert "put back" in term.grade() and term.scores()["bob"] == 9
    term.marks.write_bytes(old)
    assert (
        "1 mark (bob total). The file as it was before is results/record/marks/adjustments-1" in term.grade()
    )
    shutil.copy(term.out / "record/marks/adjustments-1.csv", term.marks)
    term.grade()
    assert results(term.out)["bob"]["comments"] == ["Well argued"]


@pytest.mark.parametrize("applied", [True, False])
def test_a_mark_is_held_when_its_test_is_replaced(applied, term):
    term.marks.write_text(HEADER + "bob,negative,3,\nann,small,1,\n")
    if applied:
        term.grade()
    write_folder(term.folder / "lab", {"fixtures/negative.txt": "7 -20\n"})
    grader("expected", "--lab", term.folder / "lab")
    assert "before the test changed" in term.grade() and term.held() == {("bob", "negative")}
    edit(term.marks, "bob,negative (2),,", "bob,negative (2),3,")
    term.grade()
    assert not term.held() and term.scores() == {"ann": 7, "bob": 7, "cy": 0}


@pytest.mark.parametrize("why_column", [True, False])
def test_an_answer_belongs_to_the_work_that_its_line_asked_about(why_column, term):
    if not why_column:
        term.marks.write_text(HEADER)
        term.download("class", {"dee/note.txt": "Soon"})
    name = "cy" if why_column else "dee"
    term.download("class", {f"{name}/solver.py": RIGHT})
    asked = term.marks.read_text()
    edit(term.marks, f"{name},total,,", f"{name},total,0,")
    term.grade()
    assert term.held() == {(name, "total")} and term.scores()[name] == 10
    term.marks.write_text(f"{asked}{name},total,7,\n")  # the instructor's own line
    term.grade()
    assert term.state(name) == (7, "")


def test_a_question_about_new_work_gets_a_new_line(term):
    term.download("class", {"cy/note.txt": "Next week"})
    edit(term.marks, "cy,total (2),,", "cy,total (2),1,")
    term.grade()
    assert term.state("cy") == (1, "")


def test_a_held_mark_stays_held_in_another_results_folder(term):
    term.marks.write_text(HEADER + "bob,total,3,\n")
    term.download("class", {"bob/solver.py": RIGHT})
    marks = term.marks.read_bytes()
    shutil.rmtree(term.out)
    write_folder(term.out, {"adjustments.csv": marks})
    for _ in range(2):
        term.grade("class", "--lab", "lab")
        assert term.held() == {("bob", "total")} and term.scores()["bob"] == 10
    edit(term.marks, "bob,total (2),,", "bob,total (2),3,")
    term.grade()
    assert term.state("bob") == (3, "")


@pytest.mark.parametrize("graded_first", [True, False])
@pytest.mark.parametrize("resubmitted", [True, False])
def test_an_answer_knows_its_work_in_another_results_folder(graded_first, resubmitted, term):
    edit(term.marks, "cy,total,,", "cy,total,1,")
    marks = term.marks.read_bytes()
    shutil.rmtree(term.out)
    if resubmitted:
        term.hand_in("class", cy=RIGHT)
    if graded_first:
        term.grade("class", "--lab", "lab")
    write_folder(term.out, {"adjustments.csv": marks})
    for _ in range(2):
        term.grade("class", "--lab", "lab")
        assert (term.scores()["cy"], bool(term.held())) == ((10, True) if resubmitted else (1, False))


def test_an_answer_knows_its_maximum_in_another_results_folder(term):
    edit(term.marks, "cy,total,,", "cy,total,1,")
    write_folder(term.folder / "final", {"adjustments.csv": term.marks.read_bytes()})
    edit(term.folder / "lab/lab.toml", "points = 6", "points = 60")
    for _ in range(2):
        assert "out of 10, not 64" in term.grade("class", "--lab", "lab", "--out", "final")


def test_a_total_settles_no_doubt_that_came_after_it(term):
    term.download("new", {"doejo_1042_5005_solver.py": HALF})
    term.marks.write_text(term.marks.read_text() + "1042,total,5,\n")
    term.download("old", {"doejo_1042_5001_solver.py": RIGHT})
    assert term.held() == {("doejo_1042", "total")}
    edit(term.marks, "total (2),,", "total (2),6,")
    for arguments in ([], ["new", "--prefer", "1042"], []):
        term.grade(*arguments)
        assert term.state("doejo_1042") == (6, "")


def test_a_confirmed_mark_keeps_its_comment_without_its_first_line(term):
    term.marks.write_text(HEADER + "bob,total,3,Late\n")
    term.download("class", {"bob/solver.py": RIGHT})
    term.marks.write_text(HEADER + "bob,total (2),3,\n")
    for _ in range(2):
        term.grade()
        assert results(term.out)["bob"]["comments"] == ["Late"]


@pytest.mark.parametrize("resubmitted", [True, False])
def test_a_mark_that_is_copied_beside_a_line_about_other_work_is_held(resubmitted, term):
    write_folder(term.folder, {"marks": term.marks.read_text() + "cy,small,1,\nbob,small,1,\n"})
    shutil.rmtree(term.out)
    write_folder(term.out, {"adjustments.csv": (term.folder / "marks").read_bytes()})
    if resubmitted:
        term.hand_in("class", cy=RIGHT)
    assert "marks of your own for bob" in term.grade("class", "--lab", "lab")
    term.grade()
    assert term.held() == ({("cy", "small")} if resubmitted else set())
