"""What the pipeline asks of a submission that is ready to run, in any language."""

from collections.abc import Callable, Sequence
from typing import Protocol

from grader.build.builder import Binary
from grader.results import Advice, CheckState, Finding, Value
from grader.rules import Ask, Run, Trial

Examination = Callable[[Ask], list[Trial]]


class Examined(Value, frozen=True):
    trials: list[Trial]
    memory: CheckState
    findings: Sequence[Finding] = ()
    notes: Sequence[str] = ()
    concerns: Sequence[str] = ()
    advice: Sequence[Advice] = ()


class Subject(Protocol):
    binary: Binary | None

    def examine(self, examination: Examination) -> Examined:
        """The examination's trials as an ordinary run decides them, and the memory faults in those runs."""

    def ask(self, text: str, seconds: float | None = None) -> Run:
        """An ordinary run, with less time if `seconds` says so."""

    def rerun(self) -> tuple[str, ...]:
        """The commands that run the program in a debugger, but for its two arguments."""
