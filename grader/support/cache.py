"""A folder of checksummed entries that may be shared, damaged or deleted at any time.

An entry is one file, named by the hash of all that went into it. A damaged entry reads as a missing one,
and a cache that cannot be written is simply slow.
"""

import contextlib
import functools
import hashlib
import os
import time
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_cache_path

from grader.support.files import MB, write_whole

T = TypeVar("T")

LIMIT_BYTES = 1024 * MB
PACKAGE = Path(__file__).resolve().parents[1]


def key_of(*parts: object) -> str:
    """Every key includes the grader's own code, so an upgrade never reads what an older one wrote."""
    return digest_of(_own_code(), parts)[:40]


def digest_of(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()


@functools.cache
def _own_code() -> bytes:
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(PACKAGE):
        folders[:] = sorted(set(folders) - {"__pycache__", "default_lab"})
        for name in sorted(names):
            digest.update(Path(folder, name).read_bytes())
    return digest.digest()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with contextlib.suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def get(self, key: str, kind: type[T]) -> T | None:
        path = self.folder / key
        try:
            data = path.read_bytes()
            os.utime(path)
        except OSError:
            return None
        return msgspec.msgpack.decode(data[4:], type=kind) if data[:4] == _checksum(key, data[4:]) else None

    def put(self, key: str, value: object) -> None:
        data = msgspec.msgpack.encode(value)
        with contextlib.suppress(OSError):
            write_whole(self.folder / key, _checksum(key, data) + data, durable=False)

    def prune(self, limit: int = LIMIT_BYTES) -> None:
        """Drop the entries used longest ago until the rest fit."""
        with contextlib.suppress(OSError):
            entries = [(entry.stat(), entry.path) for entry in os.scandir(self.folder) if entry.is_file()]
            for status, path in sorted(entries, key=lambda entry: -max(entry[0].st_atime, entry[0].st_mtime)):
                limit -= max(status.st_size, 4096)
                abandoned = path.endswith(".partial") and status.st_mtime < time.time() - 3600
                if limit < 0 or abandoned:
                    os.unlink(path)


def _checksum(key: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(4)


def user_cache() -> Cache:
    # A folder of our own inside the chosen one, because pruning deletes whatever it finds.
    return Cache(Path(os.environ.get("GRADER_CACHE") or user_cache_path("grader")).resolve() / "entries")
