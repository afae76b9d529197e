"""Tells a download of another assignment, or of no assignment, before it changes the record."""

from collections.abc import Collection, Sequence

from grader.classroom.record.stored import Member, Version
from grader.intake import Upload, names
from grader.lab.kind import Lab
from grader.model.results import Assessment, Student

_STRAY_SHARE = 0.75


def why_other_title(uploads: Sequence[Upload], members: Sequence[Member]) -> str | None:
    """Blackboard puts the assignment's title in the name of each file."""
    known = {version.assignment for member in members for version in member.versions} - {""}
    other = {upload.assignment for upload in uploads} - known - {""}
    return f'is of the assignment "{min(other)}", not "{min(known)}"' if known and other else None


def is_stray(version: Version, found: Assessment, lab: Lab) -> bool:
    """Whether nothing shows the work to be for this lab."""
    provided = any(names.base(name) in lab.provided for name in version.files)
    return not (found.status == "grader_error" or found.passes_some_test or provided)


def why_unrelated(
    strays: Sequence[tuple[Student, Assessment]], uploads: int, known: Collection[str]
) -> str | None:
    """Why a download seems not to be of this class's assignment. One failing late student is no reason."""
    if not strays or len(strays) < _STRAY_SHARE * uploads:
        return None
    if all(found.status == "unreadable" for _, found in strays):
        student = strays[0][0]
        excused = not known or (len(strays) == 1 and (student.lms_id or student.id in known))
        return None if excused else "holds no programs"
    if len(strays) > 1:
        return f"seems to be of another assignment: {len(strays)} of its {uploads} uploads pass no test"
    return None
