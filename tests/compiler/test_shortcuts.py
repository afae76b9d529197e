"""No speed-up may change a result."""

import pytest

from tests import corpus
from tests.support import SAMPLES, check, graded, graded_once, solution

STREAMS = '#include <sstream>\n#include <fstream>\n#include <iostream>\n#include "Maze.h"'
INCLUDES = {
    "missing include": [("Maze.cpp", "#include <sstream>", "")],
    "include after its use": [("Maze.h", "int*** cells;", "int*** cells; std::stringstream log;")],
    "stream used before any is complete": [
        ("Maze.h", "};\n\n#endif", "};\ninline void f(std::ostream& o) { o << 1; }\n#endif")
    ],
    "include in a comment": [
        ("Maze.cpp", "#include <sstream>", "// see \\\n#include <sstream>\n/*\n#include <sstream>\n*/")
    ],
    "include for Windows only": [
        ("Maze.cpp", "#include <sstream>", "#ifdef _MSC_VER\n#include <sstream>\n#endif")
    ],
    "include switched off": [
        ("Maze.cpp", "#include <sstream>", "#define A\n#ifndef A\n#define A\n#include <sstream>\n#endif")
    ],
    "name of a header not included": [
        (
            "Maze.cpp",
            "Maze::~Maze",
            "using namespace std;\nint cout, cin;\nint f() { return cout + cin; }\nMaze::~Maze",
        )
    ],
    "macro before the includes": [
        ("main.cpp", "#include <fstream>", "#define width 4 4\n#include <fstream>\n#undef width")
    ],
    "library switch before the includes": [
        ("main.cpp", "#include <fstream>", "#define _GLIBCXX_USE_CXX11_ABI 0\n#include <fstream>")
    ],
    "guard of a library header": [
        (
            "main.cpp",
            "#include <fstream>",
            "#ifndef _GLIBCXX_FSTREAM\n#define _GLIBCXX_FSTREAM\n#endif\n#include <fstream>",
        )
    ],
    "test for a later header's macro": [
        ("Maze.cpp", '#include "Maze.h"', f"#ifndef _GLIBCXX_IOSTREAM\n#error no\n#endif\n{STREAMS}")
    ],
    "code before any include": [("main.cpp", "#include <fstream>", "std::string early;\n#include <fstream>")],
    "function of a header not included": [
        ("Maze.cpp", "Maze::~Maze", "void f() { std::cout << 1; }\nMaze::~Maze")
    ],
    "type of a header not included": [
        ("Maze.cpp", "Maze::~Maze", "void f() { std::ofstream file; }\nMaze::~Maze")
    ],
    "type that only <fstream> completes": [
        ("Maze.cpp", "Maze::~Maze", "int n = sizeof(std::codecvt_base);\nMaze::~Maze")
    ],
}
COMPILING = {"name of a header not included"}


@pytest.mark.parametrize("program", corpus.everything(), ids=lambda program: program["name"])
@pytest.mark.matrix
def test_the_matrix_of_faults_with_every_shortcut_and_with_none(program, tmp_path):
    assert graded_once(program) == graded(
        corpus.write(program, tmp_path / "program"), shortcuts=False, threads=2
    )


@pytest.mark.parametrize("name", list(INCLUDES)[::2])
def test_precompiled_headers_make_nothing_compile(name, tmp_path):
    assert graded(solution(tmp_path, *INCLUDES[name])).status == (
        "graded" if name in COMPILING else "build_failed"
    )


@pytest.mark.matrix
@pytest.mark.parametrize("name", INCLUDES)
def test_precompiled_headers_change_nothing(name, tmp_path):
    folder = solution(tmp_path, *INCLUDES[name])
    found = graded(folder)
    assert found == graded(folder, shortcuts=False)
    assert found.status == ("graded" if name in COMPILING else "build_failed")


def test_an_edited_header_is_compiled_again(tmp_path):
    assert graded(solution(tmp_path / "a")).score == 56
    assert graded(solution(tmp_path / "b", ("Maze.h", "LEFT, RIGHT", "RIGHT, LEFT"))).score == 16


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data[:-9] + b"garbage!!"],
    ids=["cut", "changed"],
)
@pytest.mark.matrix
def test_a_damaged_cache_is_harmless(damage, tmp_path):
    cache = {"GRADER_CACHE": str(tmp_path)}
    before = check(SAMPLES / "leak", env=cache)
    for entry in (tmp_path / "entries").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert check(SAMPLES / "leak", env=cache) == before


@pytest.mark.matrix
def test_a_cache_that_cannot_be_written_is_harmless():
    assert check(SAMPLES / "leak", env={"GRADER_CACHE": "/dev/null/nowhere"})["score"] == 46
