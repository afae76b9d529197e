"""What the kernel and the system offer for confinement. Cheap enough to ask on every start."""

import ctypes
import errno
import functools
import sys

from grader.sandbox import landlock
from grader.sandbox.landlock import libc

SET_SECCOMP = 22


@functools.cache
def has_seccomp() -> bool:
    if sys.platform != "linux":
        return False
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return False
    # With no filter to read, a kernel that has seccomp answers EFAULT.
    return libc.prctl(SET_SECCOMP, 2, None, 0, 0) < 0 and ctypes.get_errno() == errno.EFAULT


def missing_support() -> str | None:
    if not landlock.version():
        return "This system offers no Landlock, so the sandbox cannot keep a program away from your files."
    return missing_seccomp()


def missing_seccomp() -> str | None:
    if has_seccomp():
        return None
    return "There is no seccomp (sudo apt install libseccomp2), so a program could use the network."
