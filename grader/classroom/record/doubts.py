"""Why the version that counts may not be the work to grade. Each doubt needs manual review."""

from collections.abc import Mapping

from grader.classroom.record.stored import Member, Version
from grader.intake import names
from grader.judge.score import score
from grader.lab.kind import Lab
from grader.model.results import Assessment, Points


def to_compare(member: Member, found: Assessment) -> list[Version]:
    """The other versions whose assessments `doubts` needs."""
    suspect = _fails(found) and not member.current.chosen
    return [version for version in member.versions[:-1] if version.rival or suspect]


def doubts(member: Member, found: Assessment, others: Mapping[str, Assessment], lab: Lab) -> dict[str, str]:
    """The reasons, by what each is about. `others` holds assessments by fingerprint."""

    def points(assessment: Assessment) -> Points | None:
        return score(member.student, assessment, lab).score

    current = member.current
    reasons = {"unread": member.doubt, "version": current.doubt, "files": _why_incomplete(member, found, lab)}
    for version in to_compare(member, found):
        theirs, ours = points(others[version.fingerprint]), points(found)
        if version.problem and current.platform == "folder" and not current.problem:
            continue  # the instructor added a program where there was none
        if version.rival == "unordered":
            why = "Nothing proves which is the later"
        elif version.rival and theirs != ours:
            why = "That is dated earlier, but one of the two may be from the wrong download"
        elif _fails(found) and (theirs is None or theirs > (ours or 0)):
            why = "What counts is later, but passes no test and may be meant for another assignment"
        else:
            continue
        plain = version.platform == current.platform == "folder" and version.rival
        reasons[version.fingerprint] = (
            f"The {_origin(current)} counts, and the {_origin(version, 'other ')} "
            f"{'cannot be graded here' if theirs is None else f'scores {theirs}'}. {why}. Type the total, "
            f"or grade the download that has the right work with --prefer {member.student.id}."
            + " If these are two students, rename one and grade again."
            * bool(plain)
        )
    return {about: reason for about, reason in reasons.items() if reason}


def _origin(version: Version, other: str = "") -> str:
    what = "work" if version.platform == "folder" else f"{version.platform.title()} upload"
    place = names.base(version.download)
    return f"{other}{what}" + f" in {place}" * bool(place.strip("."))


def _fails(found: Assessment) -> bool:
    return found.status in ("graded", "build_failed") and not found.passes_some_test


def _why_incomplete(member: Member, found: Assessment, lab: Lab) -> str:
    """Students hand in only the file that they changed, and expect the others to stay."""
    present = set(map(_title, (*member.current.files, *lab.provided)))
    files = (name for version in member.versions[:-1] for name in version.files)
    missing = sorted({names.base(name) for name in files if _title(name) not in present})
    if not missing or not _fails(found) or member.current.chosen:
        return ""
    return (
        f"This upload passes no test, and lacks {names.listing(missing)} of the student's earlier work. "
        "They may have handed in only what they changed."
    )


def _title(file: str) -> str:
    return names.without_copy_mark(names.base(file)).lower()
