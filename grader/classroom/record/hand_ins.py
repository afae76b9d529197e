"""What is known of when a program was handed in, as more evidence comes.

Two times stand side by side only if they are proved to be of two uploads. Otherwise the new one corrects the
old, or the two are in dispute, and `late.py` asks if that could change the score.
"""

import re
from collections.abc import Sequence

from grader.classroom.record.stored import HandIn
from grader.intake.lms import times


def with_evidence(known: Sequence[HandIn], new: HandIn, *, preferred: bool) -> tuple[HandIn, ...]:
    """`new` may have no time. If `preferred`, the instructor said that it is right."""
    if not new.time:  # which is how an --on-time for a plain folder is taken back
        return tuple(old for old in known if not (preferred and old.platform == new.platform == "folder"))
    if new in known and not preferred:
        return tuple(known)
    apart = [old for old in known if _are_two_uploads(old, new)]
    rivals = [old for old in known if old not in apart and not (preferred or _corrects(new, old))]
    time = times.disputed(new.time, *(old.time for old in rivals))
    date = min((one.date for one in (new, *rivals) if one.platform == new.platform and one.date), default=())
    return *apart, HandIn(time, new.platform, date)


def _are_two_uploads(old: HandIn, new: HandIn) -> bool:
    if old.platform != new.platform:
        return new.platform == "folder"  # the instructor says that it also came by mail, in time
    first, last = sorted((old, new), key=lambda one: one.date)
    if not () < first.date < last.date:
        return False
    return new.platform != "moodle" or all(when > first.date for when in _moments(last))


def _corrects(new: HandIn, old: HandIn) -> bool:
    """A worksheet is believed about a file that was in Moodle by its time. Nothing dates Canvas's flags."""
    if not (new.platform == old.platform == "moodle" and new.date and old.date):
        return False
    same_upload = new.date == old.date or all(when <= min(new.date, old.date) for when in _moments(new))
    return same_upload and all(_moments(new)) and times.EXTENDED not in times.claims(old.time)


def _moments(one: HandIn) -> list[tuple[int, ...]]:
    """To the minute, to compare with the date of a zip, which may be that of the download."""
    return [tuple(map(int, re.findall(r"\d+", time)[:5])) for time in times.claims(one.time)]
