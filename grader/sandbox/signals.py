"""Signals around the start of a process, and tying its life to its parent's."""

import contextlib
import signal
import sys
from collections.abc import Iterator

from grader.sandbox.landlock import libc

_SET_PARENT_DEATH_SIGNAL = 1
INTERRUPTS = (signal.SIGINT, signal.SIGTERM)


def die_with_parent(by: int) -> None:
    """This holds even when the parent gets `kill -9`."""
    if sys.platform == "linux":
        libc.prctl(_SET_PARENT_DEATH_SIGNAL, int(by), 0, 0, 0)


@contextlib.contextmanager
def interrupts_held() -> Iterator[None]:
    """Ctrl-C waits. In the middle of a fork, Python would print a traceback and then forget it."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
