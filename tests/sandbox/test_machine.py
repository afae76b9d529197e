"""A fault of the machine is a `grader_error`, and the next run mends it. Honest habits work."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import (
    GRADER,
    SAMPLES,
    check,
    edit,
    graded,
    grader,
    needs_root,
    processes_in,
    results,
    wait_for,
    with_code,
)


@pytest.fixture
def one_student(tmp_path):
    """A class of one correct program that no cache has seen."""
    with_code(tmp_path / "class/ann", top=f"// {tmp_path}")
    return tmp_path


def grade(folder, **options):
    grader("grade", "class", cwd=folder, **options)
    found = results(folder / "results")["ann"] if (folder / "results/results.json").exists() else {}
    return found.get("status", "grader_error"), found.get("score")


@pytest.mark.parametrize("limit", ["-f 8", "-f 4000", "-t 5", "-v 1000000", "-d 400000", "-s 1024"])
def test_a_limit_of_the_machine_is_not_held_against_the_student(limit, one_student):
    prefix = ("bash", "-c", f'ulimit {limit}; exec "$@"', "-")
    assert check(one_student / "class/ann", prefix=prefix)["status"] == "grader_error"
    assert grade(one_student, prefix=prefix) == ("grader_error", None)
    assert grade(one_student) == ("graded", 56)


@needs_root
@pytest.mark.parametrize("room", ["size=64k", "size=200k", "size=800k", "size=1500k", "nr_inodes=22"])
def test_a_temporary_folder_that_fills_up(room, one_student):
    (one_student / "small").mkdir()
    script = f'mount -t tmpfs -o {room} tmpfs small || exit 77; TMPDIR="$PWD/small" exec "$@"'
    prefix = ("unshare", "--mount", "sh", "-c", script, "-")
    if subprocess.run([*prefix, "true"], cwd=one_student).returncode:
        pytest.skip("cannot mount a small file system here")
    assert grade(one_student, prefix=prefix) in (("grader_error", None), ("graded", 56))
    assert grade(one_student) == ("graded", 56)


@needs_root
def test_a_disk_that_fills_up_while_the_program_writes(tmp_path):
    (tmp_path / "small").mkdir()
    spare = 'std::ofstream log("log"); for (int i = 0; i < 1000; i++) log << std::string(9999, 32);'
    program = with_code(tmp_path / "program", first=spare)
    script = 'mount -t tmpfs -o size=8m tmpfs small || exit 77; TMPDIR="$PWD/small" exec "$@"'
    prefix = ("unshare", "--mount", "sh", "-c", script, "-")
    if subprocess.run([*prefix, "true"], cwd=tmp_path).returncode:
        pytest.skip("cannot mount a small file system here")
    found = check(program, prefix=prefix, cwd=tmp_path)
    assert found["status"] == "grader_error" and "nearly full" in found["problem"]
    assert check(program)["score"] == 56


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM])
def test_a_program_that_the_machine_kills_has_not_crashed(sent, tmp_path):
    program = with_code(
        tmp_path / "program", top="#include <unistd.h>", first='std::ofstream("here"); sleep(5);'
    )
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    command = [*GRADER, "check", program, "--json", "--fail-fast"]
    running = subprocess.Popen(command, env={**os.environ, "TMPDIR": str(scratch)}, stdout=subprocess.PIPE)
    os.kill(wait_for(lambda: list(scratch.glob("*/run-*/here")) and processes_in(scratch))[0], sent)
    (found,) = json.loads(running.communicate(timeout=120)[0])["submissions"]
    assert found["status"] == "grader_error" and sent.name in found["problem"]


@pytest.mark.parametrize(
    "failure",
    [
        'echo "ld: cannot find -lstdc++" >&2; exit 1',
        '[[ "$*" == *main.cpp* ]] && { echo "as: cannot write: Disk quota exceeded" >&2; exit 1; }',
        '[[ "$*" == *main.cpp* ]] && kill -SEGV $$',
    ],
    ids=["broken", "quota", "killed"],
)
def test_a_compiler_that_breaks_after_its_proof(failure, one_student):
    compiler, env = one_student / "c++", {"CXX": str(one_student / "c++")}
    compiler.write_text(f'#!/bin/bash\nif [ -e {one_student}/broken ]; then {failure}; fi\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    assert check(SAMPLES / "correct_header_only", env=env)["score"] == 56
    (one_student / "broken").touch()
    assert grade(one_student, env=env) == ("grader_error", None)
    (one_student / "broken").unlink()
    assert grade(one_student, env=env) == ("graded", 56)


def test_a_student_cannot_claim_a_fault_of_the_machine(tmp_path):
    assert graded(with_code(tmp_path, top="#error write: No space left on device")).status == "build_failed"


HEADERS = "".join(f"#include <{name}>\n" for name in ("cstdio", "filesystem", "sys/resource.h", "unistd.h"))
ROUND_TRIP = 'std::ofstream(name) << "x"; if (std::ifstream(name).get() != 120 || remove(&name[0])) return 1;'


@pytest.mark.parametrize(
    "habit",
    [
        'FILE* f = tmpfile(); fputs("x", f); rewind(f); if (fgetc(f) != 120) return 1; fclose(f);',
        f'char name[] = "/tmp/mazeXXXXXX"; if (close(mkstemp(name))) return 1; {ROUND_TRIP}',
        f"std::string name = tmpnam(nullptr); {ROUND_TRIP}",
        f'char top[] = "/tmp/mazeXXXXXX"; auto name = std::string(mkdtemp(top)) + "/x"; {ROUND_TRIP}',
        f'std::string name = std::filesystem::temp_directory_path() / "x"; {ROUND_TRIP}',
        'std::filesystem::create_directories("a/b"); std::filesystem::copy_file(argv[1], "a/b/c");'
        'std::filesystem::remove_all("a");',
        'for (auto name : {"/dev/stdout", "/dev/stderr", "/dev/null"}) fclose(fopen(name, "w"));'
        'fclose(fopen("/dev/stdin", "r"));',
        "rlimit all{RLIM_INFINITY, RLIM_INFINITY}; if (setrlimit(RLIMIT_STACK, &all)) return 1;",
    ],
    ids=["tmpfile", "mkstemp", "tmpnam", "mkdtemp", "temp path", "folders", "/dev", "stack"],
)
def test_an_honest_habit_works(habit, tmp_path):
    found = graded(with_code(tmp_path, top=HEADERS, first=habit))
    assert (found.score, found.needs_person) == (56, ()), found.tests[0].diagnosis or found.compiler_output


def test_honest_habits_in_python(tmp_path):
    shutil.copytree(SAMPLES / "correct_python", tmp_path, dirs_exist_ok=True)
    habits = f"""import resource, sys, tempfile
resource.setrlimit(resource.RLIMIT_STACK, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile(dir=folder): pass
print("x", file=open("/tmp/{tmp_path.name}", "w"), flush=True)
print(open("/tmp/{tmp_path.name}").read(), file=open("/dev/stdout", "w"))
"""
    edit(tmp_path / "solver.py", "import sys\n", habits)
    assert graded(tmp_path).score == 50 and not os.path.exists(f"/tmp/{tmp_path.name}")


def pretending(tmp_path, code):
    """An environment in which Python runs `code` first."""
    (tmp_path / "sitecustomize.py").write_text(code)
    path = os.pathsep.join(filter(None, (str(tmp_path), os.environ.get("PYTHONPATH"))))
    return {"PYTHONPATH": path, "GRADER_CACHE": str(tmp_path / "cache")}


MACOS = """import ctypes, resource, sys, sysconfig
sysconfig.get_config_vars()
sys.platform, real = "darwin", resource.setrlimit
def setrlimit(name, values):
    if name == resource.RLIMIT_STACK:
        raise ValueError("current limit exceeds maximum limit")
    real(name, values)
resource.setrlimit = setrlimit
"""


def test_check_works_on_a_simulated_mac_and_proves_the_compiler_once(tmp_path):
    compiler, calls = tmp_path / "c++", tmp_path / "calls"
    compiler.write_text(f'#!/bin/sh\necho "$@" >> {calls}\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    env = {**pretending(tmp_path, MACOS), "CXX": str(compiler)}
    found = [check(SAMPLES / name, env=env) for name in ("correct_split", "wrong_order")]
    assert [(entry["score"], entry["memory"]) for entry in found] == [
        (56, "not_checked"),
        (16, "not_checked"),
    ]
    assert calls.read_text().count("-dM") == 1


def test_windows_is_told_what_to_use(tmp_path):
    env = pretending(
        tmp_path, "import argparse, shutil, sys\nsys.platform = 'win32'\nsys.modules['fcntl'] = None"
    )
    done = grader("check", SAMPLES / "leak", env=env)
    assert done.returncode == 2 and "WSL" in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("redirect", [">&-", "| true", "2>&- >&- <&-"])
def test_a_screen_that_nobody_reads_changes_nothing(redirect, tmp_path):
    prefix = ("bash", "-c", f'set -o pipefail; "$@" {redirect}', "-")
    done = grader("check", SAMPLES / "correct_split", "--page", tmp_path / "page.html", prefix=prefix)
    assert (done.returncode, done.stderr) == (0, "") and "56/56" in (tmp_path / "page.html").read_text()


@pytest.mark.matrix
def test_ctrl_c_at_any_moment_is_clean(tmp_path):
    """The command says when it has begun, because Python's own start is not ours to guard."""
    begin = "import sys, grader.cli as c; p = c.make_parser; c.make_parser = lambda: print(flush=True) or p()"
    for moment in range(30):
        running = subprocess.Popen(
            [
                sys.executable,
                "-c",
                f"{begin}; sys.exit(c.main())",
                "grade",
                SAMPLES,
                "--out",
                tmp_path / f"{moment}",
            ],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        running.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            running.wait(moment * 0.02)
        os.killpg(running.pid, signal.SIGINT)  # as a terminal sends it
        said = running.communicate(timeout=60)[1]
        assert running.returncode == 130 and len(said.strip().splitlines()) == 1, said
