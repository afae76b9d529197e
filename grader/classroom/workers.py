"""Assesses uploads in worker processes. A worker's death costs only the upload that it held."""

import contextlib
import multiprocessing
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from grader.classroom.record.versions import Arrival
from grader.model.results import Assessment
from grader.sandbox.signals import INTERRUPTS, die_with_parent, interrupts_held

Job = Callable[[int], Iterable[Arrival | Assessment]]  # for one index; it ends with the assessment

_DIED = Assessment(
    status="grader_error",
    problem="The process that graded this was killed. Free some memory and grade again.",
)


def assess_all(count: int, assess: Job, jobs: int) -> Generator[tuple[int, Arrival | Assessment], None, None]:
    """Yields each index with what its job yields, as it comes."""
    waiting = iter(range(count))
    busy: dict[Connection, tuple[BaseProcess, int]] = {}

    def hand_out(worker: tuple[Connection, BaseProcess] | None) -> None:
        index = next(waiting, None)
        if index is not None:
            pipe, process = worker or _start(assess)
            busy[pipe] = process, index
            pipe.send(index)
        elif worker:
            _stop([worker[1]])

    try:
        for _ in range(min(jobs, count)):
            hand_out(None)
        while busy:
            ready = wait(list(busy))
            for pipe in [pipe for pipe in busy if pipe in ready]:
                process, index = busy[pipe]
                try:
                    found = pipe.recv()
                except (EOFError, OSError):
                    found = _DIED
                if isinstance(found, Assessment):
                    del busy[pipe]
                    hand_out(None if found is _DIED else (pipe, process))
                yield index, found
    finally:
        _stop([process for process, _ in busy.values()])


def _start(assess: Job) -> tuple[Connection, BaseProcess]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=_serve, args=(theirs, assess), daemon=True)
    with interrupts_held():
        process.start()
    theirs.close()
    return ours, process


def _stop(processes: Sequence[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(5)
        process.kill()


def _serve(pipe: Connection, assess: Job) -> None:
    # The parent answers Ctrl-C. Leaving by an exception lets a worker end its program and clear its folder.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    die_with_parent(signal.SIGTERM)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, INTERRUPTS)
    with contextlib.suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            for found in assess(pipe.recv()):
                pipe.send(found)
