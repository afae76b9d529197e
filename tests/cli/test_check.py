"""`grader check`, as a student meets it."""

import shutil
import signal
import subprocess

import pytest

from grader.cli.current_folder import current_folder
from grader.kinds import load_lab
from tests import downloads
from tests.support import (
    CLANG,
    GRADER,
    ROOT,
    SAMPLES,
    SCORES,
    check,
    edit,
    flat,
    grader,
    in_matrix,
    solution,
    verdicts,
    wait_for,
    with_code,
)


@pytest.mark.parametrize("compiler", ["g++", CLANG])
@pytest.mark.parametrize(
    "sample",
    [
        "correct_split",
        "does_not_compile",
        *in_matrix(*sorted(set(SCORES) - {"correct_split", "does_not_compile"})),
    ],
)
def test_each_samples_score_and_exit_status(sample, compiler):
    found = check(SAMPLES / sample, env={"CXX": compiler})
    assert (found["id"], found["score"], found["max_score"]) == (sample, SCORES[sample], 56)
    assert [row["id"] for row in found["tests"]] == ["01", "02", "03", "04", "05"]
    done = grader("check", SAMPLES / sample, env={"CXX": compiler})
    assert done.returncode == (0 if sample.startswith("correct") else 1)
    assert "\x1b" not in done.stdout
    assert sample == "does_not_compile" or max(map(len, done.stdout.splitlines())) <= 80


@pytest.mark.matrix
def test_with_the_courses_own_mazes(course_lab):
    for sample in ("correct_header_only", "correct_split", "correct_python"):
        assert verdicts(check(SAMPLES / sample, "--lab", course_lab)) == ["pass"] * 5
    wrong = check(SAMPLES / "wrong_order", "--lab", course_lab)
    assert wrong["tests"][0]["diagnosis"]["kind"] == "direction_order"


def test_a_zip_and_a_single_file_and_nothing_is_modified(tmp_path):
    files = downloads.read_folder(SAMPLES / "correct_header_only")
    downloads.write_zip(tmp_path / "mine.zip", files)
    folder = downloads.write_folder(tmp_path / "loose", files)
    (main,) = (tmp_path / "loose").glob("*.cpp")
    before = downloads.read_folder(folder)
    assert [check(path)["score"] for path in (tmp_path / "mine.zip", main, folder)] == [56] * 3
    assert downloads.read_folder(folder) == before


def test_one_mistake_is_explained_once_with_the_layer_and_a_tiny_maze(tmp_path):
    done = grader("check", SAMPLES / "wrong_order", "--save-maze", tmp_path / "tiny.txt")
    text = flat(done.stdout)
    assert text.count("directions in another order") == 1 and "Tests 01, 02, 03 and 04 fail" in text
    assert "L D R U O I" in text
    assert "1 R R I * >D>*>* *" in text
    assert (tmp_path / "tiny.txt").read_text() == "2 2 1\n\n0 0\n0 0"
    assert "g++ -std=c++17 -O0 -g" in text and f"gdb --args ./solver {tmp_path}/tiny.txt out.txt" in text


def test_the_printed_build_command_works_and_sources_are_never_overwritten(tmp_path):
    solution(tmp_path / "src", ("Maze.h", "LEFT, RIGHT", "RIGHT, LEFT"))
    (tmp_path / "include").mkdir()
    (tmp_path / "src/Maze.h").rename(tmp_path / "include/Maze.h")
    said = grader("check", ".", "--save-maze", "tiny.txt", cwd=tmp_path).stdout
    subprocess.run(said.splitlines()[-2], shell=True, cwd=tmp_path, check=True)
    subprocess.run(["./solver", "tiny.txt", "out.txt"], cwd=tmp_path, check=True)
    assert "Solve Maze:" in (tmp_path / "out.txt").read_text()
    for option in ("--save-maze", "--page"):
        assert "would be overwritten" in grader("check", ".", option, "src/main.cpp", cwd=tmp_path).stderr
    assert "int main" in (tmp_path / "src/main.cpp").read_text()


@pytest.mark.parametrize(
    "command",
    [
        ("check", SAMPLES / "wrong_order", "--page"),
        ("check", SAMPLES / "wrong_order", "--save-maze"),
        ("solve", ROOT / "fixtures/lab07_in_01.txt"),
    ],
    ids=["page", "maze", "solve"],
)
def test_only_our_own_kind_of_file_is_replaced_without_force(command, tmp_path):
    target = tmp_path / "Makefile"
    for theirs in (
        "all:\n",
        "<!doctype html><p>My page",
        (ROOT / "fixtures/lab07_in_01.txt").read_text().strip(),
    ):
        target.write_text(theirs)
        assert "--force" in grader(*command, target).stderr and target.read_text() == theirs
    target.chmod(0o600)
    assert not grader(*command, target, "--force").stderr and target.read_text() != theirs
    assert not grader(*command, target).stderr and target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("loose", "zipped", "asked"),
    [
        ("does_not_compile", "correct_header_only", ["total"]),
        ("wrong_order", "correct_header_only", ["total"]),
        pytest.param("leak", "correct_header_only", ["total"], marks=pytest.mark.matrix),
        ("wrong_order", "does_not_compile", []),
        ("correct_split", "correct_header_only", []),
    ],
)
def test_a_failing_program_beside_a_better_one_needs_manual_review(loose, zipped, asked, tmp_path):
    folder = shutil.copytree(SAMPLES / loose, tmp_path / loose)
    downloads.write_zip(folder / "lab7.zip", downloads.read_folder(SAMPLES / zipped))
    assert [question["row"] for question in check(folder)["needs_person"]] == asked


def test_a_page_in_a_classs_results_is_not_replaced(tmp_path):
    results = shutil.copytree(ROOT / "tests/release/maze/results", tmp_path / "results")
    for page in (results / "feedback/ann.html", results / "report.html"):
        before = page.read_bytes()
        assert "--force" in grader("check", SAMPLES / "leak", "--page", page).stderr
        assert page.read_bytes() == before


def test_without_a_path_the_current_folder_is_checked_if_it_is_one_program(tmp_path, lab):
    shutil.copy(ROOT / "tests/release/maze/results/feedback/ann.html", page := tmp_path / "old.html")
    done = grader("check", "--page", page, cwd=SAMPLES / "leak")
    assert done.stdout.startswith("leak - ") and "46/56" in done.stdout
    assert "Your code" in page.read_text()
    (tmp_path / "empty/notes").mkdir(parents=True)
    for folder, cause in (
        (lab, "lab folder"),
        (SAMPLES, "grader grade ."),
        (tmp_path / "empty", "no source"),
    ):
        done = grader("check", cwd=folder)
        assert done.returncode == 2 and cause in done.stderr and not done.stdout


@pytest.mark.parametrize(
    "files",
    [
        ["lab7.cpp", "old.cpp"],
        ["src/main.cpp", "include/Maze.h"],
        ["main.cpp", "lab.toml", "fixtures/1.txt"],
        ["Lab7/lab7.cpp", "notes/todo.txt"],
    ],
)
def test_layouts_that_are_one_program(files, tmp_path, monkeypatch):
    monkeypatch.chdir(downloads.write_folder(tmp_path / "mine", dict.fromkeys(files, "int x;")))
    assert current_folder(load_lab(ROOT)) == tmp_path / "mine"


def test_an_odd_shape_is_advice_and_costs_nothing(tmp_path):
    found = check(
        solution(tmp_path, ("main.cpp", "    Maze maze", "    if (width > 100) return 1;\n    Maze maze"))
    )
    assert found["score"] == 56
    assert [(a["kind"], "1x120x3" in a["message"]) for a in found["advice"]] == [("odd_input", True)]


def test_fail_fast_stops_at_the_first_failed_row():
    assert verdicts(check(SAMPLES / "wrong_order", "--fail-fast")) == ["wrong_output", *["not_run"] * 4]


def test_python_errors(tmp_path):
    (tmp_path / "solver.py").write_text("import sys\nprint(1 +)\n")
    found = check(tmp_path)
    assert found["status"] == "build_failed" and '"solver.py", line 2' in found["compiler_output"]
    assert "<string>" not in found["compiler_output"] and "argv" not in found["compiler_output"]
    (tmp_path / "solver.py").write_text("import sys\n[][0]\n")
    (mistake,) = check(tmp_path)["tests"][0]["diagnosis"]["mistakes"]
    assert "IndexError" in mistake["summary"] and mistake["place"]["line"] == 2


def test_a_crash_names_the_signal_and_the_line(tmp_path):
    text = flat(grader("check", with_code(tmp_path, first="int* nothing = nullptr; *nothing = 1;")).stdout)
    assert "segmentation fault" in text and "main.cpp:8 int* nothing" in text


def test_students_text_stays_text(tmp_path):
    program = solution(tmp_path / "[bold]x", ("main.cpp", '"Solution:', '"\\033[2J[red]Solved :smile:'))
    text = grader("check", program, env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "[bold]x" in text and "[red]Solved :smile:" in flat(text) and "\x1b" not in text


def test_what_cannot_be_graded_exits_2_with_the_cause(tmp_path):
    assert grader("check", tmp_path / "nowhere").returncode == 2
    assert check(tmp_path)["status"] == "unreadable" and grader("check", tmp_path).returncode == 2
    found = check(SAMPLES / "leak", env={"PATH": str(tmp_path)})
    assert (found["status"], found["score"]) == ("grader_error", None) and "apt install g++" in found[
        "problem"
    ]


def test_help_and_version():
    assert grader("--version").stdout.startswith("grader 0.")
    assert all(
        name in grader("--help").stdout for name in ("check", "grade", "solve", "audit", "export", "init")
    )


def test_watch_regrades_on_save(tmp_path):
    program, log = solution(tmp_path / "program"), tmp_path / "log.txt"
    with log.open("w") as screen:
        watcher = subprocess.Popen([*GRADER, "check", program, "--watch"], stdout=screen, stderr=screen)
    try:
        wait_for(lambda: "Watching" in log.read_text())
        edit(program / "Maze.cpp", "    delete[] cells;", "")
        wait_for(lambda: "46/56" in log.read_text())
    finally:
        watcher.send_signal(signal.SIGINT)
        watcher.wait(30)
    assert "56/56" in log.read_text() and "Traceback" not in log.read_text()
