"""What a student may see of a result. Every report that is meant for students starts here."""

from msgspec.structs import replace

from grader.lab.config import Config
from grader.model.results import Submission


def for_student(submission: Submission, config: Config) -> Submission:
    if config.hints == "fix":
        return submission
    suspects = () if config.hints == "none" else submission.suspects
    return replace(submission, suspects=tuple(replace(suspect, fix="") for suspect in suspects))
