"""Listing folders and reading parts. Links are not followed, and only regular files are opened."""

import contextlib
import os
import stat
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import BinaryIO

from grader.intake import names
from grader.intake.limits import MAX_DEPTH
from grader.intake.upload import Packing, Part
from grader.support.errors import UnreadableError
from grader.support.files import MB

_ZIP_HEADER = struct.Struct("<4s22xHH")


def on_disk(name: str, file: str, *, follow: bool = False) -> Part:
    try:
        status = os.stat(file, follow_symlinks=follow)
    except OSError:
        return Part(name, "link" if os.path.islink(file) else "file", file)  # reading it gives the cause
    if stat.S_ISREG(status.st_mode):
        return Part(name, "file", file, status.st_size)
    if stat.S_ISDIR(status.st_mode):
        return Part(name, "folder", file)
    return Part(name, "link" if stat.S_ISLNK(status.st_mode) else "special", file)


def inside(folder: Part, *, follow: bool = False) -> list[Part]:
    """What a folder on disk holds, one level down."""
    try:
        found = sorted(os.listdir(folder.file))
    except OSError as error:
        raise _cannot_open(folder, error) from error
    return [
        on_disk(names.join(folder.name, names.tidy(name)), os.path.join(folder.file, name), follow=follow)
        for name in found
    ]


def glance_inside(part: Part) -> list[Part]:
    """As `inside`, for any part, and silent about trouble: reading the upload reports that."""
    if part.kind == "folder" and part.file and len(names.steps(part.name)) < MAX_DEPTH:
        with contextlib.suppress(UnreadableError):
            return inside(part)
    return []


def holds_work(part: Part) -> bool:
    """Whether the part is, or has within it, a source file or an archive."""
    if any(map(names.is_litter, names.steps(part.name))):
        return False
    return names.is_work(part.name) or any(map(holds_work, glance_inside(part)))


def read(part: Part, limit: int) -> bytes:
    if part.size > limit:
        raise UnreadableError(
            f"{part.name} is over the limit of {limit // MB} MB for one file. Hand in only the source code."
        )
    return b"".join(chunks(part))


def chunks(part: Part) -> Iterator[bytes]:
    """The part's bytes, and never more than its stated size."""
    with open_file(part) as file:
        try:
            yield from _unpack(file, part, part.packing or Packing(0, part.size))
        except UnreadableError:
            raise
        except Exception as error:  # each decompressor has errors of its own
            raise damaged(part.name) from error


def open_file(part: Part) -> BinaryIO:
    """The file on disk that is, or holds, the part."""
    if part.kind == "link":
        raise UnreadableError(f"{part.name} is a link, and links are not followed. Hand in the file itself.")
    if part.kind != "file":
        raise UnreadableError(f"{part.name} is not an ordinary source file. Hand in the source code as text.")
    try:
        return open(part.file, "rb")
    except OSError as error:
        raise _cannot_open(part, error) from error


def damaged(name: str) -> UnreadableError:
    return UnreadableError(
        f"{name} is damaged or truncated, perhaps by an interrupted upload. Make a new zip and hand that in."
    )


def encrypted(name: str) -> UnreadableError:
    return UnreadableError(f"{name} is encrypted. Hand in a zip made without a password.")


def _cannot_open(part: Part, error: OSError) -> UnreadableError:
    name = part.name or names.label(os.path.basename(part.file))
    return UnreadableError(f"{name} cannot be opened ({error.strerror}). Check it and its permissions.")


def _unpack(file: BinaryIO, part: Part, packing: Packing) -> Iterator[bytes]:
    if packing.encrypted:
        raise encrypted(part.name)
    file.seek(packing.offset)
    if packing.method is not None:
        signature, name_length, extra_length = _ZIP_HEADER.unpack(file.read(_ZIP_HEADER.size))
        if signature != b"PK\3\4":
            raise damaged(part.name)
        file.seek(name_length + extra_length, os.SEEK_CUR)
    expand, step = _decompressor(packing.method or 0, part.name)
    left, size, crc = packing.length, 0, 0
    while left > 0 and (packed := file.read(min(step, left))):
        data = expand(packed)
        left, size, crc = left - len(packed), size + len(data), zlib.crc32(data, crc)
        if size > part.size:
            break
        yield data
    if size != part.size or (packing.method is not None and crc != packing.crc):
        raise damaged(part.name)


def _decompressor(method: int, name: str) -> tuple[Callable[[bytes], bytes], int]:
    """A zip method's function, and how many bytes it may get at once without a bomb filling the memory."""
    match method:
        case 0:
            return bytes, MB
        case 8:
            return zlib.decompressobj(-zlib.MAX_WBITS).decompress, 32_768
        case 9:
            import inflate64

            return inflate64.Inflater().inflate, 1024
        case 12:
            import bz2

            return bz2.BZ2Decompressor().decompress, 32
        case 14:
            import zipfile

            return zipfile.LZMADecompressor().decompress, 4096  # type: ignore[attr-defined]
    raise UnreadableError(f"{name} is packed with an unusual method ({method}). Hand in an ordinary zip.")
