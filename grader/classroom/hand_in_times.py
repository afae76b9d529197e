"""What the instructor knows of when work was handed in, for a download that does not say."""

from pathlib import Path

from msgspec.structs import asdict, replace

from grader.classroom.export import moodle
from grader.intake import Roster
from grader.intake.lms import times
from grader.model.results import Results, Submission
from grader.support.errors import InputError

_COLUMN = "Last modified (submission)"


def all_on_time(roster: Roster) -> Roster:
    """A time that the download states still counts."""
    uploads = (replace(upload, handed_in=upload.handed_in or times.ON_TIME) for upload in roster.uploads)
    return replace(roster, uploads=tuple(uploads))


def from_worksheet(roster: Roster, path: Path) -> Roster:
    """Moodle's zip has only the dates of files, which may be those of the download."""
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
            said.setdefault(submission.id, set()).add("" if extended else times.from_words(cells[column]))
    agreed = {name: min(found) for name, found in said.items() if len(found) == 1}
    uploads = (replace(one, handed_in=agreed.get(one.student.id, one.handed_in)) for one in roster.uploads)
    return replace(roster, uploads=tuple(uploads))
