"""What the instructor knows of when work was handed in, for a download that does not say."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import asdict, replace

from grader.classroom.export import moodle
from grader.intake import Roster
from grader.intake.lms import times
from grader.model.results import Results, Submission
from grader.support.errors import InputError

_COLUMN = "Last modified (submission)"
_MINUTE, _TIME_TO_PACK = timedelta(minutes=1), timedelta(minutes=10)
_ZONE_STEP, _MAX_ZONE_GAP = timedelta(minutes=30), timedelta(hours=14)


def all_on_time(roster: Roster) -> Roster:
    """A time that the download states still counts."""
    uploads = (replace(upload, handed_in=upload.handed_in or times.ON_TIME) for upload in roster.uploads)
    return replace(roster, uploads=tuple(uploads))


def from_worksheet(roster: Roster, path: Path) -> Roster:
    """The worksheet may be older or newer than the zip, or of another assignment."""
    students = (upload.student for upload in roster.uploads if upload.student.platform == "moodle")
    ungraded = tuple(Submission(**asdict(one), status="graded", score=None, max_score=0) for one in students)
    worksheet = moodle.match(Results(submissions=ungraded), path)
    if not worksheet.matcher.claims:
        raise InputError(f"{path} lists nobody in this download. Are both from the same Moodle assignment?")
    column, status = worksheet.sheet.column(_COLUMN), worksheet.sheet.column("Status")
    if column is None:
        raise InputError(f'{path} has no column "{_COLUMN}". Set Moodle to English, and download it again.')
    said: dict[str, set[str]] = {}
    for line, submissions in worksheet.matcher.claims.items():
        cells = worksheet.matcher.entries[line].cells
        # Whether Moodle's extension was kept is for a person to see.
        extended = status is not None and "extension" in cells[status].casefold()
        for submission in submissions:
            time = times.EXTENDED if extended else times.from_words(cells[column])
            said.setdefault(submission.id, set()).add(time)
    agreed = {name: times.disputed(*sorted(found)) for name, found in said.items() if "" not in found}
    for name, date in _contradicting_dates(roster, said).items():
        agreed[name] = times.disputed(agreed[name], date.isoformat(timespec="minutes"))
    uploads = (replace(one, handed_in=agreed.get(one.student.id, one.handed_in)) for one in roster.uploads)
    return replace(roster, uploads=tuple(uploads))


def _contradicting_dates(roster: Roster, said: Mapping[str, set[str]]) -> dict[str, datetime]:
    """A zip's dates are those of the uploads, or all that of the download, and may be on another clock."""
    pairs = {
        upload.student.id: (datetime.fromisoformat(date), datetime.fromisoformat(min(found)))
        for upload in roster.uploads
        if (date := times.from_numbers(upload.date_in_zip))
        and (found := said.get(upload.student.id))
        and found.isdisjoint(("", times.EXTENDED))
    }
    if not pairs:
        return {}
    dates, gaps = zip(*((date, date - time) for date, time in pairs.values()), strict=True)
    if len(dates) > 1 and max(dates) - min(dates) <= _TIME_TO_PACK and min(map(abs, gaps)) > _MINUTE:
        return {name: date for name, (date, time) in pairs.items() if time > date}
    ((shift, agreeing),) = Counter(round(gap / _ZONE_STEP) * _ZONE_STEP for gap in gaps).most_common(1)
    if agreeing < 3 or 2 * agreeing <= len(gaps) or abs(shift) > _MAX_ZONE_GAP:
        shift = timedelta()
    return {name: date - shift for name, (date, time) in pairs.items() if abs(date - shift - time) > _MINUTE}
