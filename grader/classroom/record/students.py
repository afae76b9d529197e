"""Who is in the class. An upload replaces a student's work only if it is surely from that student."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

from msgspec.structs import replace

from grader.classroom.record.stored import Member
from grader.classroom.sheet import Spellings, letters, plain, plain_id
from grader.intake import Upload, names
from grader.model.results import Student
from grader.support.errors import InputError

Pair = tuple[Member, Sequence[Upload]]  # a platform's upload may have one beside it that came by mail

_MAX_ALIKE = 20  # what more students share tells nothing about any of them
_NAMELESS = (letters("anon"), letters("Participant"))


def pair(members: Sequence[Member], uploads: Sequence[Upload]) -> list[Pair]:
    """Everyone, in the order of their ids. A student keeps the id under which they were first graded."""
    by_id = {member.student.id: member for member in members}
    paired = defaultdict(list)
    for is_plain in (False, True):
        alike = [upload for upload in uploads if (upload.student.platform == "folder") == is_plain]
        for name, upload in _enrol(by_id, alike).items():
            paired[name].append(upload)
            if by_id[name].as_in(upload.student).platform == upload.student.platform:
                by_id[name] = replace(by_id[name], entry=_entry(upload))
    return [(member, paired[name]) for name, member in sorted(by_id.items())]


def _enrol(by_id: dict[str, Member], uploads: Sequence[Upload]) -> dict[str, Upload]:
    """The uploads by their students' ids. New students are added to `by_id`."""
    # `ann.zip` has the id `ann` only while no `ann/` is beside it, so the file's own name comes first.
    by_entry = {member.entry: name for name, member in by_id.items() if member.entry}
    paired: dict[str, Upload] = {}
    unpaired = []
    for upload in sorted(uploads, key=lambda upload: _entry(upload) not in by_entry):
        namesake = by_id.get(upload.account) if upload.student.platform == "folder" else None
        own = upload.account if namesake and namesake.student.platform != "folder" else upload.student.id
        name = by_entry.get(_entry(upload), own)
        if name in by_id and name not in paired:
            paired[name] = upload
        else:
            unpaired.append(upload)
    accounts = _by_account(member.student for member in by_id.values())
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
    return paired


def add(everyone: Sequence[Pair], typed: Sequence[str]) -> list[Pair]:
    """With students who have handed in nothing. One who was removed returns, and one who is here stays."""
    by_id = {member.student.id: (member, uploads) for member, uploads in everyone}
    for name in (names.label(one).strip() for one in typed):
        if not re.search(r"\w", name) or "/" in name:
            raise InputError(f'"{name}" is not an id. Give --add the id that the gradebook has.')
        known = spellings(member.student for member, _ in by_id.values())
        if known.find(name):
            member, uploads = by_id[own := known.one(name, "student")]
            by_id[own] = replace(member, removed=False), uploads
        else:
            by_id[name] = Member(Student(name), added=True), ()
    return [by_id[name] for name in sorted(by_id)]


def remove(everyone: Sequence[Pair], unwanted: Sequence[str]) -> tuple[list[Pair], list[Member]]:
    """Those who are in the class, and those who are not. A removed student returns with their next upload."""
    gone = {member.student.id for member, uploads in everyone if member.removed and not uploads}
    for member, uploads in _named(everyone, unwanted, "remove"):
        if uploads:
            raise InputError(f"{member.student.id} is in this download. To remove them, leave out PATH.")
        gone.add(member.student.id)
    if len(gone) == len(everyone):
        raise InputError("That would leave nobody in the class. Name another results folder with --out.")
    present = [(replace(m, removed=False), uploads) for m, uploads in everyone if m.student.id not in gone]
    return present, [replace(member, removed=True) for member, _ in everyone if member.student.id in gone]


def preferred(everyone: Sequence[Pair], typed: Sequence[str], *, in_bulk: bool) -> set[str]:
    """In bulk, a platform's download does not undo the work that came by mail."""
    named = _named(everyone, typed, "prefer")
    if absent := [member.student.id for member, uploads in named if not uploads]:
        raise InputError(f"With --prefer, name a download or folder that holds the work of {absent[0]}.")
    for member, uploads in everyone if in_bulk else ():
        if uploads and (member.current.platform != "folder" or uploads[-1].student.platform == "folder"):
            named.append((member, uploads))
    return {member.student.id for member, _ in named}


def _named(everyone: Sequence[Pair], typed: Sequence[str], verb: str) -> list[Pair]:
    ids = spellings(member.student for member, _ in everyone if typed)
    if unknown := [name for name in typed if not ids.find(name)]:
        raise InputError(f'There is no student "{unknown[0]}" to {verb}. Give the id as the report shows it.')
    named = {ids.one(name, "student") for name in typed}
    return [(member, uploads) for member, uploads in everyone if member.student.id in named]


def spellings(students: Iterable[Student]) -> Spellings:
    """How an instructor may name a student."""
    return Spellings((student.id, (student.lms_id, student.name)) for student in students)


def possible_duplicates(members: Iterable[Member]) -> dict[str, dict[str, str]]:
    """By id, the other entries that may be the same student, each with the reason for manual review."""
    alike = defaultdict(list)
    for member in members:
        for handle in _handles(member):
            alike[handle].append(member)
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for (kind, _), sharing in sorted(alike.items()):
        for one, other in permutations(sharing if len(sharing) <= _MAX_ALIKE else [], 2):
            if _may_be_one(one, other, kind):
                found[one.student.id][other.student.id] = (
                    f"This may be the same student as {other.student.id}. "
                    "If so, take out the earlier one with --remove. If not, type the total."
                )
    return found


def _handles(member: Member) -> set[tuple[str, str]]:
    """The ids and names by which someone may have meant this student."""
    student = member.student
    if student.platform == "folder":
        name = _given_name(member)
        ids = [name, *re.findall(r"\d{3,}", name)]
        called = [name, re.sub(r"@.*|\d", "", name)]
    else:
        ids, called = [student.lms_id, student.id, member.entry], [student.name]
    ids += [one.partition("@")[0] for one in ids]  # an address mostly starts with the login
    return {
        *(("id", plain_id(one)) for one in ids if one),
        *(
            ("name", letters(one) + re.sub(r"\D", "", one))
            for one in called
            if letters(one) not in ("", *_NAMELESS)
        ),
    }


def _may_be_one(one: Member, other: Member, shared: str) -> bool:
    """For two who share an id or a name."""
    ours, theirs = one.student, other.student
    if ours.platform == theirs.platform == "folder":
        return _given_name(one) == _given_name(other)
    if "folder" in (ours.platform, theirs.platform):
        return True
    if shared == "id":
        return bool(_words(ours) & _words(theirs)) and "moodle" in (ours.platform, theirs.platform)
    # Only these give one person several ids. Namesakes in one download are two people.
    renumbered = ours.platform != theirs.platform or ours.platform in ("moodle", "gradescope")
    return renumbered and {v.download for v in one.versions}.isdisjoint(v.download for v in other.versions)


def _given_name(member: Member) -> str:
    """A plain submission's id, without what was added because the name was taken."""
    name = member.entry if member.student.id.startswith(f"{member.entry}-") else member.student.id
    return re.sub(r" ?\(\d+\)$| -? ?[Cc]opy( \d+)?$", "", name)


def _entry(upload: Upload) -> str:
    """What tells the upload's student where an id may change: a file's name, or a Gradescope address."""
    student, file = upload.student, upload.parts[0].name if len(upload.parts) == 1 else ""
    if student.platform != "folder":
        return upload.account if student.platform == "gradescope" and "@" in upload.account else ""
    return file if names.stem(file) == student.id else student.id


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
        # Students type their own id on Gradescope, so it may be another's.
        strangers = one.platform == "gradescope" and _words(one).isdisjoint(_words(other))
        return one.platform == other.platform and not strangers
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
