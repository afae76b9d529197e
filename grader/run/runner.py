"""Runs `program IN OUT` in a fresh folder, and says how the run ended."""

import contextlib
import functools
import itertools
import os
import stat
import time
from pathlib import Path

from grader.compiler.builder import Binary
from grader.compiler.toolchain import Tool
from grader.lab.config import Limits
from grader.model.value import Value
from grader.sandbox.execute import execute
from grader.sandbox.job import Budget, Job, ProcessResult
from grader.sandbox.workspace import Workspace, remove_folder
from grader.support.files import MB

# The same for every run, so that a name gives no input away; and none that a student would hard-code.
INPUT, OUTPUT = "grader-input.txt", "grader-output.txt"


class Command(Value, frozen=True):
    argv: tuple[str, ...]
    files: Path
    tool: Tool
    instrumented: bool = False
    executable: str | None = None  # where it is not argv[0]
    preload: Path | None = None

    @classmethod
    def compiled(cls, binary: Binary, compiler: Tool) -> "Command":
        """Both builds get one name, so that a program cannot tell by it which one it is."""
        return cls(("./solver",), binary.path, compiler, binary.instrumented, f"../out/{binary.path.name}")

    @classmethod
    def script(cls, sources: Path, entry: str, python: Tool) -> "Command":
        return cls((python.command, "-s", "-B", "-X", "utf8", f"../src/{entry}"), sources, python)


class RawRun(Value, frozen=True):
    process: ProcessResult
    output: str
    other_files: tuple[str, ...]  # what the program wrote beside, or instead of, its output file
    token: str
    input_unread: bool = False


def budget_of(limits: Limits) -> Budget:
    sizes = (limits.memory_mb * MB, limits.stack_mb * MB, limits.output_mb * MB, limits.console_kb * 1024)
    return Budget(limits.cpu_seconds, limits.wall_seconds, *sizes)


class Runner:
    def __init__(self, space: Workspace, hidden: tuple[Path, ...]) -> None:
        self._space, self._hidden, self._numbers = space, hidden, itertools.count()

    def run(self, command: Command, text: str, budget: Budget) -> RawRun:
        # Some solutions open their output with fstream, which needs the file to be there.
        folder = self._space.write(f"run-{next(self._numbers)}", {INPUT: text.encode(), OUTPUT: b""})
        os.utime(folder / INPUT, (0, time.time()))  # a read will set the time of access
        token = os.urandom(16).hex() if command.instrumented else ""
        job = Job(
            argv=(*command.argv, INPUT, OUTPUT),
            budget=budget,
            executable=command.executable,
            preload=command.preload,
            space=self._space,
            cwd=folder,
            writable=folder,
            readable=tuple(filter(None, (command.files, command.preload))),
            tools=command.tool.folders,
            hidden=(*self._hidden, *command.tool.hidden),
            instrumented=command.instrumented,
            token=token.encode(),
        )
        try:
            process = execute(job)
            output = b"" if process.exceeded else _read_regular(folder / OUTPUT, budget.output_bytes)
            others = sorted(set(os.listdir(folder)) - {INPUT, OUTPUT})
            unread = _never_accessed(folder / INPUT) and self._reads_leave_a_trace
        finally:
            remove_folder(folder)
        return RawRun(process, output.decode(errors="surrogateescape"), tuple(others), token, unread)

    @functools.cached_property
    def _reads_leave_a_trace(self) -> bool:
        """They do not on a disk that is mounted noatime."""
        file = self._space.write(f"run-{next(self._numbers)}", {INPUT: b"0"}) / INPUT
        os.utime(file, (0, time.time()))
        file.read_bytes()
        return not _never_accessed(file)


def _never_accessed(path: Path) -> bool:
    with contextlib.suppress(OSError):
        return path.lstat().st_atime == 0
    return False


def _read_regular(path: Path, limit: int) -> bytes:
    """A link, a pipe or a device in place of the output file is no output."""
    with (
        contextlib.suppress(OSError),
        open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file,
    ):
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_nlink == 1:
            return file.read(min(limit, status.st_size))
    return b""
