"""How to go about grading. None of it can change a row's points, except by leaving the row out."""

import os
import tempfile
from pathlib import Path

from grader.cache import PACKAGE, Cache, user_cache
from grader.lab import Lab
from grader.results import Value
from grader.threads import Spread, spread_over


class Options(Value, frozen=True, kw_only=True):
    cache: Cache  # compiler products and proofs
    memo: Cache | None = None  # finished assessments
    hidden: tuple[Path, ...] = ()  # what no program may read, wherever it lies
    threads: int = 1
    needed_later: tuple[str, ...] = ()  # modules to import while the compiler runs
    shortcuts: bool = True
    fail_fast: bool = False
    self_check: bool = False  # one's own code on one's own machine: run the checks that can be run
    explore: bool = False  # look for the smallest failing input, or try odd ones

    @property
    def spread(self) -> Spread:
        return spread_over(self.threads)


def default_options(lab: Lab) -> Options:
    cache = user_cache()
    hidden = (PACKAGE, lab.folder, cache.folder, Path.home().resolve(), Path(tempfile.gettempdir()).resolve())
    return Options(cache=cache, hidden=hidden, shortcuts=os.environ.get("GRADER_SHORTCUTS") != "off")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
