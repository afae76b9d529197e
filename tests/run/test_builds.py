"""The ordinary build decides the rows on any g++, and the memory checker is seen to check the same run."""

import subprocess

import pytest

from grader.intake import read_sources, single
from grader.kinds import load_lab
from grader.kinds.maze.kind import MazeKind
from grader.lab.options import default_options
from grader.run import build_program
from grader.sandbox.workspace import workspace
from tests import corpus
from tests.support import (
    COMPILERS,
    NEWEST_GXX,
    ROOT,
    SAMPLES,
    graded,
    graded_once,
    in_matrix,
    needs_newest_gxx,
    solution,
    with_code,
)


@pytest.fixture(params=COMPILERS)
def any_gxx(request, monkeypatch):
    monkeypatch.setenv("CXX", request.param)


def rows_under_plain_gxx(folder, scratch):
    (scratch / "MazeInterface.h").write_text(MazeKind.provided["MazeInterface.h"])
    subprocess.run(
        ["g++", "-std=c++17", "-O0", "-w", "-I.", *sorted(folder.glob("*.cpp"))], cwd=scratch, check=True
    )
    passed = []
    for row in range(1, 6):
        (scratch / "in").write_text((ROOT / f"fixtures/lab07_in_0{row}.txt").read_text().strip())
        subprocess.run(["./a.out", "in", "out"], cwd=scratch, timeout=60)
        key = (ROOT / f"expected/lab07_out_0{row}.txt").read_text()
        passed.append((scratch / "out").read_text(errors="replace").split() == key.split())
    return passed


STYLES = sorted(corpus.STYLE_FOLDERS[0].iterdir())


@pytest.mark.parametrize("style", [STYLES[0], *in_matrix(*STYLES[1:])], ids=lambda path: path.name)
def test_the_ordinary_build_is_the_very_program_that_plain_gxx_makes(style):
    lab = load_lab(ROOT)
    sources = read_sources(single(style), ("c++",), lab.provided)
    with workspace() as space:
        ours = build_program(sources, lab, space, default_options(lab)).binary.path
        plain = ["g++", "-std=c++17", "-O0", "-fno-stack-protector", "-w", *sources.units, "-o", "../plain"]
        subprocess.run(plain, cwd=space.root / "src", check=True)
        assert ours.read_bytes() == (space.root / "plain").read_bytes()


UNSET = {
    "a block that was used before": (
        "int* old = new int[40]; for (int i = 0; i < 40; i++) old[i] = 7; delete[] old;"
        "int* fresh = new int[40]; if (fresh[20] == 7) height = 1; delete[] fresh;"
    ),
    "a counter that is never set": "dirty(); if (count()) height = 1;",
}
HELPERS = """void dirty() { volatile int junk[4]; for (auto& cell : junk) cell = -1; }
int count() { int total; return total; }"""


@pytest.mark.parametrize("name", UNSET)
def test_memory_that_is_never_set_scores_what_plain_gxx_gives(name, tmp_path):
    folder = solution(
        tmp_path / "program",
        ("main.cpp", "int main", f"{HELPERS}\nint main"),
        ("main.cpp", "    Maze maze", f"{UNSET[name]} Maze maze"),
    )
    plain = rows_under_plain_gxx(folder, tmp_path)
    assert not all(plain) and [row.verdict == "pass" for row in graded(folder).tests] == plain


@pytest.mark.parametrize(
    ("top", "first", "advice"),
    [
        ("int forgets(int& n) { n++; }", "int n = 0; forgets(n);", []),
        ("", "std::string line; if (line.back() == 13) line.pop_back();", ["string_misuse"]),
        ("", 'std::string word = "a"; if (word[5] == 1) word = "b";', ["string_misuse"]),
        ("", "uint8_t small = 0; std::int64_t large = small; argc += large;", []),
        ("template <class T> struct Box { int n; void f() { this->gone++; } };", "", []),
        ("union Cell { char c; long all; };", "Cell cell = {0}; if (cell.all) return 1;", []),
    ],
    ids=["no return", "empty back()", "past a string", "no <cstdint>", "unused template", "union"],
)
def test_what_newer_compilers_changed_scores_as_on_gxx_12(top, first, advice, any_gxx, tmp_path):
    found = graded(with_code(tmp_path, top=top, first=first))
    assert (found.score, found.needs_person) == (56, ()), found.compiler_output
    assert sorted({item.kind for item in found.advice}) == advice and found.compiler.startswith("g++ ")
    assert all(item.place.source in (top, first) for item in found.advice)


@pytest.mark.matrix
def test_the_librarys_debug_mode_still_compiles(any_gxx, tmp_path):
    first_line = ("main.cpp", "#include <fstream>", "#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>")
    assert graded(solution(tmp_path, first_line)).score == 56


@pytest.mark.matrix
def test_a_compiler_that_hardens_by_default_scores_the_same(tmp_path, monkeypatch):
    program = with_code(
        tmp_path / "program",
        top="void spill(int n) { volatile char name[8]; char* to = (char*)name; to[n] = to[n] ^ (n == 8); }",
        first="spill(argc + 5);",
    )
    (tmp_path / "c++").write_text('#!/bin/sh\nexec g++ -fstack-protector-all "$@"\n')
    (tmp_path / "c++").chmod(0o755)
    usual = graded(program).score
    monkeypatch.setenv("CXX", str(tmp_path / "c++"))
    assert graded(program).score == usual == 46


@pytest.mark.matrix
@needs_newest_gxx
@pytest.mark.parametrize("program", corpus.everything(), ids=lambda program: program["name"])
def test_the_whole_corpus_scores_the_same_on_the_newest_gxx(program, monkeypatch):
    usual = graded_once(program)
    monkeypatch.setenv("CXX", NEWEST_GXX)
    newest = graded_once(program)
    assert (newest.status, newest.score) == (usual.status, usual.score), newest.problem
    assert newest.compiler != usual.compiler or usual.language == "python"


def test_results_name_the_compiler_of_a_failed_build_and_pythons_version():
    version = subprocess.run(["g++", "-dumpfullversion"], capture_output=True, text=True).stdout.strip()
    assert graded(SAMPLES / "does_not_compile").compiler == f"g++ {version}"
    assert graded(SAMPLES / "correct_python").compiler.startswith("Python 3.")


# Each of these is a function of the C library that the checker, or its probe, might call.
GLOBALS = "read write open close mmap munmap syscall dladdr dlsym pipe sleep stat signal kill link"


def test_a_global_may_have_any_name(any_gxx, tmp_path):
    names = {"names.cpp": "".join(f"int {name} = 1;\n" for name in GLOBALS.split())}
    assert graded(solution(tmp_path / "clean", files=names)).score == 56
    leaky = graded(solution(tmp_path / "leaky", ("Maze.cpp", "    delete[] cells;", ""), files=names))
    assert [finding.kind for finding in leaky.findings] == ["leak"]


@pytest.mark.parametrize(
    ("use", "kind"),
    [
        ("argc += names[2].length();", "out_of_bounds"),
        ("std::cout << names[2];", "out_of_bounds"),
        ("argc += names[2].empty();", "out_of_bounds"),
        ("delete[] names; argc += names[0].size(); names = nullptr;", "bad_delete"),
        ("std::string* one = new std::string; delete one; std::getline(text, *one);", "bad_delete"),
        ("text >> numbers[2];", "out_of_bounds"),
        ("text >> letters[2];", "out_of_bounds"),
        ("auto log = new std::ofstream; delete log; log->is_open();", "bad_delete"),
        ('auto log = new std::ofstream; delete log; *log << "x";', "bad_delete"),
        ("struct { long a; int last[3]; } it, *at = &it; at->last[argc] = 0;", "out_of_bounds"),
    ],
)
def test_a_fault_inside_the_library_is_found_at_the_students_line(use, kind, any_gxx, tmp_path):
    made = 'std::istringstream text("1"); auto names = new std::string[2]; auto numbers = new int[2];'
    freed = "delete[] names; delete[] numbers; delete[] letters;"
    code = f"out.close(); {made} auto letters = new char[2];\n{use}\n{freed}"
    found = graded(with_code(tmp_path, top="#include <sstream>", last=code))
    assert found.score == 46 and (found.findings[0].kind, found.findings[0].source) == (kind, use)
    assert ">>" not in use or "a write" in found.findings[0].message


def test_strings_that_are_alive_at_exit_are_no_leak(any_gxx, tmp_path):
    code = """std::string a(99, 'a'), b = a + a, c; b.reserve(999); c.append(b); c += b.substr(9);
    std::istringstream text(a); std::string word, line; text >> word; std::getline(in, line);
    out.close(); maze.~Maze(); exit(0);"""
    assert graded(with_code(tmp_path, top="#include <sstream>", last=code)).score == 56


# Only the instrumented build is linked at a low address.
CHECKED = "bool checked() { return (unsigned long)&checked < 1ul << 32; }"


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("if (checked()) return 0;", "new int;"),
        ("", "if (checked()) return 1; new int;"),
        ("", 'if (!checked()) { std::cout << "done"; new int; }'),
    ],
    ids=["output", "status", "screen"],
)
def test_builds_that_differ_without_a_finding_need_manual_review(first, last, tmp_path):
    found = graded(with_code(tmp_path, top=CHECKED, first=first, last=last))
    assert [question.row for question in found.needs_person] == ["deduction"] and not found.findings


def test_both_builds_have_one_name(tmp_path):
    found = graded(with_code(tmp_path, last="std::cout << argv[0]; out << argv[0];"))
    assert (found.score, found.needs_person) == (56, ())


def test_times_and_addresses_are_no_difference(tmp_path):
    code = 'std::cout << &maze << " " << clock() / 1e6; out << "\\nTook " << clock() << " at " << &maze;'
    found = graded(with_code(tmp_path, top="#include <ctime>", last=code))
    assert (found.score, found.needs_person) == (56, ())
