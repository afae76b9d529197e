"""When work was handed in, as text that the record can keep.

It is ISO 8601, and says no more than its source: no offset for a platform's local time, and no seconds for a
time that is cut to the minute. In place of a time, there may be only a verdict. Empty means unknown.
Where the sources disagree, it holds what each of them says, with "/" between.
"""

import re
from datetime import datetime

VERDICTS = ON_TIME, LATE, EXTENDED = "on time", "late", "extension"

_CLOCK = re.compile(r"(\d{1,2}?)[:_.h]?(\d\d)\s*(?:([ap])\.?\s?m\.?)?$")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ENGLISH = re.compile(
    r"((mon|tues|wednes|thurs|fri|satur|sun)day )?(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?"
    r"|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)?"
)


def disputed(*said: str) -> str:
    return "/".join(dict.fromkeys(claim for time in said for claim in claims(time)))


def claims(time: str) -> list[str]:
    return time.split("/")


def order_of(text: str) -> tuple[int, ...]:
    """The order of "Sep 24, 2024 926 PM", "24 September 2024 2126" or "2024-09-24 2126"; else nothing."""
    text = text.lower().strip()
    clock = _CLOCK.search(text)
    if not clock:
        return ()
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
    date = text[: clock.start()]
    numbers = [int(number) for number in re.findall(r"\d{1,4}", date)]
    month = next((number for number, name in enumerate(_MONTHS, 1) if name in date), None)
    if month and len(numbers) == 2:
        return max(numbers), month, min(numbers), hour, int(clock[2])
    if len(numbers) == 3 and numbers[0] > 31:
        return *numbers, hour, int(clock[2])
    return ()


def from_words(text: str) -> str:
    """Only English, since "mardi" is not in March and another language's "PM" would go unseen."""
    words = re.findall(r"[^\W\d_]+", _CLOCK.sub("", text.lower().strip()))
    return from_numbers(order_of(text)) if _ENGLISH.fullmatch(" ".join(words)) else ""


def from_numbers(numbers: tuple[int, ...]) -> str:
    """From the year down to the minute or the second."""
    try:
        moment = datetime(*numbers)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return ""
    return _plausible(moment, "minutes" if len(numbers) == 5 else "seconds")


def from_timestamp(text: object) -> str:
    """From one with an offset, as in "2024-09-24 21:26:05.365935000 -07:00"."""
    try:
        moment = datetime.fromisoformat(re.sub(r"\s+(?=[Z+-])", "", str(text).replace("UTC", "Z")))
    except ValueError:
        return ""
    return _plausible(moment, "seconds") if moment.tzinfo else ""


def _plausible(moment: datetime, precision: str) -> str:
    return moment.isoformat(timespec=precision) if 1990 <= moment.year < 2200 else ""
