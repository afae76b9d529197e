"""The only module that starts a student's program or the compiler. Nothing it starts outlives the call."""

import contextlib
import os
import select
import signal
import subprocess
import threading
import time
from pathlib import Path

from grader.sandbox.confine import confinement
from grader.sandbox.job import Job, ProcessResult
from grader.sandbox.signals import interrupts_held
from grader.sandbox.syscalls import FROM_OUTSIDE
from grader.sandbox.watchdog import TICK, Watchdog
from grader.support.errors import GraderError

_running: set[int] = set()
_stopped = threading.Event()


def execute(job: Job) -> ProcessResult:
    job.space.note_room()
    with contextlib.ExitStack() as stack:
        readers, writers = zip(*(os.pipe() for _ in range(3)), strict=True)
        for reader in readers:
            stack.callback(os.close, reader)
        with interrupts_held():
            try:
                process = _start(job, writers)
            finally:
                for writer in writers:
                    os.close(writer)
            stack.callback(_end, process)
            _running.add(process.pid)
        if _stopped.is_set():
            raise KeyboardInterrupt
        result = _watch(job, process, readers)
    if _stopped.is_set():
        raise KeyboardInterrupt
    if -result.status in FROM_OUTSIDE and not result.exceeded:
        raise GraderError(
            f"Something on this machine ended a run with {signal.Signals(-result.status).name}. "
            "It may be out of memory. Grade again."
        )
    return result


def _end(process: subprocess.Popen[bytes]) -> None:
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
    environment["TMPDIR"] = str(job.writable) if job.may_fork else "."
    if job.preload:
        environment["LD_PRELOAD"] = os.path.relpath(job.preload, job.cwd)
    if job.may_fork:
        environment["PATH"] = f"{Path(job.argv[0]).parent}:{environment['PATH']}"
        environment["CCACHE_DISABLE"] = "1"
    stdin, token_writer = os.pipe()  # the probe takes the token; the program finds its input at an end
    os.write(token_writer, job.token)
    os.close(token_writer)
    for pipe in (stdin, *writers[:2]):  # so that the program's own user can open /dev/stdout
        with contextlib.suppress(OSError):
            os.fchmod(pipe, 0o666)
    try:
        with confinement(job, writers[2] if job.instrumented else None) as confine:
            return subprocess.Popen(
                job.argv,
                executable=job.executable,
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


def _watch(job: Job, process: subprocess.Popen[bytes], readers: tuple[int, ...]) -> ProcessResult:
    streams = {reader: _Stream(job.budget.console_bytes) for reader in readers}
    streams[readers[2]] = _Stream(4 << 20)
    poll, open_pipes = select.poll(), set(readers)
    for reader in readers:
        poll.register(reader, select.POLLIN)
    watchdog, exceeded, pause = Watchdog(job, process.pid, lambda: poll.poll(0)), None, TICK / 128
    while True:
        if open_pipes:
            for reader, _ in poll.poll(TICK * 1000):
                if not streams[reader].read(reader):
                    poll.unregister(reader)
                    open_pipes.remove(reader)
        else:
            time.sleep(pause)
            pause = min(2 * pause, TICK)
        if process.returncode is None:
            pid, status, usage = os.wait4(process.pid, os.WNOHANG)
            if pid:
                process.returncode = os.waitstatus_to_exitcode(status)
                _kill(process.pid)
            elif not exceeded and (
                exceeded := watchdog.check(sum(stream.size for stream in streams.values()))
            ):
                _kill(process.pid)
        elif not poll.poll(0):  # without seccomp, an escaped child may hold a pipe open
            break
        if process.returncode is not None and not open_pipes:
            break
    exceeded = exceeded or watchdog.check_at_exit(process.returncode, usage)
    stdout, stderr, report = (streams[reader] for reader in readers)
    flooded = max(stdout.size, stderr.size) > job.budget.console_bytes
    return ProcessResult(process.returncode, exceeded, stdout.kept(), stderr.kept(), report.kept(), flooded)


class _Stream:
    """Keeps the start of a pipe, and its end, where a crash explains itself."""

    def __init__(self, limit: int) -> None:
        self._limit, self._head, self._tail, self.size = limit, bytearray(), b"", 0

    def read(self, fd: int) -> bool:
        chunk = os.read(fd, 1 << 16)
        room = self._limit - len(self._head)
        self._head += chunk[:room]
        if len(chunk) > room:
            self._tail = (self._tail + chunk[room:])[-8192:]
        self.size += len(chunk)
        return bool(chunk)

    def kept(self) -> bytes:
        return bytes(self._head) + self._tail
