"""Who is in the class, and whose an upload is."""

import shutil

import pytest

from tests.classroom.support import HALF, HEADER, RIGHT, WRONG
from tests.downloads import (
    Attempt,
    canvas,
    gradescope,
    moodle,
    write_folder,
    write_zip,
    zipped,
)
from tests.support import grader, results


def test_a_late_student_is_added_and_the_rest_follow_the_lab_from_their_kept_sources(term):
    term.hand_in("late", dee=WRONG)
    assert "1 submission, and 3 from earlier runs" in term.grade("late")
    assert term.scores() == {"ann": 10, "bob": 4, "cy": 0, "dee": 0}
    for gone in ("class", "late", "results/.state"):
        shutil.rmtree(term.folder / gone)
    (term.folder / "lab/fixtures/negative.txt").write_text("5 9\n")
    grader("expected", "--lab", term.folder / "lab")
    assert "bob: 4 -> 10 (the lab changed)" in term.grade()
    assert len(list((term.out / "feedback").iterdir())) == 4


def test_a_student_is_known_by_the_platforms_id(term):
    for attachment, name, program in ((5001, "doejo", HALF), (5002, "roejo", RIGHT)):
        term.download(name, {f"{name}_1042_{attachment}_solver.py": program, "rayeli_1043_text.html": "Soon"})
    jo = results(term.out)["doejo_1042"]
    assert (jo["name"], jo["score"], jo["needs_person"]) == ("roejo", 10, [])
    (term.folder / "mail").mkdir()
    write_zip(term.folder / "mail/1043.zip", {"solver.py": RIGHT})
    term.grade("mail")
    eli = results(term.out)["rayeli_1043"]
    assert (eli["score"], eli["platform"], eli["needs_person"], len(term.scores())) == (10, "canvas", [], 5)


def test_an_unrelated_folder_changes_nothing(term):
    write_folder(term.folder / "photos", {"summer/a.jpg": "JFIF"})
    assert "holds no programs" in term.refuses("photos")
    term.hand_in("next_lab", ann=WRONG, bob=WRONG + "#", cy=WRONG + "##")
    assert "another assignment" in term.refuses("next_lab")
    term.grade("next_lab", "--allow-unrelated")
    assert term.scores()["ann"] == 0


def test_removing_a_student_takes_an_option_and_keeps_their_work(term):
    term.marks.write_text(HEADER + "bob,total,7,\n")
    assert "in this download" in term.refuses("class", "--remove", "bob")
    assert "no student" in term.refuses("--remove", "rob")
    assert "bob: no longer in the class" in term.grade("--remove", "bob")
    term.grade()
    assert "bob" not in term.scores() and not (term.out / "feedback/bob.html").exists()
    assert (term.out / "record/sources/bob/1/solver.py").exists()
    term.grade("class")
    assert term.scores()["bob"] == 7


def test_a_moodle_number_with_another_name_is_another_student(term):
    for name, program in (("Owls", RIGHT), ("Al Kim", HALF), ("Cy Wu", WRONG)):
        term.download(name, moodle([Attempt(name, "12", {"solver.py": program})]))
    assert [term.state(name) for name in ("owls_12", "alkim_12", "cywu_12")] == [(10, ""), (4, ""), (0, "")]
    assert "Cy Wu" not in (term.out / "feedback/alkim_12.html").read_text()
    term.download("middle", moodle([Attempt("Al B. Kim", "12", {"solver.py": RIGHT})]))
    assert term.scores()["alkim_12"] == 10 and len(term.scores()) == 6


def test_a_moodle_name_that_is_partly_the_same_replaces_nothing(term):
    for name, program in (("Al Kim", RIGHT), ("Al Park", HALF)):
        term.download(name, moodle([Attempt(name, "12", {"solver.py": program})]))
    assert term.scores()["alkim_12"] == 10 and "same student as alkim_12" in term.state("alpark_12")[1]
    term.grade("--remove", "al kim")
    assert term.state("alpark_12") == (4, "")


def test_a_bare_number_never_replaces_work_from_moodle(term):
    term.download("teams", moodle([Attempt("Owls", "12", {"solver.py": RIGHT})]))
    term.hand_in("late", **{"12": HALF})
    assert "name it owls_12" in term.refuses("late")
    (term.folder / "late/12").rename(term.folder / "late/owls_12")
    term.grade("late")
    assert term.scores()["owls_12"] == 4 and "scores 10" in term.state("owls_12")[1]


def test_work_from_moodle_never_replaces_a_bare_number(term):
    term.download("late", {"12/solver.py": HALF})
    term.download("teams", moodle([Attempt("Owls", "12", {"solver.py": RIGHT})]))
    assert (term.scores()["owls_12"], term.scores()["12"]) == (10, 4)
    assert "same student as owls_12" in term.state("12")[1]


def test_an_id_stays_with_its_file_or_folder(term):
    term.download("class", {"ann.zip": zipped({"solver.py": HALF})})
    shutil.rmtree(term.folder / "class/ann")
    assert "0 changes" in term.grade("class")
    term.download("class", {"dee.zip": zipped({"solver.py": HALF})})
    for _ in range(2):
        term.download("class", {"dee/solver.py": RIGHT})
        assert term.scores() == {"ann": 10, "ann.zip": 4, "bob": 4, "cy": 0, "dee": 4, "dee-2": 10}
        assert "same student as dee-2" in term.state("dee")[1]


@pytest.mark.parametrize("typed", ["1042", "DoeJo_1042", "doejo"])
def test_a_student_to_remove_is_named_as_in_the_adjustments(typed, term):
    term.download("lms", canvas([Attempt("Jo Doe", "1042", {"solver.py": RIGHT})]))
    assert "doejo_1042: no longer in the class" in term.grade("--remove", typed)


def test_one_late_submission_is_graded_through_its_folder(term):
    write_folder(term.folder, {"late/dee.zip": zipped({"solver.py": RIGHT})})
    assert term.refuses("late/dee.zip").endswith("grader grade late")


def test_a_first_download_of_another_assignment_gives_no_grades(term):
    shutil.rmtree(term.out)
    write_folder(term.folder / "lms", canvas(Attempt(n, u, {"solver.py": WRONG}) for n, u in ("A1", "B2")))
    assert "another assignment" in term.refuses("lms", "--lab", "lab")
    term.hand_in("plain", ann=WRONG, bob=WRONG)
    term.grade("plain", "--lab", "lab")
    assert "another assignment" in term.state("ann")[1]


@pytest.mark.parametrize("name", ["1042", "doejo_1042"])
def test_mail_beside_a_download_is_the_same_students_work(name, term):
    term.download("lms", {"doejo_1042_5001_solver.py": HALF, "rayeli_1043_5002_solver.py": HALF})
    term.marks.write_text(HEADER + "1042,total,5,\n")
    for _ in range(2):
        term.download("lms", {f"{name}/solver.py": RIGHT})
        assert len(term.scores()) == 5 and term.scores()["doejo_1042"] == 10
        assert term.held() == {("doejo_1042", "total")}


@pytest.mark.parametrize("name", ["doejo", "Jo Doe", "1042 (1)", "fix_1042"])
def test_mail_under_a_name_like_a_students_holds_both_and_takes_no_mark(name, term):
    term.download("lms", {"doejo_1042_5001_solver.py": HALF})
    term.marks.write_text(HEADER + "doejo,small,1,\n")
    for _ in range(2):
        term.download("late", {f"{name}/solver.py": RIGHT})
        assert (term.scores()["doejo_1042"], term.scores()[name]) == (1, 10)
        assert all("same student" in term.state(one)[1] for one in (name, "doejo_1042"))


def test_a_gradescope_student_who_gains_an_id_stays_one_student(term):
    for day, user, program in ((1, "1042@example.edu", HALF), (2, "1042", RIGHT)):
        term.download(f"day{day}", gradescope([Attempt("Jo Doe", user, {"solver.py": program}, day=day)]))
    jo = results(term.out)["jodoe_1042@example.edu"]
    assert (jo["score"], jo["lms_id"], jo["needs_person"], len(term.scores())) == (10, "1042", [], 4)


def test_work_that_is_renamed_is_taken_back_from_the_first_student(term):
    term.download("late", {"bob/solver.py": RIGHT + "# by Dee\n"})
    term.grade("late", "--prefer", "bob")
    (term.folder / "late/bob").rename(term.folder / "late/dee")
    term.grade("late")
    assert term.state("dee") == (10, "") and term.scores()["bob"] == 4
    assert "under another name" in term.state("bob")[1]
    assert "holds the work of bob" in term.refuses("late", "--prefer", "bob")
    term.grade("class", "--prefer", "bob")
    assert term.state("bob") == (4, "")


def test_a_student_who_is_taken_off_a_gradescope_submission_needs_review(term):
    al, jo = Attempt("Al Kim", "1043", {"solver.py": RIGHT}), Attempt("Jo Doe", "1042", {})
    term.download("first", gradescope([[al, jo]]))
    assert term.state("jodoe_1042") == (10, "")
    term.download("second", gradescope([al]))
    assert "no longer under their name" in term.state("jodoe_1042")[1] and term.state("alkim_1043") == (
        10,
        "",
    )


def test_a_mistyped_id_on_gradescope_replaces_nobodys_work(term):
    term.download("a", gradescope([Attempt("Al Kim", "1042", {"solver.py": RIGHT})]))
    export = gradescope([Attempt("Ed Fox", "1042", {"solver.py": HALF}, day=2)])
    term.download("b", {name: text.replace("1042@", "ed@") for name, text in export.items()})
    assert (term.scores()["alkim_1042"], term.scores()["edfox_1042"]) == (10, 4)
