"""Whether this machine can hold a stranger's program, found by trying."""

import functools
from pathlib import Path

from grader.sandbox import landlock
from grader.sandbox.confine import uid_for
from grader.sandbox.execute import execute
from grader.sandbox.features import missing_seccomp, missing_support
from grader.sandbox.job import Budget, Job
from grader.sandbox.workspace import workspace
from grader.support.files import MB

_CURE = (
    "Grade on Linux 5.13 or later with Landlock switched on (a virtual machine will do), or on Gradescope."
)


@functools.cache
def weakness() -> str | None:
    """Why the guarantees do not hold here, and what to do; None if they hold."""
    if missing := missing_support():
        return f"{missing} {_CURE}"
    with workspace() as space:
        secret = space.folder("private") / "secret"
        secret.write_text("secret")
        secret.chmod(0o644)
        return _readable(secret)


def weakness_alone(secret: Path, tools: tuple[Path, ...]) -> str | None:
    """The same for a throw-away machine with one submission, where file modes can stand in for Landlock."""
    if not landlock.version() and uid_for(tools) is None:
        return "There is no Landlock, and programs cannot be run as an unprivileged user either."
    return missing_seccomp() or _readable(secret)


def _readable(secret: Path) -> str | None:
    with workspace() as space:
        folder = space.folder("run")
        argv = ("/bin/sh", "-c", 'echo started; true < "$0"', str(secret))
        budget = Budget(5, 5, 512 * MB, 8 * MB, MB, MB)
        process = execute(Job(argv=argv, budget=budget, space=space, cwd=folder, writable=folder))
    if b"started" not in process.stdout:
        return f"No program starts inside the sandbox ({process.stderr.decode(errors='replace')}). {_CURE}"
    return f"A sandboxed program could read {secret}. {_CURE}" if process.status == 0 else None
