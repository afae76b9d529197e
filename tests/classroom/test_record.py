"""The results folder as the class's record: its students, their sources, its lab and its marks."""

import os
import shutil

import pytest
from msgspec.structs import replace

from grader.classroom import is_part_of_record
from grader.classroom.adjustments import digest_of_marks
from grader.model import results as results_file
from grader.report.changes import changes
from grader.report.pages import class_page, feedback_page
from tests.downloads import Attempt, canvas, write_folder, write_zip
from tests.support import ROOT, edit, flat, grader, results

SUMS = ROOT / "tests/release/lines"  # a lab of two rows, worth 4 and 6, that is quick to grade
RIGHT, HALF = ((SUMS / f"class/{name}/solver.py").read_text() for name in ("dee", "eli"))
WRONG = "print('Hello')\n"
HEADER = "student,row,points,comment\n"


class Course:
    def __init__(self, folder):
        self.folder, self.out, self.marks = folder, folder / "results", folder / "results/adjustments.csv"

    def grade(self, *arguments, status=0):
        done = grader("grade", *arguments, cwd=self.folder)
        assert done.returncode == status, done.stdout + done.stderr
        return flat(done.stdout + done.stderr)

    def refuses(self, *arguments):
        before = self.files()
        said = self.grade(*arguments, status=2)
        assert self.files() == before
        return said

    def files(self):
        found = (path for path in self.folder.rglob("*") if path.is_file() and ".state" not in path.parts)
        return {path: path.read_bytes() for path in found}

    def hand_in(self, folder, **programs):
        write_folder(self.folder / folder, {f"{name}/solver.py": text for name, text in programs.items()})

    def scores(self):
        return {name: entry["score"] for name, entry in results(self.out).items()}

    def held(self):
        return {
            (name, q["row"]) for name, s in results(self.out).items() for q in s["needs_person"] if q["held"]
        }


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    shutil.copytree(SUMS / "lab", course.folder / "lab")
    course.hand_in("class", ann=RIGHT, bob=HALF)
    write_folder(course.folder / "class", {"cy/note.txt": "Tomorrow."})
    course.grade("class", "--lab", "lab")
    return course.folder


@pytest.fixture
def course(first_run, tmp_path):
    return Course(shutil.copytree(first_run, tmp_path / "course"))


def test_a_straggler_is_added_and_the_rest_follow_the_lab_from_their_kept_sources(course):
    course.hand_in("late", dee=WRONG)
    assert "1 submission, and 3 from earlier runs" in course.grade("late")
    assert course.scores() == {"ann": 10, "bob": 4, "cy": 0, "dee": 0}
    for gone in ("class", "late", "results/.state"):
        shutil.rmtree(course.folder / gone)
    (course.folder / "lab/fixtures/negative.txt").write_text("5 9\n")
    grader("expected", "--lab", course.folder / "lab")
    assert "bob: 4 -> 10 (the lab changed)" in course.grade()
    assert len(list((course.out / "feedback").iterdir())) == 4


def test_every_version_is_kept_and_an_older_download_does_not_come_back(course):
    course.hand_in("late", bob=RIGHT)
    course.grade("late")
    assert [(course.out / f"record/sources/bob/{n}/solver.py").read_text() for n in (1, 2)] == [HALF, RIGHT]
    assert "older work of bob" in course.grade("class")
    assert course.scores()["bob"] == 10 and not results(course.out)["bob"]["needs_person"]
    course.hand_in("elsewhere", bob=HALF)  # perhaps he went back to it
    course.grade("elsewhere")
    assert course.scores()["bob"] == 10 and results(course.out)["bob"]["needs_person"]
    course.grade("elsewhere", "--allow-older")
    assert course.scores()["bob"] == 4 and not results(course.out)["bob"]["needs_person"]


def test_an_edit_that_is_undone_in_place_counts_again(course):
    for program, score in ((RIGHT, 10), (HALF, 4)):
        course.hand_in("class", bob=program)
        said = course.grade("class")
        assert course.scores()["bob"] == score
    assert "earlier version of their work counts again for bob" in said


def test_a_kept_file_that_someone_edited_is_never_graded(course):
    (course.out / "record/sources/bob/1/solver.py").write_text(RIGHT)
    course.grade()
    assert course.scores()["bob"] == 4
    course.grade("class")
    assert (course.out / "record/sources/bob/2/solver.py").read_text() == HALF


def test_a_student_is_known_by_the_platforms_id(course):
    def download(name, student, program, time):
        files = canvas([Attempt(student, "1042", {"solver.py": program}), Attempt("Eli Ray", "1043", {})])
        os.utime(write_zip(course.folder / name, files), (time, time))
        return name

    course.grade(download("1.zip", "Jo Doe", HALF, 2000))
    course.grade(download("2.zip", "Jo Roe", RIGHT, 3000))
    assert "older work" in course.grade(download("0.zip", "Jo Doe", WRONG, 1000))
    (jo,) = (entry for entry in results(course.out).values() if entry["lms_id"] == "1042")
    assert (jo["id"], jo["name"], jo["score"], len(jo["needs_person"])) == ("doejo_1042", "roejo", 10, 1)
    (course.folder / "mail").mkdir()
    write_zip(course.folder / "mail/1043.zip", {"solver.py": RIGHT})
    course.grade("mail")
    eli = results(course.out)["rayeli_1043"]
    assert (eli["score"], eli["platform"], len(course.scores())) == (10, "canvas", 5)


def test_an_unrelated_folder_changes_nothing(course):
    write_folder(course.folder / "photos", {"summer/a.jpg": "JFIF"})
    assert "holds no programs" in course.refuses("photos")
    course.hand_in("next_lab", ann=WRONG, bob=WRONG + "#", cy=WRONG + "##")
    assert "another assignment" in course.refuses("next_lab")
    course.grade("next_lab", "--allow-unrelated")
    assert course.scores()["ann"] == 0


def test_removing_a_student_takes_an_option_and_keeps_their_work(course):
    course.marks.write_text(HEADER + "bob,total,7,\n")
    assert "in this download" in course.refuses("class", "--remove", "bob")
    assert "no student" in course.refuses("--remove", "rob")
    assert "bob: no longer in the class" in course.grade("--remove", "bob")
    course.grade()
    assert "bob" not in course.scores() and not (course.out / "feedback/bob.html").exists()
    assert (course.out / "record/sources/bob/1/solver.py").exists()
    course.grade("class")
    assert course.scores()["bob"] == 7


def test_another_lab_takes_an_option_and_holds_the_marks(course):
    course.marks.write_text(HEADER + "bob,negative,3,\n")
    course.grade()
    other = shutil.copytree(course.folder / "lab", course.folder / "other")
    (other / "fixtures/negative.txt").write_text("7 -2\n")
    grader("expected", "--lab", other)
    assert "has other tests" in course.refuses("class", "--lab", other)
    edit(course.folder / "lab/lab.toml", "Lab 02", "Lab 03")
    assert 'is "Lab 03: Sums"' in course.refuses("class")
    course.grade("class", "--lab", other, "--switch-lab")
    assert course.held() == {("bob", "negative")}


def test_the_copy_stands_in_for_a_lab_that_has_gone(course, tmp_path):
    course.grade()
    shutil.rmtree(course.folder / "lab")
    moved = Course(tmp_path)
    shutil.move(course.out, moved.out)
    assert "the kept copy" in moved.grade() and moved.scores() == {"ann": 10, "bob": 4, "cy": 0}


def test_a_mark_is_held_for_new_work_until_it_is_confirmed(course):
    edit(course.marks, "cy,total,,", "cy,total,0,Nothing to grade")
    course.hand_in("class", cy=RIGHT)  # the mark was typed before this was ever graded
    assert 'on the line "total (2)"' in course.grade("class")
    unconfirmed = course.marks.read_bytes()
    edit(course.marks, "Nothing to grade", "No program")
    course.grade("class")
    cy = results(course.out)["cy"]
    assert course.held() == {("cy", "total")} and (cy["score"], cy["comments"]) == (10, [])
    edit(course.marks, "cy,total (2),,", "cy,total (2),0,")
    course.grade()
    cy = results(course.out)["cy"]
    assert (cy["score"], cy["comments"], cy["needs_person"]) == (0, ["No program"], [])
    assert digest_of_marks(course.marks) == results_file.load(course.out / "results.json").adjustments
    course.marks.write_bytes(unconfirmed)
    course.grade()
    assert course.held() == {("cy", "total")}
    shutil.rmtree(course.out / "record")
    course.grade("class", "--lab", "lab")
    assert course.held() == {("cy", "total")}


def test_a_held_mark_may_be_changed_or_removed(course):
    course.marks.write_text(HEADER + "cy,total,1,\nbob,total,9,\nann,small,,Tidy\n")
    course.hand_in("class", bob=HALF + "# again\n", ann=RIGHT + "# again\n")
    write_folder(course.folder / "class", {"cy/note.txt": "Next week"})
    course.grade("class")
    assert course.held() == {("cy", "total"), ("bob", "total"), ("ann", "small")}
    course.marks.write_text(HEADER + "cy,total,2,\n")
    course.grade()
    assert not course.held() and course.scores() == {"ann": 10, "bob": 4, "cy": 2}


@pytest.mark.parametrize("points", [60, 1])
def test_a_mark_is_held_when_its_maximum_changes(points, course):
    course.marks.write_text(HEADER + "ann,total,9,\nbob,small,3,\n")
    course.grade()
    edit(course.folder / "lab/lab.toml", "points = 6", f"points = {points}")
    assert f"out of 10, not {points + 4}" in course.grade()
    assert course.held() == {("ann", "total")} and course.scores() == {"ann": points + 4, "bob": 3, "cy": 0}


def test_a_total_that_hides_another_mark_is_a_conflict(course):
    course.marks.write_text(HEADER + "bob,total,3.5,\nbob,negative,5,\nann,total,9,\nann,small,3,\n")
    assert "the total of 3.5 hides the points for negative, with which the score would be 9" in course.grade()
    assert [name for name, entry in results(course.out).items() if entry["needs_person"]] == ["bob", "cy"]


def test_marks_outlive_their_file(course):
    old = course.marks.read_bytes()
    course.marks.write_text(HEADER + "bob,total,9,Well argued\n")
    course.grade()
    for lose in (course.marks.unlink, lambda: course.marks.write_text("\n")):
        lose()
        assert "put back" in course.grade() and course.scores()["bob"] == 9
    course.marks.write_bytes(old)
    assert (
        "1 mark (bob total). The file as it was before is results/record/marks/adjustments-1"
        in course.grade()
    )
    shutil.copy(course.out / "record/marks/adjustments-1.csv", course.marks)
    course.grade()
    assert results(course.out)["bob"]["comments"] == ["Well argued"]


@pytest.mark.parametrize(
    "name", ["grades.csv", "results.json", "report.html", "feedback/ann.html", "record/lab/lab.toml"]
)
def test_a_file_of_the_users_is_replaced_only_with_force(name, course):
    write_folder(course.folder / "mine", {name: "id,name\n1,Mine\n"})
    assert "--force" in course.refuses("class", "--lab", "lab", "--out", "mine")
    course.grade("class", "--lab", "lab", "--out", "mine", "--force")


@pytest.mark.parametrize("out", ["class/ann", "class/ann/results", "class/cy/a/b"])
def test_results_inside_a_submission_are_refused(out, course):
    assert "inside the submission" in course.refuses("class", "--lab", "lab", "--out", out, "--force")
    assert not (course.folder / out / ".state").exists()


def test_private_files_stay_private(course):
    course.hand_in("class", bob=RIGHT)
    course.marks.write_text(HEADER + "ann,total,9,\n")
    for private in ("class/bob/solver.py", "results/adjustments.csv", "results/grades.csv"):
        (course.folder / private).chmod(0o600)
    course.grade("class")
    for name in ("grades.csv", "record/sources/bob/2/solver.py", "record/marks/adjustments-1.csv"):
        assert (course.out / name).stat().st_mode & 0o777 == 0o600


def test_which_paths_are_part_of_the_record(course):
    (course.folder / "link").symlink_to(course.out / "record")
    assert all(
        is_part_of_record(course.folder / p, course.out) for p in ("results/grades.csv", "link/new.csv")
    )
    assert not is_part_of_record(course.out / "canvas.csv", course.out)


def test_the_compiler_is_shown_once_and_named_as_a_cause(course):
    loaded = results_file.load(course.out / "results.json")
    ann = replace(loaded.submissions[0], compiler="g++ 12")
    before = replace(loaded, submissions=(ann, replace(ann, id="twin")))
    assert class_page(before).count(b"g++ 12") == feedback_page(ann, "Lab").count(b"g++ 12") == 1
    after = replace(loaded, submissions=(replace(ann, compiler="g++ 15", score=4),))
    assert "10 -> 4 (the compiler changed from g++ 12 to g++ 15)" in changes(before, after)[0]
