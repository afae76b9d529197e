"""The commands on other systems, without a screen, and under Ctrl-C."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support import SAMPLES, check, grader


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
