"""Which files a process may touch, through the kernel's Landlock.

Only the file rights of the first version are relied on. What later versions add (truncation, TCP,
signals) is refused by `syscalls` on every kernel.
"""

import ctypes
import functools
import os
import stat
import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

libc = ctypes.CDLL(None, use_errno=True)

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_FILE, _MAKE_FILE = 1, 2, 4, 8, 1 << 5, 1 << 8
_REMOVE_DIR, _MAKE_DIR, _MOVE, _TRUNCATE = 1 << 4, 1 << 7, 1 << 13, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
READ = _EXECUTE | _READ_FILE | _READ_DIR
WRITE = _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _MAKE_FILE | _REMOVE_FILE
WRITE |= _MAKE_DIR | _REMOVE_DIR | _MOVE


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@functools.cache
def version() -> int:
    """0 where there is no Landlock."""
    return max(0, libc.syscall(_CREATE_RULESET, None, 0, 1)) if sys.platform == "linux" else 0


class Ruleset:
    def __init__(self) -> None:
        self._known = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
        self.fd = checked(libc.syscall(_CREATE_RULESET, struct.pack("Q", self._known), 8, 0))

    def allow(self, path: str | Path, rights: int) -> None:
        try:
            fd = os.open(path, os.O_PATH)
        except OSError:
            return
        try:
            self.allow_open(fd, rights)
        finally:
            os.close(fd)

    def allow_open(self, fd: int, rights: int) -> None:
        rights &= self._known if stat.S_ISDIR(os.fstat(fd).st_mode) else self._known & _FILE_RIGHTS
        if rights:
            checked(libc.syscall(_ADD_RULE, self.fd, 1, struct.pack("=Qi", rights, fd), 0))

    def enforce(self) -> None:
        checked(libc.syscall(_RESTRICT_SELF, self.fd, 0))


@functools.cache
def reading_rules(roots: tuple[Path, ...], hidden: tuple[Path, ...]) -> list[tuple[str, int]]:
    """Kind for all of `roots` but `hidden`: the grader or a class may well live under /usr."""
    return list(_around({root.resolve() for root in roots if root.exists()}, hidden))


def _around(roots: Iterable[Path], hidden: tuple[Path, ...]) -> Iterator[tuple[str, int]]:
    for root in roots:
        if root in hidden:
            continue
        if any(root in secret.parents for secret in hidden):
            yield str(root), _READ_DIR
            yield from _around((child for child in root.iterdir() if not child.is_symlink()), hidden)
        else:
            yield str(root), READ
