"""What is asked of the sandbox, and what it answers."""

from pathlib import Path
from typing import Literal

from grader.model.value import Value
from grader.sandbox.workspace import Workspace

MAX_THREADS = 64
MAX_FILES = 256

Limit = Literal["cpu", "wall", "memory", "threads", "disk"]


class Budget(Value, frozen=True):
    cpu_seconds: float
    wall_seconds: float  # time asleep; waiting for a busy processor is free
    memory_bytes: int
    stack_bytes: int
    output_bytes: int  # for one file, and half of what the whole folder may hold
    console_bytes: int


class Job(Value, frozen=True, kw_only=True):
    argv: tuple[str, ...]
    budget: Budget
    executable: str | None = None  # where it is not argv[0]
    preload: Path | None = None
    space: Workspace  # holds `cwd` and `writable`
    cwd: Path
    writable: Path
    readable: tuple[Path, ...] = ()  # inside `space`
    cached: tuple[Path, ...] = ()  # readable too, but the job can do without
    tools: tuple[Path, ...] = ()  # installations outside the system's folders
    hidden: tuple[Path, ...] = ()  # never readable, even inside the system's folders
    may_fork: bool = False
    runs_trials: bool = False  # its children run a student's code, so its files are watched
    instrumented: bool = False
    token: bytes = b""  # given to an instrumented program's probe, which signs its report with it


class ProcessResult(Value, frozen=True):
    status: int  # negative: killed by that signal
    exceeded: Limit | None
    stdout: bytes
    stderr: bytes
    report: bytes
    flooded: bool  # wrote more to the console than was kept
