"""Recognising a class folder or an LMS download, and who handed in what."""

import os
import pickle

import pytest

from grader.intake import open_class, read_sources
from grader.support.errors import InputError, UnreadableError
from tests import downloads
from tests.downloads import OTHER_PROGRAM, PROGRAM, Attempt, under, write_folder, write_zip, zipped

CLASS = [
    Attempt("Test Student", "101", PROGRAM),
    Attempt("Test Student", "102", {"lab7.zip": zipped(OTHER_PROGRAM)}),
    Attempt("Zoë O'Sample", "103", {}),
]
PACKINGS = {
    "folder": lambda path, files: write_folder(path, files),
    "zip": lambda path, files: write_zip(path.with_suffix(".zip"), files),
    "wrapped zip": lambda path, files: write_zip(path, {**under("a/b/", files), "__MACOSX/a/._b": ""}),
    "wrapped folder": lambda path, files: write_folder(path, under("all/", files)),
    "tar": lambda path, files: write_folder(path, {"c.tgz": downloads.tarred(files)}) / "c.tgz",
}


@pytest.fixture
def roster_of(tmp_path):
    scratch = write_folder(tmp_path / "scratch", {})
    return lambda files, packing="zip": open_class(PACKINGS[packing](tmp_path / "class", files), scratch)


def read(upload):
    return read_sources(pickle.loads(pickle.dumps(upload)), ("c++",), {})


def ids(roster):
    return [upload.student.id for upload in roster.uploads]


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard", "brightspace", "gradescope"])
def test_each_platform_in_each_packing(platform, packing, roster_of):
    roster = roster_of(getattr(downloads, platform)(CLASS), packing)
    first, second, third = sorted(roster.uploads, key=lambda upload: upload.student.lms_id)
    assert roster.platform == first.student.platform == platform
    assert first.student.id == ("studenttest_101" if platform == "canvas" else "teststudent_101")
    assert [upload.student.lms_id for upload in (first, second, third)] == ["101", "102", "103"]
    assert (read(first).files, read(second).files) == (PROGRAM, OTHER_PROGRAM)
    with pytest.raises(UnreadableError, match=r"text or a link|only text\.html"):
        read(third)


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_plain_class_keeps_everybody(packing, roster_of):
    files = {**under("ann/", PROGRAM), **under("build/", PROGRAM), "ann.zip": zipped(OTHER_PROGRAM)}
    files |= {
        "Ann.zip": b"",
        "bo.rar": downloads.RAR,
        "cy.cpp": "int main() {}",
        "di.pdf": "",
        ".DS_Store": "",
    }
    roster = roster_of({**files, "eve_1_2_lab.zip": zipped(PROGRAM)}, packing)
    assert (roster.platform, ids(roster)) == (
        "folder",
        ["Ann", "ann", "ann.zip", "bo", "build", "cy", "eve_1_2_lab"],
    )
    assert roster.skipped == ("di.pdf: not a folder, an archive or a program",)
    assert [read(upload).files for upload in roster.uploads[1:3]] == [PROGRAM, OTHER_PROGRAM]


@pytest.mark.parametrize(
    "names",
    [
        ["lab_2024_10_ann", "lab_2024_10_bo"],
        ["ann_2024_10_lab", "bo_2024_11_lab"],
        ["cs_235_1001_ann", "cs_235_1002_bo"],
        ["submission_1", "submission_2"],
        ["ann_10_30_maze", "bob_10_31_maze", "cy_11_1_maze"],
        ["ann_10_30_maze", "cy_11_1_maze"],
        ["ann_10_30_2026_maze"],
        ["ann_20261030_1412_maze", "bo_20261031_1130_maze"],
        ["ann_1001_235_maze", "bo_1002_235_maze"],
        ["ann_235_1001_maze", "bo_235_1002_maze", "cy_236_1003_maze", "di_237_1004_maze"],
        ["cs_235_1001_ann", "cs_235_1002_bo", "cs_236_1003_cy", "cs_237_1004_di"],
        ["cs_235_1001_ann", "cs_235_1002_bo", "ee_236_1003_cy"],
        ["lab_7_1001_maze", "lab_7_1002_maze"],
        ["2026-10 - Ann - Lab 7 2026", "2026-11 - Bo - Lab 7 2026"],
    ],
)
@pytest.mark.parametrize("suffix", [".zip", ".cpp"])
def test_names_that_only_resemble_an_lms(names, suffix, roster_of):
    content = zipped(PROGRAM) if suffix == ".zip" else "int main() {}"
    roster = roster_of({name + suffix: content for name in names})
    assert (roster.platform, ids(roster)) == ("folder", names)


@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard", "brightspace"])
@pytest.mark.parametrize("size", [1, 3])
def test_a_stray_student_beside_a_download_is_graded(platform, size, roster_of):
    strays = {**under("xi/", PROGRAM), "yo_10_30_lab.zip": zipped(PROGRAM), "zed.cpp": "int main() {}"}
    roster = roster_of({**getattr(downloads, platform)(CLASS[:size]), **strays, "notes/a.txt": ""})
    plain = [upload.student.id for upload in roster.uploads if upload.student.platform == "folder"]
    assert (roster.platform, len(roster.uploads), plain) == (
        platform,
        size + 3,
        ["xi", "yo_10_30_lab", "zed"],
    )
    assert any(entry.startswith("notes:") for entry in roster.skipped)


@pytest.mark.parametrize("platform", ["canvas", "moodle", "gradescope"])
@pytest.mark.parametrize("form", ["zip", "folder", "both"])
def test_a_whole_download_beside_a_stray_student(platform, form, roster_of):
    download, files = getattr(downloads, platform)(CLASS), dict(under("zed/", PROGRAM))
    files |= {} if form == "zip" else under("all/", download)
    files |= {} if form == "folder" else {"all.zip": zipped(download)}
    roster = roster_of(files, "folder")
    assert sorted(upload.student.lms_id for upload in roster.uploads) == ["", "101", "102", "103"]


def test_a_download_that_someone_has_worked_in(roster_of):
    files = dict.fromkeys(["a_1_511_l.zip", "b_2_512_l.zip", "b_2_512_l (1).zip"], zipped(PROGRAM))
    files |= {**under("a_1_511_l/", PROGRAM), **under("b_2_512_l/", PROGRAM)}
    files |= under("results/", {"results.json": "", "grades.csv": "", "report.html": "", "record/a.cpp": ""})
    assert ids(roster_of(files, "folder")) == ["a_1", "b_2"]


@pytest.mark.parametrize(
    ("entries", "wanted"),
    [
        (["team_1_1042_5001_main.cpp", "team_1_1042_5002_Maze.h"], ["team_1_1042"]),
        (["team_1_1042_5001_lab.zip"], ["team_1_1042"]),
        (
            ["team_1_LATE_1042_5001_lab.zip", "lab_7_team_2_1043_5002_l.zip"],
            ["lab_7_team_2_1043", "team_1_1042"],
        ),
        (["team_101_1042_5001_l.zip", "team_102_1043_5002_l.zip"], ["team_101_1042", "team_102_1043"]),
        (["red_101_1042_5001_l.zip", "blue_1043_5002_l.zip"], ["blue_1043", "red_101_1042"]),
        (["lee_1042_5001_lab_7_2_main.cpp", "lee_1042_5002_lab_7_2_Maze.h"], ["lee_1042"]),
        (["lee_7_5001_235_main.cpp", "lee_7_5002_235_Maze.h"], ["lee_7"]),
        (["lee_1042_5001_235_lab.zip"], ["lee_1042"]),
        (["lee_1042_5001_20261030_lab.zip"], ["lee_1042"]),
        (["lee_1042_5001_770001_lab.zip", "ray_1043_5002_770002_lab.zip"], ["lee_1042", "ray_1043"]),
        (["lee_7_5001_770001_lab.zip", "ray_8_5002_lab.zip"], ["lee_7", "ray_8"]),
        (["lee_1042_5001_Maze.h", "ray_1042_5002_Maze.h"], ["lee_1042", "ray_1042"]),
        (["lee_1_501_a.zip", "lee_1_502_b.zip", "ray_2_503_a.zip", "ray_2_504_b.zip"], ["lee_1", "ray_2"]),
    ],
)
def test_canvas_names_that_hold_other_numbers(entries, wanted, roster_of):
    roster = roster_of(dict.fromkeys(entries, ""))
    assert (roster.platform, ids(roster)) == ("canvas", wanted)
    assert [upload.student.lms_id for upload in roster.uploads] == [name.split("_")[-1] for name in wanted]
    assert not any(upload.concerns for upload in roster.uploads)


def test_a_canvas_id_that_nothing_settles_goes_to_manual_review(roster_of):
    (upload,) = roster_of({"red_101_1042_5001_lab.zip": zipped(PROGRAM)}).uploads
    assert "user 101, but may be from user 1042" in read(upload).concerns[0]


def test_moodle_folders_of_teams_stay_apart(roster_of):
    folders = ["Default group", "Red_12", "Ann Lee_12", "Blue-Bo Ray_13"]
    roster = roster_of({f"{folder}_assignsubmission_file/main.cpp": "" for folder in folders})
    assert ids(roster) == ["annlee_12", "blueboray_13", "defaultgroup", "red_12"]


def test_a_folder_with_only_the_zipped_download(roster_of):
    assert roster_of({"submissions.zip": zipped(downloads.canvas(CLASS))}, "folder").platform == "canvas"


@pytest.mark.parametrize(
    "files", [under("ann/", PROGRAM), under("ann/lab/", PROGRAM), {"ann.zip": zipped(PROGRAM)}]
)
def test_a_class_of_one(files, roster_of):
    assert ids(roster_of(files, "folder")) == ["ann"]


@pytest.mark.parametrize("packing", ["folder", "zip", "wrapped zip"])
@pytest.mark.parametrize(
    "files",
    [
        PROGRAM,
        downloads.MESSES["clion"](PROGRAM),
        downloads.MESSES["old_zip"](PROGRAM),
        downloads.MESSES["visual_studio"](PROGRAM),
        {"src/main.cpp": "", "include/Maze.h": ""},
        {"solver.py": ""},
        {**PROGRAM, "inputs/a.txt": "", "outputs/a.txt": ""},
    ],
)
def test_one_submission_is_no_class(files, packing, roster_of):
    with pytest.raises(InputError, match="grader check"):
        roster_of(files, packing)


def test_a_solution_beside_the_students_is_still_a_class(roster_of):
    assert {"ann", "bo"} <= set(
        ids(roster_of({**PROGRAM, **under("ann/", PROGRAM), **under("bo/", PROGRAM)}))
    )


@pytest.mark.parametrize("files", [{}, {"a.txt": ""}])
def test_nothing_there(files, roster_of):
    with pytest.raises(InputError, match="no submissions"):
        roster_of(files)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped(PROGRAM)[:99], "truncated"),
        (zipped({"ann.zip": zipped(PROGRAM), "bo.zip": bytes(999)}, method=0)[:-500], "truncated"),
        (b"", "empty"),
        (downloads.RAR, "RAR"),
        (b"a", "not a zip"),
    ],
    ids=["cut", "cut after a student's zip", "empty", "rar", "text"],
)
def test_a_broken_download_gets_advice_for_an_instructor(data, cause, tmp_path):
    with pytest.raises(InputError, match=f"{cause}.*Download it again") as refusal:
        open_class(write_folder(tmp_path, {"c.zip": data}) / "c.zip", tmp_path)
    assert "hand" not in str(refusal.value).lower().partition("as a class")[2]


def test_the_output_folder_is_no_student_but_an_empty_folder_is(tmp_path):
    folder = write_folder(tmp_path / "class", {"ann/": "", "bo/a.cpp": "", "out/run/results.json": ""})
    assert ids(open_class(folder, tmp_path, (folder / "out" / "run",))) == ["ann", "bo"]


def test_ids_are_clean_and_distinct(roster_of):
    names = [os.fsdecode(b"a\xff"), os.fsdecode(b"a\xfe"), "b\x1b\n"]
    roster = roster_of({f"{name}/main.cpp": "int x;" for name in names}, "folder")
    assert ids(roster) == ["a\ufffd", "a\ufffd-2", "b\ufffd "]


def test_an_escaping_path_costs_only_its_owner(roster_of):
    ann, bo = roster_of({"ann/../bo/main.cpp": "", **under("bo/", PROGRAM)}).uploads
    assert read(bo).files == PROGRAM
    with pytest.raises(UnreadableError, match="outside"):
        read(ann)


def test_canvas_names(roster_of):
    names = ["a_LATE_1_511_x_2_3_y.zip", "LATE_anon_2_512_l.zip", "anon_Xk3f9_513_l.zip", "_4_514_l.zip"]
    roster = roster_of(dict.fromkeys([*names, "de_la_b_5_link.html", "team7_6_516_l.zip"], ""))
    found = {upload.student.id: upload.student.late for upload in roster.uploads}
    assert found == {
        "a_1": True,
        "anon_2": True,
        "anon_Xk3f9": False,
        "4": False,
        "de_la_b_5": False,
        "team7_6": False,
    }


@pytest.mark.parametrize("mark", ["-1", "-12", "-0b5e1c9a-77aa-4c1d-9e0f-123456789abc", " (1)-1"])
def test_canvas_files_get_their_names_back(mark, roster_of):
    again = {name.replace(".", mark + "."): text for name, text in PROGRAM.items()}
    attempts = [
        Attempt("A B", "1", again, day=2),
        Attempt("A B", "1", OTHER_PROGRAM),
        Attempt("C D", "2", again),
    ]
    assert [read(upload).files for upload in roster_of(downloads.canvas(attempts)).uploads] == [PROGRAM] * 2


@pytest.mark.parametrize(
    ("first", "then", "asked"),
    [
        (PROGRAM, {"lab.zip": zipped(PROGRAM)}, True),
        ({"lab.zip": zipped(PROGRAM)}, {"Maze.cpp": PROGRAM["Maze.cpp"]}, True),
        ({"lab.zip": zipped(PROGRAM)}, PROGRAM, False),
    ],
)
def test_canvas_asks_when_the_last_upload_is_not_the_graded_one(first, then, asked, roster_of):
    attempts = [Attempt("A B", "1", first), Attempt("A B", "1", then, day=2)]
    (upload,) = roster_of(downloads.canvas(attempts)).uploads
    assert any("uploaded last" in concern for concern in read(upload).concerns) == asked


def test_canvas_leaves_numbered_files_that_are_meant(roster_of):
    files = {"part-1.cpp": '#include "grid-3.h"\nint main() {}', "part-2.cpp": "int f();", "grid-3.h": ""}
    assert read(roster_of(downloads.canvas([Attempt("A B", "1", files)])).uploads[0]).files == files


@pytest.mark.parametrize("platform", ["canvas", "blackboard", "brightspace", "gradescope"])
def test_the_latest_attempt_is_graded(platform, roster_of):
    attempts = [
        Attempt("A B", "1", {"lab-1.zip": zipped(PROGRAM)}, day=10),
        Attempt("A B", "1", {"lab.zip": zipped(OTHER_PROGRAM)}, day=9),
    ]
    (upload,) = roster_of(getattr(downloads, platform)(attempts)).uploads
    sources = read(upload)
    assert (sources.files, sources.concerns) == (PROGRAM, ())
    assert "latest" in sources.notes[0]


@pytest.mark.parametrize("packing", ["folder", "zip"])
@pytest.mark.parametrize(
    ("last", "concern"), [({"a.pdf": ""}, "earlier"), ({"main.cpp": "int x;"}, "only some")]
)
def test_an_incomplete_last_attempt_needs_manual_review(last, concern, packing, roster_of):
    attempts = [Attempt("A B", "1", PROGRAM), Attempt("A B", "1", last, day=2)]
    assert concern in read(roster_of(downloads.brightspace(attempts), packing).uploads[0]).concerns[0]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Sep 24, 2024 1226 AM", "Sep 24, 2024 926 AM"),
        ("Sep 24, 2024 926 PM", "Sep 24, 2024 1001\u202fPM"),
        ("30 September 2024 23_10", "1 October 2024 09_10"),
        ("Dec 31, 2024 1159 PM", "Jan 1, 2025 1201 AM"),
    ],
)
def test_brightspace_dates_in_a_flat_download(earlier, later, roster_of):
    files = {
        **under(f"1-2 - A - B - {earlier} - ", OTHER_PROGRAM),
        **under(f"1-2 - A - B - {later} - ", PROGRAM),
    }
    (upload,) = roster_of(files).uploads
    assert (upload.student.name, read(upload).files, upload.concerns) == ("A - B", PROGRAM, ())


@pytest.mark.parametrize("separator", ["/", "_"])
def test_other_moodle_layouts(separator, roster_of):
    assert read(roster_of(downloads.moodle(CLASS, separator)).uploads[0]).files == PROGRAM


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard_user_names_with_underscores(receipts, roster_of):
    files = downloads.blackboard([Attempt("A B", "a_b", PROGRAM), Attempt("C D", "cd", PROGRAM)])
    files = {name: content for name, content in files.items() if receipts or not name.endswith(".txt")}
    assert [upload.student.lms_id for upload in roster_of(files).uploads] == ["a_b", "cd"]


def test_gradescope_groups_and_unlisted_submissions(roster_of):
    files = downloads.gradescope([[Attempt("A B", "007", PROGRAM), Attempt("C D", "cd@example.edu", {})]])
    roster = roster_of({**files, **under("assignment_77_export/submission_9/", PROGRAM)})
    assert [upload.student.lms_id for upload in roster.uploads] == ["007", "cd@example.edu", ""]
    assert [read(upload).files for upload in roster.uploads] == [PROGRAM] * 3
