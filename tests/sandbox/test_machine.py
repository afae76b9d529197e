"""A fault of the machine is a `grader_error`, and the next run mends it."""

import json
import os
import signal
import subprocess

import pytest

from tests.support import (
    GRADER,
    SAMPLES,
    check,
    graded,
    grader,
    in_matrix,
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


@pytest.mark.parametrize(
    "limit", ["-f 8", *in_matrix("-f 4000", "-t 5", "-v 1000000", "-d 400000", "-s 1024")]
)
def test_a_limit_of_the_machine_is_not_held_against_the_student(limit, one_student):
    prefix = ("bash", "-c", f'ulimit {limit}; exec "$@"', "-")
    assert check(one_student / "class/ann", prefix=prefix)["status"] == "grader_error"
    assert grade(one_student, prefix=prefix) == ("grader_error", None)
    assert grade(one_student) == ("graded", 56)


@needs_root
@pytest.mark.parametrize(
    "room", ["size=200k", *in_matrix("size=64k", "size=800k", "size=1500k", "nr_inodes=22")]
)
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


@pytest.mark.parametrize("sent", [signal.SIGKILL, *in_matrix(signal.SIGTERM)])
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
@pytest.mark.matrix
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
