"""The maze lab behind `grader.rules.Rules`. What only a failure needs is imported only then."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from grader.maze import comparison, unseen
from grader.maze.cases import case_of, maze_of
from grader.maze.formats import read_maze
from grader.maze.generate import carve
from grader.maze.model import OPEN, Maze, Shape
from grader.results import Advice, Difference, Example, Mistake, ReviewRow
from grader.rules import Ask, Attempt, Case, Trial
from grader.threads import Spread

if TYPE_CHECKING:
    from tree_sitter import Node

    from grader.review.outline import Outline

_HEADER = "MazeInterface.h"


class MazeRules:
    provided: Mapping[str, str] = {_HEADER: Path(__file__).with_name(_HEADER).read_text()}
    provided_in: tuple[Path, ...] = (Path(__file__).parent,)
    review_rows: tuple[str, ...] = ("dynamic_array", "interface", "to_string")

    def case(self, fixture: str, name: str) -> Case:
        return case_of(read_maze(fixture, name))

    def as_text(self, output: str) -> str:
        return output

    def extra_text(self, case: Case, output: str) -> str | None:
        return comparison.extra_text(case, output)

    def confirm(self, trials: Sequence[Trial], ask: Ask, seed: str, spread: Spread) -> list[Trial]:
        return unseen.confirm(trials, ask, seed, spread)

    def difference(self, trial: Trial) -> Difference | None:
        from grader.maze.difference import difference

        return difference(trial.case.expected, trial.run.output, maze_of(trial.case).shape)

    def diagnose(self, trials: Sequence[Trial], ask: Ask) -> list[list[Mistake]]:
        from grader.maze.diagnosis import diagnose

        return diagnose(trials, ask)

    def smallest(self, trials: Sequence[Trial], attempt: Attempt) -> Example | None:
        from grader.maze.diagnosis.shrink import smallest

        return smallest(trials, attempt)

    def odd_cases(self) -> list[Case]:
        shapes = (Shape(6, 1, 5), Shape(1, 120, 3), Shape(120, 3, 1), Shape(2, 2, 120))
        return [case_of(Maze(Shape(1, 1, 1), OPEN)), *(case_of(carve(s, Random(0), "", 10)) for s in shapes)]

    def review(
        self, outline: "Outline", containers: Sequence["Node"]
    ) -> tuple[list[ReviewRow], list[Advice]]:
        from grader.maze.review import review

        return review(outline, containers, self.provided[_HEADER])
