"""`grader similar`, as an instructor uses it."""

import json
import re
import shutil

import pytest

from bench import copies
from tests.classroom.support import graded_samples
from tests.downloads import Attempt, canvas, gradescope, moodle, under, write_folder, write_zip
from tests.support import ROOT, SAMPLES, grader

ONE, TWO, THREE = (copies.read(ROOT / "tests/corpus/styles" / s) for s in ("classic", "own_stack", "twoarr"))


def similar(folder, *arguments):
    done = grader("similar", *arguments, "--json", cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(folder, *arguments):
    done = grader("similar", *arguments, cwd=folder)
    assert done.returncode == 2
    return done.stderr


def hand_in(folder, **programs):
    for name, files in programs.items():
        write_folder(folder / name, files)


def ids(pair):
    return pair["a"], pair["b"]


def test_a_class_with_copies_in_both_languages(tmp_path):
    solver = (SAMPLES / "correct_python/solver.py").read_text()
    renamed = re.sub(r"\b(layer|row|cells|self|Maze)\b", r"my_\1", solver)
    hand_in(
        tmp_path / "class", ann=ONE, bob=TWO, cy=ONE, dee={"solver.py": solver}, eli={"solver.py": renamed}
    )
    hand_in(tmp_path / "class", fay={"notes.txt": "sorry"})
    found = similar(tmp_path, "class")
    first, second, third, *_ = found["pairs"]
    assert first == {"a": "ann", "b": "cy", "score": 1, "identical": True}
    assert ids(second) == ("dee", "eli") and second["score"] > 0.85 and third["score"] < 0.3
    assert list(found["problems"]) == ["fay"]
    assert (tmp_path / "similar.html").stat().st_mode & 0o077 == 0
    assert "100%  ann and cy (identical files)" in grader("similar", "class", cwd=tmp_path).stdout


def test_earlier_terms_are_named_apart_and_never_compared_with_each_other(tmp_path):
    write_zip(tmp_path / "now.zip", canvas([Attempt("Ann Lee", "11", ONE), Attempt("Bob Ray", "12", TWO)]))
    for year, people in (("2024", (("Cy Fox", "13", ONE),)), ("2025", (("Bob Ray", "12", TWO),))):
        (tmp_path / year).mkdir()
        attempts = [Attempt(*person) for person in (*people, ("Dee Orr", year, THREE))]
        write_zip(tmp_path / year / "lab.zip", canvas(attempts))
    pairs = similar(tmp_path, "now.zip", "--also", "2024/lab.zip", "--also", "2025/lab.zip")["pairs"]
    assert [(*ids(pair), "same_student" in pair) for pair in pairs[:2]] == [
        ("leeann_11", "2024/lab.zip/foxcy_13", False),
        ("raybob_12", "2025/lab.zip/raybob_12", True),
    ]
    assert {pair["a"] for pair in pairs} == {"leeann_11", "raybob_12"}
    closest, own = (tmp_path / "similar.html").read_text().split('id="own"')
    assert "100%</b> raybob" in own and "100%</b> raybob" not in closest


@pytest.mark.parametrize("platform", ["gradescope", pytest.param("moodle", marks=pytest.mark.matrix)])
def test_a_teams_upload_is_compared_once(tmp_path, platform):
    team = [Attempt("Team 1-Ann Lee", "11", ONE), Attempt("Team 1-Bob Ray", "12", ONE)]
    other = Attempt("Team 2-Cy Fox", "13", ONE, day=2)
    write_zip(
        tmp_path / "class.zip",
        gradescope([team, other]) if platform == "gradescope" else moodle([*team, other]),
    )
    found = similar(tmp_path, "class.zip")
    assert found["teams"] == [["team1annlee_11", "team1bobray_12"]]
    assert list(map(ids, found["pairs"])) == [("team1annlee_11", "team2cyfox_13")]


@pytest.mark.matrix
def test_given_code_is_no_evidence(tmp_path):
    opening = """int main(int n, char** words) {
        if (n < 3) { std::cerr << "Name both files"; return 1; }
        std::cout << "Reading: " << words[1] << std::endl;
        std::ifstream in(words[1]);
        if (!in) { std::cerr << "Cannot open " << words[1] << " at all"; return 1; } }"""
    bare = {"main.cpp": opening, "MazeInterface.h": ONE["MazeInterface.h"]}
    starter = {name: TWO[name] for name in ("Stack.h", "Maze.cpp")}
    hand_in(tmp_path / "class", ann=bare, bob=bare, cy=bare | starter, dee=bare | starter)
    assert list(map(ids, similar(tmp_path, "class")["pairs"])) == [("cy", "dee")]
    write_zip(tmp_path / "starter.zip", under("lab/", starter))
    found = similar(tmp_path, "class", "--ignore", "starter.zip")
    assert not found["pairs"] and len(found["problems"]) == 4


def test_only_its_own_page_is_replaced(tmp_path):
    hand_in(tmp_path / "class", ann=ONE, bob=TWO)
    (tmp_path / "similar.html").write_text("my notes")
    assert "--force" in refusal(tmp_path, "class")
    assert (tmp_path / "similar.html").read_text() == "my notes"
    similar(tmp_path, "class", "--force")
    assert "Similar submissions" in (tmp_path / "similar.html").read_text()


@pytest.mark.matrix
def test_a_results_folder_is_read_and_left_alone(tmp_path, tmp_path_factory):
    out = shutil.copytree(graded_samples(tmp_path_factory.getbasetemp()) / "results", tmp_path / "results")
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    pairs = similar(tmp_path, "results")["pairs"]
    assert pairs == similar(tmp_path, graded_samples(tmp_path_factory.getbasetemp()) / "class")["pairs"]
    assert any("does_not_compile" in ids(pair) and pair["score"] > 0.7 for pair in pairs)
    assert "a part of the results" in refusal(tmp_path, "results", "-o", "results/feedback/x.html", "--force")
    shutil.copy(out / "report.html", tmp_path / "kept.html")
    assert "--force" in refusal(tmp_path, "results", "-o", "kept.html")
    assert before == {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    shutil.rmtree(out / "record/sources/leak")
    assert "does not have this student's sources" in similar(tmp_path, "results")["problems"]["leak"]
    shutil.rmtree(out / "record")
    assert "do not keep the sources" in refusal(tmp_path, "results")


@pytest.mark.matrix
def test_mistaken_arguments_are_named(tmp_path):
    hand_in(tmp_path / "class", ann=ONE, bob=ONE)
    hand_in(tmp_path, empty={"notes.txt": ""})
    for arguments, message in (
        (["nowhere"], "nowhere does not exist"),
        (["class/ann"], "only one submission"),
        (["class", "--also", "./class"], "given twice"),
        (["class", "--ignore", "empty"], "no C++ or Python source"),
        (["class", "-o", "class"], "cannot be written"),
    ):
        assert message in refusal(tmp_path, *arguments)
    assert similar(tmp_path, "class/ann", "--also", "class/bob")["pairs"][0]["score"] == 1
