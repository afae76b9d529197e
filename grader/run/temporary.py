"""Gives a program that uses /tmp its own folder in place of it, through `temporary.cpp`."""

import re
from pathlib import Path

from grader.compiler.driver import Compiler
from grader.compiler.toolchain import find_compiler
from grader.lab.config import CompilerConfig
from grader.sandbox import landlock
from grader.sandbox.workspace import Workspace
from grader.support.cache import Cache, key_of

_USES_TMP = re.compile(rb"/tmp|tmpfile|te?mpnam")


def tmp_library(code: bytes, config: CompilerConfig, space: Workspace, cache: Cache) -> Path | None:
    """The library to preload; None if `code` has no use for it, or if the real /tmp is open to it."""
    if not landlock.version() or not _USES_TMP.search(code):
        return None
    compiler = Compiler(find_compiler(config), CompilerConfig(), space, ())
    key = key_of("temporary", compiler.tool.identity())
    if (library := cache.get(key, bytes)) is None:
        library = compiler.own_file(Path(__file__).with_suffix(".cpp"), "-shared", "-fPIC", "-ldl")
        cache.put(key, library)
    return space.write("lib", {"temporary.so": library}) / "temporary.so"
