"""Which suspects are shown, and in what order."""

from collections.abc import Iterable

from grader.model.results import MEMORY_FAULTS, Assessment, Suspect
from grader.sandbox.features import missing_support

MOST = 3


def is_worth_searching(found: Assessment) -> bool:
    wrong = not found.passes_every_test or any(finding.kind in MEMORY_FAULTS for finding in found.findings)
    return found.status == "graded" and found.language == "c++" and wrong and not missing_support()


def likeliest(suspects: Iterable[Suspect]) -> tuple[Suspect, ...]:
    """The first few, with each line once."""
    by_line: dict[tuple[str, int], Suspect] = {}
    for suspect in suspects:
        by_line.setdefault((suspect.file, suspect.line), suspect)
    return tuple(by_line.values())[:MOST]
