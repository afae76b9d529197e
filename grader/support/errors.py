"""The ways in which work stops. Each message is written for the person who has to act on it."""

import sys

from grader.support.text import printable


class InputError(Exception):
    """A file or an argument from the user cannot be used."""


class GraderError(Exception):
    """A fault of the grader or the machine, not of the student. The message says what to do."""


class UnreadableError(Exception):
    """An upload holds no program that can be graded."""


def require_unix() -> None:
    if sys.platform == "win32":
        raise GraderError(
            "This does not run on Windows itself. Use WSL (`wsl --install`), and run it in there."
        )


def cause_and_cure(error: Exception) -> str:
    """The message for a `grader_error`."""
    if isinstance(error, GraderError):
        return printable(str(error))
    if isinstance(error, OSError):
        return printable(f"{error}. Check the free disk space, and grade again.")
    return f"The grader has a bug ({error!a:.200}). Please report it, with this submission."
