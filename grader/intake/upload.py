"""Where a student's files are. These values hold no file contents, so they travel cheaply to workers."""

from typing import Literal

from grader.model.results import Student
from grader.model.value import Value


class Packing(Value, frozen=True):
    """The place of one file within another, so that reading it needs no look at an archive's index."""

    offset: int
    length: int
    method: int | None = None  # a zip method, with `offset` at the member's header; None for bare bytes
    crc: int = 0
    encrypted: bool = False


class Part(Value, frozen=True):
    """A file or folder called `name` in the upload, and found at `file` on disk.

    A folder with a `file` stands for all that is in it. "skipped" is a file that was not unpacked.
    """

    name: str
    kind: Literal["file", "folder", "link", "special", "skipped"] = "file"
    file: str = ""
    size: int = 0
    packing: Packing | None = None


class Upload(Value, frozen=True):
    student: Student
    parts: tuple[Part, ...] = ()  # from Canvas, oldest first
    entry: str = ""  # set when one file was named: the other parts count only where it needs them
    problem: str = ""  # why there is nothing to grade, where the download already shows it
    notes: tuple[str, ...] = ()
    concerns: tuple[str, ...] = ()
    scratch: str | None = None
    when: tuple[int, ...] = ()  # orders one student's uploads on one platform; empty if the names do not say


class Roster(Value, frozen=True):
    platform: str
    uploads: tuple[Upload, ...]
    skipped: tuple[str, ...] = ()
