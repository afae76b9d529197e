"""Starts a command and times it, on the cores that the benchmark was given."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench import BenchError

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    status: int
    output: str
    peak_mb: float  # of the largest single process, children included
    cpu_seconds: float


def run(
    command: Command,
    folder: Path,
    *,
    env: Mapping[str, str] | None = None,
    accept: Container[int] = (0,),
    started: Callable[[int], None] | None = None,
) -> Run:
    """Runs `command` in `folder`, and stops the benchmark at an exit status that is not in `accept`."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        with subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        ) as process:
            if started:
                started(process.pid)
            _, ending, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            status = process.returncode = os.waitstatus_to_exitcode(ending)
        output.seek(0)
        errors.seek(0)
        printed = output.read().decode(errors="replace")
        if status not in accept:
            said = printed[-1000:] + errors.read().decode(errors="replace")[-2000:]
            raise BenchError(f"`{shlex.join(map(str, command))}` ended with status {status}.\n{said}")
    return Run(seconds, status, printed, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def cores() -> int:
    return len(os.sched_getaffinity(0))


@contextmanager
def pinned(count: int) -> Iterator[None]:
    """Keeps this process, and all that it starts, on at most `count` cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(before)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)
