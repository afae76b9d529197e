"""One run of `grader grade`, from the download to the files."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.classroom import ADJUSTMENTS, RESULTS, STATE, folder, hand_in_times, late
from grader.classroom.adjustments import backups
from grader.classroom.adjustments.file import add_lines, digest_of_lines, open_sheet, read_lines
from grader.classroom.adjustments.held import Marks
from grader.classroom.adjustments.merge import merge
from grader.classroom.entries import Entry, assess_class, download_at
from grader.classroom.record import stored, students
from grader.classroom.record.doubts import doubts
from grader.classroom.record.lab import accept_lab, edited_in_copy, keep_copy, other_lab_here, remembered_lab
from grader.classroom.record.sources import NOT_KEPT, SourceStore
from grader.classroom.record.stored import Record
from grader.classroom.record.versions import in_doubt
from grader.classroom.record.wrong_download import is_stray, why_other_title, why_unrelated
from grader.intake import Roster, names
from grader.judge.score import less_lateness, maxima, score
from grader.lab.config import LATE, TOTAL
from grader.lab.kind import Lab
from grader.lab.options import default_options
from grader.model.results import Assessment, Question, Results, Submission
from grader.model.value import Value
from grader.sandbox.guarantees import weakness
from grader.support.cache import Cache
from grader.support.errors import GraderError, InputError

_OTHER_TESTS = (
    "This result is from before the lab's tests changed, and the results folder does not have the sources. "
    "Grade this student's download again."
)


class Request(Value, frozen=True, kw_only=True):
    path: Path | None  # None regrades the class from its record
    out: Path
    lab: Lab | None  # None for the one that the folder was graded with
    jobs: int
    add: Sequence[str] = ()
    remove: Sequence[str] = ()
    prefer: Sequence[str] = ()
    merge: Sequence[Path] = ()  # reviewers' sheets of marks
    worksheet: Path | None = None  # Moodle's, for the times of the work in `path`
    on_time: bool = False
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


def grade_class(request: Request, progress: Callable[[int, int], None], wait: Callable[[], None]) -> Graded:
    """`progress` hears how many of how many are done; `wait`, that another run holds the folder."""
    if problem := weakness():
        raise GraderError(f"It is not safe to run a class here. {problem}")
    path, out = request.path, request.out
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        roster = folder.open_download(path, out, Path(scratch), request.lab) if path else Roster("folder", ())
        if not path and not any((out / name).exists() for name in (stored.FILE, RESULTS)):
            raise InputError(f"{out} holds no class yet. Name the submissions: grader grade PATH")
        roster = _with_times(roster, request)
        folder.refuse_foreign_files(
            out, (upload.student.id for upload in roster.uploads), force=request.force
        )
        with folder.sole_use_of(out, wait):
            return _run(request, roster, progress)


def _with_times(roster: Roster, request: Request) -> Roster:
    if (request.worksheet or request.on_time) and not request.path:
        raise InputError(
            "--worksheet and --on-time are about the work in a download. Name that download too."
        )
    roster = hand_in_times.from_worksheet(roster, request.worksheet) if request.worksheet else roster
    return hand_in_times.all_on_time(roster) if request.on_time else roster


def _run(request: Request, roster: Roster, progress: Callable[[int, int], None]) -> Graded:
    out, marks_file = request.out, request.out / ADJUSTMENTS
    before = folder.earlier_results(out)
    earlier = {submission.id: submission for submission in before.submissions} if before else {}
    record = stored.load(out, before)
    lab = request.lab or remembered_lab(record.lab, before, out)
    lab.refuse_if_students_copy()
    known_lab = accept_lab(lab, record.lab, out, switch=request.switch_lab)
    everyone = students.add(students.pair(record.members, roster.uploads), request.add)
    present, removed = students.remove(everyone, request.remove)
    preferred = students.preferred(present, request.prefer, in_bulk=request.allow_older)
    download = download_at(request.path or out, out, roster, preferred)
    folder.refuse_foreign_files(out, (member.student.id for member, _ in present), force=request.force)
    enrolled = [member.as_in(own[0].student) if own else member.student for member, own in present]
    rows = maxima(lab.config) | ({LATE: late.MAX_DAYS} if lab.config.late else {})
    new_marks = partial(
        Marks, record, earlier, [*enrolled, *(m.student for m in removed)], rows, known_lab, lab.config.late
    )
    marks = new_marks()
    notices = backups.recover(out, before) + ([] if request.lab else other_lab_here(lab))
    notices += merge(request.merge, out, record, new_marks) if request.merge else []
    # Read now to fail before the long part, and again after it for marks typed meanwhile.
    marks.read(open_sheet(marks_file))

    assessments, options = Cache(out / STATE / "assessments"), default_options(lab)
    hidden = (*options.hidden, *(path.resolve() for path in (request.path, out) if path))
    store = SourceStore(
        out, out / folder.INCOMING, lab, replace(options, assessments=assessments, hidden=hidden)
    )
    entries = assess_class(present, store, download, request.jobs, progress)
    if not request.allow_unrelated:
        entries = _if_related(entries, request, roster, record, lab)

    sheet = open_sheet(marks_file)
    marks.read(sheet)
    duplicates = students.possible_duplicates(entry.member for entry in entries)
    reasons = [
        doubts(entry.member, entry.found, entry.others, lab) | duplicates.get(entry.member.student.id, {})
        for entry in entries
    ]
    submissions = tuple(_scored(*one, earlier, lab, marks) for one in zip(entries, reasons, strict=True))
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
    for entry in entries:
        store.keep(entry.member)
    notices += folder.keep_edited_lab(edited_in_copy(lab, record.lab, out), lab.folder, out)
    keep_copy(lab, out)
    notices += backups.back_up(out, sheet, before)
    graded = (replace(e.member, doubts=tuple(why)) for e, why in zip(entries, reasons, strict=True))
    members = (*graded, *removed)
    stored.save(out, marks.saved_in(replace(record, lab=known_lab, members=members)))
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
    add_lines(marks_file, sheet, marks.new_lines(sheet, questions), marks.outdated_lines(sheet, questions))
    assessments.prune()
    failures = [
        f"{entry.member.student.id}: {entry.found.problem}"
        for entry, submission in zip(entries, submissions, strict=True)
        if entry.found.status == "grader_error" and (entry.found != NOT_KEPT or submission.score is None)
    ]
    notices += late.advice(submissions)
    return Graded(results, before, lab, roster, notices + _notices(entries, marks), failures)


def _if_related(
    entries: list[Entry], request: Request, roster: Roster, record: Record, lab: Lab
) -> list[Entry]:
    """Refuses a download of another assignment. A first plain folder may be a set of failing samples."""
    strays = {
        index: (entry.member.student, found)
        for index, entry in enumerate(entries)
        for version in entry.member.versions
        if any(arrival.unseen and arrival.work == version.fingerprint for arrival in entry.arrivals)
        and (found := entry.assessment_of(version.fingerprint))
        and is_stray(version, found, lab)
    }
    known = {member.student.id for member in record.members}
    why = why_other_title(roster.uploads, record.members)
    if not (why := why or why_unrelated(list(strays.values()), len(roster.uploads), known)):
        return entries
    if known or roster.platform != "folder":
        raise InputError(
            f"{request.path} {why}. Nothing in {request.out} was changed. Check the download, "
            "--lab and --out, or add --allow-unrelated if it does belong to this class."
        )
    doubt = f"Its folder {why}. If it is the right one, grade it again with --allow-older."
    return [
        replace(entry, member=in_doubt(entry.member, doubt)) if index in strays else entry
        for index, entry in enumerate(entries)
    ]


def _assessment_of(submission: Submission) -> Assessment:
    return Assessment(**{name: getattr(submission, name) for name in Assessment.__struct_fields__})


def _scored(
    entry: Entry, reasons: Mapping[str, str], earlier: Mapping[str, Submission], lab: Lab, marks: Marks
) -> Submission:
    member, name = entry.member, entry.member.student.id
    found = _best(entry, earlier.get(name), lab)
    applied, held = marks.applied_and_held(name, member.current.fingerprint, list(reasons), member.handed_in)
    questions = [Question(TOTAL, why) for why in reasons.values()]
    if not (policy := lab.config.late):
        return score(member.student, found, lab, applied, [*held, *questions])
    if days := applied.get(LATE):  # only its comment is for the score
        applied[LATE] = replace(days, points=None)
    scored = score(member.student, found, lab, applied, [*held, *questions])
    return less_lateness(scored, late.lateness(member.handed_in, policy, days), policy.percent_per_day)


def _best(entry: Entry, earlier: Submission | None, lab: Lab) -> Assessment:
    """Our failure never replaces a good result. If that one is out of date, it needs manual review."""
    found, work = entry.found, entry.member.current.fingerprint
    if found.status != "grader_error" or earlier is None or earlier.status not in ("graded", "build_failed"):
        return replace(found, fingerprint=work)
    kept = _assessment_of(earlier)
    if (kept.fingerprint, kept.lab_fingerprint) == (work, lab.digest[:16]):
        return replace(kept, outdated="")
    failed = f"This is an earlier result: grading again failed. {found.problem}"
    return replace(kept, outdated=_OTHER_TESTS if found == NOT_KEPT and kept.fingerprint == work else failed)


def _notices(entries: Sequence[Entry], marks: Marks) -> list[str]:
    def changed(change: str) -> list[str]:
        return [e.member.student.id for e in entries if any(a.change == change for a in e.arrivals)]

    texts = {
        "This download seems to hold older work of {}. What was graded before still counts; "
        "--prefer ID would replace it.": changed("aside"),
        "An earlier version of their work counts again for {}.": changed("back"),
        f"{ADJUSTMENTS} had marks of your own for {{}} before they were graded in this folder. Those lines "
        "do not say which work they are for, and count for the work graded now. Check them.": marks.unseen,
    }
    return [text.format(names.listing(sorted(ids), most=20)) for text, ids in texts.items() if ids]
