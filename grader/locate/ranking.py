"""Which suspects are shown, and in what order."""

from collections.abc import Iterable

from grader.model.results import Suspect

MOST = 3


def likeliest(suspects: Iterable[Suspect]) -> tuple[Suspect, ...]:
    """The first few, with each line once."""
    by_line: dict[tuple[str, int], Suspect] = {}
    for suspect in suspects:
        by_line.setdefault((suspect.file, suspect.line), suspect)
    return tuple(by_line.values())[:MOST]
