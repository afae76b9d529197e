"""How to go about grading. None of it can change a test's points, except by leaving the test out."""

import os
import tempfile
from pathlib import Path

from grader.lab.kind import Lab
from grader.model.value import Value
from grader.support.cache import PACKAGE, Cache, user_cache


class Options(Value, frozen=True, kw_only=True):
    cache: Cache  # compiler products and proofs
    assessments: Cache | None = None  # finished ones, for work that has not changed
    hidden: tuple[Path, ...] = ()  # what no program may read, wherever it lies
    threads: int = 1
    shortcuts: bool = True
    fail_fast: bool = False
    allow_unchecked_memory: bool = False  # for one's own code on one's own machine
    instrumented: bool = True  # also make the build that checks memory
    try_edits: bool = True  # search for the small edit that mends a wrong program
    try_more_inputs: bool = False  # try a right program on odd inputs, and say how to debug a wrong one


def default_options(lab: Lab) -> Options:
    cache = user_cache()
    hidden = (PACKAGE, lab.folder, cache.folder, Path.home().resolve(), Path(tempfile.gettempdir()).resolve())
    shortcuts, try_edits = (os.environ.get(name) != "off" for name in ("GRADER_SHORTCUTS", "GRADER_EDITS"))
    return Options(cache=cache, hidden=hidden, shortcuts=shortcuts, try_edits=try_edits)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
