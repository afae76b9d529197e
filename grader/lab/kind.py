"""A lab, and the questions that the stages put to its kind.

To add a kind of lab, derive from `Kind` in a package of `grader.kinds`, override what differs, and add a
line to `grader.kinds.KINDS`.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace

from grader.lab.answer_keys import Key
from grader.lab.bad_values import bad_value
from grader.lab.config import Config, RowConfig
from grader.lab.key_lines import Keys
from grader.model.results import (
    Advice,
    Assessment,
    Difference,
    FailingInput,
    Mistake,
    Progress,
    ReviewRow,
    Suspect,
)
from grader.model.runs import Case, JudgedRun, Passes, RunAndJudge, RunProgram
from grader.model.value import Value
from grader.support.errors import InputError

WORDS_IN_ANY_CASE = "words in any case"


class Lab(Value, frozen=True):
    folder: Path
    config: Config
    kind: "Kind"
    cases: tuple[Case, ...]
    provided: dict[str, str]
    digest: str = ""  # of all that can change an assessment, which points cannot
    withheld: tuple[RowConfig, ...] = ()  # hidden rows that are not run, and so are not in `config`

    @property
    def rubric(self) -> Config:
        """With every row that has points, whether it is run or not."""
        return replace(self.config, rows=(*self.config.rows, *self.withheld))

    @property
    def provided_in(self) -> list[Path]:
        """The folders that hold the `provided` files."""
        return list(filter(Path.is_dir, (self.folder / "provided", *self.kind.provided_in)))

    @property
    def comparison(self) -> str:
        return (
            WORDS_IN_ANY_CASE if self.config.ignore_case else self.config.comparison or self.kind.comparison
        )

    def refuse_if_students_copy(self) -> None:
        """For whatever gives real grades."""
        if self.withheld:
            raise InputError(
                f"{self.folder} is a students' copy: hidden test {self.withheld[0].id} has no `input` and "
                "`expected`. Name the whole lab with --lab."
            )

    @property
    def has_written_keys(self) -> bool:
        """Whether the instructor writes the files in `expected/`."""
        return not (self.kind.has_solver or self.config.reference)

    def bad_value(self, keys: Keys, problem: str) -> InputError:
        """The error that names the line of `lab.toml` to which `keys` lead, such as ("rows", 0, "input")."""
        return bad_value(self.folder / "lab.toml", keys, problem)


class Kind:
    """By default a lab has answer keys that the instructor wrote, and no knowledge of its own."""

    comparison = "lines"  # where lab.toml names none
    has_solver = False  # it can make the answer keys by itself
    takes_reference = False  # it can make them with the instructor's program
    can_ignore_case = False
    starter: Path | None = None  # a small lab for `grader init --kind`
    provided: ClassVar[Mapping[str, str]] = {}  # files for submissions that lack them
    provided_in: tuple[Path, ...] = ()
    handout: ClassVar[Mapping[str, str]] = {}  # example code, which is no sign of copying
    review_rows: tuple[str, ...] = ()  # those that `review` can decide
    priceable: tuple[str, ...] = ()  # the kinds of mistake that `act_out` can name
    late_advice: tuple[str, ...] = ()  # the kinds of advice that an unfinished program is spared
    settings: object = None  # what `with_table` has changed, for `Lab.digest`

    def with_table(self, path: Path, keys: Keys, table: object) -> "Kind":
        """The kind as the table with its name, to which `keys` lead in the `lab.toml` at `path`, sets it."""
        raise bad_value(path, keys, f"unknown key `{keys[0]}`.")

    def case(self, lab: Lab, row: RowConfig, fixture: str, key: Key) -> Case | None:
        """The test's input and right answer. None if the key does not fit the fixture."""
        return Case(row.input, fixture, key.text)

    def make_keys(self, lab: Lab, fixtures: Sequence[str], *, force: bool) -> dict[Path, bytes]:
        """The files that `grader expected` writes. Raises InputError rather than replace the instructor's."""
        return {}

    def records_of_keys(self, lab: Lab) -> dict[Path, bytes]:
        """Any other files of the lab folder that `case` needs. They tell only of the rows of `lab`."""
        return {}

    def as_text(self, output: str) -> str:
        """The output in the encoding and line ends of the expected text, for all comparisons but "exact"."""
        return output

    def extra_text(self, case: Case, output: str) -> str | None:
        """The "course" comparison: the harmless text around a right answer, or None for a wrong one."""
        return "" if output.split() == case.expected.split() else None

    def fail_stored_answers(
        self, judged_runs: Sequence[JudgedRun], run_program: RunProgram, seed: str, threads: int
    ) -> list[JudgedRun]:
        """Fails each passed test whose answer turns out to be stored or constant."""
        return list(judged_runs)

    def difference(self, judged: JudgedRun, mistake: Mistake | None) -> Difference | None:
        """Where a wrong output shows the mistake. None leaves that to a comparison of lines."""
        return None

    def diagnose(self, judged_runs: Sequence[JudgedRun], run_program: RunProgram) -> list[list[Mistake]]:
        """For each run, the mistakes that the evidence shows."""
        return [[] for _ in judged_runs]

    def act_out(
        self,
        judged_runs: Sequence[JudgedRun],
        told: Sequence[Mistake],
        run_program: RunProgram,
        passes: Passes,
    ) -> list[tuple[str, ...]]:
        """For each failed run, the kinds of mistake that explain it completely. `told` is the diagnosis."""
        return [() for _ in judged_runs]

    def smallest(self, judged_runs: Sequence[JudgedRun], run_and_judge: RunAndJudge) -> FailingInput | None:
        """A tiny input on which a wrong program makes the same mistake."""
        return None

    def new_cases(self) -> list[Case]:
        """Small inputs that a mended program must get right too, the smallest first."""
        return []

    def odd_cases(self) -> list[Case]:
        """Inputs worth a try once every test has passed."""
        return []

    def progress(self, outline: Any, judged_runs: Sequence[JudgedRun]) -> Progress | None:
        """Where an unfinished program stands. The `analysis.outline.Outline` is None for a script."""
        return None

    def mistakes_so_far(self, outline: Any, judged: JudgedRun) -> list[Mistake]:
        """In place of `diagnose` for an unfinished program: the mistakes in the steps that it has begun."""
        return []

    def suspects(self, outline: Any, found: Assessment) -> list[Suspect]:
        """The lines behind the diagnosed mistakes, read from an `analysis.outline.Outline`."""
        return []

    def review(self, outline: Any, containers: Sequence[Any]) -> tuple[list[ReviewRow], list[Advice]]:
        """Decides `review_rows` from an `analysis.outline.Outline` and the nodes that use STL containers."""
        return [], []
