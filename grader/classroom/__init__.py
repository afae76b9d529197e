"""Grades a class into a results folder, which is the class's record.

results.json, grades.csv, report.html              rewritten by each run that finishes, each file whole
feedback/, for-staff/                              each submission's page, drawn again when it changes
adjustments.csv                                    the instructor's; only ever added to
record/                                            sources, the lab and the marks, as they were graded
.state/                                            each assessment as soon as it is made; disposable
"""

from pathlib import Path

from grader.report import FEEDBACK, REPORT, STAFF

RESULTS, GRADES = "results.json", "grades.csv"
ADJUSTMENTS, RECORD, STATE = "adjustments.csv", "record", ".state"
OWN_NAMES = (RESULTS, GRADES, REPORT, FEEDBACK, STAFF, ADJUSTMENTS, RECORD, STATE)


def is_part_of_record(path: Path, out: Path) -> bool:
    """Whether `path` is, or lies within, something that `grade` keeps in the results folder `out`."""
    places = (path.resolve(), *path.resolve().parents)
    return any(
        place == own or (place.exists() and own.exists() and place.samefile(own))
        for own in ((out / name).resolve() for name in OWN_NAMES)
        for place in places
    )
