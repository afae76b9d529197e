"""Who is in the class: pairs a download's uploads with the record's students, and tells a stray download."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from grader.classroom.record import Member
from grader.classroom.sheet import plain_id
from grader.classroom.versions import Arrival
from grader.intake import Upload, names
from grader.lab.kind import Lab
from grader.model.results import Assessment, Student
from grader.support.errors import InputError

_STRAY_SHARE = 0.75


def pair(members: Sequence[Member], uploads: Sequence[Upload]) -> list[tuple[Member, Upload | None]]:
    """Everyone, in the order of their ids. A student keeps the id under which they were first graded."""
    by_id = {member.student.id: member for member in members}
    paired = {upload.student.id: upload for upload in uploads if upload.student.id in by_id}
    unpaired = [upload for upload in uploads if upload.student.id not in by_id]
    absent = defaultdict(list)
    for member in members:
        if member.student.id not in paired:
            absent[_account(member.student)].append(member.student)
    claims = Counter(_account(upload.student) for upload in unpaired)
    for upload in unpaired:
        account, student = _account(upload.student), upload.student
        if claims[account] == len(absent[account]) == 1 and _can_be_one(student, absent[account][0]):
            student = absent[account][0]
        paired[student.id] = upload
        by_id.setdefault(student.id, Member(student))
    return [(member, paired.get(name)) for name, member in sorted(by_id.items())]


def remove(
    everyone: Sequence[tuple[Member, Upload | None]], unwanted: Sequence[str]
) -> tuple[list[tuple[Member, Upload | None]], list[Member]]:
    """Those who are in the class, and those who are not. A removed student returns with their next upload."""
    uploads = {member.student.id: upload for member, upload in everyone}
    for name in unwanted:
        if name not in uploads:
            raise InputError(f'There is no student "{name}" to remove. Give the id as the report shows it.')
        if uploads[name]:
            raise InputError(f"{name} is in this download. To remove them, leave out PATH.")
    gone = {member.student.id for member, upload in everyone if member.removed and not upload} | set(unwanted)
    if len(gone) == len(everyone):
        raise InputError("That would leave nobody in the class. Name another results folder with --out.")
    present = [(replace(m, removed=False), upload) for m, upload in everyone if m.student.id not in gone]
    return present, [replace(member, removed=True) for member, _ in everyone if member.student.id in gone]


def _account(student: Student) -> str:
    """In a plain folder, a submission may be named after the platform's id. A team's number is no user's."""
    return plain_id(student.lms_id or student.id)


def _can_be_one(one: Student, other: Student) -> bool:
    if one.lms_id and other.lms_id:
        return one.platform == other.platform
    return bool(one.lms_id or other.lms_id)


def why_stray(arrivals: Sequence[tuple[Arrival, Assessment]], known: Collection[str], lab: Lab) -> str | None:
    """Why a download seems not to be of this class's assignment. One failing straggler is no reason."""
    new = [(arrival.member, found) for arrival, found in arrivals if arrival.change == "new"]
    strays = [(member.student, found) for member, found in new if not _is_for(lab, member, found)]
    if not strays or len(strays) < _STRAY_SHARE * len(arrivals):
        return None
    if all(found.status == "unreadable" for _, found in strays):
        student = strays[0][0]
        return None if len(strays) == 1 and (student.lms_id or student.id in known) else "holds no programs"
    if len(strays) > 1:
        return f"seems to be of another assignment: {len(strays)} of its {len(arrivals)} uploads pass no test"
    return None


def _is_for(lab: Lab, member: Member, found: Assessment) -> bool:
    return (
        found.status == "grader_error"
        or any(row.verdict == "pass" for row in found.tests)
        or any(names.base(name) in lab.provided for name in member.versions[-1].files)
    )
