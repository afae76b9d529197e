"""How much intake accepts. docs/submissions.md states the same numbers."""

from math import inf

from grader.support.errors import UnreadableError
from grader.support.files import MB

MAX_ENTRIES = 50_000  # files and folders in one submission
MAX_UNPACKED = 1024 * MB  # what the opened archives of one submission say they hold
MAX_ARCHIVES = 20  # archives opened for one submission
MAX_NESTING = 4  # archives within archives
MAX_DEPTH = 40  # folders within folders
MAX_SOURCE_FILE = 4 * MB
MAX_SOURCE_TOTAL = 16 * MB
MAX_SOURCE_FILES = 1_000
MAX_PROGRAMS = 50  # folders with a program of their own
MAX_INCLUDES = 5_000  # #include lines in one program
MAX_PATH_BYTES = 800
MAX_LEFT_OUT = 16 * MB  # what is unpacked or read only to compare it with the graded program

MAX_CLASS_ENTRIES = 1_000_000
MAX_CLASS_UNPACKED = 256 * 1024 * MB
MAX_METADATA = 256 * MB


class LimitError(UnreadableError):
    """A limit is passed. Unlike one damaged file, this always ends the reading of an upload."""

    @classmethod
    def over(cls, limit: str) -> "LimitError":
        return cls(f"The upload is over the limit of {limit}. Hand in only the program's source files.")


class Budget:
    """What is left of the limits while one submission, or one class download, is listed."""

    def __init__(self, entries: int = MAX_ENTRIES, unpacked: int = MAX_UNPACKED, work: float = inf) -> None:
        self.max_entries, self.max_unpacked = entries, unpacked
        self._entries = self._unpacked = 0
        self._work_left = work

    def spend(self, size: int) -> None:
        """Count bytes that take time. Listing a zip takes none, whatever it holds."""
        self._work_left -= max(size, 0)
        if self._work_left < 0:
            raise LimitError("There is too much to unpack.")

    def admit(self, size: int = 0) -> None:
        """Count one entry that unpacks to `size` bytes."""
        self._entries += 1
        self._unpacked += max(size, 0)
        if self._entries > self.max_entries:
            raise self.too_many()
        if self._unpacked > self.max_unpacked:
            raise LimitError.over(f"{self.max_unpacked // MB:,} MB when unpacked")

    def too_many(self) -> LimitError:
        return LimitError.over(f"{self.max_entries:,} files")
