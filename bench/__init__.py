"""Times the grader against its targets and against other ways to grade the lab: `python -m bench`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


class BenchError(Exception):
    """A tool failed or gave a wrong result, so its time would mean nothing."""
