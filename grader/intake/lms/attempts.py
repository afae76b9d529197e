"""From the entries that an LMS attributes to students to one upload each: the latest attempt."""

import re
from collections import defaultdict
from typing import NamedTuple

from grader.intake import names
from grader.intake.archives import parts
from grader.intake.upload import Part, Upload
from grader.model.results import Student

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
    late: bool = False
    person: str = ""  # tells students apart where `lms_id` may not
    doubt: str = ""  # about whose it is
    attachment: int = 0  # Canvas numbers the files in order, but does not tell attempts apart


def uploads_of(platform: str, claims: list[Claim]) -> list[Upload]:
    by_student = defaultdict(list)
    for claim in claims:
        # Two names are two uploads whatever their number says, so that nobody vanishes into another.
        by_student[claim.person or claim.lms_id, claim.name].append(claim)
    return [_latest(platform, own) for _, own in sorted(by_student.items())]


def _latest(platform: str, claims: list[Claim]) -> Upload:
    by_time: dict[tuple[tuple[int, ...], str], list[Part]] = defaultdict(list)
    for claim in claims:
        by_time[claim.when, claim.attempt].extend(claim.parts)
    attempts = [found for _, found in sorted(by_time.items())]
    with_work = [found for found in attempts if any(map(parts.holds_work, found))]
    graded = (with_work or attempts)[-1]
    notes, concerns = [], [claim.doubt for claim in claims if claim.doubt][:1]
    if graded is not attempts[-1]:
        concerns.append("The latest attempt holds no source code, so an earlier one was graded.")
    elif len(attempts) > 1 and not all(when for when, _ in by_time):
        concerns.append(f"The dates of {len(attempts)} attempts are unclear. Was {max(by_time)[1]} the last?")
    elif len(attempts) > 1:
        notes.append(f"Graded the latest of {len(attempts)} attempts.")
    if len(with_work) > 1 and set() < _loose_sources(graded) < _loose_sources(with_work[-2]):
        concerns.append("The latest attempt holds only some of the files of the one before it.")
    name, lms_id = names.label(claims[-1].name).strip(), names.label(claims[-1].lms_id)
    readable = "_".join(filter(None, [re.sub(r"\W", "", name.lower())[:60], re.sub(r"[/\\]", "_", lms_id)]))
    student = Student(readable or "unnamed", name, platform, lms_id, any(claim.late for claim in claims))
    problem = "" if graded else _NO_FILES
    when = next(when for (when, _), found in by_time.items() if found is graded)
    if attachment := max(claim.attachment for claim in claims):
        when = (attachment,)
    return Upload(student, tuple(graded), "", problem, tuple(notes), tuple(concerns), when=when)


def _loose_sources(found: list[Part]) -> set[str]:
    level = [inner for part in found for inner in (parts.glance_inside(part) or [part])]
    return {part.name for part in level if names.suffix(part.name) in names.SOURCES}
