"""What the stages may ask about the maze lab."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import ClassVar

from grader.analysis.outline import Outline
from grader.analysis.syntax import Node
from grader.kinds.maze.acting_out import PRICEABLE, act_out
from grader.kinds.maze.comparison import extra_text
from grader.kinds.maze.diagnosis import diagnose
from grader.kinds.maze.diagnosis.shrink import smallest
from grader.kinds.maze.difference import difference
from grader.kinds.maze.formats import case_of, maze_of, read_maze
from grader.kinds.maze.generate import loop_free_maze, small_mazes
from grader.kinds.maze.handout import HANDOUT
from grader.kinds.maze.keys import with_record
from grader.kinds.maze.model import OPEN, STANDARD, Maze, Shape, Variant
from grader.kinds.maze.progress import mistakes_so_far, progress
from grader.kinds.maze.rubric import review
from grader.kinds.maze.suspects import suspects
from grader.kinds.maze.unseen import fail_stored_answers
from grader.kinds.maze.variant_table import read_variant
from grader.lab.answer_keys import Key
from grader.lab.config import RowConfig
from grader.lab.key_lines import Keys
from grader.lab.kind import Kind, Lab
from grader.model.results import Advice, Assessment, Difference, Mistake, Progress, ReviewRow, Suspect
from grader.model.runs import Case, JudgedRun

_HEADER = "MazeInterface.h"


class MazeKind(Kind):
    comparison = "course"
    has_solver = True
    provided: ClassVar[Mapping[str, str]] = {_HEADER: Path(__file__).with_name(_HEADER).read_text()}
    provided_in = (Path(__file__).parent,)
    handout = HANDOUT
    review_rows = ("dynamic_array", "interface", "to_string")
    priceable = PRICEABLE
    late_advice = ("recursion", "enum")

    extra_text = staticmethod(extra_text)
    fail_stored_answers = staticmethod(fail_stored_answers)
    act_out = staticmethod(act_out)
    diagnose = staticmethod(diagnose)
    smallest = staticmethod(smallest)
    mistakes_so_far = staticmethod(mistakes_so_far)

    def __init__(self, variant: Variant = STANDARD) -> None:
        self.variant = variant
        self.settings = None if variant == STANDARD else variant

    def with_table(self, path: Path, keys: Keys, table: object) -> "MazeKind":
        return MazeKind(read_variant(path, keys, table))

    def case(self, lab: Lab, row: RowConfig, fixture: str, key: Key) -> Case | None:
        case = self._solved(lab, row, fixture)
        return case if key.text == case.expected or key.text.split() == case.expected.split() else None

    def make_keys(self, lab: Lab, fixtures: Sequence[str], *, force: bool) -> dict[Path, bytes]:
        keys = {
            lab.folder / "expected" / row.expected: self._solved(lab, row, fixture).expected.encode()
            for row, fixture in zip(lab.config.rows, fixtures, strict=True)
        }
        return with_record(lab.folder / "expected", keys, self.variant, force=force)

    def difference(self, judged: JudgedRun, mistake: Mistake | None) -> Difference | None:
        return difference(judged.case.expected, judged.run.output, maze_of(judged.case), mistake)

    def new_cases(self) -> list[Case]:
        return list(map(case_of, small_mazes(self.variant)))

    def odd_cases(self) -> list[Case]:
        shapes = (Shape(6, 1, 5), Shape(1, 120, 3), Shape(120, 3, 1), Shape(2, 2, 120))
        mazes = [loop_free_maze(shape, Random(0), "", 10, self.variant) for shape in shapes]
        return list(map(case_of, [Maze(Shape(1, 1, 1), OPEN, self.variant), *mazes]))

    def progress(self, outline: Outline | None, judged_runs: Sequence[JudgedRun]) -> Progress | None:
        return progress(outline, judged_runs, self.variant)

    def suspects(self, outline: Outline, found: Assessment) -> list[Suspect]:
        return suspects(outline, found, self.variant)

    def review(self, outline: Outline, containers: Sequence[Node]) -> tuple[list[ReviewRow], list[Advice]]:
        return review(outline, containers, self.provided[_HEADER])

    def _solved(self, lab: Lab, row: RowConfig, fixture: str) -> Case:
        return case_of(read_maze(fixture, str(lab.folder / "fixtures" / row.input), self.variant))
