"""Which of a student's versions counts: the latest, as far as the downloads tell."""

from typing import Literal

from msgspec.structs import replace

from grader.classroom.record.stored import Member, Version
from grader.intake import names
from grader.lab.kind import Lab
from grader.model.results import Assessment
from grader.model.value import Value

_MAYBE_LATER = (
    "A download holds what seems to be an earlier version of this work, so it was not graded. "
    "If that is the student's latest work, grade that download with --allow-older. "
    "If not, grade the later download again."
)
_REPLACED_MAIL = (
    "This upload replaced other work that you added from a plain folder, and either may be the later. "
    "To count the other work, grade its folder with --allow-older. To count this upload, type its total."
)
_SCORES_LOWER = (
    "Other work of this student scored higher, and the downloads do not say which is the later. "
    "Grade the download with the student's latest work with --allow-older, or type the total."
)
_CLEARLY_LATER = 300  # seconds; archives that were copied together are closer in time

# An upload holds the last version, unseen work, or earlier work that counts again or is passed over.
Change = Literal["same", "new", "back", "older"]


class Arrival(Value, frozen=True):
    """A member after their upload was read."""

    member: Member
    change: Change
    unordered: bool = False  # it replaced other work, and nothing says that it is the later


def add_version(member: Member, new: Version, *, allow_older: bool, repairs: bool) -> Arrival:
    """`repairs` says that the last version is a truncated copy of the new one."""
    known = next((version for version in reversed(member.versions) if version.is_same_as(new)), None)
    current, unordered = member.current, False
    if member.versions and known is not current and not allow_older:
        if not repairs and (doubt := _why_older(new, known, member)) is not None:
            return Arrival(replace(member, doubt=doubt or member.doubt), "older")
        unordered = not repairs and not _is_later(new, member)
        mailed = current.platform == "folder" != new.platform
        new = replace(new, doubt=current.doubt if repairs else _REPLACED_MAIL if mailed else "")
        if repairs or not (known or new.download == current.download):
            new = replace(new, outscored_by=current.outscored_by)  # that work may be later than this too
    if known:
        downloaded = max(new.downloaded, known.downloaded)
        new = replace(new, fingerprint=known.fingerprint, folder=known.folder, downloaded=downloaded)
    if known is current:
        new = replace(
            new,
            when=max(new.when, current.when),
            platform=current.platform if new.platform == "folder" else new.platform,
            doubt="" if allow_older else current.doubt,
            outscored_by=0 if allow_older else current.outscored_by,
        )
    others = (version for version in member.versions if version is not known)
    change: Change = "new" if not known else "same" if known is current else "back"
    return Arrival(replace(member, versions=(*others, new), doubt=""), change, unordered)


def _latest_attempt(member: Member, platform: str) -> tuple[int, ...]:
    """By the platform's own order. Work from a plain folder followed all that the record had seen."""
    dated = [v.when for v in member.versions if v.when and v.platform == platform]
    return member.current.when if member.current.when in dated else max(dated, default=())


def _is_later(new: Version, member: Member) -> bool:
    """Whether the new version is known to be later than the last."""
    current = member.current
    if new.download == current.download or () < _latest_attempt(member, new.platform) < new.when:
        return True
    if not (new.downloaded and current.downloaded):
        return False
    # Copying changes an archive's own date, but not the dates within it.
    return (new.packed, new.downloaded) > (current.packed, current.downloaded + _CLEARLY_LATER)


def _why_older(new: Version, known: Version | None, member: Member) -> str | None:
    """None if the new version is not older than the last. Else a doubt, which is empty if that is certain."""
    current, latest = member.current, _latest_attempt(member, new.platform)
    if new.when and latest and new.when != latest:
        return "" if new.when < latest else None
    dated = bool(new.downloaded and current.downloaded)
    predates = dated and (new.packed, new.downloaded) < (current.packed, current.downloaded)
    if not known:
        return _MAYBE_LATER if predates else None  # a file's date proves nothing: copying changes it
    if _same_download(current, new):  # earlier work in the very place of the later was put back by hand
        return None
    same_attempt = new.when and new.when == known.when and not current.problem
    return "" if predates or same_attempt or _same_download(known, new) else _MAYBE_LATER


def _same_download(version: Version, new: Version) -> bool:
    return (version.download, version.downloaded) == (new.download, new.downloaded)


def doubts(member: Member, found: Assessment, lab: Lab) -> list[str]:
    """Why the last version may not be the work to grade."""
    doubt = member.current.doubt or (_SCORES_LOWER if member.current.outscored_by else "")
    return list(filter(None, (member.doubt, doubt, _why_incomplete(member, found, lab))))


def _why_incomplete(member: Member, found: Assessment, lab: Lab) -> str:
    """Students hand in only the file that they changed, and expect the others to stay."""
    if found.status not in ("graded", "build_failed") or found.passes_some_test:
        return ""
    earlier = [version for version in member.versions[:-1] if not version.problem]
    present = set(map(_title, (*member.current.files, *lab.provided)))
    missing = sorted({names.base(name) for v in earlier for name in v.files if _title(name) not in present})
    if not missing and all(version.files for version in earlier):  # results.json alone lists no files
        return ""
    lacks = f"lacks {names.listing(missing)}" if missing else "may lack files"
    return (
        f"This upload passes no test, and {lacks} of the student's earlier work. "
        "They may have handed in only what they changed."
    )


def _title(file: str) -> str:
    return names.without_copy_mark(names.base(file)).lower()
