"""The only module that starts a student's program or the compiler. Nothing it starts outlives the call."""

import contextlib
import os
import resource
import select
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from grader.errors import GraderError
from grader.sandbox.confine import confinement
from grader.sandbox.job import MAX_FILES, MAX_THREADS, Budget, Job, Limit, Outcome

_TICK = 0.01
_STARVED_AFTER = 100  # times the limits; only a machine that has all but stopped gets there
_CLOCK_TICKS = os.sysconf("SC_CLK_TCK")
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_running: set[int] = set()
_stopped = threading.Event()
first_start = threading.Event()


def execute(job: Job) -> Outcome:
    with contextlib.ExitStack() as stack:
        readers, writers = zip(*(os.pipe() for _ in range(3)), strict=True)
        for reader in readers:
            stack.callback(os.close, reader)
        try:
            process = _start(job, writers)
        finally:
            for writer in writers:
                os.close(writer)
        _running.add(process.pid)
        first_start.set()
        try:
            if _stopped.is_set():
                raise KeyboardInterrupt
            return _watch(job, process, readers)
        finally:
            _kill(process.pid)
            process.wait()
            _running.discard(process.pid)


def stop_everything() -> None:
    """End the jobs of all threads, and any that they go on to start, for Ctrl-C."""
    _stopped.set()
    for pid in list(_running):
        _kill(pid)


def _kill(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def _start(job: Job, writers: tuple[int, ...]) -> subprocess.Popen[bytes]:
    environment = {"PATH": "/usr/local/bin:/usr/bin:/bin", "LC_ALL": "C", "PYTHONHASHSEED": "0"}
    if job.may_fork:
        environment["PATH"] = f"{Path(job.argv[0]).parent}:{environment['PATH']}"
        environment["TMPDIR"] = str(job.writable)
        environment["CCACHE_DISABLE"] = "1"
    stdin, token_writer = os.pipe()  # the probe takes the token; the program finds its input at an end
    os.write(token_writer, job.token)
    os.close(token_writer)
    try:
        with confinement(job, writers[2] if job.instrumented else None) as confine:
            return subprocess.Popen(
                job.argv,
                cwd=job.cwd,
                env=environment,
                stdin=stdin,
                stdout=writers[0],
                stderr=writers[1],
                close_fds=False,  # `confinement` sees to it that only the report stays open
                start_new_session=True,
                preexec_fn=confine,
            )
    except (OSError, subprocess.SubprocessError) as error:
        raise GraderError(
            f"The sandbox could not start {Path(job.argv[0]).name} ({error}). Check that there is free "
            "memory and disk, and set TMPDIR to a folder that is not mounted noexec."
        ) from error
    finally:
        os.close(stdin)


def _watch(job: Job, process: subprocess.Popen[bytes], readers: tuple[int, ...]) -> Outcome:
    streams = {reader: _Stream(job.budget.console_bytes) for reader in readers}
    streams[readers[2]] = _Stream(4 << 20)
    poll, open_pipes = select.poll(), set(readers)
    for reader in readers:
        poll.register(reader, select.POLLIN)
    watchdog, exceeded, pause = _Watchdog(job, process.pid), None, _TICK / 128
    while True:
        if open_pipes:
            for reader, _ in poll.poll(_TICK * 1000):
                if not streams[reader].read(reader):
                    poll.unregister(reader)
                    open_pipes.remove(reader)
        else:
            time.sleep(pause)
            pause = min(2 * pause, _TICK)
        if process.returncode is None:
            pid, status, usage = os.wait4(process.pid, os.WNOHANG)
            if pid:
                process.returncode = os.waitstatus_to_exitcode(status)
                _kill(process.pid)
            elif not exceeded and (exceeded := watchdog.check()):
                _kill(process.pid)
        elif not poll.poll(0):  # without seccomp, an escaped child may hold a pipe open
            break
        if process.returncode is not None and not open_pipes:
            break
    exceeded = exceeded or _exceeded_at_exit(job, process.returncode, usage)
    stdout, stderr, report = (streams[reader] for reader in readers)
    flooded, cpu = stdout.cut or stderr.cut, usage.ru_utime + usage.ru_stime
    return Outcome(process.returncode, exceeded, stdout.kept(), stderr.kept(), report.kept(), flooded, cpu)


def _exceeded_at_exit(job: Job, status: int, usage: resource.struct_rusage) -> Limit | None:
    if usage.ru_utime + usage.ru_stime > job.budget.cpu_seconds:
        return "cpu"
    inherited = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # a fork starts with our own peak
    if usage.ru_maxrss > inherited and usage.ru_maxrss * _RSS_UNIT > job.budget.memory_bytes:
        return "memory"
    return "disk" if status == -signal.SIGXFSZ or _folder_is_full(job) else None


def _folder_is_full(job: Job) -> bool:
    if job.may_fork:
        return False
    sizes = []
    with contextlib.suppress(OSError), os.scandir(job.writable) as entries:
        for entry in entries:
            with contextlib.suppress(OSError):
                sizes.append(entry.stat(follow_symlinks=False).st_size)
            if len(sizes) > MAX_FILES:
                return True
    return max(sizes, default=0) > job.budget.output_bytes or sum(sizes) > 2 * job.budget.output_bytes


class _Stream:
    """Keeps the start of a pipe, and its end, where a crash explains itself."""

    def __init__(self, limit: int) -> None:
        self._limit, self._head, self._tail, self.cut = limit, bytearray(), b"", False

    def read(self, fd: int) -> bool:
        chunk = os.read(fd, 1 << 16)
        room = self._limit - len(self._head)
        self._head += chunk[:room]
        if len(chunk) > room:
            self._tail, self.cut = (self._tail + chunk[room:])[-8192:], True
        return bool(chunk)

    def kept(self) -> bytes:
        return bytes(self._head) + self._tail


class _Watchdog:
    def __init__(self, job: Job, pid: int) -> None:
        self._job, self._pid = job, pid
        self._started = self._checked = time.monotonic()
        self._cpu = self._asleep = 0.0

    def check(self) -> Limit | None:
        now, budget = time.monotonic(), self._job.budget
        if now - self._checked < _TICK:
            return None
        sleeping, cpu, threads, memory = self._sample()
        if sleeping and cpu == self._cpu:
            self._asleep += min(now - self._checked, 10 * _TICK)
        self._checked, self._cpu = now, cpu
        self._refuse_if_starved(now - self._started, budget)
        tests: tuple[tuple[Limit, bool], ...] = (
            ("cpu", cpu > budget.cpu_seconds),
            ("wall", self._asleep > budget.wall_seconds),
            ("memory", memory > budget.memory_bytes),
            ("threads", threads > MAX_THREADS),
            ("disk", _folder_is_full(self._job)),
        )
        return next((limit for limit, broken in tests if broken), None)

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
