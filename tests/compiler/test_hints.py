"""The line of help above a compiler's error."""

import pytest

from tests.support import CLANG, graded, solution


@pytest.mark.parametrize("compiler", ["g++", CLANG])
@pytest.mark.parametrize(
    ("change", "hint"),
    [
        (("main.cpp", "#include <fstream>", ""), "Add #include <fstream>"),
        (("main.cpp", "#include <iostream>", ""), "Add #include <iostream>"),
        (("main.cpp", "int main(", "int start("), "There is no main()"),
        (("Maze.cpp", "Maze::~Maze", "int main() {}\nMaze::~Maze"), "two main() functions"),
        (
            ("Maze.cpp", "Maze::~Maze() {", "void unused(int*** cells, int height, int width) {"),
            "~Maze() is declared but never",
        ),
        (("main.cpp", "#include <fstream>", "#include <crtdbg.h>"), "crtdbg.h exists only on Windows"),
        (("main.cpp", '"Maze.h"', '"Gone.h"'), "Gone.h is included but not there"),
        (("Maze.h", "toString() const override", "toString()"), "toString"),
        (("main.cpp", "int value;", "int value"), "A ; is missing"),
        (("main.cpp", "int value;", "int value = \u20131;"), "Type it again"),
    ],
)
def test_a_build_failure_gets_a_hint_above_the_students_own_paths(
    change, hint, compiler, tmp_path, monkeypatch
):
    monkeypatch.setenv("CXX", compiler)
    found = graded(solution(tmp_path, change))
    assert (found.status, found.score) == ("build_failed", 0)
    assert [row.verdict for row in found.tests] == ["not_run"] * 5
    assert hint in (found.compiler_output if hint == "toString" else found.problem)
    assert "/tmp" not in found.compiler_output and "warning" not in found.compiler_output.split("\n")[0]
