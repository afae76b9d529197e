"""Which of a student's versions counts."""

import os
import shutil
import zipfile

import pytest

from grader.classroom.export.guards import refuse_old_results
from grader.model import results as results_file
from grader.support.errors import InputError
from tests.classroom.support import HALF, RIGHT, WRONG, Term
from tests.downloads import (
    Attempt,
    blackboard,
    canvas,
    gradescope,
    moodle,
    read_folder,
    write_zip,
    zipped,
)
from tests.support import SAMPLES, edit, results


def test_every_version_is_kept_and_an_older_download_does_not_come_back(term):
    term.hand_in("late", bob=RIGHT)
    term.grade("late", "--prefer", "bob")
    assert [(term.out / f"record/sources/bob/{n}/solver.py").read_text() for n in (1, 2)] == [HALF, RIGHT]
    assert "older work of bob" in term.grade("class")
    assert term.scores()["bob"] == 10 and not results(term.out)["bob"]["needs_person"]
    term.hand_in("elsewhere", bob=HALF)  # perhaps he went back to it
    term.grade("elsewhere")
    assert term.scores()["bob"] == 10 and results(term.out)["bob"]["needs_person"]
    term.grade("elsewhere", "--allow-older")
    assert term.scores()["bob"] == 4 and not results(term.out)["bob"]["needs_person"]


def test_an_edit_that_is_undone_in_place_counts_again(term):
    for program, score in ((RIGHT, 10), (HALF, 4)):
        term.hand_in("class", bob=program)
        said = term.grade("class")
        assert term.scores()["bob"] == score
    assert "earlier version of their work counts again for bob" in said


def test_a_kept_file_that_someone_edited_is_never_graded(term):
    (term.out / "record/sources/bob/1/solver.py").write_text(RIGHT)
    term.grade()
    assert term.scores()["bob"] == 4
    term.grade("class")
    assert (term.out / "record/sources/bob/2/solver.py").read_text() == HALF


def on_canvas(attachment, program):
    return {f"doejo_1042_{attachment}_solver.py": program}


def on_blackboard(day, program):
    return blackboard([Attempt("Doe Jo", "1042", {"solver.py": program}, day=day - 5000)])


@pytest.mark.parametrize("attempt", [on_canvas, on_blackboard])
def test_the_platforms_order_decides_whatever_the_dates_of_the_files(attempt, term):
    os.utime(write_zip(term.folder / "new.zip", attempt(5005, RIGHT)), (1000, 1000))
    write_zip(term.folder / "old.zip", attempt(5001, HALF))
    write_zip(term.folder / "alike.zip", attempt(5002, RIGHT + "# first\n"))
    term.grade("new.zip")
    assert "older work of doejo_1042" in term.grade("alike.zip") and term.state("doejo_1042") == (10, "")
    for name in ("old.zip", "new.zip"):
        term.grade(name)
        assert term.scores()["doejo_1042"] == 10 and "old.zip scores 4" in term.state("doejo_1042")[1]
    os.utime(write_zip(term.folder / "newer.zip", attempt(5007, HALF)), (500, 500))
    term.grade("newer.zip")
    assert term.state("doejo_1042") == (4, "")
    term.download("back", attempt(5009, RIGHT))
    assert term.state("doejo_1042") == (10, "")
    term.grade("newer.zip")  # the command of an earlier day
    assert term.state("doejo_1042") == (10, "")


def test_preferred_work_outlasts_downloads_with_nothing_new(term):
    term.download("first", on_canvas(5001, HALF))
    term.download("second", on_canvas(5005, RIGHT))
    term.grade("first", "--prefer", "1042")
    term.download("third", on_canvas(5005, RIGHT))
    assert term.state("doejo_1042") == (4, "")


def test_later_work_that_passes_no_test_replaces_working_work_only_after_review(term):
    term.download("first", on_canvas(5001, RIGHT))
    term.download("second", on_canvas(5005, WRONG))
    assert term.scores()["doejo_1042"] == 0 and "another assignment" in term.state("doejo_1042")[1]
    term.grade("second", "--prefer", "1042")
    assert term.state("doejo_1042") == (0, "")


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_going_back_to_an_earlier_submission_on_gradescope_needs_review(order, term):
    jo = [Attempt("Jo Doe", "1042", {"solver.py": text}, day=day) for text, day in ((HALF, 3), (RIGHT, 1))]
    exports = [[jo[0]], [jo[1], Attempt("Eli Ray", "1043", {"solver.py": HALF}, day=8)]]
    for number in order:
        term.download(f"export{number}", gradescope(exports[number]))
    assert term.scores()["jodoe_1042"] == 10 and "scores 4" in term.state("jodoe_1042")[1]


@pytest.mark.parametrize("second", ["one", "two"], ids=["over the first", "beside it"])
@pytest.mark.parametrize("programs", [(HALF, RIGHT), (RIGHT, HALF)], ids=["higher", "lower"])
def test_unzipped_moodle_downloads_prove_no_order(second, programs, term):
    for name, program in zip(("one", second), programs, strict=True):
        term.download(name, moodle([Attempt("Al Kim", "31", {"solver.py": program})]))
    assert "Nothing proves" in term.state("alkim_31")[1]


def test_another_archive_under_the_same_name_proves_nothing(term):
    for program in (RIGHT, HALF):
        write_zip(term.folder / "class.zip", {"jo/solver.py": program, "al/solver.py": HALF})
        term.grade("class.zip")
    assert "Nothing proves" in term.state("jo")[1] and term.state("al") == (4, "")


def test_a_namesake_in_another_folder_needs_review_even_with_the_same_score(term):
    term.download("section2", {"ann/solver.py": RIGHT + "# another Ann\n"})
    assert "two students" in term.state("ann")[1]


def test_mailed_work_gives_way_only_to_a_new_upload_and_then_needs_review(term):
    term.download("first", on_canvas(5005, WRONG))
    term.download("late", {"1042/solver.py": RIGHT})
    assert term.scores()["doejo_1042"] == 10 and "Nothing proves" in term.state("doejo_1042")[1]
    edit(term.marks, "doejo_1042,total,,", "doejo_1042,total,10,")
    term.download("again", on_canvas(5005, WRONG))
    assert term.state("doejo_1042") == (10, "")
    for _ in range(2):
        term.download("second", on_canvas(5009, HALF))
        assert term.scores()["doejo_1042"] == 4 and "late scores 10" in term.state("doejo_1042")[1]
    term.grade("late", "--allow-older")
    term.grade("second", "--allow-older")
    assert term.state("doejo_1042") == (10, "")


@pytest.mark.parametrize(("source", "score"), [(RIGHT, 10), (HALF, 0)], ids=["its own", "another's"])
def test_an_intact_upload_replaces_only_its_own_truncated_copy(source, score, term):
    for name, data in (("whole", zipped({"solver.py": RIGHT})), ("cut", zipped({"solver.py": source})[:60])):
        term.download(name, moodle([Attempt("Al Kim", "31", {"lab.zip": data})]))
    assert term.scores()["alkim_31"] == 0
    term.grade("whole")
    assert term.scores()["alkim_31"] == score and bool(term.state("alkim_31")[1]) == (not score)


def test_an_upload_of_only_the_changed_file_needs_review(tmp_path):
    term, files = Term(tmp_path), read_folder(SAMPLES / "does_not_compile")
    term.download("first", canvas([Attempt("Jo Doe", "1042", files)]))
    assert term.state("doejo_1042") == (0, "")
    for number in (1, 2):
        changed = (SAMPLES / "correct_split/Maze.cpp").read_text() + f"// {number}\n"
        term.download(f"later{number}", {f"doejo_1042_910000{number}_Maze-{number}.cpp": changed})
        assert "lacks Maze.h and main.cpp" in term.state("doejo_1042")[1]


def test_fewer_files_need_no_review_if_the_program_runs(term):
    term.download("late", {"dee/solver.py": f"import extra\n{WRONG}", "dee/extra.py": "x = 1\n"})
    term.download("late", {"dee/solver.py": HALF})
    assert term.state("dee") == (4, "")


def test_work_in_an_unknown_order_needs_review(term):
    term.download("new", on_canvas(5005, RIGHT))
    shutil.rmtree(term.out / "record")  # as the release left it
    write_zip(term.folder / "old.zip", on_canvas(5001, HALF))
    write_zip(term.folder / "next.zip", on_canvas(5003, HALF + "# again\n"))
    for arguments in (["old.zip", "--lab", "lab"], ["next.zip"], []):
        term.grade(*arguments)
        assert "Nothing proves" in term.state("doejo_1042")[1]
    term.grade("new")
    assert term.state("doejo_1042") == (10, "")


@pytest.mark.parametrize(("day", "asks"), [(1, True), (5, True), (9, False)])
@pytest.mark.parametrize("name", ["a.zip", "b.zip"])
def test_a_moodle_archive_is_later_only_by_the_dates_within_it(name, day, asks, term):
    for file, program, packed, saved in (("a.zip", RIGHT, 5, 1000), (name, HALF, day, 9000)):
        with zipfile.ZipFile(term.folder / file, "w") as archive:
            for entry, text in moodle([Attempt("Al Kim", "31", {"solver.py": program})]).items():
                archive.writestr(zipfile.ZipInfo(entry, (2024, 9, packed, 0, 0, 0)), text)
        os.utime(term.folder / file, (saved, saved))
        term.grade(file)
    assert term.scores()["alkim_31"] == (10 if day < 5 else 4) and bool(term.state("alkim_31")[1]) == asks


def test_work_that_only_the_results_know_is_not_rolled_back(term):
    """Version 0.1.0 may grade a resubmission into the folder, and writes no record."""
    saved = (record := term.out / "record/record.json").read_bytes()
    term.download("later", {"bob/solver.py": RIGHT})
    record.write_bytes(saved)
    term.grade()
    assert term.scores()["bob"] == 10


def test_a_blackboard_download_of_another_assignment_is_refused(term):
    term.download("lab7", blackboard([Attempt("Jo Doe", "jo", {"solver.py": RIGHT}, day=1)], "Lab 07"))
    later = [Attempt("Jo Doe", "jo", {"solver.py": HALF}, day=9)]
    write_zip(term.folder / "other.zip", blackboard(later, "Lab 07 Practice"))
    assert '"Lab 07 Practice", not "Lab 07"' in term.refuses("other.zip")
    term.grade("other.zip", "--allow-unrelated")


def test_results_from_before_the_latest_work_are_not_exported(term):
    old = results_file.load(term.out / "results.json")
    refuse_old_results(old, term.out)
    term.download("class", {"bob/solver.py": RIGHT})
    with pytest.raises(InputError, match="work of bob"):
        refuse_old_results(old, term.out)
