"""Other ways to grade the lab. Each builds a submission and runs the five fixed mazes, and no more."""

import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bench import ROOT, BenchError
from bench.students import Student, named
from bench.timing import Command, cores, run

CHECK50_VERSION = "3.5.0"
COMPARE50_VERSION = "1.2.15"

_PLAIN_LEAK = "leak_innermost_arrays"
_HERE = Path(__file__).resolve().parent
_CHECK50 = ROOT / ".bench" / f"check50-{CHECK50_VERSION}"
# The pool fills the cores already, so workers of check50's own would only add to its time.
_ENV = {"BENCH_LAB": str(ROOT), "CHECK50_WORKERS": "1"}


@dataclass(frozen=True)
class Peer:
    name: str
    command: Command
    slow: bool  # too slow to grade the whole class

    def grade(self, students: list[Student], work: Path) -> dict[str, float]:
        """Each student's share of the wall time, with one submission at a time on every core.

        Cores that idle while the last submission ends are not charged: that would hurt a small sample.
        """
        jobs = cores()
        with tempfile.TemporaryDirectory(dir=work) as scratch, ThreadPoolExecutor(jobs) as pool:
            times = pool.map(lambda student: self._grade_one(student, Path(scratch)), students)
            return {student.id: seconds / jobs for student, seconds in zip(students, times, strict=True)}

    def prove(self, work: Path) -> None:
        """Stops unless this peer fails both a wrong answer and a plain leak."""
        self.grade([named("in_before_out"), named(_PLAIN_LEAK)], work)

    def _grade_one(self, student: Student, scratch: Path) -> float:
        done = run(self.command, student.write(scratch), env=_ENV, accept=(0, 1))
        # Each memory checker has blind spots, such as valgrind's on the stack.
        excused = student.fault == "memory" and student.origin != _PLAIN_LEAK
        if (done.status == 0) != (student.fault is None) and not excused:
            raise BenchError(
                f"{self.name} misjudged {student.id} ({student.origin}, fault: {student.fault}).\n"
                + done.output[-2000:]
            )
        return done.seconds


SANITIZERS = Peer("the sanitizer script", ["sh", _HERE / "bare.sh", ROOT, "sanitizers"], slow=False)
VALGRIND = Peer("the valgrind script", ["sh", _HERE / "bare.sh", ROOT, "valgrind"], slow=True)
# Never drop --dev: without it, check50 uploads the submission.
CHECK50 = Peer("check50", [_CHECK50 / "bin" / "check50", "--dev", _HERE / "checks", "-o", "json"], slow=True)
PEERS = (SANITIZERS, VALGRIND, CHECK50)


def install() -> None:
    if not shutil.which("valgrind"):
        raise BenchError("Two of the peers need valgrind. Install it, or leave out the section `class`.")
    _install("check50", CHECK50_VERSION)


def install_compare50() -> Path:
    """Returns the Python that has it. It is under the GPL, so it stays out of the grader's environment."""
    return _install("compare50", COMPARE50_VERSION) / "bin" / "python"


def _install(name: str, version: str) -> Path:
    home = ROOT / ".bench" / f"{name}-{version}"
    if not (home / "bin" / name).exists():
        run([sys.executable, "-m", "venv", home], ROOT)
        run([home / "bin" / "pip", "install", f"{name}=={version}"], ROOT)
    return home
