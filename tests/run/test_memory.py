"""Memory findings on the model-labelled programs of corpus/memory.toml, and against valgrind."""

import shutil
import subprocess

import pytest

from grader.kinds.maze.kind import MazeKind
from tests import corpus
from tests.support import ROOT, graded_once, in_matrix, needs_clang, table

MEMORY = {"leak", "out_of_bounds", "bad_delete"}
# Their rows rest on undefined behaviour that happens to be harmless with g++.
ONLY_GCC = {"clean_wrapper_forgets_return"}
QUICK = [p for p in corpus.programs("memory")[::2] if p["name"] != "clean_half_second_of_memory_work"]


def assert_as_labelled(program, found):
    assert found.status == "graded", found.problem
    assert sum(row.points for row in found.tests) == program["rows"]
    kinds = {finding.kind for finding in found.findings}
    if program["findings"] == ["tampering"]:
        assert "tampering" in kinds and found.needs_person
        return
    assert kinds == set(program["findings"])
    assert not found.needs_person
    for kind in kinds:
        assert any("// FAULT" in finding.source for finding in found.findings if finding.kind == kind)
    assert len({(f.kind, f.file, f.line) for f in found.findings}) == len(found.findings)


@pytest.mark.parametrize(
    "program",
    [*QUICK, *in_matrix(*(program for program in corpus.programs("memory") if program not in QUICK))],
    ids=lambda program: program["name"],
)
def test_findings_with_gcc(program):
    assert_as_labelled(program, graded_once(program))


@needs_clang
@table("memory")
@pytest.mark.matrix
def test_findings_with_clang(program, monkeypatch):
    if program["name"] in ONLY_GCC:
        pytest.skip("clang++ traps here")
    monkeypatch.setenv("CXX", "clang++")
    assert_as_labelled(program, graded_once(program))


@pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is not installed")
@pytest.mark.parametrize(
    "program", [p for p in corpus.programs("memory") if "valgrind" in p], ids=lambda program: program["name"]
)
@pytest.mark.matrix
def test_valgrind_agrees_unless_a_definition_explains_why_not(program, tmp_path):
    folder = corpus.write(program, tmp_path / "program")
    ours = bool(MEMORY & {finding.kind for finding in graded_once(program).findings})
    (tmp_path / "MazeInterface.h").write_text(MazeKind.provided["MazeInterface.h"])
    subprocess.run(
        ["g++", "-std=c++17", "-w", "-I.", *folder.glob("*.cpp"), "-pthread"], cwd=tmp_path, check=True
    )
    valgrind = [
        "valgrind",
        "-q",
        "--error-exitcode=9",
        "--leak-check=full",
        "--errors-for-leak-kinds=definite,indirect",
    ]
    runs = (
        subprocess.run(
            [*valgrind, "./a.out", ROOT / "fixtures" / f"lab07_in_{row}.txt", "out.txt"],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        for row in ("01", "05")
    )
    theirs = any(run.returncode == 9 or b"Invalid " in run.stderr for run in runs)
    assert (ours != theirs) == ("disagreement" in program)
