"""`record/record.json`: what a results folder remembers from one run to the next."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from grader.classroom import RECORD, RESULTS
from grader.intake.lms.times import ON_TIME, VERDICTS
from grader.lab.config import LATE
from grader.model.results import Language, Points, Results, Student, Submission
from grader.model.value import Value
from grader.support.errors import InputError
from grader.support.files import strictest_mode, write_whole

FILE = f"{RECORD}/record.json"
FORMAT = 1

# Why a version that does not count may be the right one: nothing proves it earlier, or it was added last.
Rivalry = Literal["", "unordered", "earlier"]


class HandIn(Value, frozen=True, omit_defaults=True):
    """When one upload came in."""

    time: str  # as `Upload.handed_in`
    platform: str = ""
    date: tuple[int, ...] = ()  # tells the upload from others: its `when`, or on Moodle `packed`


class Version(Value, frozen=True, kw_only=True, omit_defaults=True):
    """One thing that a student handed in: a program, or an upload with a `problem`."""

    fingerprint: str  # its name in the results and to marks, which never changes
    digest: str = ""  # of the student's own files; unknown where only results.json tells of the version
    download: str = ""  # where it was last seen, from the results folder
    in_archive: bool = False  # that download was an archive, and not a folder
    copies: tuple[str, ...] = ()  # a digest of the place and the time of each file that it was read from
    packed: tuple[int, ...] = ()  # its date in a Moodle archive, or the latest in a Gradescope export
    assignment: str = ""  # its title, if the download says
    platform: str = ""  # where it came from: "folder" for work that was mailed
    when: tuple[int, ...] = ()  # the platform's order of one student's uploads
    handed_in: tuple[HandIn | str, ...] = ()  # a bare time does not say which upload it is of
    doubt: str = ""  # why it may not be the work to grade
    chosen: bool = False  # the instructor said that it counts
    rival: Rivalry = ""
    problem: str = ""
    size: int = 0  # of the largest file of an upload with a problem
    folder: str = ""  # holds its files, from the results folder
    language: Language = "c++"
    files: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    supplied: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    concerns: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()

    @property
    def hand_ins(self) -> tuple[HandIn, ...]:
        return tuple(HandIn(one) if isinstance(one, str) else one for one in self.handed_in)

    def is_same_as(self, new: "Version") -> bool:
        if self.digest:
            return self.digest == new.digest
        return self.fingerprint == new.fingerprint if self.fingerprint else self.problem == new.problem


class Shown(Value, frozen=True):
    """What a platform or a plain folder last held for a student."""

    work: str
    when: tuple[int, ...] = ()


class Member(Value, frozen=True, omit_defaults=True):
    """A student of the class, with all that they handed in. The last version is the one that counts."""

    student: Student
    versions: tuple[Version, ...] = ()
    doubt: str = ""  # why the last version may not be their latest work
    removed: bool = False
    added: bool = False  # by the instructor, before they had handed in anything
    entry: str = ""  # the name of their file or folder in a plain class, or their address on Gradescope
    shown: Mapping[str, Shown] = {}
    doubts: tuple[str, ...] = ()  # what the last run's doubts about their work were about

    @property
    def current(self) -> Version:
        return self.versions[-1] if self.versions else Version(fingerprint="")

    @property
    def is_missing(self) -> bool:
        return self.added and not self.versions

    @property
    def handed_in(self) -> tuple[str, ...]:
        """The times of the work that counts. To hand in nothing is not to be late."""
        if self.is_missing:
            return (ON_TIME,)
        # Moodle's come from a worksheet, which may be older or newer than the download.
        others = {one.time for old in self.versions[:-1] if old.platform == "moodle" for one in old.hand_ins}
        return tuple(
            one.time for one in self.current.hand_ins if one.time in VERDICTS or one.time not in others
        )

    def as_in(self, uploader: Student) -> Student:
        """The id stays. Work in a plain folder says nothing of who its student is on the platform."""
        return self.student if uploader.platform == "folder" else replace(uploader, id=self.student.id)


class KnownLab(Value, frozen=True, kw_only=True):
    name: str
    fingerprint: str
    identity: str = ""  # stays through edits, and changes with a switch to other tests
    folder: str = ""
    nearby: str = ""  # the same from the results folder, if the two may be moved together
    tests: Mapping[str, str] = {}  # by id, a digest of the input and the expected output
    files: Mapping[str, str] = {}  # by name, a digest of each file of the kept copy
    due: str = ""  # a digest of the due time, if there is one

    def test_of(self, row: str) -> str:
        """The digest of what a mark for this row was measured against."""
        return self.tests.get(row, self.due if row == LATE else "")


class Basis(Value, frozen=True):
    """What a mark was given for."""

    work: str
    most: Points
    lab: str
    test: str = ""  # the digest of the test, if the mark is for one
    doubts: tuple[str, ...] = ()  # for a total, which settles them, the doubts that could be seen
    time: str | None = None  # for days late, what was known of when the work came in


class Asked(Value, frozen=True, omit_defaults=True):
    """What a question line of `adjustments.csv` was about."""

    work: str
    most: Points = 0
    bare: bool = False  # the file had no `why` column, so the line looks like one of the instructor's
    time: str | None = None  # as in `Basis`, when the question was last open


class Record(Value, frozen=True, kw_only=True):
    format: int = FORMAT
    lab: KnownLab | None = None
    members: tuple[Member, ...] = ()
    marks: dict[str, Basis]  # every mark ever read, by a digest, so that an old line is known again
    asked: Mapping[str, Asked] = {}  # every question line ever added, by a digest
    comments: Mapping[str, str] = {}  # of held marks, by the digest of the mark that confirms each
    meant: Mapping[str, str] = {}  # by a digest of each line as it was typed, the id of its student


def load(out: Path, before: Results | None) -> Record:
    """A folder that has results and no record starts from what the results say."""
    path = out / FILE
    if not path.exists():
        return _from_results(before) if before else Record(marks={})
    try:
        record = msgspec.json.decode(path.read_bytes(), type=Record)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged ({error}). Put back a copy of it, or move the folder {path.parent} away."
        ) from error
    if record.format != FORMAT:
        raise InputError(
            f"{path} has format {record.format}; this grader reads {FORMAT}. Upgrade the grader."
        )
    # An earlier grader may have graded into the folder since.
    members = {member.student.id: member for member in record.members}
    for submission in before.submissions if before else ():
        shown = _member(submission)
        kept = members.setdefault(submission.id, shown)
        if submission.fingerprint not in ("", *(version.fingerprint for version in kept.versions)):
            members[submission.id] = replace(kept, versions=(*kept.versions, *shown.versions))
    return replace(record, members=tuple(members.values()))


def save(out: Path, record: Record) -> None:
    (out / RECORD).mkdir(exist_ok=True)
    data = msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"
    write_whole(out / FILE, data, mode=strictest_mode([out / RESULTS]))


def _from_results(results: Results) -> Record:
    fingerprints = (s.lab_fingerprint for s in results.submissions if s.lab_fingerprint and not s.outdated)
    lab = KnownLab(name=results.lab, fingerprint=next(fingerprints, ""))
    return Record(lab=lab, members=tuple(map(_member, results.submissions)), marks={})


def _member(submission: Submission) -> Member:
    student = Student(*(getattr(submission, name) for name in Student.__struct_fields__))
    problem = submission.problem if submission.status == "unreadable" else ""
    version = Version(fingerprint=submission.fingerprint, platform=student.platform, problem=problem)
    return Member(
        student, (version,) if version.fingerprint or problem else (), added=submission.status == "missing"
    )
