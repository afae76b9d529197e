"""Switches off each guard of docs/sandbox.md in a copy of the grader, and sees its test fail."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, needs_root

OUTSIDE = "sandbox/test_sandbox.py::test_it_cannot_reach_files_or_processes_outside[landlock 99]"
SANDBOX, TAMPERING = "sandbox/test_sandbox.py::test_", "run/test_tampering.py::test_"
LIMIT = "sandbox/test_limits.py::test_each_limit_has_its_verdict[{}]".format
TRIALS = "sandbox/test_trials.py::test_a_trial_"
NO_LANDLOCK = ("sandbox/confine.py", "rules.enforce()", "pass")

# The test, then the file and the change to it.
GUARDS = {
    "files": (OUTSIDE, *NO_LANDLOCK),
    "the compiler's files": (SANDBOX + "the_compiler_cannot_read_them_either", *NO_LANDLOCK),
    "Python's files": (SANDBOX + "a_python_solver_cannot_import_the_grader", *NO_LANDLOCK),
    "the cache": (SANDBOX + "it_cannot_write_to_the_cache", *NO_LANDLOCK),
    "hidden folders": (
        SANDBOX + "what_is_hidden_stays_hidden_inside_a_readable_folder",
        "sandbox/landlock.py",
        "if root in hidden:",
        "if False:",
    ),
    "system calls": (OUTSIDE, "sandbox/confine.py", "if bpf:", "if False:"),
    "root": pytest.param(
        SANDBOX + "under_root_a_program_is_not_root",
        "sandbox/confine.py",
        "return 61000 + os.getpid() % 4000",
        "return None",
        marks=needs_root,
    ),
    "outliving": (
        "sandbox/test_limits.py::test_no_program_outlives_the_grader[SIGKILL-check]",
        "sandbox/confine.py",
        "die_with_parent(signal.SIGKILL)",
        "pass",
    ),
    "a trial's children": (
        TRIALS + "neither_forks_nor_reads_nor_sleeps",
        "sandbox/syscalls.py",
        "fork vfork clone kill",
        "kill",
    ),
    "a trial's life": (
        TRIALS + "does_not_outlive_its_launcher",
        "sandbox/trials.cpp",
        "prctl(PR_SET_PDEATHSIG, SIGKILL) ||",
        "",
    ),
    "a trial's files": (
        TRIALS + "has_a_limit_on_files",
        "sandbox/trials.py",
        "runs_trials=True",
        "runs_trials=False",
    ),
    "CPU time": (LIMIT("cpu"), "sandbox/watchdog.py", "> budget.cpu_seconds", "> 99"),
    "sleep": (LIMIT("sleep"), "sandbox/watchdog.py", "> budget.wall_seconds", "> 99"),
    "memory": (LIMIT("memory"), "sandbox/watchdog.py", "> budget.memory_bytes", "> 1 << 40"),
    "threads": (LIMIT("threads"), "sandbox/watchdog.py", "> MAX_THREADS", "> 999"),
    "number of files": (LIMIT("many files"), "sandbox/watchdog.py", "> MAX_FILES", "> 9999"),
    "size of a file": (LIMIT("big file"), "run/runner.py", "limits.output_mb * MB", "64 * MB"),
    "deleted files": (LIMIT("deleted files"), "sandbox/watchdog.py", "not file.st_nlink", "False"),
    "all that is written": (LIMIT("rewritten file"), "sandbox/watchdog.py", "= 2, 8", "= 2, 9999"),
    "links as output": (
        SANDBOX + "an_output_file_that_is_no_file_is_no_output_even_with_limits_alone",
        "run/runner.py",
        " | os.O_NOFOLLOW",
        "",
    ),
    "a forged report": (
        TAMPERING + "a_leak_cannot_be_hidden_by_forging_or_skipping_the_report",
        "run/memory.py",
        " if found[2] == raw.token",
        "",
    ),
    "a skipped report": (
        TAMPERING + "a_leak_cannot_be_hidden_by_forging_or_skipping_the_report",
        "run/both_runs.py",
        '[Fault("broke-off")]',
        "[]",
    ),
    "a switched-off checker": (
        TAMPERING + "a_checker_that_is_switched_off_is_noticed",
        "analysis/review.py",
        "tampering(root, binary, sources)",
        "()",
    ),
    "another run": (
        "run/test_builds.py::test_builds_that_differ_without_a_finding_need_manual_review",
        "run/compiled.py",
        "if not both.behave_alike():",
        "if False:",
    ),
}


@pytest.mark.matrix
@pytest.mark.parametrize(("test", "file", "old", "new"), GUARDS.values(), ids=GUARDS)
def test_the_test_fails_when_its_guard_is_off(test, file, old, new, tmp_path):
    copy = shutil.copytree(ROOT, tmp_path / "copy", ignore=shutil.ignore_patterns(".*", "results", "docs"))
    source = copy / "grader" / file
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "--tb=line", f"--basetemp={tmp_path}/base", f"tests/{test}"],
        cwd=copy,
        env={**environment, "PYTHONPATH": str(copy)},
        capture_output=True,
        text=True,
    )
    assert "1 failed" in done.stdout and re.search("assert|GraderError", done.stdout, re.I), done.stdout
