"""The one function that locks a process in, between fork and exec."""

import contextlib
import ctypes
import functools
import math
import os
import resource
import signal
import struct
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.sandbox import landlock, syscalls
from grader.sandbox.features import SET_SECCOMP, has_seccomp
from grader.sandbox.job import MAX_THREADS, Job
from grader.sandbox.landlock import checked, libc
from grader.sandbox.signals import die_with_parent
from grader.support.errors import GraderError
from grader.support.files import MB

_SYSTEM = (
    *(Path(top, part) for top in ("/usr", "/usr/local") for part in ("include", "libexec")),
    *(Path(top, part) for top in ("/", "/usr", "/usr/local") for part in ("bin", "lib", "lib64")),
    *map(Path, ("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/dev/random", "/dev/zero")),
)
_NO_NEW_PRIVILEGES = 38
_FIXED_ADDRESSES = 0x40000
_LINUX = sys.platform == "linux"


def uid_for(needed: tuple[Path, ...]) -> int | None:
    """Under root, a uid that owns nothing, if it can reach what is `needed`.

    A tool inside root's home is out of its reach. Then root only gives up its capabilities.
    """
    if not _can_switch_user() or not all(map(_open_to_all, needed)):
        return None
    return 61000 + os.getpid() % 4000  # one per worker, since RLIMIT_NPROC counts by uid


@functools.cache
def _can_switch_user() -> bool:
    if not _LINUX or os.geteuid() != 0:
        return False
    try:
        mapped = sum(map(int, Path("/proc/self/uid_map").read_text().split()[2::3]))
        capabilities = int(Path("/proc/self/status").read_text().partition("CapEff:")[2].split()[0], 16)
    except OSError:
        return True
    needed = 0b11000011  # chown, override file modes, setgid, setuid
    return mapped > 65000 and capabilities & needed == needed


def _open_to_all(path: Path) -> bool:
    return all(folder.stat().st_mode & 0o001 for folder in path.parents if folder.exists())


@functools.cache
def _hide_inherited_files() -> None:
    """Python's own files close on exec; those that a shell handed down do not."""
    for fd in range(3, 1024):
        with contextlib.suppress(OSError):
            os.set_inheritable(fd, False)


@contextlib.contextmanager
def confinement(job: Job, report_fd: int | None) -> Iterator[Callable[[], None]]:
    """Prepare all that can be prepared in the parent, and yield what the child must call."""
    bpf = syscalls.program(may_fork=job.may_fork) if has_seccomp() else None
    rules = _file_rules(job) if landlock.version() else None
    _hide_inherited_files()
    uid = uid_for((job.space.root, *job.tools, *(job.cached if rules else ())))
    if uid:
        for path in (job.space.root, job.writable, *job.writable.iterdir()):
            with contextlib.suppress(FileNotFoundError):  # a temporary file of a compiler beside this one
                os.chown(path, -1, uid, follow_symlinks=False)
                path.chmod(0o770)
    limits = _resource_limits(job, own_uid=uid is not None)
    stack, parent = _stack_limit(job), os.getpid()

    def confine() -> None:
        os.umask(0o022)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        if rules and job.instrumented:  # the sanitizer reads its own memory map
            with contextlib.suppress(FileNotFoundError):
                own_entry = os.open("/proc/self", os.O_PATH)
                os.set_inheritable(own_entry, True)  # once closed, the kernel may forget it and its rule
                rules.allow_open(own_entry, landlock.READ)
        if uid:
            os.setgroups([])
            os.setresgid(uid, uid, uid)
            os.setresuid(uid, uid, uid)
        if _LINUX:
            libc.capset(ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0)), bytes(24))
            libc.personality(_FIXED_ADDRESSES)  # undefined behaviour then repeats from run to run
            checked(libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0))
        die_with_parent(signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
        if rules:
            rules.enforce()
        if report_fd is not None:
            os.dup2(report_fd, syscalls.REPORT_FD)
            os.set_inheritable(syscalls.REPORT_FD, True)
        for name, values in limits.items():
            resource.setrlimit(name, values)
        with contextlib.suppress(ValueError):  # macOS refuses; the usual 8 MB stay there
            resource.setrlimit(resource.RLIMIT_STACK, stack)
        if bpf:
            own = ctypes.create_string_buffer(syscalls.for_this_process(bpf))
            header = struct.pack("HP", len(bpf) // 8, ctypes.addressof(own))
            checked(libc.prctl(SET_SECCOMP, 2, header, 0, 0))

    try:
        yield confine
    finally:
        if rules:
            os.close(rules.fd)


def _file_rules(job: Job) -> landlock.Ruleset:
    rules = landlock.Ruleset()
    for path, rights in landlock.reading_rules((*_SYSTEM, *job.tools), job.hidden):
        rules.allow(path, rights)
    for readable in (*job.readable, *job.cached):
        rules.allow(readable, landlock.READ)
    rules.allow(job.writable, landlock.WRITE)
    rules.allow(os.devnull, landlock.WRITE)
    return rules


def _resource_limits(job: Job, *, own_uid: bool) -> dict[int, tuple[int, int]]:
    """The kernel's backstops. The watchdog in `execute` enforces the limits that have verdicts."""
    budget = job.budget
    # The kernel samples CPU time, and on a busy machine counts far too much. The watchdog counts exactly,
    # but does not see a compiler's children.
    seconds = math.ceil(budget.cpu_seconds) * (1 if job.may_fork else 5) + 1
    wanted = {"CPU": seconds, "FSIZE": budget.output_bytes + 1, "CORE": 0}
    if not job.may_fork:
        wanted["NOFILE"] = syscalls.REPORT_FD + 1
        if own_uid:
            wanted["NPROC"] = 4 * MAX_THREADS
    if _LINUX and not job.instrumented:  # the sanitizer reserves terabytes
        # The watchdog sees only the compiler's driver, and a program may reserve more than it touches.
        wanted["AS"] = wanted["DATA"] = budget.memory_bytes + (0 if job.may_fork else 2048 * MB)
    for name, value in wanted.items():
        _refuse_lower_ceiling(name, value)
    return {getattr(resource, f"RLIMIT_{name}"): (value, value) for name, value in wanted.items()}


def _stack_limit(job: Job) -> tuple[int, int]:
    """A program may raise this one, as it could anywhere. The limit on memory still holds."""
    wanted, ceiling = job.budget.stack_bytes, resource.getrlimit(resource.RLIMIT_STACK)[1]
    if not (job.may_fork or job.instrumented):  # their stacks are only generous
        _refuse_lower_ceiling("STACK", wanted)
    return wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling), ceiling


def _refuse_lower_ceiling(name: str, needed: int) -> None:
    """A program that ran into the machine's limit would seem to have run into the lab's."""
    ceiling = resource.getrlimit(getattr(resource, f"RLIMIT_{name}"))[1]
    if ceiling != resource.RLIM_INFINITY and ceiling < needed:
        raise GraderError(
            f"This machine sets RLIMIT_{name} to {ceiling:,}, and grading needs {needed:,}. "
            "Raise that limit (see `ulimit -a`), and grade again."
        )
