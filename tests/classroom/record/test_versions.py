"""Which of a student's versions counts."""

import os

import pytest

from tests.classroom.support import HALF, RIGHT, WRONG, Term
from tests.downloads import (
    Attempt,
    blackboard,
    canvas,
    moodle,
    read_folder,
    write_zip,
    zipped,
)
from tests.support import SAMPLES, results


def test_every_version_is_kept_and_an_older_download_does_not_come_back(term):
    term.hand_in("late", bob=RIGHT)
    term.grade("late")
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
    term.grade("new.zip")
    assert "older work of doejo_1042" in term.grade("old.zip") and term.state("doejo_1042") == (10, "")
    os.utime(write_zip(term.folder / "newer.zip", attempt(5007, HALF)), (500, 500))
    term.grade("newer.zip")
    assert term.state("doejo_1042") == (4, "")
    term.download("back", attempt(5009, RIGHT))
    assert term.state("doejo_1042") == (10, "")


def test_mailed_work_gives_way_only_to_a_new_upload_and_then_needs_review(term):
    term.download("first", on_canvas(5005, WRONG))
    term.download("late", {"1042/solver.py": RIGHT})
    for name, files in (("again", on_canvas(5005, WRONG)), ("before", on_canvas(5001, HALF))):
        term.download(name, files)
        assert term.state("doejo_1042") == (10, "")
    for _ in range(2):
        term.download("second", on_canvas(5009, HALF))
        assert term.scores()["doejo_1042"] == 4 and "either may be the later" in term.state("doejo_1042")[1]
    term.grade("late", "--allow-older")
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
    for program, files in ((f"import extra\n{WRONG}", {"dee/extra.py": "x = 1\n"}), (HALF, {})):
        term.download(f"late{len(files)}", {"dee/solver.py": program, **files})
    assert term.state("dee") == (4, "")
