"""The Python interface, which `import grader` offers. docs/python.md describes it."""

from pathlib import Path

from grader import kinds, pipeline
from grader.classroom import run
from grader.lab.folder import find_lab
from grader.lab.kind import Lab
from grader.lab.options import usable_cores
from grader.model.results import Results, Submission
from grader.support.errors import GraderError, InputError

__all__ = ["GraderError", "InputError", "grade_class", "grade_submission", "load_lab"]


def load_lab(folder: str | Path | None = None) -> Lab:
    """The lab in `folder`. By default that is the current folder if it is a lab, or else the maze lab."""
    return kinds.load_lab(find_lab(Path(folder) if folder else None))


def grade_submission(path: str | Path, lab: Lab) -> Submission:
    """What `grader check` finds for a folder, an archive or a source file. It is for code that you trust."""
    return pipeline.grade_submission(Path(path), lab)


def grade_class(path: str | Path, out: str | Path, lab: Lab | None = None) -> Results:
    """Does what `grader grade PATH --out OUT` does, and returns the whole class's results."""
    request = run.Request(path=Path(path), out=Path(out), lab=lab, jobs=usable_cores())
    return run.grade_class(request, progress=lambda done, total: None, wait=lambda: None).results
