"""Temporary copies of what an archive holds, for formats that cannot be read out of order."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator

from grader.intake import names
from grader.intake.limits import MAX_SOURCE_FILE
from grader.support.errors import GraderError


class Spool:
    """Temporary files in `folder`. They stay until `discard`, or until the folder's owner removes it."""

    def __init__(self, folder: str | None) -> None:
        self._folder = folder
        self._files: list[str] = []

    def new(self) -> str:
        with _our_fault():
            descriptor, file = tempfile.mkstemp(prefix="grader-intake-", dir=self._folder)
        os.close(descriptor)
        self._files.append(file)
        return file

    def append(self, file: str, data: Iterable[bytes]) -> int:
        """Returns where in the file the data starts."""
        start = os.path.getsize(file)
        for chunk in data:
            with _our_fault(), open(file, "ab") as out:
                out.write(chunk)
        return start

    def discard(self) -> None:
        for file in self._files:
            os.unlink(file)


@contextlib.contextmanager
def _our_fault() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GraderError(
            f"Cannot write to the temporary folder ({error.strerror}). Free some space, or set TMPDIR."
        ) from error


def worth_unpacking(name: str, size: int) -> bool:
    """Any small file might be included by a source file."""
    wanted = size <= MAX_SOURCE_FILE or names.suffix(name) in names.ARCHIVES | {".yml"}
    return wanted and not names.is_litter(name)
