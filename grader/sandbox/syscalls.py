"""Which system calls a process may make, as a seccomp filter. Any other call fails with an error."""

import contextlib
import errno
import functools
import os
import signal
import struct
import tempfile
from typing import Any

from grader.sandbox.features import SET_SECCOMP

REPORT_FD = 31  # the memory probe's channel; a program cannot close or replace it
# A program cannot send itself these, so one that dies of them was ended by the machine.
FROM_OUTSIDE = {signal.SIGKILL, signal.SIGTERM, signal.SIGHUP}
_OWN_PID = 0x7F1DE00D  # stands for a pid that is not known until the fork
_DIE_WITH_PARENT = 1
_CLONE_THREAD = 0x10000
_INT = 0xFFFFFFFF  # the kernel ignores the upper half of an int argument

_HARMLESS = """
    read write readv writev pread64 pwrite64 lseek _llseek sendfile ftruncate fsync fdatasync dup pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask creat unlink unlinkat rename renameat fadvise64
    mkdir mkdirat rmdir flock setrlimit
    brk mmap munmap mremap mprotect madvise msync mincore membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep poll ppoll select pselect6
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom getcpu
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp getpgid
    futex set_tid_address set_robust_list rseq arch_prctl sched_yield sched_getaffinity
    execve wait4 waitid exit exit_group
"""


@functools.cache
def program(*, may_fork: bool) -> bytes:
    """The filter as BPF."""
    import pyseccomp  # it exists only on Linux

    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))

    def add(names: str, *conditions: Any, action: int = pyseccomp.ALLOW) -> None:
        for name in names.split():
            if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *conditions)

    def masked(index: int, mask: int, value: int) -> Any:
        return pyseccomp.Arg(index, pyseccomp.MASKED_EQ, mask, value)

    with contextlib.suppress(OSError):  # a tree loads faster than a list; libseccomp has it from 2.5
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)
    add(_HARMLESS)
    # Callers fall back from these to older calls, whose arguments a filter can read.
    add("clone3 openat2 close_range renameat2 copy_file_range", action=pyseccomp.ERRNO(errno.ENOSYS))
    add("fallocate", action=pyseccomp.ERRNO(errno.EOPNOTSUPP))  # it could reserve space past the file limit
    for name, flags in (("open", 1), ("openat", 2)):  # before Landlock 3, O_RDONLY | O_TRUNC empties a file
        add(name, masked(flags, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(name, masked(flags, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode))
    for number in set(range(signal.SIGRTMIN)) - FROM_OUTSIDE:
        add("kill", masked(0, _INT, _OWN_PID), masked(1, _INT, number))
        add("tgkill", masked(0, _INT, _OWN_PID), masked(2, _INT, number))
    add("fchmod", action=pyseccomp.ERRNO(0))  # it does nothing, so that copying a file does not fail on it
    add("prlimit64", masked(0, _INT, 0))
    for command in (0, 1, 2, 3, 4, 1030):  # dup and flags; F_SETOWN would send signals
        add("fcntl", masked(1, _INT, command))
    for request in (0x5401, 0x5413, 0x5450, 0x5451):  # isatty, window size, close-on-exec
        add("ioctl", masked(1, _INT, request))
    if may_fork:
        add("close dup2 dup3 fork vfork clone")
        add("prctl", masked(0, _INT, SET_SECCOMP))  # a further filter can only take rights away
        add("prctl", masked(0, _INT, _DIE_WITH_PARENT), masked(1, _INT, signal.SIGKILL))
    else:
        add("clone", masked(0, _CLONE_THREAD, _CLONE_THREAD))
        add("close", pyseccomp.Arg(0, pyseccomp.LT, REPORT_FD))
        add("dup2 dup3", pyseccomp.Arg(1, pyseccomp.LT, REPORT_FD))
    return _exported(rules)


@functools.cache
def for_trials() -> bytes:
    """Goes on top of the filter that may fork. A trial has no threads, children, signals or sleep."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for names, error in (("fork vfork clone kill tgkill", errno.EPERM), ("nanosleep clock_nanosleep", 0)):
        for name in names.split():
            rules.add_rule(pyseccomp.ERRNO(error), name)
    return _exported(rules)


def _exported(rules: Any) -> bytes:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def for_this_process(bpf: bytes) -> bytes:
    return bpf.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
