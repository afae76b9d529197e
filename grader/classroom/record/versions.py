"""Which of a student's versions counts.

A version gives way for good only to one that is proved to be later, or to the instructor's choice. Any other
stays a rival of the one that counts, and `doubts.py` asks about it. So a wrong guess costs only a review.
"""

from typing import Literal

from msgspec.structs import replace

from grader.classroom.record.stored import Member, Rivalry, Shown, Version
from grader.model.value import Value

# An upload holds the version that counts, one that takes its place, or one that is set aside.
Change = Literal["same", "new", "back", "aside"]


class Arrival(Value, frozen=True):
    """A member after an upload was read."""

    member: Member
    work: str  # the fingerprint of the upload's version
    change: Change
    unseen: bool = False  # the record did not have that version


def add_version(member: Member, new: Version, *, preferred: bool, repairs: bool) -> Arrival:
    """`repairs` says that the last version is a truncated copy of the new one."""
    known = next((version for version in reversed(member.versions) if version.is_same_as(new)), None)
    work, current = (known or new).fingerprint, member.current
    shown, before = Shown(work, new.when), member.shown.get(_channel(new))
    if known and known is not current and not (preferred or repairs):
        # An old download that is graded once more, or a new one in which this student changed nothing.
        again = set(new.copies) <= set(known.copies) and new.download != current.download
        if again or shown == before:
            return Arrival(member, work, "aside")

    def is_replaced_by_hand(old: Version) -> bool:
        edited = before is not None and before.work == old.fingerprint and _may_be_an_edit(new, old)
        return preferred or edited or (repairs and old is current)

    def rivalry(old: Version) -> Rivalry:
        return "" if is_replaced_by_hand(old) or _is_proved_later(new, old) else old.rival or "unordered"

    others = [version for version in member.versions if version is not known]
    later = [version for version in others if _seems_later(version, new)]
    likely_latest = not later and (not known or _seems_later(new, current))
    counts = known is current or likely_latest or is_replaced_by_hand(current)
    earlier = any(_is_proved_later(version, new) for version in later)
    kept = _seen_again(known, new, is_current=known is current) if known else new
    if counts:
        # To grade the same work once more proves nothing new.
        settles = preferred or known is not current or shown != before
        others = [
            replace(old, rival=rivalry(old)) if settles and (old.rival or old is current) else old
            for old in others
        ]
        if preferred:
            kept = replace(kept, chosen=True)
        elif known is current:
            kept = replace(kept, chosen=current.chosen, doubt=current.doubt)
        member = replace(member, versions=(*others, kept), doubt="")
    else:
        member = replace(
            member, versions=(replace(kept, rival="earlier" if earlier else "unordered"), *others)
        )
    if not earlier:
        member = replace(member, shown={**member.shown, _channel(new): shown})
    change: Change = "aside" if not counts else "new" if not known else "same" if known is current else "back"
    return Arrival(member, work, change, unseen=not known)


def withdraw(member: Member, why: str) -> Member:
    """The version before the last counts again, if there is one, and needs manual review."""
    *others, last = member.versions
    *rest, current = replace(last, copies=()), *others
    shown = {channel: one for channel, one in member.shown.items() if one.work != last.fingerprint}
    return in_doubt(replace(member, versions=(*rest, replace(current, rival="")), shown=shown), why)


def in_doubt(member: Member, why: str) -> Member:
    return replace(member, versions=(*member.versions[:-1], replace(member.current, doubt=why)))


def _seen_again(known: Version, new: Version, *, is_current: bool) -> Version:
    """A version keeps its latest date, unless mail brings it back: that is not as old as the upload."""
    mailed_copy = new.platform == "folder" and is_current
    dated = known if mailed_copy or (new.platform == known.platform and _date(known) > _date(new)) else new
    return replace(
        new,
        fingerprint=known.fingerprint,
        folder=known.folder,
        copies=tuple(dict.fromkeys((*known.copies, *new.copies))),
        handed_in=known.handed_in,
        platform=dated.platform,
        when=dated.when,
        packed=dated.packed,
    )


def _channel(version: Version) -> str:
    """All downloads from one platform show one upload box. Each plain folder stands alone."""
    return f"folder {version.download}" if version.platform == "folder" else version.platform


def _may_be_an_edit(new: Version, old: Version) -> bool:
    """A plain folder holds what the instructor wants graded. So does an attempt that they corrected.

    An archive under an earlier one's name may be an older one, or another section's.
    """
    same_attempt = bool(new.when) and (new.download, new.when) == (old.download, old.when)
    return (new.platform == "folder" and not new.in_archive) or same_attempt


def _date(version: Version) -> tuple[tuple[int, ...], ...]:
    return version.packed, version.when


def _seems_later(one: Version, other: Version) -> bool:
    comparable = one.platform == other.platform and any(_date(one)) and any(_date(other))
    return comparable and _date(one) > _date(other)


def _is_proved_later(one: Version, other: Version) -> bool:
    """On Gradescope a student can go back to an earlier submission, so only a brand new one is proof."""
    if one.platform == "gradescope" and (not one.when or one.when <= other.packed):
        return False
    return _seems_later(one, other)
