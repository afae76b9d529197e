"""Drives the grader through its command line, as a user would, and checks what it answers."""

import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

from bench import BenchError
from bench.students import Student, generate, write_class
from bench.timing import Run, cores, run

_GRADER = Path(sys.executable).with_name("grader")
_OTHER_SEED = 2


class Grader:
    """The grader with a cache of its own, empty at first."""

    def __init__(self, work: Path) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="grader-", dir=work))
        self._cache, self._saved = self.home / "cache", self.home / "saved"

    def __call__(
        self,
        *arguments: str | Path,
        accept: Container[int] = (0,),
        started: Callable[[int], None] | None = None,
    ) -> Run:
        env = {"GRADER_CACHE": str(self._cache)}
        return run([_GRADER, *arguments], self.home, env=env, accept=accept, started=started)

    def new_path(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.home), "new")

    def init(self) -> Path:
        lab = self.new_path()
        self("init", lab)
        return lab

    def grade(
        self,
        students: list[Student],
        folder: Path,
        *options: str | Path,
        out: Path | None = None,
        started: Callable[[int], None] | None = None,
    ) -> float:
        """The seconds to grade `folder`, which holds `students`, on all the cores in use."""
        out = out or self.new_path()
        done = self("grade", folder, "--out", out, "-j", str(cores()), *options, started=started)
        _verify(students, read_results(out)["submissions"])
        return done.seconds

    def empty_cache(self) -> None:
        shutil.rmtree(self._cache, ignore_errors=True)

    def warm_cache(self, size: int) -> None:
        """Puts the cache as another class leaves it. That class is graded once, and its cache kept."""
        self.empty_cache()
        if self._saved.exists():
            shutil.copytree(self._saved, self._cache, symlinks=True)
        else:
            others = generate(size, _OTHER_SEED)
            self.grade(others, write_class(others, self.new_path()))
            shutil.copytree(self._cache, self._saved, symlinks=True)


def read_results(out: Path) -> Any:
    return json.loads((out / "results.json").read_bytes())


def _verify(students: list[Student], submissions: list[dict[str, Any]]) -> None:
    flawless = {
        submission["id"]: submission["status"] == "graded"
        and all(test["points"] == test["max_points"] for test in submission["tests"])
        and not submission["deductions"]
        for submission in submissions
    }
    wrong = [
        f"{student.id} ({student.origin}, fault: {student.fault})"
        for student in students
        if flawless.get(student.id) != (student.fault is None)
    ]
    if wrong:
        raise BenchError(f"The grader misjudged {', '.join(wrong)}.")
