"""The seam between the stages and a kind of lab: `grader.maze.rules` and `grader.lines` fill it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from grader.results import Advice, Difference, Example, Mistake, ReviewRow, Value, Verdict
from grader.threads import Spread

if TYPE_CHECKING:
    from tree_sitter import Node

    from grader.review.outline import Outline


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


class Trial(Value, frozen=True):
    """A judged run. If it cancels a pass on a fixed input, that is `instead_of`, and `reason` says why."""

    case: Case
    run: Run
    verdict: Verdict
    note: str = ""
    instead_of: "Trial | None" = None
    reason: Mistake | None = None

    @property
    def fixed(self) -> "Trial":
        return self.instead_of or self

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"


def verdict_of(run: Run, *, right: bool) -> Verdict:
    """A right answer survives a crash, since the exit status is not judged, but not a broken limit."""
    if right and run.failure in (None, "crash"):
        return "pass"
    return run.failure or ("wrong_output" if run.output.strip() else "no_output")


Ask = Callable[[str], Run]
Attempt = Callable[[Case], Trial]


class Rules(Protocol):
    provided: Mapping[str, str]  # files for submissions that lack them
    provided_in: tuple[Path, ...]
    review_rows: tuple[str, ...]  # those that `review` can decide

    def case(self, fixture: str, name: str) -> Case | None:
        """The fixture with its right answer; None if only the lab's reference program knows that."""

    def as_text(self, output: str) -> str:
        """The output in the encoding and line ends of the expected text, for all comparisons but "exact"."""

    def extra_text(self, case: Case, output: str) -> str | None:
        """The "course" comparison: the harmless text around a right answer, or None for a wrong one."""

    def confirm(self, trials: Sequence[Trial], ask: Ask, seed: str, spread: Spread) -> list[Trial]:
        """Fails each passed row whose answer turns out to be stored or constant."""

    def difference(self, trial: Trial) -> Difference | None: ...

    def diagnose(self, trials: Sequence[Trial], ask: Ask) -> list[list[Mistake]]:
        """For each trial, the mistakes that the evidence shows."""

    def smallest(self, trials: Sequence[Trial], attempt: Attempt) -> Example | None: ...

    def odd_cases(self) -> list[Case]:
        """Inputs worth a try once every row has passed."""

    def review(
        self, outline: "Outline", containers: Sequence["Node"]
    ) -> tuple[list[ReviewRow], list[Advice]]:
        """`containers` are the places at which an STL container is used."""
