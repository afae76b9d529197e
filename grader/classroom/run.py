"""One run of `grader grade`, from the download to the files."""

import contextlib
import fcntl
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from grader import results as results_file
from grader.cache import Cache
from grader.classroom import adjustments
from grader.classroom.workers import assess_all
from grader.errors import InputError
from grader.files import write_whole
from grader.intake import open_class
from grader.lab import Lab
from grader.options import Options
from grader.pipeline import assess
from grader.report.overview import grade_rows
from grader.report.pages import class_page, feedback_page, page_name
from grader.results import Assessment, Results, Submission, Value
from grader.score import maxima, score
from grader.sheet import as_csv

RESULTS = "results.json"


class Graded(Value, frozen=True):
    results: Results
    before: Results | None
    platform: str
    failures: list[str]  # for each submission that could not be graded this time, why


def grade_class(
    path: Path,
    out: Path,
    lab: Lab,
    options: Options,
    jobs: int,
    progress: Callable[[int, int], None],
    wait: Callable[[], None],
) -> Graded:
    """`progress` hears how many of how many are done; `wait`, that another run holds the folder."""
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        own = (RESULTS, "grades.csv", "report.html", "feedback", ".state", adjustments.FILE)
        roster = open_class(path, Path(scratch), (out, *(out / name for name in own)))
        students, most = [upload.student for upload in roster.uploads], maxima(lab.config)
        with _sole_use_of(out, wait):
            before = results_file.load(out / RESULTS) if (out / RESULTS).exists() else None
            # Read now to fail before the long part, and again after it for marks typed meanwhile.
            if adjustments.read_adjustments(out / adjustments.FILE, students, most) and before:
                _refuse_another_labs_marks(out, before.lab, lab.config.name)
            memo = Cache(out / ".state" / "assessments")
            options = replace(options, memo=memo, hidden=(*options.hidden, path.resolve(), out.resolve()))
            found: dict[int, Assessment] = {}
            work = assess_all(len(students), lambda index: assess(roster.uploads[index], lab, options), jobs)
            with contextlib.closing(work):
                for index, assessment in work:
                    found[index] = assessment
                    progress(len(found), len(students))
            applied = adjustments.digest_of_marks(out / adjustments.FILE)
            marks = adjustments.read_adjustments(out / adjustments.FILE, students, most)
            earlier = {submission.id: submission for submission in before.submissions} if before else {}
            submissions = tuple(
                score(student, _best(found[index], earlier.get(student.id)), lab, marks.get(student.id))
                for index, student in enumerate(students)
            )
            results = Results(
                lab=lab.config.name, submissions=submissions, skipped=roster.skipped, adjustments=applied
            )
            _publish(out, results, set(earlier))
            adjustments.add_open_questions(out / adjustments.FILE, submissions, students, most)
            memo.prune()
    failures = [
        f"{students[i].id}: {a.problem}" for i, a in sorted(found.items()) if a.status == "grader_error"
    ]
    return Graded(results, before, roster.platform, failures)


def _refuse_another_labs_marks(out: Path, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise InputError(
            f'{out} holds your marks for "{theirs}", and this lab is "{ours}". Name another folder with '
            f"--out, or the right lab with --lab. If it was only renamed, delete {out / RESULTS}."
        )


@contextlib.contextmanager
def _sole_use_of(out: Path, wait: Callable[[], None]) -> Iterator[None]:
    (out / ".state").mkdir(parents=True, exist_ok=True)
    # lockf, since workers do not inherit it: it goes the moment that this process does.
    with (out / ".state" / "lock").open("w") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            wait()
            fcntl.lockf(lock, fcntl.LOCK_EX)
        for folder in (out, out / "feedback"):
            for partial in folder.glob(".????????????.partial"):
                partial.unlink()
        yield


def _best(found: Assessment, earlier: Submission | None) -> Assessment:
    """Our failure never replaces a good result. If that one is out of date, a person is told."""
    if found.status != "grader_error" or earlier is None or earlier.status not in ("graded", "build_failed"):
        return found
    kept = Assessment(**{name: getattr(earlier, name) for name in Assessment.__struct_fields__})
    if (kept.fingerprint, kept.lab_fingerprint) == (found.fingerprint, found.lab_fingerprint):
        return kept
    return replace(kept, outdated=f"This is an earlier result: grading again failed. {found.problem}")


def _publish(out: Path, results: Results, earlier: set[str]) -> None:
    write_whole(out / RESULTS, results_file.encode(results))
    write_whole(out / "grades.csv", as_csv(grade_rows(results)).encode())
    (out / "feedback").mkdir(exist_ok=True)
    for submission in results.submissions:
        page, content = out / "feedback" / page_name(submission.id), feedback_page(submission, results.lab)
        if not page.is_file() or page.read_bytes() != content:
            write_whole(page, content, durable=False)
    for gone in earlier - {submission.id for submission in results.submissions}:
        (out / "feedback" / page_name(gone)).unlink(missing_ok=True)
    write_whole(out / "report.html", class_page(results))
