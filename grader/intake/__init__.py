"""Intake: from what students hand in, and what an LMS makes of it, to clean sources in memory.

`open_class` and `single` only locate files. `read_sources` reads one upload, and can run in a worker.
"""

from grader.intake.lms.roster import OneSubmissionError, open_class, single
from grader.intake.sources.read import read_sources
from grader.intake.upload import Roster, Upload

__all__ = ["OneSubmissionError", "Roster", "Upload", "open_class", "read_sources", "single"]
