"""An input with its answer, what a program did with it, and the verdict on that."""

from collections.abc import Callable

from grader.model.results import Mistake, Verdict
from grader.model.value import Value


class Case(Value, frozen=True):
    title: str
    input: str
    expected: str


class Run(Value, frozen=True):
    """What a program did with one input. `failure` is how it died or which limit it hit, with the reason."""

    output: str
    stdout: str = ""
    failure: Verdict | None = None
    reason: Mistake | None = None
    input_unread: bool = False  # it is known never to have read its input file


class JudgedRun(Value, frozen=True):
    """A run with its verdict. If it cancels a pass on a fixed input, `instead_of` is that pass."""

    case: Case
    run: Run
    verdict: Verdict
    note: str = ""
    instead_of: "JudgedRun | None" = None
    reason: Mistake | None = None  # why the pass is cancelled

    @property
    def fixed(self) -> "JudgedRun":
        return self.instead_of or self

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"


def verdict_of(run: Run, *, right: bool) -> Verdict:
    """A right answer survives a crash, since the exit status is not judged, but not a broken limit."""
    if right and run.failure in (None, "crash"):
        return "pass"
    return run.failure or ("wrong_output" if run.output.strip() else "no_output")


RunProgram = Callable[[str], Run]  # runs the student's program on this input
Passes = Callable[[Case, Run], bool]  # under the lab's comparison
RunAndJudge = Callable[[Case], JudgedRun]
