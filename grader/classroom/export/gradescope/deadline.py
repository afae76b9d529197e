"""The late policy within Gradescope, from the `submission_metadata.json` beside the submission."""

import contextlib
import json
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.classroom.late import lateness
from grader.intake.lms import times
from grader.judge.score import less_lateness
from grader.lab.deadline import LateConfig
from grader.model.results import Submission

_UNUSABLE = (OSError, ValueError, LookupError, TypeError)


def with_lateness(submission: Submission, policy: LateConfig, metadata: Path) -> Submission:
    handed_in = ""
    with contextlib.suppress(*_UNUSABLE):  # an unknown time needs manual review
        facts = json.loads(metadata.read_bytes())
        handed_in = times.from_timestamp(facts["created_at"])
        policy = replace(policy, due=max([policy.due, *_extensions(facts)]))
    return less_lateness(submission, lateness([handed_in], policy), policy.percent_per_day)


def _extensions(facts: Any) -> list[datetime]:
    """The members' own due dates that are later than the assignment's."""

    def due(holder: Any) -> datetime:
        return datetime.fromisoformat(times.from_timestamp(holder["assignment"]["due_date"]))

    found = []
    for user in facts["users"]:
        with contextlib.suppress(*_UNUSABLE):
            found += [due(user)] if due(user) > due(facts) else []
    return found
