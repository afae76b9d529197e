"""Listing a zip, tar or 7z archive as parts. The format comes from the bytes, not from the name.

A zip is only indexed. The others cannot be read out of order, so what might matter in them is copied to a
spool file. Nothing is ever written under a name that an archive chose.
"""

import contextlib
import importlib
import stat
from collections.abc import Iterable, Iterator
from typing import IO, Any, BinaryIO, cast

from grader.intake import names
from grader.intake.archives import parts
from grader.intake.archives.spool import Spool, worth_unpacking
from grader.intake.limits import Budget
from grader.intake.upload import Packing, Part
from grader.support.errors import GraderError, UnreadableError
from grader.support.files import MB

_INDEX_BYTES_PER_ENTRY = 300
_COMPRESSED_TAR = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_ZIP_UTF8, _ZIP_ENCRYPTED = 0x800, 0x1


def members(archive: Part, spool: Spool, budget: Budget) -> list[Part]:
    """The archive's entries, named relative to it. UnreadableError if it cannot be listed."""
    name = archive.name
    if archive.packing:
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
            raise parts.damaged(name) from error


def _list(archive: Part, file: BinaryIO, spool: Spool, budget: Budget) -> Iterable[Part]:
    head = file.read(512)
    file.seek(0)
    if not head:
        raise UnreadableError(f"{archive.name} is empty (0 bytes). Make a new zip and hand that in.")
    if head.startswith(b"Rar!"):
        raise UnreadableError(f"{archive.name} is a RAR archive, which is not supported. Hand in a zip.")
    if head.startswith(b"7z\xbc\xaf"):
        from grader.intake.archives.sevenzip import sevenzip_members

        return sevenzip_members(archive.name, file, spool, budget)
    for magic, module in _COMPRESSED_TAR.items():
        if head.startswith(magic):
            return _tar_members(importlib.import_module(module).open(file), spool, budget)
    if head[257:262] == b"ustar":
        return _tar_members(file, spool, budget)
    if not head.startswith(b"PK"):
        import zipfile

        if not zipfile.is_zipfile(file):
            raise UnreadableError(
                f"{archive.name} is not a zip, tar or 7z archive; renaming a file does not make it one. "
                "Make a zip of the source files and hand that in."
            )
    return _zip_members(archive.file, file, budget)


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


def _zip_members(path: str, file: BinaryIO, budget: Budget) -> Iterator[Part]:
    import zipfile

    for info in zipfile.ZipFile(cast(BinaryIO, _Guarded(file, budget))).infolist():
        budget.admit(info.file_size)
        raw = info.filename
        if not info.flag_bits & _ZIP_UTF8 and not raw.isascii():
            with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
                raw = raw.encode("cp437").decode()
        name = names.tidy(raw)
        if raw.endswith(("/", "\\")):
            yield Part(name, "folder")
        elif stat.S_ISLNK(info.external_attr >> 16):
            yield Part(name, "link")
        else:
            locked = bool(info.flag_bits & _ZIP_ENCRYPTED)
            packing = Packing(info.header_offset, info.compress_size, info.compress_type, info.CRC, locked)
            yield Part(name, "file", path, info.file_size, packing)


def _tar_members(stream: IO[bytes], spool: Spool, budget: Budget) -> Iterator[Part]:
    import tarfile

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
                yield Part(name, "file", copy, info.size, spool.append(copy, _pieces(member)))
            else:
                yield Part(name, "skipped", size=info.size)
        # tarfile takes a cut or a bad header for the end, which would lose files silently.
        if stream.tell() < tar.offset + tarfile.BLOCKSIZE or stream.read(MB).strip(b"\0"):
            raise tarfile.ReadError


def _pieces(stream: IO[bytes]) -> Iterator[bytes]:
    while piece := stream.read(MB):
        yield piece
