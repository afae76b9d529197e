"""From a messy download to a gradebook."""

import csv
import shutil
from pathlib import Path

import pytest

from grader.cli import export as commands
from grader.cli.arguments import make_parser
from grader.support.errors import InputError
from tests import downloads
from tests.downloads import Attempt
from tests.support import (
    SAMPLES,
    SCORES,
    edit,
    grader,
    results,
)

CANVAS_HEAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 07 quiz (11),Lab 07: 3D Maze (12),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,56.00,(read only)
"""
MOODLE_HEAD = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)
MOODLE_GERMAN = (
    "ID;Vollständiger Name;Matrikelnummer;E-Mail-Adresse;Status;Bewertung;Bestwertung;"
    "Bewertung kann geändert werden;"
    "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\n"
)


def sample(name):
    return downloads.read_folder(SAMPLES / name)


def canvas_gradebook(users):
    return CANVAS_HEAD + "".join(
        f'"Sample, {user}",{user},s{user},login{user},Section 1,,,\n' for user in users
    )


def rows(path, separator=","):
    return list(csv.reader(path.read_text().splitlines(), delimiter=separator))


@pytest.mark.matrix
def test_a_messy_canvas_download_of_300_becomes_a_gradebook_in_two_commands(tmp_path):
    names, messes = [name for name in SCORES if name != "correct_python"], list(downloads.MESSES.values())
    attempts, wanted = [], {}
    for user in range(1000, 1297):
        name = names[user % len(names)]
        files = (
            {"lab7.zip": downloads.zipped(messes[user % len(messes)](sample(name)))}
            if user % 10
            else sample(name)
        )
        attempts.append(Attempt(f"Sample Student{user % 200}", str(user), files, late=user % 7 == 0, day=2))
        wanted[str(user)] = str(SCORES[name])
    attempts += [
        Attempt("Sample Student1", "1001", {"lab7.zip": downloads.zipped(sample("does_not_compile"))}),
        Attempt("Sample Rar", "1297", {"lab7.rar": downloads.RAR}),
        Attempt("Sample Python", "1298", sample("correct_python")),
        Attempt("Sample Dropped", "9999", sample("leak")),
    ]
    downloads.write_zip(tmp_path / "submissions.zip", downloads.canvas(attempts))
    (tmp_path / "gradebook.csv").write_text(canvas_gradebook(range(1000, 1300)))

    assert "300 submissions from Canvas" in grader("grade", "submissions.zip", cwd=tmp_path).stdout
    said = grader("export", "canvas", "gradebook.csv", cwd=tmp_path).stdout

    header, possible, *students = rows(tmp_path / "results/canvas.csv")
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 07: 3D Maze (12)"]
    assert possible[-1] == "56.00" and {row[1]: row[-1] for row in students} == wanted
    assert all(who in said for who in ("_1297 (unreadable)", "_1298", "Sample, 1299", "_9999"))
    assert sum(entry["late"] for entry in results(tmp_path / "results").values()) == 43


def test_two_canvas_downloads_in_one_folder_become_a_gradebook(tmp_path):
    first = {f"sample_{user}_5{user}_lab.zip": downloads.zipped(sample("leak")) for user in (101, 102)}
    second = {**first, "sample_102_6000_lab-1.zip": downloads.zipped(sample("correct_split"))}
    del second["sample_102_5102_lab.zip"]
    downloads.write_folder(
        tmp_path / "all", {"1.zip": downloads.zipped(first), "2.zip": downloads.zipped(second)}
    )
    (tmp_path / "book.csv").write_text(canvas_gradebook([101, 102]))
    grader("grade", "all", cwd=tmp_path)
    grader("export", "canvas", "book.csv", cwd=tmp_path)
    assert [row[-1] for row in rows(tmp_path / "results/canvas.csv")[2:]] == ["46", "56"]


@pytest.fixture
def moodle(graded_moodle_class, tmp_path):
    return shutil.copytree(graded_moodle_class, tmp_path, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def graded_moodle_class(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("moodle")
    attempts = [
        Attempt("Same Name", "1", sample("leak")),
        Attempt("Same Name", "2", sample("correct_python")),
    ]
    downloads.write_zip(tmp_path / "download.zip", downloads.moodle(attempts))
    grader("grade", "download.zip", cwd=tmp_path)
    lines = (f"Participant {n},Same Name,{n}@example.org,Submitted,,56.00,Yes,-,-,\n" for n in (1, 2, 3))
    (tmp_path / "sheet.csv").write_text(MOODLE_HEAD + "".join(lines))
    return tmp_path


def test_moodle_in_any_language_with_comments(moodle):
    assert "Submitted nothing: 1" in grader("export", "moodle", "sheet.csv", cwd=moodle).stdout
    assert [(row[0], row[4]) for row in rows(moodle / "results/moodle.csv")[1:]] == [("Participant 1", "46")]
    grader("export", "moodle", "sheet.csv", "--provisional", cwd=moodle)
    assert [row[4] for row in rows(moodle / "results/moodle.csv")[1:]] == ["46", "50"]

    with (moodle / "results/adjustments.csv").open("a") as marks:
        marks.write("2,total,52.5,Good <3\n")
    assert "grade` again" in grader("export", "moodle", "sheet.csv", cwd=moodle).stderr
    grader("grade", "download.zip", cwd=moodle)
    lines = (f"Teilnehmer/in{n};Same Name;77{n};{n}@example.org;Abgegeben;;56,00;Ja;-;-;\n" for n in (1, 2))
    (moodle / "sheet.csv").write_bytes((MOODLE_GERMAN + "".join(lines)).encode("utf-8-sig"))
    grader("export", "moodle", "sheet.csv", cwd=moodle)
    assert [(row[5], row[-1]) for row in rows(moodle / "results/moodle.csv", ";")[1:]] == [
        ("46", ""),
        ("52,5", "Good &lt;3"),
    ]


def test_a_worksheet_with_its_columns_moved(moodle):
    with (moodle / "moved.csv").open("w") as file:
        csv.writer(file).writerows([*row[4:], *row[:4]] for row in rows(moodle / "sheet.csv"))
    grader("export", "moodle", "moved.csv", cwd=moodle)
    assert [(row[6], row[0]) for row in rows(moodle / "results/moodle.csv")[1:]] == [("Participant 1", "46")]


def test_an_export_that_would_mislead_is_refused(moodle):
    edit(moodle / "sheet.csv", "Participant 3,Same Name,3@example.org,Submitted,,56.00,Yes,-,-,\n", "")
    (moodle / "sheet.csv").write_text((moodle / "sheet.csv").read_text().replace("56.00", "40.00"))
    assert "56 points to the assignment's 40" in grader("export", "moodle", "sheet.csv", cwd=moodle).stdout
    assert (
        "Above the assignment's maximum"
        in grader("export", "moodle", "sheet.csv", "--raw", cwd=moodle).stdout
    )
    assert "would replace" in grader("export", "moodle", "sheet.csv", "-o", "sheet.csv", cwd=moodle).stderr
    (moodle / "canvas.csv").write_text(canvas_gradebook([1, 2]))  # the same numbers, but other people
    assert "No graded id" in grader("export", "canvas", "canvas.csv", cwd=moodle).stderr
    assert "no header row" in grader("export", "canvas", "sheet.csv", cwd=moodle).stderr


def test_a_grader_error_is_never_a_zero_and_folders_match_by_login(tmp_path):
    shutil.copytree(SAMPLES / "leak", tmp_path / "class/login1")
    shutil.copytree(SAMPLES / "correct_python", tmp_path / "class/LOGIN2")
    grader("grade", "class", cwd=tmp_path, env={"PATH": str(tmp_path)})
    (tmp_path / "book.csv").write_text(canvas_gradebook([1, 2]).replace("Lab 07: 3D Maze (", "Labyrinth ("))
    assert '"Labyrinth (12)"' in grader("export", "canvas", "book.csv", cwd=tmp_path).stderr
    done = grader("export", "canvas", "book.csv", "--provisional", "--assignment", "labyrinth", cwd=tmp_path)
    assert "login1 (grader error)" in done.stdout
    assert [(row[1], row[-1]) for row in rows(tmp_path / "results/canvas.csv")[2:]] == [("2", "50")]


def test_a_doubt_about_the_student_or_the_assignment_is_not_guessed_away(tmp_path):
    shutil.copytree(SAMPLES / "leak", tmp_path / "class/login1")
    downloads.write_zip(tmp_path / "class/login1.zip", sample("vector"))
    grader("grade", "class", cwd=tmp_path)
    (tmp_path / "book.csv").write_text(canvas_gradebook([1]))
    said = grader("export", "canvas", "book.csv", cwd=tmp_path).stdout
    assert "Wrote 0 grades" in said and "login1 and login1.zip" in said
    (tmp_path / "book.csv").write_text(canvas_gradebook([1]).replace("Lab 07: 3D Maze (", "Other ("))
    done = grader("export", "canvas", "book.csv", "--assignment", "Lab 07", cwd=tmp_path)
    assert done.returncode == 2 and "Lab 07 quiz" in done.stderr


def test_a_moodle_download_of_teams_reaches_every_member(tmp_path):
    teams = [Attempt("Owls", "2", sample("leak")), Attempt("Foxes", "1", sample("correct_split"))]
    default = downloads.under("Default group_assignsubmission_file/", sample("vector"))
    downloads.write_zip(tmp_path / "download.zip", {**downloads.moodle(teams), **default})
    grader("grade", "download.zip", cwd=tmp_path)
    groups = enumerate(["Owls", "Foxes", "Owls", "Default group"], 1)
    lines = "".join(
        f"Participant {n},Student {n},,Submitted,{group},,56.00,Yes,-,-,\n" for n, group in groups
    )
    (tmp_path / "sheet.csv").write_text(MOODLE_HEAD.replace("Status", "Status,Group") + lines)
    grader("export", "moodle", "sheet.csv", cwd=tmp_path)
    assert [row[5] for row in rows(tmp_path / "results/moodle.csv")[1:]] == ["46", "56", "46", "44"]


def test_only_an_earlier_export_is_replaced_without_force(moodle):
    def export(*options):
        return grader("export", "moodle", "sheet.csv", *options, cwd=moodle)

    assert export("-o", "mine.csv").returncode == export("-o", "mine.csv", "--provisional").returncode == 0
    shutil.copy(moodle / "sheet.csv", moodle / "results/moodle.csv")
    edit(moodle / "mine.csv", ",46,", ",47,")
    for name in ("download.zip", "mine.csv", "results/moodle.csv"):
        before = (moodle / name).read_bytes()
        assert "--force" in export("-o", name).stderr and (moodle / name).read_bytes() == before
    assert export("--force").returncode == export("--provisional").returncode == 0
    assert export("-o", "results/results.json", "--force").returncode == 2


@pytest.mark.parametrize("name", ["adjustments.csv", "record/record.json", "record/new.zip", "results.json"])
def test_no_export_touches_any_results_folder(name, moodle, monkeypatch):
    monkeypatch.chdir(moodle)
    shutil.copytree("results", "other")
    Path("link").symlink_to(f"other/{name}")
    before = downloads.read_folder(moodle / "other/record")
    for command in (["gradescope"], ["moodle", "sheet.csv"], ["canvas", "sheet.csv"]):
        for target in (f"results/{name}", f"other/feedback/../{name}", "link"):
            arguments = make_parser().parse_args(["export", *command, "-o", target, "--force"])
            with pytest.raises(InputError, match="a part of the results"):
                getattr(commands, command[0])(arguments)
    assert downloads.read_folder(moodle / "other/record") == before


def test_scores_from_before_an_edit_of_the_lab_are_not_exported(moodle):
    def export(*options):
        return grader("export", "moodle", "sheet.csv", "--raw", *options, cwd=moodle)

    shutil.copytree(moodle / "results/record/lab", moodle / "lab")
    grader("grade", "--lab", "lab", cwd=moodle)
    settings = moodle / "lab/lab.toml"
    settings.write_text(settings.read_text().replace("points = 10", "points = 9", 1))
    assert "was edited" in export().stderr and export("--force").returncode == 0
    grader("grade", cwd=moodle)
    assert export().returncode == 0
