"""The results folder on disk: what may be written there, who holds it, and the reports in it."""

import contextlib
import fcntl
import itertools
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from grader.classroom import (
    ADJUSTMENTS,
    GRADES,
    OWN_NAMES,
    RECORD,
    RESULTS,
    STATE,
    is_part_of_record,
)
from grader.classroom.record import stored
from grader.classroom.sheet import as_csv
from grader.intake import OneSubmissionError, Roster, open_class
from grader.lab.config import Config
from grader.lab.kind import Lab
from grader.model import results as results_file
from grader.model.results import Results, Submission
from grader.model.sources import Sources
from grader.report import FEEDBACK, REPORT, STAFF
from grader.report.overview import grade_rows
from grader.report.pages import SubmissionPage, class_page, is_our_page, page_name, was_edited
from grader.support.cache import Cache
from grader.support.errors import InputError
from grader.support.files import refuse_to_replace, strictest_mode, write_whole

INCOMING = f"{STATE}/incoming"
_EDITED = f"{RECORD}/edited"
_PAGES = (FEEDBACK, STAFF)


def open_download(path: Path, out: Path, scratch: Path, lab: Lab | None) -> Roster:
    """The results and the lab may lie within the class's folder, but not within a submission."""
    if is_part_of_record(path, out):
        raise InputError(f"{path} is a part of the results in {out}. To grade those again, leave out PATH.")
    ours = [*(out / name for name in OWN_NAMES), *[out] * _is_in_use(out)]
    if lab:
        ours.append(lab.folder)
    elif (out / stored.FILE).is_file() and (known := stored.load(out, None).lab) and known.folder:
        ours.append(Path(known.folder))
    try:
        roster = open_class(path, scratch, tuple(ours))
    except OneSubmissionError as error:
        if not _is_in_use(out):
            raise
        holder = path.parent if path.parent.resolve() not in out.resolve().parents else "FOLDER"
        raise InputError(
            f"{path} is one submission. To add it to the class in {out}, name it after its student's id, "
            f"put it in a folder that holds only submissions, and grade that folder: grader grade {holder}"
        ) from error
    around = {str(folder) for folder in (out.resolve(), *out.resolve().parents)}
    for upload in roster.uploads:
        if any(
            part.kind == "folder" and part.file and os.path.realpath(part.file) in around
            for part in upload.parts
        ):
            raise InputError(f"{out} is inside the submission of {upload.student.id}. Name another --out.")
    return roster


def _is_in_use(out: Path) -> bool:
    return (out / STATE).exists() or ((out / RESULTS).is_file() and _is_our_json(out / RESULTS))


def refuse_foreign_files(out: Path, students: Iterable[str], *, force: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder with --out.")
    refuse_to_replace(out / RESULTS, _is_our_json, force=force)
    refuse_to_replace(out / GRADES, _is_our_table, force=force)
    for page in (out / REPORT, *_pages_of(students, out)):
        refuse_to_replace(page, is_our_page, force=force)
    # Copies of marks are only ever added, and may be there before the rest.
    others = [path.name for path in (out / RECORD).glob("[!.]*") if path.name != "marks"]
    if others and not force and not (out / stored.FILE).exists():
        if _is_in_use(out) and {*others} <= {"lab", "sources", "edited"}:
            raise InputError(
                f"{out / stored.FILE} is missing. It says whose sources are kept, and what each mark was "
                "given for. Put back a copy of it, or grade the whole download again with --lab and --force."
            )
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
        for folder in (out, out / FEEDBACK, out / STAFF, out / RECORD):
            for partial in folder.glob(".????????????.partial"):
                partial.unlink()
        shutil.rmtree(out / INCOMING, ignore_errors=True)
        (out / INCOMING).mkdir(mode=0o700)
        try:
            yield
        finally:
            shutil.rmtree(out / INCOMING, ignore_errors=True)


def publish(
    out: Path,
    results: Results,
    before: Results | None,
    removed: Iterable[str],
    config: Config,
    sources_of: Callable[[Submission], tuple[Sources | None, int]],
) -> list[str]:
    """Writes the reports, and says where it kept those that had been edited by hand.

    `sources_of` gives the graded sources, and the mode for a file that shows them.
    """
    edited = []
    table, grades = out / GRADES, as_csv(grade_rows(results)).encode()
    ours = (b"", grades, as_csv(grade_rows(before)).encode() if before else b"")
    if table.is_file() and table.read_bytes() not in ours:
        why = f"could not be matched with {RESULTS}, so it may have been edited by hand"
        edited.append(_keep_edited(table, out, why))
    write_whole(table, grades)  # before the results, by which the next run recognises it
    write_whole(out / RESULTS, results_file.encode(results))
    for folder in _PAGES:  # staff's pages are no more open than the students'
        (out / folder).mkdir(_folder_mode(out / FEEDBACK), exist_ok=True)

    def replace_page(page: Path, old: bytes, content: bytes, mode: int = 0o666) -> None:
        if old != content:
            edited.extend([_keep_edited(page, out)] if was_edited(old) else [])
            write_whole(page, content, durable=False, mode=mode)

    colours = Cache(out / STATE / "colours")
    for submission in results.submissions:
        for folder in _PAGES:
            path = out / folder / page_name(submission.id)
            wanted = SubmissionPage(submission, config, staff=folder == STAFF)
            if not wanted.is_drawn_in(old := _content(path)):
                sources, mode = sources_of(submission)
                replace_page(path, old, wanted.draw(sources, colours), mode)
    colours.prune()
    for page in _pages_of(removed, out):
        if page.is_file() and is_our_page(page):
            edited += [_keep_edited(page, out)] if was_edited(page.read_bytes()) else []
            page.unlink()
    replace_page(out / REPORT, _content(out / REPORT), class_page(results))
    return edited


def _pages_of(students: Iterable[str], out: Path) -> Iterator[Path]:
    return (out / folder / page_name(student) for student in students for folder in _PAGES)


def _folder_mode(like: Path) -> int:
    return like.stat().st_mode & 0o777 if like.exists() else 0o777


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def keep_edited_lab(files: Iterable[Path], lab: Path, out: Path) -> list[str]:
    advice = "To change the lab, edit it in a folder of your own and name that with --lab"
    return [_keep_edited(path, out, advice=f"{advice}. The class is graded with {lab}.") for path in files]


def _keep_edited(
    path: Path,
    out: Path,
    why: str = "seems to have been edited by hand",
    advice: str = f"Type points and comments in {ADJUSTMENTS}.",
) -> str:
    (out / _EDITED).mkdir(exist_ok=True)
    copies = (out / _EDITED / f"{path.stem}-{number}{path.suffix}" for number in itertools.count(1))
    copy = next(copy for copy in copies if not copy.exists())
    write_whole(copy, path.read_bytes(), mode=strictest_mode([path, path.parent]))
    return f"{path} {why}. That version is now {copy}, and does not count. {advice}"


def _is_our_json(path: Path) -> bool:
    """Also when it is damaged or of a later format, which reading it then reports."""
    with path.open("rb") as file:
        return bool(re.search(rb'"format": *\d', file.read(4096)))


def _is_our_table(path: Path) -> bool:
    """A column that someone added makes the table theirs."""
    with path.open("rb") as file:
        return bool(re.fullmatch(rb"\W*id\W+name\W+lms_id\W.*\Wneeds_person\W*", file.readline(100_000)))
