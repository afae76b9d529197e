"""One's own submission, graded on one's own machine: shared by `grader check` and the pytest plugin."""

from pathlib import Path

from msgspec.structs import replace

from grader.intake import single
from grader.lab import Lab
from grader.options import default_options, usable_cores
from grader.pipeline import assess
from grader.results import Submission
from grader.sandbox.support import missing_support
from grader.score import score


def self_check(path: Path, lab: Lab, *, fail_fast: bool = False) -> Submission:
    upload, options = single(path), default_options(lab)
    options = replace(
        options,
        memo=options.cache,
        threads=usable_cores(),
        needed_later=("grader.review.facts", "grader.maze.review", "grader.report.terminal"),
        fail_fast=fail_fast,
        self_check=True,
        explore=True,
    )
    found = assess(upload, lab, options)
    options.cache.prune()
    if found.status == "graded" and len(found.tests) < len(lab.cases):
        found = replace(found, notes=(*found.notes, "Some rows were not run, so the score may be higher."))
    if missing := missing_support():
        warning = f"{missing} The program ran with limits alone, so check only code that you trust."
        found = replace(found, notes=(*found.notes, warning))
    return score(upload.student, found, lab)
