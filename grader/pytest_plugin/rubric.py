"""The rubric as pytest tests, one for each line. The submission is graded once, for the first of them."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from grader.intake import single
from grader.judge.score import charged
from grader.kinds import load_lab
from grader.lab.config import DEDUCTION, MISTAKES
from grader.lab.folder import find_lab
from grader.model.results import Finding, Place, Submission, Suspect
from grader.pipeline import grade_submission
from grader.report import feedback
from grader.report.audience import for_student
from grader.support.errors import InputError


class RubricPlugin:
    def __init__(self, config: pytest.Config) -> None:
        self.path, lab = Path(config.getoption("submission")).resolve(), config.getoption("submission_lab")
        try:
            single(self.path)
            self.lab = load_lab(find_lab(lab and Path(lab)))
        except (InputError, OSError) as error:
            raise pytest.UsageError(str(error)) from error

    @cached_property
    def submission(self) -> Submission:
        return for_student(grade_submission(self.path, self.lab), self.lab.config)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if not isinstance(collector, pytest.Session):
            return None
        config = self.lab.rubric
        rows = {f"row_{row.id}": row.id for row in config.rows} | {
            name: name for name in (DEDUCTION, *config.review, *[MISTAKES] * bool(config.mistakes))
        }
        items: list[pytest.Item | pytest.Collector] = [
            RowTest.from_parent(collector, name=name, nodeid=f"rubric::{name}", row=row, plugin=self)
            for name, row in rows.items()
        ]
        return pytest.CollectReport(collector.nodeid, "passed", None, items)


class RowTest(pytest.Item):
    def __init__(self, *, row: str, plugin: RubricPlugin, **node: Any) -> None:
        super().__init__(**node)
        self._row, self._plugin = row, plugin

    def setup(self) -> None:
        submission = self._plugin.submission
        if submission.status in ("unreadable", "grader_error"):
            pytest.fail(submission.problem, pytrace=False)

    def runtest(self) -> None:
        submission = self._plugin.submission
        if self._row == MISTAKES and submission.prices:
            self._test_charges(submission)
            return
        line = next(line for line in feedback.rubric(submission) if line.name == self._row)
        self.user_properties.append(("points", line.points))
        if submission.status == "build_failed":
            pytest.fail(f"{submission.problem}\n{submission.compiler_output}", pytrace=False)
        test = next((row for row in submission.tests if row.id == self._row), None)
        if line.good is None:
            pytest.skip("hidden tests are not run here" if test and test.is_withheld else line.result)
        if not line.good and test and test.bonus:
            pytest.xfail(f"a bonus: {self._why(submission)[0]}")
        if not line.good:
            pytest.fail("\n".join(self._why(submission)), pytrace=False)

    def _test_charges(self, submission: Submission) -> None:
        self.user_properties.append(("points", str(charged(submission))))
        if lines := feedback.charge_lines(submission):
            pytest.fail("\n".join(f"{x.title}: {x.points}, {x.result}" for x in lines), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self._plugin.path, 0, self.name

    def _why(self, submission: Submission) -> list[str]:
        for row in submission.tests:
            if row.id == self._row and row.diagnosis:
                if submission.progress:
                    return [submission.progress.done, f"Next: {submission.progress.next}"]
                places = [_quoted(mistake.place) for mistake in row.diagnosis.mistakes if mistake.place]
                difference = [row.difference.message] if row.difference else []
                return _with_suspects([row.diagnosis.message, *places, *difference], submission)
        for review in submission.review:
            if review.id == self._row:
                return [review.message, *map(_quoted, review.evidence)]
        return _with_suspects(
            [line for f in submission.findings for line in (f.message, _quoted(f))], submission
        )


def _with_suspects(lines: list[str], submission: Submission) -> list[str]:
    """A line of source that is quoted already is not quoted again."""
    for suspect in submission.suspects:
        told = (_quoted(suspect), suspect.message, suspect.fix and f"Fix: {suspect.fix}")
        lines = [*lines, *(line for line in told if line and line not in lines)]
    return lines


def _quoted(place: Place | Finding | Suspect) -> str:
    return f"{place.file}:{place.line}: {place.source}" if place.file else ""
