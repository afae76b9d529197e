"""Precompiled standard headers, made on first need from our own text and kept in the cache."""

import contextlib
import fcntl
import os
import re
import threading
import time
from pathlib import Path

from grader.compiler.driver import BuildError, Compiler
from grader.compiler.leading_headers import HEADERS, WORD, Vocabulary
from grader.support.cache import Cache, key_of
from grader.support.errors import GraderError
from grader.support.files import write_whole

_one_at_a_time = threading.Lock()


def vocabulary(compiler: Compiler, cache: Cache) -> Vocabulary:
    with _one_at_a_time:  # two units' threads would write, and half read, the same listings
        return _vocabulary(compiler, cache)


def _vocabulary(compiler: Compiler, cache: Cache) -> Vocabulary:
    key = key_of("vocabulary", compiler.tool.identity(), compiler.config.flags)
    if known := cache.get(key, Vocabulary):
        return known
    words, macros = {}, set[str]()
    for header in HEADERS:
        listing = compiler.products / f"{header}.words"
        arguments = ("-E", "-P", "-dD", "-include", header, "-x", "c++", os.devnull, "-o", str(listing))
        compiler.call(*compiler.config.flags, *arguments, shared=True)
        text = listing.read_text(errors="replace")
        words[header] = frozenset(WORD.findall(text))
        macros.update(re.findall(r"#define (\w+)", text))
    every = frozenset[str]().union(*words.values())
    known = Vocabulary(every, frozenset(macros), {header: every - own for header, own in words.items()})
    cache.put(key, known)
    return known


def precompiled(compiler: Compiler, cache: Cache, headers: list[str], flags: tuple[str, ...]) -> Path | None:
    """The file for `headers`; None while another process is making it, or if it cannot be made."""
    key = key_of("precompiled", compiler.tool.identity(), headers, flags)
    path = cache.folder / f"{key}.h.gch"
    with contextlib.suppress(OSError, BuildError, GraderError):
        if not _is_intact(path, cache.get(key, tuple[int, int])):
            with (cache.folder / f"{key}.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                made = compiler.products / path.name
                includes = [word for header in headers for word in ("-include", header)]
                compiler.call(*flags, *includes, "-x", "c++-header", os.devnull, "-o", str(made), shared=True)
                write_whole(path, made.read_bytes(), durable=False)
                made.unlink()
                cache.put(key, _stamp(path))
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
        return path
    return None


def _stamp(path: Path) -> tuple[int, int]:
    """Stands in for a checksum, which on 26 MB would cost a fifth of what the file saves."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _is_intact(path: Path, stamp: tuple[int, int] | None) -> bool:
    return path.is_file() and _stamp(path) == stamp
