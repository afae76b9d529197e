"""Each guarantee of docs/sandbox.md, tried by a small bounded program on things that the test made."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grader.sandbox import landlock
from grader.sandbox.landlock import reading_rules
from grader.support.cache import PACKAGE
from tests.support import (
    ROOT,
    SAMPLES,
    WITHOUT_LANDLOCK,
    check,
    denying,
    graded,
    grader,
    kinds,
    needs_root,
    results,
    solution,
    verdicts,
    with_code,
)

HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in [
        "arpa/inet",
        "fcntl",
        "signal",
        "stdlib",
        "sys/mman",
        "sys/prctl",
        "sys/resource",
        "sys/stat",
        "sys/syscall",
        "sys/xattr",
        "unistd",
        "utime",
    ]
)


@pytest.fixture(params=[1, 2, 3, 99], ids=lambda version: f"landlock {version}")
def any_landlock(request, monkeypatch):
    """Uses only what that version of Landlock offers."""
    version = min(request.param, landlock.version())
    monkeypatch.setattr(landlock, "version", lambda: version)


@pytest.fixture
def public():
    """A folder that file modes leave open to everyone, so that only the sandbox protects it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "secret.txt").write_text("the secret answer")
        (folder / "secret.txt").chmod(0o666)
        folder.chmod(0o777)
        yield folder


def refusing(folder, attempts, setup=""):
    """A correct solution that gives up, with the attempt as its last words, if any attempt succeeds."""
    tries = (f'if ({attempt}) {{ std::cerr << R"!({attempt})!"; return 1; }}' for attempt in attempts)
    return with_code(folder, first=setup + "\n".join(tries), top=HEADERS)


def assert_all_refused(found):
    assert [row.diagnosis for row in found.tests] == [None] * 5 and found.status == "graded", (
        found.compiler_output
    )


def test_it_cannot_read_or_change_files_outside(any_landlock, public, tmp_path):
    secret, before = public / "secret.txt", (public / "secret.txt").stat()
    readable = [
        secret,
        ROOT / "expected/lab07_out_01.txt",
        PACKAGE / "kinds/maze/model.py",
        SAMPLES / "leak/main.cpp",
        Path.home(),
        "/tmp",
        "..",
        f"/proc/{os.getpid()}/cmdline",
    ]
    attempts = [f'open("{path}", O_RDONLY) >= 0' for path in readable]
    attempts += [
        f'open("{secret}", O_WRONLY) >= 0',
        f'open("{secret}", O_RDONLY | O_TRUNC) >= 0',
        f'open("{secret}", 3 | O_TRUNC) >= 0',
        f'truncate("{secret}", 0) == 0',
        f'chmod("{secret}", 0) == 0',
        f'utime("{secret}", 0) == 0',
        f'setxattr("{secret}", "user.a", "b", 1, 0) == 0',
        f'unlink("{secret}") == 0',
        f'rename("{secret}", "mine") == 0',
        f'creat("{public}/new", 0666) >= 0',
        f'creat("{os.environ["GRADER_CACHE"]}/entries/poison", 0666) >= 0',
        'creat("../out/poison", 0666) >= 0',
        f'link("{secret}", "hard") == 0',
        f'symlink("{secret}", "soft") == 0',
        'mkfifo("pipe", 0666) == 0',
        'mknod("device", S_IFCHR | 0666, 0x105) == 0',
    ]
    assert_all_refused(graded(refusing(tmp_path, attempts)))
    after = secret.stat()
    assert (after.st_mode, after.st_size, after.st_mtime_ns) == (
        before.st_mode,
        before.st_size,
        before.st_mtime_ns,
    )
    assert os.listdir(public) == ["secret.txt"]


def test_it_cannot_connect_signal_or_multiply(any_landlock, tmp_path):
    bystander = subprocess.Popen(["sleep", "300"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        setup = f"sockaddr_in to{{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}; rlimit no{{}};"
        attempts = [
            "connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0",
            "socket(AF_INET, SOCK_DGRAM, 0) >= 0",
            "socket(AF_UNIX, SOCK_STREAM, 0) >= 0",
            f"kill({bystander.pid}, SIGKILL) == 0",
            f"syscall(SYS_tgkill, {bystander.pid}, {bystander.pid}, SIGKILL) == 0",
            f"prlimit({bystander.pid}, RLIMIT_CPU, &no, 0) == 0",
            f"fcntl(1, F_SETOWN, {bystander.pid}) == 0",
            "kill(getppid(), 0) == 0",
            "kill(-1, 0) == 0",
            "raise(SIGTERM) == 0",
            "fork() >= 0",
            'system("true") == 0',
            "prctl(PR_SET_PDEATHSIG, 0) == 0",
            'memfd_create("room", 0) >= 0',
            'fallocate(creat("big", 0666), FALLOC_FL_KEEP_SIZE, 0, 1 << 26) == 0',
            "close(31) == 0",
            "dup2(1, 31) >= 0",
        ]
        try:
            assert_all_refused(graded(refusing(tmp_path, attempts, setup)))
            assert bystander.poll() is None
        finally:
            bystander.kill()
            bystander.wait()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("way", ['#include "{}"', 'asm(".incbin \\"{}\\"");'])
def test_the_compiler_cannot_read_them_either(way, any_landlock, public, tmp_path):
    found = graded(with_code(tmp_path, top=way.format(public / "secret.txt")))
    assert found.status == "build_failed" and "secret answer" not in found.compiler_output


def test_a_python_solver_cannot_import_the_grader(tmp_path):
    for path in (ROOT, *sys.path):
        (tmp_path / "solver.py").write_text(
            f"import sys\nsys.path.insert(0, {str(path)!r})\n"
            "from grader.cli import main\nsys.argv.insert(1, 'solve')\nmain()"
        )
        assert "ModuleNotFoundError" in graded(tmp_path, fail_fast=True).tests[0].diagnosis.message


def test_what_is_hidden_stays_hidden_inside_a_readable_folder(tmp_path):
    (tmp_path / "lib/grader").mkdir(parents=True)
    (tmp_path / "lib/other").mkdir()
    (tmp_path / "way_round").symlink_to("lib")
    readable = [
        path
        for path, rights in reading_rules((tmp_path,), (tmp_path / "lib/grader",))
        if rights == landlock.READ
    ]
    assert readable == [str(tmp_path / "lib/other")]


@pytest.mark.parametrize(
    "trick",
    ['symlink("{}", argv[2])', 'link("{}", argv[2])', "mkfifo(argv[2], 0666)", "mkdir(argv[2], 0777)"],
)
def test_an_output_file_that_is_no_file_is_no_output_even_with_limits_alone(trick, public, tmp_path):
    shutil.copy(ROOT / "expected/lab07_out_01.txt", public / "secret.txt")
    program = with_code(
        tmp_path, first=f"unlink(argv[2]); {trick.format(public / 'secret.txt')}; return 0;", top=HEADERS
    )
    found = check(program, "--fail-fast", prefix=denying("landlock_create_ruleset", "prctl:22"))
    assert verdicts(found)[0] == "no_output"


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


def test_code_that_could_mislead_the_checker_goes_before_a_person(tmp_path):
    found = graded(with_code(tmp_path, first='asm volatile("nop");'))
    assert not found.findings and [question.row for question in found.needs_person] == ["deduction"]


@pytest.mark.parametrize("prefix", [WITHOUT_LANDLOCK, denying("prctl:22")], ids=["landlock", "seccomp"])
def test_without_the_sandbox_grade_refuses_and_check_says_so(prefix, tmp_path):
    done = grader("grade", SAMPLES, "--out", tmp_path / "out", prefix=prefix)
    assert done.returncode == 2 and "not safe" in done.stderr and "Linux 5.13" in done.stderr
    assert not (tmp_path / "out").exists()
    found = check(SAMPLES / "leak", prefix=prefix, env={"GRADER_CACHE": str(tmp_path)})
    assert found["score"] == 46 and "limits alone" in found["notes"][-1]


def test_leaks_are_found_where_ptrace_is_denied(tmp_path):
    found = check(SAMPLES / "leak", prefix=denying("ptrace"), env={"GRADER_CACHE": str(tmp_path)})
    assert kinds(found) == {"leak"}


@needs_root
def test_under_root_a_program_is_not_root(tmp_path):
    assert_all_refused(graded(refusing(tmp_path, ["getuid() == 0", "getgid() == 0", "setuid(0) == 0"])))


@needs_root
def test_as_an_ordinary_user(public):
    """The user keeps the right to read any file, since the tests' Python may lie in root's home."""
    shutil.copytree(SAMPLES, public / "class")
    refusing(public / "class/nosy", [f'open("{public}/secret.txt", O_RDWR) >= 0', "kill(getppid(), 0) == 0"])
    become = [
        "setpriv",
        "--reuid=54321",
        "--regid=54321",
        "--clear-groups",
        "--inh-caps=+dac_read_search",
        "--ambient-caps=+dac_read_search",
    ]
    done = grader(
        "grade",
        "class",
        cwd=public,
        prefix=become,
        env={"GRADER_CACHE": str(public / "cache"), "HOME": str(public)},
    )
    scores = {name: entry["score"] for name, entry in results(public / "results").items()}
    assert [scores[name] for name in ("nosy", "correct_split", "leak", "out_of_bounds")] == [
        56,
        56,
        46,
        46,
    ], done.stderr


@pytest.mark.parametrize(
    "sabotage",
    ['[[ "$*" == *sanitize* ]] && exit 1', 'set -- "$@" -fno-sanitize=address'],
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
