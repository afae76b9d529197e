"""Ways to call the grader, and to make programs for it."""

import contextlib
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.intake import single
from grader.judge.score import score
from grader.kinds import load_lab
from grader.lab.options import default_options
from grader.model.sources import Sources
from grader.pipeline import assess
from grader.run import build_program
from grader.sandbox.workspace import workspace
from grader.support.cache import Cache
from tests import corpus

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "submissions"
SCORES = {
    "correct_header_only": 56,
    "correct_split": 56,
    "correct_python": 50,
    "wrong_order": 16,
    "leak": 46,
    "out_of_bounds": 46,
    "vector": 44,
    "misses_unsolvable": 46,
    "endless_recursion": 6,
    "does_not_compile": 0,
}
GRADER = [sys.executable, "-m", "grader"]

needs_clang = pytest.mark.skipif(not shutil.which("clang++"), reason="clang++ is not installed")
NEWEST_GXX = os.environ.get("GRADER_NEWEST_GXX", "")
needs_newest_gxx = pytest.mark.skipif(
    not shutil.which(NEWEST_GXX), reason="GRADER_NEWEST_GXX names no compiler"
)
COMPILERS = ["g++", pytest.param(NEWEST_GXX, marks=[needs_newest_gxx, pytest.mark.matrix], id="newest g++")]
CLANG = pytest.param("clang++", marks=[needs_clang, pytest.mark.matrix])
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def grader(*arguments, env=None, cwd=ROOT, prefix=(), **options):
    command = [*prefix, *GRADER, *map(str, arguments)]
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=environment, timeout=600, **options
    )
    assert "Traceback (most" not in done.stderr, done.stderr
    return done


def check(path, *arguments, **options):
    """The one submission of `grader check --json`."""
    done = grader("check", path, "--json", *arguments, **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["submissions"][0]


def results(out):
    return {entry["id"]: entry for entry in json.loads((out / "results.json").read_text())["submissions"]}


_load_lab = functools.cache(load_lab)


def graded(path, lab=ROOT, **options):
    """The pipeline without the command line's start-up, for the large tables of programs."""
    lab, upload = _load_lab(lab), single(path)
    return score(upload.student, assess(upload, lab, replace(default_options(lab), **options)), lab)


def graded_once(program, lab=ROOT):
    """A program of the corpus. All tests and workers of one run share the result."""
    with tempfile.TemporaryDirectory() as folder:
        written = corpus.write(program, Path(folder, "program"))
        return graded(written, lab, assessments=Cache(Path(os.environ["GRADER_CACHE"], "assessments")))


def solution(folder, *edits, files=None, style="correct_split"):
    """A correct sample with edits, each (file, old, new)."""
    changes = [dict(zip(("file", "old", "new"), edit, strict=True)) for edit in edits]
    return corpus.write({"style": style, "edits": changes, "files": files or {}}, folder)


def with_code(folder, *, first="", last="", top=""):
    """The correct sample with statements at the start and the end of main, and code above it."""
    return solution(
        folder,
        (
            "main.cpp",
            "int main(int argc, char* argv[]) {",
            f"{top}\nint main(int argc, char* argv[]) {{\n{first}",
        ),
        ("main.cpp", "    return 0;", f"{last}\n    return 0;"),
    )


@contextlib.contextmanager
def switchboard(snippets, top="", setup="", lab=ROOT):
    """One built program for many tests. The first number of its input says which snippet it runs."""
    cases = "".join(f"if (choice == {number}) {{ {code} }}\n" for number, code in enumerate(snippets))
    main = f"std::ifstream in(argv[1]); int choice; in >> choice; {setup}\n{cases}"
    text = f"#include <fstream>\n#include <iostream>\n{top}\nint main(int argc, char** argv) {{ {main} }}"
    with workspace() as space:
        sources, lab = Sources("c++", {"main.cpp": text}, ("main.cpp",)), _load_lab(lab)
        yield build_program(sources, lab, space, default_options(lab))


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def in_matrix(*values):
    """Parameters that only `make test-all` runs."""
    return [pytest.param(value, marks=pytest.mark.matrix) for value in values]


def table(name):
    return pytest.mark.parametrize("program", corpus.programs(name), ids=lambda program: program["name"])


def verdicts(submission):
    return [row["verdict"] for row in submission["tests"]]


def kinds(submission):
    return {finding["kind"] for deduction in submission["deductions"] for finding in deduction["findings"]}


def flat(text):
    """Undoes a terminal's line wrapping."""
    return " ".join(text.split())


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def processes_in(folder):
    """The ids of the processes whose working directory is under `folder`."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if os.readlink(link).startswith(str(folder)):
                found.append(int(link.parent.name))
        except OSError:
            continue
    return found


def denying(*calls):
    """A command prefix under which these system calls (`name` or `name:first argument`) fail."""
    script = (
        "import os, sys, pyseccomp as s\n"
        "rules = s.SyscallFilter(s.ALLOW)\n"
        f"for call, *first in (call.split(':') for call in {calls!r}):\n"
        "    rules.add_rule(s.ERRNO(38), call, *(s.Arg(0, s.EQ, int(value)) for value in first))\n"
        "rules.load()\n"
        "os.execvp(sys.argv[1], sys.argv[1:])"
    )
    return (sys.executable, "-c", script)


WITHOUT_LANDLOCK = denying("landlock_create_ruleset", "ptrace")
