"""Who is in the class. An upload replaces a student's work only if it is surely from that student."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

from msgspec.structs import replace

from grader.classroom.record.stored import Member
from grader.classroom.sheet import Spellings, plain, plain_id
from grader.intake import Upload, names
from grader.model.results import Student
from grader.support.errors import InputError

Pair = tuple[Member, Upload | None]


def pair(members: Sequence[Member], uploads: Sequence[Upload]) -> list[Pair]:
    """Everyone, in the order of their ids. A student keeps the id under which they were first graded."""
    by_id = {member.student.id: member for member in members}
    # `ann.zip` has the id `ann` only while no `ann/` is beside it, so the file's own name comes first.
    by_entry = {member.entry: name for name, member in by_id.items() if member.entry}
    paired: dict[str, Upload] = {}
    unpaired = []
    for upload in sorted(uploads, key=lambda upload: _entry(upload) not in by_entry):
        name = by_entry.get(_entry(upload), upload.student.id)
        if name in by_id and name not in paired:
            paired[name] = upload
        else:
            unpaired.append(upload)
    accounts = _by_account(member.student for member in members)
    claims = Counter(_account(upload.student) for upload in unpaired)
    for upload in unpaired:
        student, others = upload.student, accounts[_account(upload.student)]
        _refuse_moodle_number(student, (other for other in others if not by_id[other.id].removed))
        same = [other for other in others if other.id not in paired and _is_same(student, other)]
        if claims[_account(student)] == len(same) == 1:
            student = same[0]
        else:
            while student.id in by_id:
                student = replace(student, id=f"{student.id}-2")
            by_id[student.id] = Member(student)
        paired[student.id] = upload
    for name, upload in paired.items():
        if by_id[name].student.platform == "folder":
            by_id[name] = replace(by_id[name], entry=_entry(upload))
    return [(member, paired.get(name)) for name, member in sorted(by_id.items())]


def remove(everyone: Sequence[Pair], unwanted: Sequence[str]) -> tuple[list[Pair], list[Member]]:
    """Those who are in the class, and those who are not. A removed student returns with their next upload."""
    uploads = {member.student.id: upload for member, upload in everyone}
    gone = {member.student.id for member, upload in everyone if member.removed and not upload}
    ids = spellings(member.student for member, _ in everyone if unwanted)
    for typed in unwanted:
        if not ids.find(typed):
            raise InputError(f'There is no student "{typed}" to remove. Give the id as the report shows it.')
        if uploads[name := ids.one(typed, "student")]:
            raise InputError(f"{name} is in this download. To remove them, leave out PATH.")
        gone.add(name)
    if len(gone) == len(everyone):
        raise InputError("That would leave nobody in the class. Name another results folder with --out.")
    present = [(replace(m, removed=False), upload) for m, upload in everyone if m.student.id not in gone]
    return present, [replace(member, removed=True) for member, _ in everyone if member.student.id in gone]


def spellings(students: Iterable[Student]) -> Spellings:
    """How an instructor may name a student."""
    return Spellings((student.id, (student.lms_id, student.name)) for student in students)


def possible_duplicates(students: Iterable[Student]) -> dict[str, str]:
    """By id, why a student who shares a Moodle number with another needs manual review."""
    return {
        one.id: f"This may be the same student as {other.id}. If so, take out the earlier one with --remove."
        for sharing in _by_account(students).values()
        if any(student.platform == "moodle" for student in sharing)
        for one, other in permutations(sharing[:20], 2)
        if other.platform == "moodle" and (one.platform == "folder" or _words(one) & _words(other))
    }


def _entry(upload: Upload) -> str:
    """The name of the upload's file or folder in a plain class."""
    student, file = upload.student, upload.parts[0].name if len(upload.parts) == 1 else ""
    return "" if student.platform != "folder" else file if names.stem(file) == student.id else student.id


def _account(student: Student) -> str:
    """In a plain folder, a submission may be named after the platform's id."""
    return plain_id(student.lms_id or student.id)


def _by_account(students: Iterable[Student]) -> dict[str, list[Student]]:
    accounts = defaultdict(list)
    for student in students:
        accounts[_account(student)].append(student)
    return accounts


def _is_same(one: Student, other: Student) -> bool:
    """For two with one account. Moodle numbers teams and participants alike, anew for each assignment."""
    if "moodle" in (one.platform, other.platform):
        fewer, more = sorted((_words(one), _words(other)), key=len)
        return one.platform == other.platform and (fewer == more or (len(fewer) > 1 and fewer < more))
    if one.lms_id and other.lms_id:
        return one.platform == other.platform
    return bool(one.lms_id or other.lms_id)


def _words(student: Student) -> set[str]:
    return set(re.findall(r"\w+", plain([student.name])[0]))


def _refuse_moodle_number(student: Student, others: Iterable[Student]) -> None:
    for other in others:
        if student.platform == "folder" and other.platform == "moodle":
            raise InputError(
                f'A submission is named "{student.id}", but in Moodle a team and a student can have the same '
                f"number. If it is the work of {other.name}, name it {other.id}. "
                "If not, name it after its student's email address. Nothing was changed."
            )
