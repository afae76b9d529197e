"""From the entries that an LMS attributes to students to one upload each: the latest attempt."""

import contextlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from grader.intake import names
from grader.intake.archives import parts
from grader.intake.limits import MAX_UNPACKED
from grader.intake.lms.times import LATE
from grader.intake.upload import Part, Upload
from grader.model.results import Student
from grader.support.errors import InputError, UnreadableError

_NO_FILES = (
    "No file was handed in: the download has only text or a link, or nothing. Upload the source files."
)


class Claim(NamedTuple):
    """The download's entry `source` belongs to the student with `lms_id`."""

    source: str
    lms_id: str
    name: str
    parts: tuple[Part, ...]
    when: tuple[int, ...] = ()
    attempt: str = ""  # tells attempts apart where `when` may not
    handed_in: str = ""
    account: str = ""  # tells students apart where `lms_id` may not
    doubt: str = ""  # about whose it is
    platform: str = ""
    download: str = ""  # where a folder holds several
    assignment: str = ""


def uploads_of(claims: list[Claim]) -> list[Upload]:
    """Within a download, two names are two students whatever their id says, so that nobody vanishes."""
    named = defaultdict(set)
    for claim in claims:
        named[claim.download, _account(claim)].add(claim.name)
    shared = {account for (_, account), own in named.items() if len(own) > 1}
    by_student = defaultdict(list)
    for claim in claims:
        # On Moodle a group and a participant can have one number. Elsewhere, another name is a new name.
        by_name = _account(claim) in shared or claim.platform == "moodle"
        by_student[_account(claim), claim.name if by_name else ""].append(claim)
    uploads, downloads = [], dict[str, set[str]]()
    for _, own in sorted(by_student.items()):
        uploads.append(upload := _latest(own))
        here = {claim.download for claim in own}
        if (there := downloads.setdefault(upload.student.id, here)).isdisjoint(here):
            raise conflict(min(there), min(here), f"work of {upload.student.id} for two assignments")
    return uploads


def conflict(one: str, other: str, what: str) -> InputError:
    places = names.listing(place or "the loose files" for place in (one, other))
    return InputError(
        f"There is more than one download here: {places} hold {what}. "
        "Grade one download at a time, the older first."
    )


def refuse_if_different(student: str, copies: dict[str, list[Part]]) -> None:
    """`copies` is what each download holds under one name, so nothing says which is the later."""
    (first, ours), *others = copies.items()
    for download, theirs in others:
        if _checksums(theirs) != _checksums(ours):
            raise conflict(
                first, download, f"different work of {student}, and no name says which is the later"
            )


def _account(claim: Claim) -> tuple[str, str]:
    return claim.platform, claim.account or claim.lms_id


def _latest(claims: list[Claim]) -> Upload:
    last = max(reversed(claims), key=lambda claim: claim.when)
    name, lms_id = names.label(last.name).strip(), names.label(last.lms_id)
    readable = "_".join(filter(None, [re.sub(r"\W", "", name.lower())[:60], re.sub(r"[/\\]", "_", lms_id)]))
    late = any(claim.handed_in == LATE for claim in claims)
    student = Student(readable or "unnamed", name, last.platform, lms_id, late)
    attempts = _attempts(student.id, claims)
    times = sorted(attempts)
    with_work = [time for time in times if any(map(parts.holds_work, attempts[time]))]
    time = (with_work or times)[-1]
    graded = attempts[time]
    said = {claim.handed_in for claim in claims if (claim.when, claim.attempt) == time}
    notes, concerns = [], [claim.doubt for claim in claims if claim.doubt][:1]
    if time != times[-1]:
        concerns.append("The latest attempt holds no source code, so an earlier one was graded.")
    elif len(times) > 1 and not all(when for when, _ in times):
        which = time[1] or "the graded one"
        concerns.append(f"The dates of {len(times)} attempts are unclear. Was {which} the last?")
    elif len(times) > 1:
        notes.append(f"Graded the latest of {len(times)} attempts.")
    if len(with_work) > 1 and set() < _loose_sources(graded) < _loose_sources(attempts[with_work[-2]]):
        concerns.append("The latest attempt holds only some of the files of the one before it.")
    problem = "" if graded else _NO_FILES
    return Upload(
        student,
        tuple(graded),
        "",
        problem,
        tuple(notes),
        tuple(concerns),
        when=time[0],
        handed_in=LATE if LATE in said else max(said),
        assignment=last.assignment,
        account=last.account,
    )


def _attempts(student: str, claims: list[Claim]) -> dict[tuple[tuple[int, ...], str], list[Part]]:
    """Each attempt's parts by its time, and once, however many downloads hold it."""
    found: dict[tuple[tuple[int, ...], str], dict[str, list[Part]]] = defaultdict(lambda: defaultdict(list))
    for claim in claims:
        found[claim.when, claim.attempt][claim.download].extend(claim.parts)
    for copies in found.values():
        refuse_if_different(student, copies)
    return {time: next(iter(copies.values())) for time, copies in found.items()}


def _loose_sources(found: list[Part]) -> set[str]:
    level = [inner for part in found for inner in (parts.glance_inside(part) or [part])]
    return {part.name for part in level if names.suffix(part.name) in names.SOURCES}


def _checksums(found: Iterable[Part]) -> set[tuple[str, int, int]]:
    """Of the sources and archives among the parts. A zip's index has them, so no bomb is unpacked."""
    sums = set()
    for part in filter(parts.holds_work, found):
        sums |= _checksums(parts.glance_inside(part))
        if part.kind != "folder":
            crc = part.member.CRC if part.member else 0
            with contextlib.suppress(UnreadableError):
                for chunk in () if part.member or part.size > MAX_UNPACKED else parts.chunks(part):
                    crc = zlib.crc32(chunk, crc)
            sums.add((part.name, part.size, crc))
    return sums
