"""Grades ROOT/submission into ROOT/results/results.json; with --prove, only tries the toolchain."""

import io
import json
import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.export.gradescope.deadline import with_lateness
from grader.compiler.toolchain import find_compiler, find_python
from grader.intake import single
from grader.judge.score import score
from grader.kinds import load_lab
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.model.results import Assessment, Student, Submission
from grader.pipeline import assess
from grader.report import feedback
from grader.report.audience import for_student
from grader.report.terminal import new_console, show
from grader.run.proof import proven_compiler
from grader.sandbox.guarantees import weakness_alone
from grader.support.cache import user_cache
from grader.support.errors import GraderError, InputError
from grader.support.files import write_whole

_NOT_GRADED = "NOT GRADED: the grader failed, so the 0 shown is not your grade."


def grade(root: Path) -> None:
    for entry in root.iterdir():  # where there is no Landlock, these modes are what hides the answers
        if not entry.is_symlink():
            entry.chmod(0o700)
    lab = load_lab(root / "source" / "lab")
    try:
        tools = (
            Path(tempfile.gettempdir(), "run"),
            *find_compiler(lab.config.compiler).folders,
            *find_python().folders,
        )
        if weakness := weakness_alone(lab.folder / "lab.toml", tools):
            raise GraderError(weakness)
        # With one submission to a machine, there is nothing for a shortcut to save.
        found = assess(
            single(root / "submission"), lab, Options(cache=user_cache(), hidden=(root,), shortcuts=False)
        )
    except (GraderError, InputError) as error:
        found = Assessment(status="grader_error", problem=str(error))
        found = replace(found, open_part=found)  # nothing was run, so it tells of no hidden test
    submission = score(Student("Your submission"), found, lab)
    if lab.config.late:
        submission = with_lateness(submission, lab.config.late, root / "submission_metadata.json")
    report = _for_gradescope(submission, lab)
    write_whole(root / "results" / "results.json", json.dumps(report, indent=1).encode())


def _for_gradescope(submission: Submission, lab: Lab) -> dict[str, object]:
    submission, screen = for_student(submission, lab.config), io.StringIO()
    show(new_console(file=screen, width=80, color_system=None), submission, lab.config.name, verbose=True)
    # The ansi format keeps columns aligned.
    report: dict[str, object] = {"output": screen.getvalue(), "output_format": "ansi"}
    if submission.score is None:
        # Gradescope wants a score somewhere. This one is out of nothing, and says so.
        notice = {
            "name": _NOT_GRADED,
            "score": 0,
            "max_score": 0,
            "status": "failed",
            "visibility": "visible",
        }
        return {**report, "output": f"{_NOT_GRADED}\n\n{screen.getvalue()}", "tests": [notice]}
    rows = [
        (r.points, 0 if r.bonus else r.max_points, r.diagnosis.message if r.diagnosis else r.note)
        for r in submission.tests
    ]
    taken = sum(deduction.points + deduction.waived for deduction in submission.deductions)
    rows.append((taken, 0, "\n".join(finding.message for finding in submission.findings)))
    rows += [(row.points, row.max_points, row.message) for row in submission.review]
    rows += [(charge.points, 0, "") for charge in submission.charges]
    late = feedback.late_lines(submission)
    rows += [(submission.lateness.points, 0, "")] if late and submission.lateness else []
    lines = feedback.rubric(submission) + feedback.charge_lines(submission) + late
    tests = [
        {
            "name": f"{line.name}: {line.title} ({line.result})",
            "score": points,
            "max_score": most,
            **({} if line.good is None else {"status": "passed" if line.good else "failed"}),
            "output": output,
            "output_format": "text",
            "visibility": "visible",
        }
        for line, (points, most, output) in zip(lines, rows, strict=True)
    ]
    return {
        **report,
        "score": submission.score,
        "tests": tests,
        "extra_data": {"needs_person": feedback.reasons(submission)},
    }


def prove(source: Path) -> str | None:
    config = load_lab(source / "lab").config.compiler
    return proven_compiler(find_compiler(config), config, user_cache()).memory_problem or None


if __name__ == "__main__":
    if sys.argv[1] == "--prove":
        sys.exit(prove(Path(sys.argv[2])))
    grade(Path(sys.argv[1]).resolve())
