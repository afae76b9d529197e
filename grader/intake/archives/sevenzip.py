"""The members of a 7z archive, copied to a spool file. Imported only for one, as py7zr is slow to load."""

from collections.abc import Iterator
from typing import BinaryIO

import py7zr
from py7zr.io import NullIO, Py7zIO, WriterFactory

from grader.intake import names
from grader.intake.archives.errors import encrypted
from grader.intake.archives.spool import Spool, worth_unpacking
from grader.intake.limits import Budget
from grader.intake.upload import Part


class _Sink(NullIO, WriterFactory):
    """Takes the members one after another, and remembers where each starts."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self.file = spool.new()
        self.starts: dict[str, int] = {}

    def create(self, filename: str) -> Py7zIO:
        self.starts[names.tidy(filename)] = self._spool.append(self.file, ())
        return self

    def write(self, data: bytes | bytearray) -> int:
        self._spool.append(self.file, [bytes(data)])
        return len(data)


def sevenzip_members(name: str, file: BinaryIO, spool: Spool, budget: Budget) -> Iterator[Part]:
    try:
        archive = py7zr.SevenZipFile(file)
    except py7zr.PasswordRequired as error:
        raise encrypted(name) from error
    with archive:
        if archive.needs_password():
            raise encrypted(name)
        wanted: dict[str, int] = {}
        for info in archive.list():
            budget.admit(info.uncompressed)
            budget.spend(info.uncompressed)
            path = names.tidy(info.filename)
            if info.is_directory or info.is_symlink:
                yield Part(path, "folder" if info.is_directory else "link")
            elif ".." not in names.steps(path) and worth_unpacking(path, info.uncompressed):
                wanted[info.filename] = info.uncompressed
            else:
                yield Part(path, "skipped", size=info.uncompressed)
        sink = _Sink(spool)
        archive.extract(targets=set(wanted), factory=sink)
    for raw, size in wanted.items():
        path = names.tidy(raw)
        yield Part(path, "file", sink.file, size, offset=sink.starts[path])
