"""The table `[late]` of `lab.toml`: when work is due, and on which clock."""

import contextlib
import re
from datetime import UTC, date, datetime, time, tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from msgspec import Meta

from grader.lab.bad_values import bad_value

_END_OF_DAY = time(23, 59, 59)
_EXAMPLE = "2027-02-01T23:59:59-07:00"
_YEARS = range(1990, 2200)


class LateConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    due: Any  # as it was typed; `checked` makes it a datetime with an offset
    percent_per_day: Annotated[float, Meta(ge=0, le=100)]
    timezone: str = ""

    @property
    def zone(self) -> tzinfo:
        """The course's clock. Without a named zone it never changes."""
        return ZoneInfo(self.timezone) if self.timezone else self.due.tzinfo


def checked(path: Path, late: LateConfig) -> LateConfig:
    zone = _zone_name(path, late.timezone) if late.timezone else ""
    try:
        due = _with_offset(_as_datetime(late.due), zone)
    except ValueError as error:
        raise bad_value(path, ("late", "due"), str(error)) from error
    return LateConfig(due, late.percent_per_day, zone)


def _zone_name(path: Path, typed: str) -> str:
    # "EST" and "MST" are zones too, but without the summer time that their users expect.
    with contextlib.suppress(KeyError, ValueError, OSError):
        if "/" in typed or typed == "UTC":
            return ZoneInfo(typed).key
    known = {name.lower(): name for name in sorted(available_timezones()) if "/" in name or name == "UTC"}
    if name := known.get(wanted := typed.strip().replace(" ", "_").lower()):
        return name
    cities = [name for name in known if name.endswith(f"/{wanted}")]
    guess = cities or get_close_matches(wanted, known, 1, 0.8)
    advice = f'Did you mean "{known[guess[0]]}"?' if guess else 'Name a region and a city: "America/Denver".'
    raise bad_value(path, ("late", "timezone"), f"unknown time zone {typed!r} in late. {advice}")


def _as_datetime(due: object) -> datetime:
    """A date alone means the end of that day."""
    if isinstance(due, str):
        text = re.sub(r"\s+(?=[Z+-])", "", due.strip().upper())
        for kind in (datetime, date):
            with contextlib.suppress(ValueError):
                due = kind.fromisoformat(text)
    if not isinstance(due, date) or due.year not in _YEARS:
        raise ValueError(f"`due` is not a date and a time. Write it like this: due = {_EXAMPLE}")
    return due if isinstance(due, datetime) else datetime.combine(due, _END_OF_DAY)


def _with_offset(due: datetime, zone: str) -> datetime:
    if not zone:
        if due.tzinfo is None:
            raise ValueError(
                '`due` does not say on which clock. Add a line such as timezone = "America/Denver", '
                f"or an offset, as in {_EXAMPLE}."
            )
        return due
    offsets = {due.replace(tzinfo=ZoneInfo(zone), fold=fold).utcoffset() for fold in (0, 1)}
    if due.tzinfo is None and len(offsets) > 1:
        raise ValueError(f"the clocks in {zone} skip or repeat the time of `due`. Choose another time.")
    local = due.astimezone(ZoneInfo(zone)) if due.tzinfo else due.replace(tzinfo=ZoneInfo(zone))
    if due.utcoffset() not in (None, UTC.utcoffset(None), local.utcoffset()):
        raise ValueError(f"`due` has the offset {due:%z}, but {zone} is then at {local:%z}. Leave it out.")
    return datetime.fromisoformat(local.isoformat())
