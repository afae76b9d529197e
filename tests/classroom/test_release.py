"""Lab folders, results and marks that the first release wrote open whole."""

import shutil

import pytest

from grader.classroom.adjustments import digest_of_marks
from grader.model import results as results_file
from tests.support import ROOT, flat, grader, results

RELEASE = ROOT / "tests/release"


def stored(kind, tmp_path):
    return shutil.copytree(RELEASE / kind, tmp_path / kind)


def grades(folder):
    def points(entry):
        return [(row["id"], row["points"], row["adjusted"]) for row in entry["tests"] + entry["review"]]

    return {
        name: (entry["score"], entry["comments"], points(entry), [q["row"] for q in entry["needs_person"]])
        for name, entry in results(folder / "results").items()
    }


@pytest.mark.parametrize("kind", ["maze", "lines"])
def test_a_regrade_gives_the_same_grades_and_keeps_every_mark(kind, tmp_path):
    here = stored(kind, tmp_path)
    marks = here / "results/adjustments.csv"
    assert digest_of_marks(marks) == results_file.load(here / "results/results.json").adjustments
    typed = marks.read_bytes()
    for arguments in (["class", "--lab", "lab"], []):
        done = grader("grade", *arguments, cwd=here)
        assert done.returncode == 0 and "0 changes" in done.stdout, done.stdout + done.stderr
        assert grades(here) == grades(RELEASE / kind) and marks.read_bytes() == typed
        assert not (here / "results/record/edited").exists()


def test_a_forgotten_lab_is_refused(tmp_path):
    here = stored("maze", tmp_path)
    done = grader("grade", "class", cwd=here)
    assert done.returncode == 2 and "--lab" in done.stderr and grades(here) == grades(RELEASE / "maze")


def test_deleted_marks_come_back_from_the_results(tmp_path):
    here = stored("maze", tmp_path)
    (here / "results/adjustments.csv").unlink()
    assert "put back" in grader("grade", "--lab", "lab", cwd=here).stdout
    assert grades(here) == grades(RELEASE / "maze")


def test_marks_belong_to_the_work_in_the_results(tmp_path):
    here = stored("lines", tmp_path)
    shutil.copy(here / "class/dee/solver.py", here / "class/eli")
    grader("grade", "class", "--lab", "lab", cwd=here)
    eli = results(here / "results")["eli"]
    assert eli["score"] == 10 and eli["needs_person"][0]["held"]


def test_absent_students_keep_their_results_until_the_tests_change(tmp_path):
    here = stored("lines", tmp_path)
    (here / "late").mkdir()
    shutil.move(here / "class/dee", here / "late/fay")
    assert grader("grade", "late", "--lab", "lab", cwd=here).returncode == 0
    assert {name: grade[0] for name, grade in grades(here).items()} == {"dee": 10, "eli": 6.5, "fay": 10}
    (here / "lab/fixtures/small.txt").write_text("1 2 4\n")
    grader("expected", "--lab", "lab", cwd=here)
    assert "before the lab's tests changed" in flat(grader("grade", cwd=here).stdout)
    assert [name for name, grade in grades(here).items() if grade[3]] == ["dee", "eli"]
    grader("grade", "class", cwd=here)
    assert [name for name, grade in grades(here).items() if grade[3]] == ["dee"]


def test_an_export_needs_no_regrade(tmp_path):
    here = stored("lines", tmp_path)
    (here / "book.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,Sums (1)\nPoints Possible,,,,,10\nEli,7,,eli,A,\n"
    )
    done = grader("export", "canvas", "book.csv", "--assignment", "Sums", cwd=here)
    assert done.returncode == 0 and "6.5" in (here / "results/canvas.csv").read_text(), done.stderr
