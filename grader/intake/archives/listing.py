"""Listing a zip, tar or 7z archive as parts. The format comes from the bytes, not from the name.

A zip is only indexed. The others cannot be read out of order, so what might matter in them is copied to a
spool file. Nothing is ever written under a name that an archive chose.
"""

import importlib
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any, BinaryIO, cast

from grader.intake import names
from grader.intake.archives import parts, zips
from grader.intake.archives.errors import ArchiveError, damaged
from grader.intake.archives.spool import Spool, worth_unpacking
from grader.intake.limits import Budget
from grader.intake.upload import Part
from grader.support.errors import GraderError, UnreadableError
from grader.support.files import MB

_INDEX_BYTES_PER_ENTRY = 300
_COMPRESSED_TAR = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}


def members(archive: Part, spool: Spool, budget: Budget) -> list[Part]:
    """The archive's entries, named relative to it. UnreadableError if it cannot be listed."""
    name = archive.name
    if archive.is_packed:
        budget.spend(archive.size)
        copy = spool.new()
        spool.append(copy, parts.chunks(archive))
        archive = Part(name, "file", copy, archive.size)
    with parts.open_file(archive) as file:
        try:
            return list(_list(archive, file, spool, budget))
        except (UnreadableError, GraderError):
            raise
        except ImportError as error:
            raise GraderError(f"Cannot open {name}: {error}. Reinstall the grader.") from error
        except Exception as error:  # the libraries fail in many ways on bad bytes
            raise damaged(name) from error


def _list(archive: Part, file: BinaryIO, spool: Spool, budget: Budget) -> Iterable[Part]:
    name, head = archive.name, file.read(512)
    file.seek(0)
    if not head:
        raise ArchiveError(f"{name} is empty (0 bytes).")
    if head.startswith(b"Rar!"):
        raise ArchiveError(f"{name} is a RAR archive, which is not supported.", "Hand in a zip.")
    if head.startswith(b"7z\xbc\xaf"):
        from grader.intake.archives.sevenzip import sevenzip_members  # py7zr is slow to load

        return sevenzip_members(name, file, spool, budget)
    for magic, module in _COMPRESSED_TAR.items():
        if head.startswith(magic):
            return _tar_members(importlib.import_module(module).open(file), spool, budget)
    if head[257:262] == b"ustar":
        return _tar_members(file, spool, budget)
    if not head.startswith(b"PK") and not zipfile.is_zipfile(file):
        raise ArchiveError(
            f"{name} is not a zip, tar or 7z archive; renaming a file does not make it one.",
            "Make a zip of the source files and hand that in.",
        )
    return zips.members(archive.file, cast(BinaryIO, _Guarded(file, budget)), budget)


class _Guarded:
    """A stream that refuses huge reads: zipfile and tarfile load an index of whatever size it claims."""

    def __init__(self, stream: IO[bytes], budget: Budget) -> None:
        self._stream, self._budget = stream, budget

    def read(self, size: int = -1) -> bytes:
        if size > self._budget.max_entries * _INDEX_BYTES_PER_ENTRY:
            raise self._budget.too_many()
        return self._stream.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _tar_members(stream: IO[bytes], spool: Spool, budget: Budget) -> Iterator[Part]:
    copy = spool.new()
    with tarfile.TarFile(fileobj=cast(BinaryIO, _Guarded(stream, budget)), encoding="utf-8") as tar:
        for info in tar:
            budget.admit(info.size + info.offset_data - info.offset)
            budget.spend(info.size + info.offset_data - info.offset)
            name = names.tidy(info.name)
            if info.isdir():
                yield Part(name, "folder")
            elif not info.isreg():
                yield Part(name, "link" if info.issym() or info.islnk() else "special")
            elif worth_unpacking(name, info.size) and (member := tar.extractfile(info)):
                offset = spool.append(copy, iter(partial(member.read, MB), b""))
                yield Part(name, "file", copy, info.size, offset=offset)
            else:
                yield Part(name, "skipped", size=info.size)
        # tarfile takes a cut or a bad header for the end, which would lose files silently.
        if stream.tell() < tar.offset + tarfile.BLOCKSIZE or stream.read(MB).strip(b"\0"):
            raise tarfile.ReadError
