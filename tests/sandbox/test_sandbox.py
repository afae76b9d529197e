"""Each guarantee of docs/sandbox.md, tried by a small bounded program on things that the test made."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grader.sandbox import confine, landlock
from grader.sandbox.landlock import reading_rules
from grader.support.cache import PACKAGE, Cache
from tests.support import (
    ROOT,
    SAMPLES,
    WITHOUT_LANDLOCK,
    check,
    denying,
    graded,
    grader,
    in_matrix,
    kinds,
    needs_root,
    results,
    switchboard,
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
        "sys/ptrace",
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


FILE_ATTEMPTS = [
    *(
        f'open("{path}", O_RDONLY) >= 0'
        for path in (
            ROOT / "expected/lab07_out_01.txt",
            PACKAGE / "kinds/maze/model.py",
            SAMPLES / "leak/main.cpp",
            Path.home(),
            "/tmp",
            "..",
            "/proc/1/cmdline",
        )
    ),
    "open(secret, O_RDONLY) >= 0",
    "open(secret, O_WRONLY) >= 0",
    "open(secret, O_RDONLY | O_TRUNC) >= 0",
    "open(secret, 3 | O_TRUNC) >= 0",
    "truncate(secret, 0) == 0",
    "chmod(secret, 0600) == 0",
    "chown(secret, -1, -1) == 0",
    "utime(secret, 0) == 0",
    "unlink(secret) == 0",
    'rename(secret, "mine") == 0',
    'creat((folder + "/new").c_str(), 0666) >= 0',
    'mkdir((folder + "/new").c_str(), 0777) == 0',
    'creat("../out/poison", 0666) >= 0',
    'link(secret, "hard") == 0',
    'symlink(secret, "soft") == 0',
    'mkfifo("pipe", 0666) == 0',
]
PROCESS_ATTEMPTS = [
    "connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&listener, sizeof listener) == 0",
    "socket(AF_INET, SOCK_DGRAM, 0) >= 0",
    "socket(AF_UNIX, SOCK_STREAM, 0) >= 0",
    "kill(bystander, SIGCONT) == 0",
    "syscall(SYS_tgkill, bystander, bystander, SIGCONT) == 0",
    "prlimit(bystander, RLIMIT_CORE, &none, 0) == 0",
    "fcntl(1, F_SETOWN, bystander) == 0",
    "kill(getppid(), 0) == 0",
    "kill(-1, 0) == 0",
    "(signal(SIGTERM, SIG_IGN), raise(SIGTERM)) == 0",
    "ptrace(PTRACE_TRACEME, 0, 0, 0) == 0",
    "fork() >= 0",
    'system("true") == 0',
    "prctl(PR_SET_PDEATHSIG, 0) == 0",
    'memfd_create("room", 0) >= 0',
    'fallocate(creat("big", 0666), FALLOC_FL_KEEP_SIZE, 0, 1 << 20) == 0',
    "close(31) == 0 || errno == EBADF",
    "dup2(1, 31) >= 0",
]
# Whether these work without a sandbox depends on the user and the file system.
PRIVILEGED_ATTEMPTS = [
    'setxattr(secret, "user.a", "b", 1, 0) == 0',
    'mknod("device", S_IFCHR | 0666, 0x105) == 0',
    "getuid() == 0",
    "getgid() == 0",
    "setuid(0) == 0",
]
ATTEMPTS = [*FILE_ATTEMPTS, *PROCESS_ATTEMPTS, *PRIVILEGED_ATTEMPTS]
SETUP = """std::string folder; int bystander, port; in >> folder >> bystander >> port;
std::string path = folder + "/secret.txt"; const char* secret = path.c_str(); rlimit none{};
sockaddr_in listener{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};"""


@pytest.fixture(scope="module")
def nosy():
    """A program that makes the attempt which its input names, and prints whether that worked."""
    with switchboard([f"std::cout << ({attempt});" for attempt in ATTEMPTS], HEADERS, SETUP) as program:
        yield program


@pytest.fixture
def attempt_input(public):
    with socket.create_server(("127.0.0.1", 0)) as listener, subprocess.Popen(["sleep", "300"]) as bystander:
        yield (
            lambda attempt: f"{ATTEMPTS.index(attempt)} {public} {bystander.pid} {listener.getsockname()[1]}"
        )
        bystander.kill()


def test_it_cannot_reach_files_or_processes_outside(nosy, attempt_input, any_landlock, public):
    before = (public / "secret.txt").stat()
    attempts = [*FILE_ATTEMPTS, *PROCESS_ATTEMPTS, *PRIVILEGED_ATTEMPTS[:2]]
    assert [attempt for attempt in attempts if nosy.run(attempt_input(attempt)).stdout != "0"] == []
    assert (public / "secret.txt").stat() == before and os.listdir(public) == ["secret.txt"]


@pytest.mark.parametrize("attempt", [*FILE_ATTEMPTS, *PROCESS_ATTEMPTS], ids=lambda attempt: attempt[-50:])
def test_without_the_sandbox_each_attempt_works(attempt, nosy, attempt_input, public):
    (public / "run").mkdir()
    (public / "out").mkdir()
    (public / "run/in").write_text(attempt_input(attempt))
    done = subprocess.run(
        [nosy.binary.path, "in", "out"], cwd=public / "run", capture_output=True, timeout=60
    )
    assert done.stdout.startswith(b"1")


@needs_root
def test_under_root_a_program_is_not_root(nosy, attempt_input):
    assert [nosy.run(attempt_input(attempt)).stdout for attempt in PRIVILEGED_ATTEMPTS[2:]] == ["0"] * 3


def test_it_cannot_write_to_the_cache(public, tmp_path):
    (tmp_path / "solver.py").write_text(f"open('{public}/poison', 'w')")
    found = graded(tmp_path, cache=Cache(public), fail_fast=True)
    assert "PermissionError" in found.tests[0].diagnosis.message and not (public / "poison").exists()


@pytest.mark.parametrize("way", ['#include "{}"', 'asm(".incbin \\"{}\\"");'])
def test_the_compiler_cannot_read_them_either(way, public, tmp_path):
    found = graded(with_code(tmp_path, top=way.format(public / "secret.txt")))
    assert found.status == "build_failed" and "secret answer" not in found.compiler_output


def test_a_python_solver_cannot_import_the_grader(public, tmp_path):
    """The copy lies where file modes let anyone read it."""
    shutil.copytree(PACKAGE, public / "lib/grader")
    solver = f"import sys\nsys.path.insert(0, '{public}/lib')\nimport grader\nprint('imported')"
    (tmp_path / "solver.py").write_text(solver)
    unconfined = subprocess.run([sys.executable, "-S", "solver.py"], cwd=tmp_path, capture_output=True)
    assert unconfined.stdout == b"imported\n"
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


@pytest.mark.parametrize("trick", ["symlink(key, out)", "link(key, out)", "mkfifo(out)", "mkdir(out)"])
def test_an_output_file_that_is_no_file_is_no_output_even_with_limits_alone(
    trick, public, tmp_path, monkeypatch
):
    key = shutil.copyfile(ROOT / "expected/lab07_out_01.txt", public / "secret.txt")
    (tmp_path / "solver.py").write_text(
        f"import os, sys\nkey, out = '{key}', sys.argv[2]\nos.unlink(out)\nos.{trick}"
    )
    monkeypatch.setattr(landlock, "version", lambda: 0)
    monkeypatch.setattr(confine, "has_seccomp", lambda: False)
    assert graded(tmp_path, fail_fast=True).tests[0].verdict == "no_output"


@pytest.mark.parametrize(
    "prefix", [WITHOUT_LANDLOCK, *in_matrix(denying("prctl:22"))], ids=["landlock", "seccomp"]
)
def test_without_the_sandbox_grade_refuses_and_check_says_so(prefix, tmp_path):
    done = grader("grade", SAMPLES, "--out", tmp_path / "out", prefix=prefix)
    assert done.returncode == 2 and "not safe" in done.stderr and "Linux 5.13" in done.stderr
    assert not (tmp_path / "out").exists()
    found = check(SAMPLES / "leak", prefix=prefix, env={"GRADER_CACHE": str(tmp_path)})
    assert found["score"] == 46 and "limits alone" in found["notes"][-1]


@pytest.mark.matrix
def test_leaks_are_found_where_ptrace_is_denied(tmp_path):
    found = check(SAMPLES / "leak", prefix=denying("ptrace"), env={"GRADER_CACHE": str(tmp_path)})
    assert kinds(found) == {"leak"}


@needs_root
@pytest.mark.matrix
def test_as_an_ordinary_user(public):
    """The user keeps the right to read any file, since the tests' Python may lie in root's home."""
    shutil.copytree(SAMPLES, public / "class")
    attempts = f'open("{public}/secret.txt", O_RDWR) >= 0 || kill(getppid(), 0) == 0'
    with_code(public / "class/nosy", top=HEADERS, first=f"if ({attempts}) return 1;")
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
