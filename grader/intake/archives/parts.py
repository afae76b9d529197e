"""Listing folders and reading parts. Links are not followed, and only regular files are opened."""

import contextlib
import os
import stat
from collections.abc import Iterator
from typing import BinaryIO

from grader.intake import names
from grader.intake.archives import zips
from grader.intake.archives.errors import damaged
from grader.intake.limits import MAX_DEPTH
from grader.intake.upload import Part
from grader.support.errors import UnreadableError
from grader.support.files import MB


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
    if names.is_litter(part.name):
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
        left, member = part.size, part.member
        try:
            for piece in (
                zips.unpack(file, member, part.name) if member else _slice(file, part.offset or 0, left)
            ):
                if (left := left - len(piece)) < 0:
                    break
                yield piece
        except UnreadableError:
            raise
        except Exception as error:  # each decompressor has errors of its own
            raise damaged(part.name) from error
        if left:
            raise damaged(part.name)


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


def _cannot_open(part: Part, error: OSError) -> UnreadableError:
    name = part.name or names.label(os.path.basename(part.file))
    return UnreadableError(f"{name} cannot be opened ({error.strerror}). Check it and its permissions.")


def _slice(file: BinaryIO, start: int, size: int) -> Iterator[bytes]:
    file.seek(start)
    while piece := file.read(min(MB, start + size - file.tell())):
        yield piece
