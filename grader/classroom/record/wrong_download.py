"""Tells a download of another assignment, or of no assignment, before it changes the record."""

from collections.abc import Collection, Sequence

from grader.classroom.record.stored import Member
from grader.classroom.record.versions import Arrival
from grader.intake import Upload, names
from grader.lab.kind import Lab
from grader.model.results import Assessment

_STRAY_SHARE = 0.75


def why_other_title(uploads: Sequence[Upload], members: Sequence[Member]) -> str | None:
    """Blackboard puts the assignment's title in the name of each file."""
    known = {version.assignment for member in members for version in member.versions} - {""}
    other = {upload.assignment for upload in uploads} - known - {""}
    return f'is of the assignment "{min(other)}", not "{min(known)}"' if known and other else None


def why_unrelated(
    arrivals: Sequence[tuple[Arrival, Assessment]], known: Collection[str], lab: Lab
) -> str | None:
    """Why a download seems not to be of this class's assignment. One failing late student is no reason."""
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
        or found.passes_some_test
        or any(names.base(name) in lab.provided for name in member.current.files)
    )
