"""One run of `grader grade`, from the download to the files."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.classroom import ADJUSTMENTS, RESULTS, STATE, folder
from grader.classroom.adjustments import backups
from grader.classroom.adjustments.file import add_lines, digest_of_lines, open_sheet, read_lines
from grader.classroom.adjustments.held import Marks
from grader.classroom.record import stored, students
from grader.classroom.record.lab import accept_lab, keep_copy, remembered_lab
from grader.classroom.record.sources import NOT_KEPT, Download, SourceStore
from grader.classroom.record.stored import Member, Record
from grader.classroom.record.versions import Arrival, doubts
from grader.classroom.record.wrong_download import why_other_title, why_unrelated
from grader.classroom.workers import assess_all
from grader.intake import Roster, names
from grader.judge.score import maxima, score
from grader.lab.config import TOTAL
from grader.lab.kind import Lab
from grader.lab.options import default_options
from grader.model.results import Assessment, Question, Results, Submission
from grader.model.value import Value
from grader.sandbox.guarantees import weakness
from grader.support.cache import Cache
from grader.support.errors import GraderError, InputError

_UNREAD = "The grader failed before it had read the latest upload. Grade that download again."
_OTHER_TESTS = (
    "This result is from before the lab's tests changed, and the results folder does not have the sources. "
    "Grade this student's download again."
)


class Request(Value, frozen=True, kw_only=True):
    path: Path | None  # None regrades the class from its record
    out: Path
    lab: Lab | None  # None for the one that the folder was graded with
    jobs: int
    remove: Sequence[str] = ()
    switch_lab: bool = False
    allow_older: bool = False
    allow_unrelated: bool = False
    force: bool = False


class Graded(Value, frozen=True):
    results: Results
    before: Results | None
    lab: Lab
    roster: Roster
    notices: list[str]  # what the run did that the instructor may not expect
    failures: list[str]  # for each submission that could not be graded this time, why


class _Entry(Value, frozen=True):
    member: Member
    found: Assessment
    arrival: Arrival | None


def grade_class(request: Request, progress: Callable[[int, int], None], wait: Callable[[], None]) -> Graded:
    """`progress` hears how many of how many are done; `wait`, that another run holds the folder."""
    if problem := weakness():
        raise GraderError(f"It is not safe to run a class here. {problem}")
    path, out = request.path, request.out
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        roster = folder.open_download(path, out, Path(scratch)) if path else Roster("folder", ())
        if not path and not any((out / name).exists() for name in (stored.FILE, RESULTS)):
            raise InputError(f"{out} holds no class yet. Name the submissions: grader grade PATH")
        folder.refuse_foreign_files(
            out, (upload.student.id for upload in roster.uploads), force=request.force
        )
        with folder.sole_use_of(out, wait):
            return _run(request, roster, progress)


def _run(request: Request, roster: Roster, progress: Callable[[int, int], None]) -> Graded:
    out, marks_file = request.out, request.out / ADJUSTMENTS
    before = folder.earlier_results(out)
    earlier = {submission.id: submission for submission in before.submissions} if before else {}
    record = stored.load(out, before)
    lab = request.lab or remembered_lab(record.lab, before, out)
    known_lab = accept_lab(lab, record.lab, out, switch=request.switch_lab)
    present, removed = students.remove(students.pair(record.members, roster.uploads), request.remove)
    folder.refuse_foreign_files(out, (member.student.id for member, _ in present), force=request.force)
    enrolled = [member.as_in(upload.student) if upload else member.student for member, upload in present]
    marks = Marks(
        record, earlier, [*enrolled, *(member.student for member in removed)], maxima(lab.config), known_lab
    )
    notices = backups.recover(out, before)
    # Read now to fail before the long part, and again after it for marks typed meanwhile.
    marks.read(open_sheet(marks_file))

    assessments, options = Cache(out / STATE / "assessments"), default_options(lab)
    hidden = (*options.hidden, *(path.resolve() for path in (request.path, out) if path))
    store = SourceStore(
        out, out / folder.INCOMING, lab, replace(options, assessments=assessments, hidden=hidden)
    )
    entries = _assess(present, store, request, roster, progress)
    arrivals = [(entry.arrival, entry.found) for entry in entries if entry.arrival]
    why = why_other_title(roster.uploads, record.members) or (
        earlier and why_unrelated(arrivals, earlier.keys(), lab)
    )
    if why and not request.allow_unrelated:
        raise InputError(
            f"{request.path} {why}. Nothing in {out} was changed. Name another results folder with --out, "
            "or add --allow-unrelated if it does belong to this class."
        )
    entries = [_doubted_if_lower(entry, earlier.get(entry.member.student.id), lab) for entry in entries]

    sheet = open_sheet(marks_file)
    marks.read(sheet)
    duplicates = students.possible_duplicates(enrolled)
    submissions = tuple(_scored(entry, earlier, duplicates, lab, marks) for entry in entries)
    questions = marks.ask(sheet, submissions)
    results = Results(
        lab=lab.config.name,
        submissions=submissions,
        skipped=before.skipped if before and not request.path else roster.skipped,
        adjustments=digest_of_lines(read_lines(sheet)),
    )

    # The record first, so that the results never tell of anything that it lacks.
    if not (out / stored.FILE).exists():  # which marks the folder around it as ours
        stored.save(out, record)
    for index, entry in enumerate(entries):
        store.keep(index, entry.member)
    keep_copy(lab, out)
    notices += backups.back_up(out, sheet, before)
    members = (*(entry.member for entry in entries), *removed)
    stored.save(out, Record(lab=known_lab, members=members, marks=marks.bases, asked=marks.asked))
    versions = {member.student.id: member.current for member in members}
    notices += folder.publish(
        out,
        results,
        before,
        (member.student.id for member in removed),
        lab.config,
        lambda submission: store.to_show(versions[submission.id], submission.fingerprint),
    )
    sheet = open_sheet(marks_file)
    add_lines(marks_file, sheet, marks.new_lines(sheet, questions))
    assessments.prune()
    failures = [
        f"{entry.member.student.id}: {entry.found.problem}"
        for entry, submission in zip(entries, submissions, strict=True)
        if entry.found.status == "grader_error" and (entry.found != NOT_KEPT or submission.score is None)
    ]
    return Graded(results, before, lab, roster, notices + _notices(entries), failures)


def _assess(
    present: Sequence[students.Pair],
    store: SourceStore,
    request: Request,
    roster: Roster,
    progress: Callable[[int, int], None],
) -> list[_Entry]:
    path = (request.path or request.out).resolve()
    time = int(path.stat().st_mtime) if path.is_file() and roster.platform != "folder" else 0
    name = names.label(os.path.relpath(path, request.out.resolve()))
    download = Download(path, name, time, request.allow_older)

    def assess(index: int) -> Iterable[Arrival | Assessment]:
        member, upload = present[index]
        return store.receive(index, member, upload, download) if upload else [store.assess_kept(member)]

    found: dict[int, Assessment] = {}
    arrivals: dict[int, Arrival] = {}
    with contextlib.closing(assess_all(len(present), assess, request.jobs)) as work:
        for index, answer in work:
            if isinstance(answer, Arrival):
                arrivals[index] = answer
            else:
                found[index] = answer
                progress(len(found), len(present))
    entries = []
    for index, (member, upload) in enumerate(present):
        if arrival := arrivals.get(index):
            member = arrival.member
        elif upload and member.versions:
            member = replace(member, doubt=_UNREAD)
        entries.append(_Entry(member, found[index], arrival))
    return entries


def _doubted_if_lower(entry: _Entry, earlier: Submission | None, lab: Lab) -> _Entry:
    """Work that may be the older never lowers a score without manual review. Marks are left aside."""
    if not entry.arrival or entry.arrival.change not in ("new", "back"):
        return entry
    student, (*others, new) = entry.member.student, entry.member.versions
    now, best = score(student, entry.found, lab), new.outscored_by
    if entry.arrival.unordered:
        then = None
        if earlier and earlier.fingerprint == others[-1].fingerprint:
            then = score(student, _assessment_of(earlier), lab).score
        best = max(best, now.max_score if then is None else then)
    new = replace(new, outscored_by=best if (now.score or 0) < best else 0)
    return replace(entry, member=replace(entry.member, versions=(*others, new)))


def _assessment_of(submission: Submission) -> Assessment:
    return Assessment(**{name: getattr(submission, name) for name in Assessment.__struct_fields__})


def _scored(
    entry: _Entry, earlier: Mapping[str, Submission], duplicates: Mapping[str, str], lab: Lab, marks: Marks
) -> Submission:
    member, name = entry.member, entry.member.student.id
    found = _best(entry, earlier.get(name), lab)
    applied, held = marks.applied_and_held(name, member.current.fingerprint)
    questions = [Question(TOTAL, why) for why in (*doubts(member, found, lab), duplicates.get(name)) if why]
    return score(member.student, found, lab, applied, [*questions, *held])


def _best(entry: _Entry, earlier: Submission | None, lab: Lab) -> Assessment:
    """Our failure never replaces a good result. If that one is out of date, it needs manual review."""
    found, work = entry.found, entry.member.current.fingerprint
    if found.status != "grader_error" or earlier is None or earlier.status not in ("graded", "build_failed"):
        return replace(found, fingerprint=work)
    kept = _assessment_of(earlier)
    if (kept.fingerprint, kept.lab_fingerprint) == (work, lab.digest[:16]):
        return replace(kept, outdated="")
    failed = f"This is an earlier result: grading again failed. {found.problem}"
    return replace(kept, outdated=_OTHER_TESTS if found == NOT_KEPT and kept.fingerprint == work else failed)


def _notices(entries: Sequence[_Entry]) -> list[str]:
    texts = {
        "older": "This download seems to hold older work of {}. What was graded before still counts; "
        "--allow-older would replace it.",
        "back": "An earlier version of their work counts again for {}.",
    }
    notices = []
    for change, text in texts.items():
        if ids := [e.member.student.id for e in entries if e.arrival and e.arrival.change == change]:
            notices.append(text.format(names.listing(ids, most=20)))
    return notices
