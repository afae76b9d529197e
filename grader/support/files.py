"""Writing a file whole or not at all, and reading one of a user's within a limit."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from grader.support.errors import InputError
from grader.support.text import decode

MB = 1 << 20
MAX_FIXTURE_MB = 64


def write_whole(path: Path, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """Replace `path` in one step. `durable` also survives a power cut, which derived files need not.

    A replaced file keeps its permissions, and a new one gets no more than `mode`.
    """
    if path.exists() and not path.is_file():  # /dev/stdout and its kind cannot be replaced
        path.write_bytes(data)
        return
    target = path.resolve()
    partial = target.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():  # before any data is in it: the file may be private
                shutil.copymode(target, partial)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def strictest_mode(paths: Iterable[Path]) -> int:
    """The mode for a copy: the group and others may use it only if they may read each of `paths`."""
    mode = 0o666
    for path in paths:
        with contextlib.suppress(OSError):
            theirs = path.stat().st_mode
            mode &= 0o600 | (0o060 if theirs & 0o040 else 0) | (0o006 if theirs & 0o004 else 0)
    return mode


def refuse_to_replace(path: Path, is_ours: Callable[[Path], bool], *, force: bool) -> None:
    """Raises InputError if writing to `path` would destroy anything but our own kind of output."""
    if not force and path.is_file() and path.stat().st_size and not is_ours(path):
        raise InputError(
            f"{path} would be overwritten, and this command did not write it. "
            "Name another place, or add --force to replace it."
        )


def read_text(path: Path, limit_mb: int, *, keep_line_ends: bool = False) -> str:
    with path.open("rb") as file:
        data = file.read(limit_mb * MB + 1)
    if len(data) > limit_mb * MB:
        raise InputError(f"{path} is larger than the limit of {limit_mb} MB.")
    text = decode(data)
    if text is None or "\0" in text:
        raise InputError(f"{path} is not a text file.")
    if keep_line_ends:
        with contextlib.suppress(UnicodeError):  # what a platform writes is UTF-8
            return data.decode("utf-8-sig")
    return text
