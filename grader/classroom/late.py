"""The late policy: how many days late some work is, from the times at which it was handed in.

A time that is not exact stands for a span. If the ends of that span cost differently, a person decides.
"""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from grader.intake.lms import times
from grader.judge.score import Adjustment
from grader.lab.deadline import LateConfig
from grader.model.results import Lateness, Submission
from grader.support.text import count

MAX_DAYS = 365

_DAY, _REST_OF_MINUTE = timedelta(days=1), timedelta(seconds=59)
_EAST, _WEST = timedelta(hours=14), timedelta(hours=12)  # how far any clock is from UTC
_UNKNOWN = "Nothing says when this work was handed in."
_FLAGGED = "Canvas says that this work is late, but not by how much."
_EXTENDED = "Moodle's worksheet mentions an extension."
_WHAT_TO_TYPE = "Type the days late, or 0 if it is on time or has an extension."


def lateness(handed_in: Sequence[str], policy: LateConfig, mark: Adjustment | None = None) -> Lateness:
    """Work that was handed in several times counts from the first. A mark replaces all of that."""
    time = first_time(handed_in, policy)
    fewest, most = _days(time, policy)[0], min(_days(one, policy)[1] for one in handed_in or [""])
    due = policy.due.isoformat()
    claims = times.claims(time)
    known = (
        "" if claims[0] in times.VERDICTS or len({_days(one, policy) for one in claims}) > 1 else claims[0]
    )
    if known and (moment := datetime.fromisoformat(known)).tzinfo:  # shown on the same clock as `due`
        known = moment.astimezone(policy.zone).isoformat()
    if mark and mark.points is not None:
        return Lateness(days=math.ceil(mark.points), due=due, handed_in=known, adjusted=True)
    costs = {min(100, days * policy.percent_per_day) for days in (fewest, most)}
    doubt = f"{_why(time, fewest, most, policy)} {_WHAT_TO_TYPE}" if len(costs) > 1 else ""
    return Lateness(days=fewest, due=due, handed_in=known, doubt=doubt)


def first_time(handed_in: Sequence[str], policy: LateConfig) -> str:
    """Of those that cost the same, the one that was known first."""
    return min(handed_in, key=lambda time: _days(time, policy), default="")


def advice(submissions: Sequence[Submission]) -> list[str]:
    """How to settle many unknown times at once."""
    unknown = [one for one in submissions if one.lateness and one.lateness.doubt.startswith(_UNKNOWN)]
    platforms = {one.platform for one in unknown}
    if len(unknown) < 2:
        return []
    cure = "--worksheet FILE for the times in Moodle's grading worksheet, or " * ("moodle" in platforms)
    return [
        f"Nothing says when {count(len(unknown), 'submission')} came in. Fill in their lines, or grade their "
        f"download again with {cure}--on-time if none is late."
    ]


def _days(time: str, policy: LateConfig) -> tuple[int, int]:
    """The fewest and the most days late that `time` can mean."""
    if len(claims := times.claims(time)) > 1:
        ends = [days for claim in claims for days in _days(claim, policy)]
        return min(ends), max(ends)
    if time in ("", *times.VERDICTS):  # Canvas's flag may be for a due time of its own
        return 0, MAX_DAYS * (time != times.ON_TIME)
    moment = datetime.fromisoformat(time)
    if moment.tzinfo:
        readings = [moment]
    elif _clock_is_known(policy):  # an hour that the clocks repeat has two readings
        readings = [moment.replace(tzinfo=policy.zone, fold=fold).astimezone(UTC) for fold in (0, 1)]
    else:
        readings = [moment.replace(tzinfo=UTC) + shift for shift in (-_EAST, _WEST)]
    unsaid = _REST_OF_MINUTE * (moment.tzinfo is None and time.count(":") == 1)
    return _days_begun(min(readings), policy), _days_begun(max(readings) + unsaid, policy)


def _clock_is_known(policy: LateConfig) -> bool:
    """An offset is taken for the course's own. UTC may only be how the time was written."""
    return bool(policy.timezone or policy.due.utcoffset())


def _days_begun(moment: datetime, policy: LateConfig) -> int:
    """Each day ends when the course's clock shows the due time again, so one may have 23 or 25 hours."""
    if moment <= policy.due:
        return 0
    due = policy.due.astimezone(policy.zone)
    days = max(1, (moment - policy.due) // _DAY - 1)
    while moment > (due + days * _DAY).astimezone(UTC):
        days += 1
    return days


def _why(time: str, fewest: int, most: int, policy: LateConfig) -> str:
    claims = times.claims(time)
    if times.EXTENDED in claims:
        return _EXTENDED
    if len(claims) > 1:
        said = " or ".join(f'"{claim.replace("T", " ")}"' for claim in claims)
        return f"The downloads, worksheets or options disagree on when this work was handed in: {said}."
    if time in ("", times.LATE):
        return _FLAGGED if time else _UNKNOWN
    cause = (
        "which is too close to tell"
        if _clock_is_known(policy)
        else "but `timezone` in lab.toml does not say on which clock"
    )
    return f"It was handed in at {time.replace('T', ' ')}, {cause}: {fewest} to {count(most, 'day')} late."
