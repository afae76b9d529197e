"""The results folder on disk: what may be written there, who holds it, and the files for people to read."""

import contextlib
import fcntl
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from grader.classroom import (
    FEEDBACK,
    GRADES,
    OWN_NAMES,
    RECORD,
    REPORT,
    RESULTS,
    STATE,
    is_part_of_record,
    record,
)
from grader.classroom.sheet import as_csv
from grader.intake import Roster, open_class
from grader.model import results as results_file
from grader.model.results import Results
from grader.report.overview import grade_rows
from grader.report.pages import class_page, feedback_page, is_our_page, page_name
from grader.support.errors import InputError
from grader.support.files import refuse_to_replace, write_whole

INCOMING = f"{STATE}/incoming"


def open_download(path: Path, out: Path, scratch: Path) -> Roster:
    """The results may lie within the class's folder, but not within a submission."""
    if is_part_of_record(path, out):
        raise InputError(f"{path} is a part of the results in {out}. To grade those again, leave out PATH.")
    in_use = (out / STATE).exists() or ((out / RESULTS).is_file() and _is_our_json(out / RESULTS))
    roster = open_class(path, scratch, (*(out / name for name in OWN_NAMES), *[out] * in_use))
    around = {str(folder) for folder in (out.resolve(), *out.resolve().parents)}
    for upload in roster.uploads:
        if any(
            part.kind == "folder" and part.file and os.path.realpath(part.file) in around
            for part in upload.parts
        ):
            raise InputError(f"{out} is inside the submission of {upload.student.id}. Name another --out.")
    return roster


def refuse_foreign_files(out: Path, students: Iterable[str], *, force: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder with --out.")
    refuse_to_replace(out / RESULTS, _is_our_json, force=force)
    refuse_to_replace(out / GRADES, _is_our_table, force=force)
    for page in (out / REPORT, *(out / FEEDBACK / page_name(student) for student in students)):
        refuse_to_replace(page, is_our_page, force=force)
    # Copies of marks are only ever added, and may be there before the rest.
    others = [path.name for path in (out / RECORD).glob("[!.]*") if path.name != "marks"]
    if others and not force and not (out / record.FILE).exists():
        raise InputError(
            f"The grader would keep its record in {out / RECORD}, which holds other files ({others[0]}). "
            "Name another --out, or add --force to use that folder anyway."
        )


def earlier_results(out: Path) -> Results | None:
    if not (out / RESULTS).exists() or not _is_our_json(out / RESULTS):
        return None
    results = results_file.load(out / RESULTS)
    return results if results.submissions else None


@contextlib.contextmanager
def sole_use_of(out: Path, wait: Callable[[], None]) -> Iterator[None]:
    (out / STATE).mkdir(parents=True, exist_ok=True)
    # lockf, since workers do not inherit it: it goes the moment that this process does.
    with (out / STATE / "lock").open("w") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            wait()
            fcntl.lockf(lock, fcntl.LOCK_EX)
        for folder in (out, out / FEEDBACK, out / RECORD):
            for partial in folder.glob(".????????????.partial"):
                partial.unlink()
        shutil.rmtree(out / INCOMING, ignore_errors=True)
        (out / INCOMING).mkdir(mode=0o700)
        try:
            yield
        finally:
            shutil.rmtree(out / INCOMING, ignore_errors=True)


def publish(out: Path, results: Results, removed: Iterable[str]) -> None:
    write_whole(out / RESULTS, results_file.encode(results))
    write_whole(out / GRADES, as_csv(grade_rows(results)).encode())
    (out / FEEDBACK).mkdir(exist_ok=True)
    for submission in results.submissions:
        page, content = out / FEEDBACK / page_name(submission.id), feedback_page(submission, results.lab)
        if not page.is_file() or page.read_bytes() != content:
            write_whole(page, content, durable=False)
    for page in (out / FEEDBACK / page_name(student) for student in removed):
        if page.is_file() and is_our_page(page):
            page.unlink()
    write_whole(out / REPORT, class_page(results))


def _is_our_json(path: Path) -> bool:
    """Also when it is damaged or of a later format, which reading it then reports."""
    with path.open("rb") as file:
        return bool(re.search(rb'"format": *\d', file.read(4096)))


def _is_our_table(path: Path) -> bool:
    """A column that someone added makes the table theirs."""
    with path.open("rb") as file:
        return bool(re.fullmatch(rb"\W*id\W+name\W+lms_id\W.*\Wneeds_person\W*", file.readline(100_000)))
