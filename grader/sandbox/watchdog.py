"""Measures a running program, and says which of its limits it has broken."""

import contextlib
import itertools
import os
import resource
import signal
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path

from grader.sandbox.job import MAX_FILES, MAX_THREADS, Budget, Job, Limit
from grader.support.errors import GraderError

TICK = 0.01
_STARVED_AFTER = 100  # times the limits; only a machine that has all but stopped gets there
_HELD, _WRITTEN = 2, 8  # times the limit for one file: in all files at one moment, and over the whole run
_CLOCK_TICKS = os.sysconf("SC_CLK_TCK")
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Watchdog:
    def __init__(self, job: Job, pid: int, has_unread_output: Callable[[], object]) -> None:
        self._job, self._pid, self._has_unread_output = job, pid, has_unread_output
        self._started = self._checked = time.monotonic()
        self._cpu = self._asleep = 0.0

    def check(self, console_bytes: int) -> Limit | None:
        now, budget = time.monotonic(), self._job.budget
        if now - self._checked < TICK:
            return None
        self._job.space.note_room()
        sleeping, cpu, threads, memory = self._sample()
        if sleeping and cpu == self._cpu and not self._has_unread_output():  # or else it waits for us
            self._asleep += min(now - self._checked, 10 * TICK)
        self._checked, self._cpu = now, cpu
        self._refuse_if_starved(now - self._started, budget)
        tests: tuple[tuple[Limit, bool], ...] = (
            ("cpu", cpu > budget.cpu_seconds),
            ("wall", self._asleep > budget.wall_seconds),
            ("memory", memory > budget.memory_bytes),
            ("threads", threads > MAX_THREADS),
            ("disk", self._holds_too_much() or self._has_written_too_much(console_bytes)),
        )
        return next((limit for limit, broken in tests if broken), None)

    def check_at_exit(self, status: int, usage: resource.struct_rusage) -> Limit | None:
        budget = self._job.budget
        self._job.space.note_room()
        if usage.ru_utime + usage.ru_stime > budget.cpu_seconds:
            return "cpu"
        inherited = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # a fork starts with our own peak
        if usage.ru_maxrss > inherited and usage.ru_maxrss * _RSS_UNIT > budget.memory_bytes:
            return "memory"
        return "disk" if status == -signal.SIGXFSZ or self._holds_too_much() else None

    def _holds_too_much(self) -> bool:
        if self._job.may_fork and not self._job.runs_trials:
            return False
        sizes, folders = self._deleted_but_open(), [str(self._job.writable)]
        for folder in folders:
            try:
                entries = list(itertools.islice(os.scandir(folder), MAX_FILES + 1))
            except FileNotFoundError:
                continue
            except OSError:  # a folder made so that we cannot look into it
                return True
            for entry in entries:
                with contextlib.suppress(OSError):
                    sizes.append(entry.stat(follow_symlinks=False).st_size)
                    folders += [entry.path] * entry.is_dir(follow_symlinks=False)
            if len(sizes) > MAX_FILES:
                return True
        limit = self._job.budget.output_bytes
        return max(sizes, default=0) > limit or sum(sizes) > _HELD * limit

    def _deleted_but_open(self) -> list[int]:
        sizes = {}
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(f"/proc/{self._pid}/fd")):
                with contextlib.suppress(OSError):
                    if stat.S_ISREG((file := entry.stat()).st_mode) and not file.st_nlink:
                        sizes[file.st_ino] = file.st_size
        return list(sizes.values())

    def _has_written_too_much(self, console_bytes: int) -> bool:
        if self._job.may_fork:
            return False
        try:
            written = int(Path(f"/proc/{self._pid}/io").read_bytes().split()[3])
        except (OSError, IndexError):
            return False
        return written - console_bytes > _WRITTEN * self._job.budget.output_bytes

    def _refuse_if_starved(self, elapsed: float, budget: Budget) -> None:
        if elapsed > max(60, _STARVED_AFTER * (budget.cpu_seconds + budget.wall_seconds)):
            raise GraderError("The machine is too busy to finish a run. Grade again when it is free.")

    def _sample(self) -> tuple[bool, float, int, int]:
        """Without /proc, all time counts as sleep and the other limits are judged at exit."""
        try:
            fields = Path(f"/proc/{self._pid}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            return True, 0, 1, 0
        cpu = (int(fields[11]) + int(fields[12])) / _CLOCK_TICKS
        memory = int(fields[21]) * resource.getpagesize()
        if fields[0] == b"Z":  # the main thread has left; only the others still show the memory
            with contextlib.suppress(OSError):
                tasks = Path(f"/proc/{self._pid}/task").glob("*/statm")
                memory = max((int(task.read_bytes().split()[1]) for task in tasks), default=0)
                memory *= resource.getpagesize()
        return fields[0] not in b"RD", cpu, int(fields[17]), memory
