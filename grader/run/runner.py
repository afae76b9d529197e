"""Runs `program IN OUT` in a fresh folder, and says how the run ended."""

import contextlib
import itertools
import os
import stat
from pathlib import Path

from grader.build.builder import Binary
from grader.build.toolchain import Tool
from grader.config import Limits
from grader.files import MB
from grader.results import Value
from grader.sandbox.execute import execute
from grader.sandbox.job import Budget, Job, Outcome
from grader.sandbox.workspace import Workspace, remove_folder

# The same for every run, so that a name gives no input away; and none that a student would hard-code.
INPUT, OUTPUT = "grader-input.txt", "grader-output.txt"


class Program(Value, frozen=True):
    argv: tuple[str, ...]
    files: Path
    tool: Tool
    instrumented: bool = False
    executable: str | None = None  # where it is not argv[0]
    preload: Path | None = None

    @classmethod
    def compiled(cls, binary: Binary, compiler: Tool) -> "Program":
        """Both builds get one name, so that a program cannot tell by it which one it is."""
        return cls(("./solver",), binary.path, compiler, binary.instrumented, f"../out/{binary.path.name}")

    @classmethod
    def script(cls, sources: Path, entry: str, python: Tool) -> "Program":
        return cls((python.command, "-s", "-B", "-X", "utf8", f"../src/{entry}"), sources, python)


class Execution(Value, frozen=True):
    outcome: Outcome
    output: str
    other_files: tuple[str, ...]  # what the program wrote beside, or instead of, its output file
    token: str


def budget_of(limits: Limits) -> Budget:
    sizes = (limits.memory_mb * MB, limits.stack_mb * MB, limits.output_mb * MB, limits.console_kb * 1024)
    return Budget(limits.cpu_seconds, limits.wall_seconds, *sizes)


class Runner:
    def __init__(self, space: Workspace, hidden: tuple[Path, ...]) -> None:
        self._space, self._hidden, self._numbers = space, hidden, itertools.count()

    def run(self, program: Program, text: str, budget: Budget) -> Execution:
        # Some solutions open their output with fstream, which needs the file to be there.
        folder = self._space.write(f"run-{next(self._numbers)}", {INPUT: text.encode(), OUTPUT: b""})
        token = os.urandom(16).hex() if program.instrumented else ""
        job = Job(
            argv=(*program.argv, INPUT, OUTPUT),
            budget=budget,
            executable=program.executable,
            preload=program.preload,
            space=self._space,
            cwd=folder,
            writable=folder,
            readable=tuple(filter(None, (program.files, program.preload))),
            tools=program.tool.folders,
            hidden=(*self._hidden, *program.tool.hidden),
            instrumented=program.instrumented,
            token=token.encode(),
        )
        try:
            outcome = execute(job)
            output = b"" if outcome.exceeded else _read_regular(folder / OUTPUT, budget.output_bytes)
            others = sorted(set(os.listdir(folder)) - {INPUT, OUTPUT})
        finally:
            remove_folder(folder)
        return Execution(outcome, output.decode(errors="surrogateescape"), tuple(others), token)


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
