"""The lab that a results folder remembers."""

import shutil

from tests.classroom.support import HEADER, Term
from tests.support import edit, grader


def test_another_lab_takes_an_option_and_holds_the_marks(term):
    term.marks.write_text(HEADER + "bob,negative,3,\n")
    term.grade()
    other = shutil.copytree(term.folder / "lab", term.folder / "other")
    (other / "fixtures/negative.txt").write_text("7 -2\n")
    grader("expected", "--lab", other)
    assert "has other tests" in term.refuses("class", "--lab", other)
    edit(term.folder / "lab/lab.toml", "Lab 02", "Lab 03")
    assert 'is "Lab 03: Sums"' in term.refuses("class")
    term.grade("class", "--lab", other, "--switch-lab")
    assert term.held() == {("bob", "negative")}


def test_the_copy_stands_in_for_a_lab_that_has_gone(term, tmp_path):
    term.grade()
    shutil.rmtree(term.folder / "lab")
    moved = Term(tmp_path)
    shutil.move(term.out, moved.out)
    assert "the kept copy" in moved.grade() and moved.scores() == {"ann": 10, "bob": 4, "cy": 0}


def test_an_edit_of_the_copy_is_kept_and_told(term):
    edit(term.out / "record/lab/lab.toml", "points = 6", "points = 60")
    assert "results/record/edited/lab-1.toml" in term.grade() and term.scores()["ann"] == 10
    assert "points = 60" in (term.out / "record/edited/lab-1.toml").read_text()
    edit(term.folder / "lab/lab.toml", "points = 6", "points = 7")
    assert "edited by hand" not in term.grade()


def test_another_lab_in_the_current_folder_is_mentioned(term):
    term.grade()
    shutil.copytree(term.folder / "lab", term.folder, dirs_exist_ok=True)
    assert "was not used" not in term.grade()
    edit(term.folder / "lab.toml", "points = 6", "points = 7")
    assert "lab.toml in this folder was not used" in term.grade()
