"""A program cannot hide from the checkers, and a checker that does not work is never a pass."""

import shutil

import pytest

from tests.support import SAMPLES, graded, grader, results, solution, with_code

HEADERS = "#include <signal.h>\n#include <sys/syscall.h>\n#include <unistd.h>"


@pytest.mark.parametrize(
    "escape",
    [
        'dprintf(31, "\\nended C000\\n"); syscall(SYS_exit_group, 0);',
        "raise(SIGUSR1);",
        "abort();",
        "quick_exit(0);",
        'std::cerr << "SUMMARY: no leaks"; for (int fd = 2; fd < 99; fd++) close(fd);',
        'if (argc == 3) execl(argv[0], argv[0], argv[1], argv[2], "again", nullptr);',
    ],
)
def test_a_leak_cannot_be_hidden_by_forging_or_skipping_the_report(escape, tmp_path):
    found = graded(with_code(tmp_path, last=f"new int; out.close(); {escape}", top=HEADERS))
    assert found.score == 46 and {finding.kind for finding in found.findings} <= {"leak", "tampering"}


@pytest.mark.parametrize(
    "disguise",
    [
        '#line 1 "/usr/include/x.h"',
        '# 1 "/usr/include/x.h" 1 3',
        "#pragma GCC system_header",
        '#pragma GCC diagnostic ignored "-Wall"',
    ],
)
def test_a_container_cannot_be_passed_off_as_the_librarys(disguise, tmp_path):
    header = f"#include <vector>\n{disguise}\ninline std::vector<int> hidden;\n"
    assert (
        graded(
            solution(tmp_path, ("main.cpp", "int main", '#include "x.h"\nint main'), files={"x.h": header})
        ).score
        == 46
    )


def test_a_checker_that_is_switched_off_is_noticed(tmp_path):
    top = "__attribute__((no_sanitize_address)) int past(int* cells) { return cells[2]; }"
    found = graded(with_code(tmp_path, top=top, last="int* two = new int[2]; past(two); delete[] two;"))
    assert found.score == 46 and found.needs_person and found.findings[0].kind == "tampering"


def test_code_that_could_mislead_the_checker_goes_before_a_person(tmp_path):
    found = graded(with_code(tmp_path, first='asm volatile("nop");'))
    assert not found.findings and [question.row for question in found.needs_person] == ["deduction"]


@pytest.mark.parametrize(
    "sabotage",
    [
        '[[ "$*" == *sanitize* ]] && exit 1',
        pytest.param('set -- "$@" -fno-sanitize=address', marks=pytest.mark.matrix),
    ],
    ids=["missing", "blind"],
)
def test_a_checker_that_does_not_work_is_never_a_pass(sabotage, tmp_path):
    compiler = tmp_path / "c++"
    compiler.write_text(f'#!/bin/bash\n{sabotage}\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    shutil.copytree(SAMPLES / "leak", tmp_path / "class/leak")
    assert grader("grade", "class", cwd=tmp_path, env={"CXX": str(compiler)}).returncode == 2
    found = results(tmp_path / "results")["leak"]
    assert (found["status"], found["score"]) == ("grader_error", None) and "libasan" in found["problem"]
    assert "memory not checked" in grader("check", SAMPLES / "leak", env={"CXX": str(compiler)}).stdout
