"""Listing a zip and reading one of its members. zipfile does both, except that it lacks Deflate64."""

import contextlib
import os
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from types import SimpleNamespace
from typing import IO, Any

from grader.intake import names
from grader.intake.archives.errors import ArchiveError, damaged, encrypted
from grader.intake.limits import Budget
from grader.intake.upload import Part
from grader.support.files import MB

_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_DEFLATE64 = 9
# How many packed bytes a method gets at once. zipfile limits the output only for Deflate, so with more
# a bomb would fill the memory.
_STEPS = {
    zipfile.ZIP_STORED: MB,
    zipfile.ZIP_DEFLATED: MB,
    zipfile.ZIP_BZIP2: 32,
    zipfile.ZIP_LZMA: 4096,
    _DEFLATE64: 1024,
}


def members(path: str, file: IO[bytes], budget: Budget) -> Iterator[Part]:
    for info in zipfile.ZipFile(file).infolist():
        budget.admit(info.file_size)
        raw = info.filename
        if not info.flag_bits & _UTF8_NAME and not raw.isascii():
            with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
                raw = raw.encode("cp437").decode()
        if raw.endswith(("/", "\\")):
            yield Part(names.tidy(raw), "folder")
        elif stat.S_ISLNK(info.external_attr >> 16):
            yield Part(names.tidy(raw), "link")
        else:
            yield Part(names.tidy(raw), "file", path, info.file_size, member=info)


def unpack(file: IO[bytes], info: zipfile.ZipInfo, name: str) -> Iterator[bytes]:
    """Not through ZipFile.open, which would parse a download's whole index once for each student."""
    if info.flag_bits & _ENCRYPTED:
        raise encrypted(name)
    if not (step := _STEPS.get(info.compress_type)):
        cause = f"{name} is packed with an unusual method ({info.compress_type})."
        raise ArchiveError(cause, "Hand in an ordinary zip.")
    name_at(file, info.header_offset)
    if info.compress_type == _DEFLATE64:
        yield from _inflate64(file, info, step, name)
        return
    rationed: Any = SimpleNamespace(read=lambda size: file.read(min(size, step)))
    member = zipfile.ZipExtFile(rationed, "r", info)
    yield from iter(lambda: member.read(MB), b"")


def name_at(file: IO[bytes], offset: int) -> str:
    """The name of the member that starts at `offset`, or nothing. The file is left at the member's data."""
    file.seek(offset)
    signature, name_length, extra_length = struct.unpack("<4s22xHH", file.read(30).ljust(30))
    name = file.read(name_length).decode(errors="replace")
    file.seek(extra_length, os.SEEK_CUR)
    return names.tidy(name) if signature == b"PK\3\4" else ""


def _inflate64(file: IO[bytes], info: zipfile.ZipInfo, step: int, name: str) -> Iterator[bytes]:
    import inflate64  # slow to load, and seldom needed

    inflater, crc = inflate64.Inflater(), 0
    for left in range(info.compress_size, 0, -step):
        if not (packed := file.read(min(left, step))):
            break
        data = inflater.inflate(packed)
        crc = zlib.crc32(data, crc)
        yield data
    if crc != info.CRC:
        raise damaged(name)
