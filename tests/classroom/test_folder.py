"""What `grade` may write in the results folder."""

import pytest
from msgspec.structs import replace

from grader.classroom import is_part_of_record
from grader.lab.config import read_config
from grader.model import results as results_file
from grader.report.changes import changes
from grader.report.pages import SubmissionPage, class_page
from tests.classroom.support import HEADER, RIGHT
from tests.downloads import write_folder
from tests.support import edit


@pytest.mark.parametrize(
    "name",
    [
        "grades.csv",
        "results.json",
        "report.html",
        "feedback/ann.html",
        "for-staff/ann.html",
        "record/lab/lab.toml",
    ],
)
def test_a_file_of_the_users_is_replaced_only_with_force(name, term):
    write_folder(term.folder / "mine", {name: "id,name\n1,Mine\n"})
    assert "--force" in term.refuses("class", "--lab", "lab", "--out", "mine")
    term.grade("class", "--lab", "lab", "--out", "mine", "--force")


@pytest.mark.parametrize("out", ["class/ann", "class/ann/results", "class/cy/a/b"])
def test_results_inside_a_submission_are_refused(out, term):
    assert "inside the submission" in term.refuses("class", "--lab", "lab", "--out", out, "--force")
    assert not (term.folder / out / ".state").exists()


def test_private_files_stay_private(term):
    term.hand_in("class", bob=RIGHT)
    term.marks.write_text(HEADER + "ann,total,9,\n")
    for private in ("class/bob/solver.py", "results/adjustments.csv", "results/grades.csv"):
        (term.folder / private).chmod(0o600)
    term.grade("class")
    for name in ("grades.csv", "record/sources/bob/2/solver.py", "record/marks/adjustments-1.csv"):
        assert (term.out / name).stat().st_mode & 0o777 == 0o600


def test_a_page_is_no_more_readable_than_the_sources_in_it(term):
    term.hand_in("class", dee=RIGHT)
    (term.folder / "class/dee/solver.py").chmod(0o600)
    term.grade("class")
    for folder in ("feedback", "for-staff"):
        assert (term.out / folder / "dee.html").stat().st_mode & 0o777 == 0o600
    term.grade("--remove", "dee")
    assert not list(term.out.glob("*/dee.html"))


def test_only_pages_that_change_are_drawn_and_no_source_is_coloured_twice(term, monkeypatch):
    drawn, draw = [], SubmissionPage.draw
    monkeypatch.setattr(SubmissionPage, "draw", lambda p, *a: drawn.append(p.submission.id) or draw(p, *a))
    monkeypatch.delattr("grader.report.colours.coloured")
    term.marks.write_text(HEADER + "bob,total,9,\n")
    term.grade()
    assert "bob" in drawn and "ann" not in drawn
    page = (term.out / "feedback/bob.html").read_text()
    assert "set by hand to 9" in page and 'class="source"' in page
    assert "import" not in (term.out / "results.json").read_text()


def test_which_paths_are_part_of_the_record(term):
    (term.folder / "link").symlink_to(term.out / "record")
    assert all(is_part_of_record(term.folder / p, term.out) for p in ("results/grades.csv", "link/new.csv"))
    assert not is_part_of_record(term.out / "canvas.csv", term.out)


def test_the_compiler_is_shown_once_and_named_as_a_cause(term):
    loaded = results_file.load(term.out / "results.json")
    ann = replace(loaded.submissions[0], compiler="g++ 12")
    before = replace(loaded, submissions=(ann, replace(ann, id="twin")))
    page = SubmissionPage(ann, read_config(term.folder / "lab/lab.toml")).draw(None)
    assert class_page(before).count(b"g++ 12") == page.count(b"g++ 12") == 1
    after = replace(loaded, submissions=(replace(ann, compiler="g++ 15", score=4),))
    assert "10 -> 4 (the compiler changed from g++ 12 to g++ 15)" in changes(before, after)[0]


def test_reports_that_were_edited_by_hand_are_kept(term):
    edit(term.out / "grades.csv", "graded,4,", "graded,9,")
    edit(term.out / "feedback/bob.html", "</body>", "See me.</body>")
    typed = [(term.out / name).read_bytes() for name in ("grades.csv", "feedback/bob.html")]
    said = term.grade()
    for name, content in zip(("grades-1.csv", "bob-1.html"), typed, strict=True):
        assert f"results/record/edited/{name}" in said
        assert (term.out / "record/edited" / name).read_bytes() == content
    term.hand_in("class", bob=RIGHT)
    assert "edited by hand" not in term.grade("class")


def test_a_missing_record_file_is_named(term):
    (term.out / "record/record.json").unlink()
    assert "record.json is missing" in term.refuses()
    assert "0 changes" in term.grade("class", "--lab", "lab", "--force")
