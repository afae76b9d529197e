"""The rules of a lab that has a reference program and a line diff, and nothing more."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.diff import line_difference, squeeze
from grader.results import Advice, Difference, Example, Mistake, ReviewRow
from grader.rules import Ask, Attempt, Case, Trial
from grader.threads import Spread

if TYPE_CHECKING:
    from tree_sitter import Node

    from grader.review.outline import Outline

WROTE_TO_STDOUT = Mistake(
    "wrote_to_stdout",
    "Your answer went to the screen, not into the output file.",
    advice="Open the file named by the second argument (argv[2]) and write there.",
)


class LineRules:
    provided: Mapping[str, str] = {}
    provided_in: tuple[Path, ...] = ()
    review_rows: tuple[str, ...] = ()

    def case(self, fixture: str, name: str) -> Case | None:
        return None

    def contradicts(self, case: Case, extra: str) -> bool:
        return False

    def confirm(self, trials: Sequence[Trial], ask: Ask, seed: str, spread: Spread) -> list[Trial]:
        return list(trials)

    def difference(self, trial: Trial) -> Difference | None:
        return line_difference(trial.case.expected, trial.run.output)

    def diagnose(self, trials: Sequence[Trial], ask: Ask, source: str) -> list[list[Mistake]]:
        return [
            [WROTE_TO_STDOUT]
            if trial.verdict == "no_output" and squeeze(trial.case.expected) in squeeze(trial.run.stdout)
            else []
            for trial in trials
        ]

    def smallest(self, trials: Sequence[Trial], attempt: Attempt) -> Example | None:
        return None

    def odd_cases(self) -> list[Case]:
        return []

    def review(
        self, outline: "Outline", containers: Sequence["Node"]
    ) -> tuple[list[ReviewRow], list[Advice]]:
        return [], []
