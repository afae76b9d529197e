"""Where a student's files are. These values hold no file contents, so they travel cheaply to workers."""

from typing import Literal
from zipfile import ZipInfo

from grader.model.results import Student
from grader.model.value import Value


class Part(Value, frozen=True):
    """A file or folder called `name` in the upload, and found at `file` on disk.

    A folder with a `file` stands for all that is in it. "skipped" is a file that was not unpacked.
    """

    name: str
    kind: Literal["file", "folder", "link", "special", "skipped"] = "file"
    file: str = ""
    size: int = 0
    member: ZipInfo | None = None  # set if `file` is a zip that holds the part
    offset: int | None = None  # set if `file` is a spool file that holds the part

    @property
    def is_packed(self) -> bool:
        return self.member is not None or self.offset is not None


class Upload(Value, frozen=True):
    student: Student
    parts: tuple[Part, ...] = ()  # from Canvas, oldest first
    entry: str = ""  # set when one file was named: the other parts count only where it needs them
    problem: str = ""  # why there is nothing to grade, where the download already shows it
    notes: tuple[str, ...] = ()
    concerns: tuple[str, ...] = ()
    scratch: str | None = None
    when: tuple[int, ...] = ()  # orders one student's uploads on one platform; empty if the names do not say
    handed_in: str = ""  # as `lms/times.py` writes it; never from a file's date
    assignment: str = ""  # its title, if the names say
    account: str = ""  # the platform's own name for the student, or that of their entry in a plain folder

    @property
    def date_in_zip(self) -> tuple[int, ...]:
        return max((part.member.date_time for part in self.parts if part.member), default=())


class Roster(Value, frozen=True):
    platform: str
    uploads: tuple[Upload, ...]
    skipped: tuple[str, ...] = ()
