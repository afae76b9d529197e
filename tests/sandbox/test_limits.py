"""Each limit has its verdict. Every runaway here stops by itself, should a guard fail."""

import os
import shutil
import signal
import subprocess

import pytest

from tests.support import (
    GRADER,
    check,
    edit,
    graded,
    kinds,
    processes_in,
    switchboard,
    verdicts,
    wait_for,
    with_code,
)

HEADERS = (
    "#include <ctime>\n#include <cstring>\n#include <sys/stat.h>\n#include <thread>\n#include <unistd.h>"
)
SPIN = "while (clock() < 20 * CLOCKS_PER_SEC)"


RUNAWAYS = [
    (f"{SPIN} {{}}", "timeout", "CPU time"),
    ("sleep(20);", "timeout", "slept"),
    ("close(1); close(2); sleep(20);", "timeout", "slept"),
    ("for (int i = 0; i < 600; i++) memset(new char[1 << 20], 1, 1 << 20);", "memory_limit", "100 MB"),
    ("new char[1L << 40];", "memory_limit", "more memory"),
    (
        'std::ofstream o(argv[2]); for (int i = 0; i < 3000000; i++) o << "0123456789";',
        "output_limit",
        "1 MB",
    ),
    ("for (int i = 0; i < 2000; i++) std::ofstream(std::to_string(i));", "output_limit", "files"),
    (
        'for (int i = 0; i < 5; i++) { fputs(std::string(900000, 32).c_str(), fopen("x", "w"));'
        'unlink("x"); } usleep(400000);',
        "output_limit",
        "1 MB",
    ),
    (
        'for (int i = 0; i < 300; i++) { std::ofstream("x") << std::string(900000, 32); unlink("x"); }',
        "output_limit",
        "1 MB",
    ),
    ('for (int i = 0; i < 3000; i++) { mkdir("d", 0700); chdir("d"); }', "output_limit", "files"),
    (f"{SPIN} std::cout << std::string(9999, 'x');", "output_limit", "screen"),
    (
        "for (int i = 0; i < 100; i++) std::thread(sleep, 20).detach(); sleep(20);",
        "memory_limit",
        "threads",
    ),
    ("throw 1;", "crash", "threw int"),
]
NAMES = ["cpu", "sleep", "silent sleep", "memory", "huge block", "big file", "many files"]
NAMES += ["deleted files", "rewritten file", "deep folders", "screen", "threads", "throw"]


@pytest.fixture(scope="module")
def tight(fresh_lab, tmp_path_factory):
    lab = shutil.copytree(fresh_lab, tmp_path_factory.mktemp("tight") / "lab")
    limits = {"cpu_seconds = 2": 0.5, "wall_seconds = 10": 0.5, "memory_mb = 512": 100, "output_mb = 16": 1}
    for old, new in limits.items():
        edit(lab / "lab.toml", old, f"{old.split()[0]} = {new}")
    return lab


@pytest.fixture(scope="module")
def runaway(tight):
    with switchboard([code for code, _, _ in RUNAWAYS], HEADERS, lab=tight) as program:
        yield program


@pytest.mark.parametrize("number", range(len(RUNAWAYS)), ids=NAMES)
def test_each_limit_has_its_verdict(number, runaway):
    _, verdict, words = RUNAWAYS[number]
    run = runaway.run(str(number))
    assert run.failure == verdict and words in run.reason.summary


@pytest.mark.parametrize(
    "number",
    [n if NAMES[n] == "memory" else pytest.param(n, marks=pytest.mark.matrix) for n in range(len(NAMES))],
    ids=NAMES,
)
def test_a_broken_limit_is_no_memory_finding(number, tight, tmp_path):
    code, verdict, _ = RUNAWAYS[number]
    found = graded(with_code(tmp_path, first=code, top=HEADERS), tight, fail_fast=True)
    assert found.tests[0].verdict == verdict and not found.findings


def test_chatter_passes_and_the_program_gets_no_input_and_a_clean_environment(tmp_path):
    code = """for (int i = 0; i < 3000; i++) { std::cout << std::string(9999, 'x');
        std::cerr << std::string(999, 'y'); }
    if (std::cin.get() != EOF || getenv("A_SECRET")) return 1;
    if (std::ifstream("left-behind")) return 1;
    if (!std::ofstream("left-behind")) return 1;"""
    assert check(with_code(tmp_path, first=code), env={"A_SECRET": "1"}, input="typed")["score"] == 56


def test_the_ordinary_build_decides_even_when_the_instrumented_one_would_pass(tmp_path):
    huge = "volatile char room[20 << 20]; room[0] = 1;"
    found = check(with_code(tmp_path, first=huge))
    assert verdicts(found) == ["crash"] * 5 and not kinds(found)
    assert "stack is full" in found["tests"][0]["diagnosis"]["message"]


@pytest.mark.parametrize(
    ("top", "hint"),
    [
        ('#include "/dev/zero"', "memory"),
        pytest.param(
            "constexpr long f(int n) { return n ? f(n - 1) + f(n - 1) + 1 : 0; }\n"
            "template <int N, int M> struct S : S<N - 1, 2 * M>, S<N - 1, 2 * M + 1> {};\n"
            "template <int M> struct S<0, M> {};\nS<17, 1> s;",
            "too much",
            marks=pytest.mark.matrix,
        ),
    ],
    ids=["endless include", "template explosion"],
)
def test_the_compiler_has_limits_too(top, hint, lab, tmp_path):
    edit(lab / "lab.toml", "cpu_seconds = 30\nmemory_mb = 2048", "cpu_seconds = 2\nmemory_mb = 600")
    found = check(with_code(tmp_path / "program", top=top), "--lab", lab)
    assert found["status"] == "build_failed" and hint in found["problem"]


@pytest.mark.parametrize("command", ["check", "grade"])
@pytest.mark.parametrize(
    "sent",
    [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.matrix), signal.SIGKILL],
    ids=lambda sent: sent.name,
)
def test_no_program_outlives_the_grader(command, sent, tmp_path):
    program = with_code(tmp_path / "class/one", first='std::ofstream("here"); sleep(25);', top=HEADERS)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    running = subprocess.Popen(
        [*GRADER, command, program if command == "check" else program.parent],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
    )
    wait_for(lambda: list(scratch.glob("*/run-*/here")) and processes_in(scratch))
    running.send_signal(sent)
    assert b"Traceback" not in running.communicate(timeout=60)[1]
    wait_for(lambda: not processes_in(scratch), 10)
    assert sent == signal.SIGKILL or (running.returncode == 130 and not list(scratch.iterdir()))
