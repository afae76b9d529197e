"""Results with just the parts that a test of the reports needs."""

import io

from msgspec.structs import replace

from grader.lab.config import read_config
from grader.model import results
from grader.model.results import Diagnosis, Mistake, Suspect
from grader.report.terminal import new_console, show
from tests.support import ROOT

RELEASED = results.load(ROOT / "tests/release/maze/results/results.json")
CONFIG = read_config(ROOT / "lab.toml")
LEAKY = RELEASED.submissions[0]
CLEAN = replace(
    LEAKY, findings=(), deductions=(), score=LEAKY.max_score, adjusted=False, comments=(), notes=(), advice=()
)
SUSPECT = Suspect(
    "Maze.cpp", 40, "if (a = b) {", "Look at this comparison.", "verified", 7, "Write == for =."
)
WRONG = Mistake("other", "The search stops early.", advice="Go on to the exit.")


def failing(*mistakes, difference=None, **changes):
    """A result whose first test fails."""
    diagnosis = Diagnosis.of(*mistakes or [WRONG])
    first = replace(
        CLEAN.tests[0], verdict="wrong_output", points=0, diagnosis=diagnosis, difference=difference
    )
    return replace(CLEAN, tests=(first, *CLEAN.tests[1:]), **changes)


def shown(submission, **options):
    screen = io.StringIO()
    show(new_console(file=screen, width=80), submission, "Lab", **options)
    return "\n".join(line.rstrip() for line in screen.getvalue().splitlines())
