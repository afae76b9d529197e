"""Scaled grades, grades without work, and the pages that go back to Moodle."""

import shutil
import zipfile
from pathlib import Path

import pytest

from grader.classroom.export.scale import scale_to
from grader.model.results import Results, Submission
from grader.support.errors import InputError
from tests.classroom.support import HEADER, RIGHT


def scaled(score, cell, raw=False):
    submission = Submission(id="ann", status="graded", score=score, max_score=56)
    return scale_to(Path("book.csv"), cell, Results(submissions=(submission,)), raw=raw).grade(submission)


@pytest.mark.parametrize(
    ("score", "cell", "grade"),
    [(46, "100.00", 82.14), (56, "10,00", 10), (7, "1", 0.13), (40.125, "56.00", 40.125), (63, "80", 90)],
)
def test_scaling(score, cell, grade):
    assert scaled(score, cell) == grade and scaled(score, cell, raw=True) == score


@pytest.mark.parametrize("cell", ["0.00", "1,000.00", "complete"])
def test_a_maximum_that_cannot_be_scaled_to_is_refused(cell):
    with pytest.raises(InputError, match="--raw"):
        scaled(46, cell)


def test_a_mark_for_a_student_who_handed_in_nothing(term):
    def exported(*options):
        said = term.run("export", "canvas", "book.csv", *options)
        return said, (term.out / "canvas.csv").read_text().splitlines()[2:]

    (term.folder / "book.csv").write_text(
        "Student,ID,SIS Login ID,Section,Lab 02: Sums (1)\nPoints Possible,,,,100.00\n"
        "Sample Bob,101,bob,A,40.00\nSample Dee,102,dee,A,\n"
    )
    term.grade("--add", "102")
    assert exported("--provisional")[1] == ["Sample Bob,101,bob,A,40"]
    term.marks.write_text(HEADER + "120,total,7,\n")
    assert "--add ID" in term.refuses("--add", "102")
    term.marks.write_text(HEADER + "102,total,7,Shown in person.\n")
    term.grade()
    said, lines = exported()
    assert lines[1] == "Sample Dee,102,dee,A,70" and "handed in nothing: 1 Sample Dee (102): 70" in said
    assert "Scaled from the lab's 10 points" in said and "becomes" not in said
    term.download("canvas", {"deesample_102_5001_solver.py": RIGHT})
    assert term.held() == {("102", "total")} and len(exported("--provisional")[1]) == 1


def test_only_students_own_pages_go_to_moodle(term):
    (term.folder / "sheet.csv").write_text(
        "Identifier,Full name,Email address,Grade,Maximum Grade\n"
        + "".join(f"Participant {n},{name},{name}@example.org,,10.00\n" for n, name in enumerate("ab", 1))
    )
    term.hand_in("mail", **{"a@example.org": RIGHT, "b@example.org": RIGHT})
    term.grade("mail")
    (staff,) = (term.out / "for-staff").glob("b_example*")
    shutil.copy(staff, term.out / "feedback")
    assert "missing or out of date" in term.run("export", "moodle", "sheet.csv")
    term.run("export", "moodle", "sheet.csv")
    with zipfile.ZipFile(term.out / "moodle-feedback.zip", "a") as archive:
        assert archive.namelist() == ["a_1_assignsubmission_file_feedback.html"]
        archive.writestr("mine.txt", "")
    assert "--force" in term.run("export", "moodle", "sheet.csv", status=2)


def test_moodle_tells_the_student_how_the_score_was_scaled(term):
    def comment(most, before):
        (term.folder / "sheet.csv").write_text(
            "ID,Name,E-Mail,Bewertung,Bestwertung,Offen,Abgabe,Bewertet,Kommentar\n"
            f"Teilnehmer/in 1,a,a@example.org,,{most},Ja,-,-,{before}\n"
        )
        term.run("export", "moodle", "sheet.csv")
        return (term.out / "moodle.csv").read_text().splitlines()[1].rpartition(",-,")[2]

    term.hand_in("mail", **{"a@example.org": RIGHT})
    term.grade("mail")
    assert comment("100.00", "") == "[10/10 scaled to 100/100]"
    with zipfile.ZipFile(term.out / "moodle-feedback.zip") as archive:
        assert b"</span> (in the gradebook: 10/10 scaled to 100/100)" in archive.read(archive.namelist()[0])
    assert comment("50.00", "Good. [4/10 scaled to 40/100]") == "Good. [10/10 scaled to 50/50]"
    assert comment("10.00", "Good. [4/10 scaled to 40/100]") == "Good."
    assert "--results" in term.run("export", "moodle", "sheet.csv", "--out", term.out, status=2)
