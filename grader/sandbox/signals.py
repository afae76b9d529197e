"""Tying a process's life to its parent's, which holds even when the parent gets `kill -9`."""

import sys

from grader.sandbox.landlock import libc

_SET_PARENT_DEATH_SIGNAL = 1


def die_with_parent(by: int) -> None:
    if sys.platform == "linux":
        libc.prctl(_SET_PARENT_DEATH_SIGNAL, int(by), 0, 0, 0)
