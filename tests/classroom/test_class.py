"""`grader grade`: a class, the instructor's marks, and regrading."""

import csv
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path
from unicodedata import normalize

import pytest

from tests.classroom.support import HALF, RIGHT, SUMS, Term, graded_samples
from tests.support import (
    GRADER,
    SAMPLES,
    SCORES,
    edit,
    flat,
    grader,
    needs_root,
    results,
    solution,
    wait_for,
)


@pytest.fixture
def here(tmp_path_factory, tmp_path):
    """A folder with `class/` and its `results/`, to change."""
    return shutil.copytree(graded_samples(tmp_path_factory.getbasetemp()), tmp_path / "here")


@pytest.fixture(params=["sums", pytest.param("samples", marks=pytest.mark.matrix)])
def again(request):
    """The same, for a test that grades everyone anew. The quick suite takes a small class."""
    if request.param == "samples":
        return request.getfixturevalue("here")
    term = request.getfixturevalue("term")
    term.hand_in("class", **{f"copy{number}": f"{RIGHT}# {number}\n" for number in range(6)})
    shutil.rmtree(term.out)
    term.grade("class", "--lab", "lab")
    return term.folder


def command(folder):
    return ["grade", "class", *["--lab", "lab"] * (folder / "lab").exists()]


def scores(folder):
    return {name: entry["score"] for name, entry in results(folder / "results").items()}


def outputs(folder):
    files = (
        path for path in (folder / "results").rglob("*") if path.is_file() and ".state" not in path.parts
    )
    return {path.relative_to(folder): path.read_bytes() for path in files}


def assessments(folder):
    return {path.name: path.stat().st_ino for path in folder.glob("results/.state/assessments/[!.]*")}


def test_the_files_that_a_run_writes(here):
    assert scores(here) == {**SCORES, "007": 50, "=José": 46}
    rows = {row["id"]: row for row in csv.DictReader((here / "results/grades.csv").open())}
    assert (rows["leak"]["score"], rows["leak"]["deduction"], rows["wrong_order"]["01"]) == ("46", "-10", "0")
    assert "'=José" in rows
    assert len(list((here / "results/feedback").iterdir())) == 12
    (finding,) = results(here / "results")["leak"]["deductions"][0]["findings"]
    assert (finding["kind"], finding["file"], finding["line"]) == ("leak", "Maze.cpp", 6)


def test_the_number_of_jobs_and_the_cache_change_nothing(again, tmp_path):
    before = outputs(again)
    shutil.rmtree(again / "results")
    grader(*command(again), "-j", "1", cwd=again, env={"GRADER_CACHE": str(tmp_path / "empty")})
    assert outputs(again) == before


def test_only_what_changed_is_graded_again_and_the_move_explained(here, lab):
    before = assessments(here)
    edit(here / "class/correct_split/Maze.cpp", "    delete[] cells;", "")
    text = flat(grader("grade", "class", cwd=here).stdout)
    moved = "56 -> 46 (the submission changed). deduction: none found 0 -> memory leak -10"
    assert f"1 change correct_split: {moved}" in text
    after = assessments(here)
    assert len(after.items() - before.items()) == 1
    edit(lab / "lab.toml", "to_string = 2", "to_string = 3")
    assert (
        "wrong_order: 16 -> 17 (the points changed)"
        in grader("grade", "class", "--lab", lab, cwd=here).stdout
    )
    assert assessments(here) == after


def test_questions_for_manual_review_are_prefilled_once_and_their_marks_survive(here):
    sheet = here / "results/adjustments.csv"
    assert [line.split(",")[:3] for line in sheet.read_text("utf-8-sig").splitlines()[:3]] == [
        ["student", "row", "points"],
        ["'007", "dynamic_array", ""],
        ["'007", "interface", ""],
    ]
    for row in ("dynamic_array", "interface", "to_string"):
        edit(sheet, f"'007,{row},,", f"'007,{row},1.5,Neat <b>work</b>")
    typed = sheet.read_bytes()
    for _ in range(2):
        Term(here).grade("class")
        assert scores(here)["007"] == 54.5 and not results(here / "results")["007"]["needs_person"]
        assert sheet.read_bytes() == typed
    assert "Neat &lt;b&gt;work" in (here / "results/feedback/007.html").read_text()


MARKS = 'student,row,points,comment\n=José,deduction,0,Très bien\nwrong_order,01,"2.5",\n007,total,55,\n'


@pytest.mark.parametrize(
    "saved",
    [
        MARKS.encode(),
        MARKS.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"),
        MARKS.replace(",", "\t").encode("utf-16"),
        (
            "sep=,\nMarks for lab 7,,,\n,,,\n" + MARKS.replace(",01,", ",1,").replace("007", "7") + ",,,\n"
        ).encode("utf-8-sig"),
        MARKS.replace("student,row,points", "Student , ROW,Points").replace("=J", "'=j").encode(),
        normalize("NFD", MARKS).replace(normalize("NFD", "Très"), "Très").replace("55", "5.5E+01").encode(),
        "".join('"' + line.replace('"', '""') + '"\n' for line in MARKS.splitlines()).encode(),
    ],
    ids=[
        "plain",
        "German",
        "Unicode text",
        "title and lost zeros",
        "typed loosely",
        "from a Mac",
        "all in one column",
    ],
)
def test_marks_read_the_same_however_excel_saved_them(saved, here):
    (here / "results/adjustments.csv").write_bytes(saved)
    for _ in range(2):  # the first run adds the open questions to the file
        Term(here).grade("class")
        assert [scores(here)[name] for name in ("=José", "wrong_order", "007")] == [56, 18.5, 55]
        assert results(here / "results")["=José"]["comments"] == ["deduction: Très bien"]


def test_impossible_marks_are_all_named_by_line_and_change_nothing(here):
    lines = [
        "nobody,01,1",
        "leak,09,1",
        "leak,01,11",
        "leak,02,-1",
        "leak,03,two",
        "leak,04,1",
        "leak,4,2",
        "leak,05,1,5",
    ]
    (here / "results/adjustments.csv").write_text("student,row,points,comment\n" + "\n".join(lines))
    before = outputs(here)
    done = grader("grade", "class", cwd=here)
    assert done.returncode == 2 and outputs(here) == before
    for said in ('2: "nobody"', '3: "09"', '4: "11"', '5: "-1"', '6: "two"', "8: line 7 already", '9: "1,5"'):
        assert f"line {said}" in done.stderr


def test_marks_in_a_newer_spreadsheet_file_are_not_passed_over(here):
    (here / "results/adjustments.xlsx").write_bytes(b"PK")
    assert "adjustments.xlsx is newer" in grader("grade", "class", cwd=here).stderr


def test_a_new_header_from_the_lab_is_no_new_work(here, lab):
    (here / "results/adjustments.csv").write_text("student,row,points\nleak,deduction,4\n")
    for sample in (here / "class").iterdir():
        if sample.name != "leak":
            shutil.rmtree(sample)
    others = [f"--remove={name}" for name in scores(here) if name != "leak"]
    edit(lab / "provided/MazeInterface.h", "class MazeInterface", "// This term's.\nclass MazeInterface")
    for path in ([], ["class"]):
        assert grader("grade", *path, "--lab", lab, *others, cwd=here).returncode == 0
        assert scores(here) == {"leak": 52}


def test_a_run_that_fails_keeps_the_good_results(here, tmp_path):
    before = outputs(here)
    done = grader("grade", "class", cwd=here, env={"PATH": str(tmp_path)})
    assert done.returncode == 2 and "No C++ compiler" in done.stderr and outputs(here) == before
    edit(here / "class/leak/main.cpp", "int main", "// changed\nint main")
    grader("grade", "class", cwd=here, env={"PATH": str(tmp_path)})
    kept = results(here / "results")["leak"]
    assert kept["score"] == 46 and "earlier result" in kept["needs_person"][0]["reason"]
    grader("grade", "class", cwd=here)
    assert not results(here / "results")["leak"]["needs_person"]


def start(folder):
    return subprocess.Popen(
        [*GRADER, *command(folder)], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_is_resumed(sent, again):
    before = outputs(again)
    shutil.rmtree(again / "results/.state")
    running = start(again)
    finished = wait_for(lambda: assessments(again))
    running.send_signal(sent)
    running.wait(60)
    assert outputs(again) == before
    assert grader(*command(again), cwd=again).returncode == 0
    assert finished.items() <= assessments(again).items() and outputs(again) == before


def test_a_killed_worker_costs_one_submission_and_not_the_class(tmp_path):
    solution(
        tmp_path / "class/a_sleeper", ("main.cpp", "    Maze maze", "while (clock() < 1500000); Maze maze")
    )
    shutil.copytree(SAMPLES / "leak", tmp_path / "class/leak")
    running = subprocess.Popen([*GRADER, "grade", "class", "-j1"], cwd=tmp_path, stdout=subprocess.DEVNULL)
    wait_for((tmp_path / "results/.state/assessments").exists)
    worker = wait_for(Path(f"/proc/{running.pid}/task/{running.pid}/children").read_text)
    wait_for(Path(f"/proc/{int(worker)}/task/{int(worker)}/children").read_text)
    os.kill(int(worker), signal.SIGKILL)
    assert running.wait(120) == 2 and scores(tmp_path) == {"a_sleeper": None, "leak": 46}


def test_two_runs_on_one_folder(again):
    before = outputs(again)
    shutil.rmtree(again / "results")
    assert [run.wait(300) for run in [start(again), start(again)]] == [0, 0]
    assert outputs(again) == before


@needs_root
def test_a_full_disk_loses_nothing(here, tmp_path):
    script = f"""
        mount -t tmpfs -o size=2m tmpfs results || exit 77
        cp -r ../saved/. results/
        head -c 3000000 /dev/zero > results/filler 2>/dev/null
        {" ".join(GRADER)} grade class; echo "full: $?"
        cmp results/results.json ../saved/results.json && rm results/filler
        {" ".join(GRADER)} grade class && cp results/results.json ../after.json
    """
    shutil.copytree(here / "results", tmp_path / "saved")
    edit(here / "class/correct_split/Maze.cpp", "    delete[] cells;", "")
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script], cwd=here, capture_output=True, text=True
    )
    if done.returncode == 77 or "unshare" in done.stderr:
        pytest.skip("cannot mount a small file system here")
    assert "full: 2" in done.stdout and "No space left" in done.stderr and "Traceback" not in done.stderr
    after = {
        entry["id"]: entry["score"]
        for entry in json.loads((tmp_path / "after.json").read_text())["submissions"]
    }
    assert after == {**scores(here), "correct_split": 46}


def test_results_of_a_later_format_are_left_alone(here):
    (here / "results/results.json").write_text('{"format": 2}')
    assert "Upgrade" in grader("grade", "class", cwd=here).stderr
    assert (here / "results/results.json").read_text() == '{"format": 2}'


def test_the_output_folder_may_lie_inside_the_class(tmp_path):
    Term(tmp_path).hand_in(".", one=RIGHT, two=HALF)
    for _ in range(2):
        Term(tmp_path).grade(".", "--lab", SUMS / "lab")
        assert scores(tmp_path) == {"one": 10, "two": 4}
