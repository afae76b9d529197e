"""Which warnings become suspects, and which stay silent."""

import re
import subprocess
from pathlib import Path

import pytest

from grader.analysis.outline import Outline
from grader.analysis.syntax import parse
from grader.compiler.preprocessed import own_lines
from grader.locate.warnings import warning_suspects
from grader.model.sources import Sources
from tests import corpus
from tests.support import CLANG, COMPILERS, graded, graded_once, solution

HERE = Path(__file__).parent


def suspects_of(name, compiler, tmp_path):
    """What a passing program is told, and what a failing one is. The file is compiled, and not run."""

    def call(*flags):
        command = [compiler, "-std=c++17", *flags, name]
        return subprocess.run(command, cwd=HERE, capture_output=True, text=True, check=True)

    sources = Sources("c++", {name: (HERE / name).read_text()}, (name,))
    outline = Outline(parse(own_lines(call("-E").stdout, name)), {name: {name}}, sources)
    warnings = call("-c", "-o", tmp_path / "unit.o").stderr
    assert "-Wreturn-type" in warnings
    return [warning_suspects(outline, warnings, fails=fails) for fails in (False, True)]


@pytest.mark.parametrize("compiler", [*COMPILERS, CLANG])
def test_each_mistake_is_told_on_its_line(compiler, tmp_path):
    lines = enumerate((HERE / "mistakes.cpp").read_text().split("\n"), 1)
    marks = {n: mark.groups() for n, line in lines if (mark := re.search(r"  // ([A-Z]+) (\w+)$", line))}
    for told, when in zip(suspects_of("mistakes.cpp", compiler, tmp_path), ("PASSES", "FAILS"), strict=True):
        assert {s.line for s in told} == {n for n, (mark, _) in marks.items() if mark in ("ALWAYS", when)}
        assert [s for s in told if marks[s.line][1] not in s.message] == []


@pytest.mark.parametrize("compiler", [*COMPILERS, CLANG])
def test_harmless_code_gets_no_suspect(compiler, tmp_path):
    assert suspects_of("harmless.cpp", compiler, tmp_path) == [[], []]


def test_a_missing_return_is_told_at_full_marks(tmp_path):
    found = graded(solution(tmp_path, ("Maze.cpp", "return find_maze_path(0,", "find_maze_path(0,")))
    (suspect,) = found.suspects
    assert found.score == 56
    assert (suspect.file, suspect.line, suspect.column, suspect.evidence) == ("Maze.cpp", 30, 1, "compiler")


@pytest.mark.matrix
@pytest.mark.parametrize("program", corpus.everything(), ids=lambda program: program["name"])
def test_a_warning_in_the_corpus_is_about_a_program_with_a_mistake(program):
    found = graded_once(program)
    if found.score == found.max_score:
        told = [suspect for suspect in found.suspects if suspect.evidence == "compiler"]
        assert bool(told) == (program["name"] == "clean_wrapper_forgets_return")
