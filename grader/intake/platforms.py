"""Reading who handed in what from the names that Canvas, Moodle, Blackboard and Brightspace give to files.

Each reader returns a claim for every item that it recognises, and nothing for the rest.
"""

import os
import re
from collections import Counter

from grader.errors import UnreadableError
from grader.files import MB
from grader.intake import names, parts
from grader.intake.attempts import Claim
from grader.intake.items import Item
from grader.text import decode

_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)|(?P<name>\S*?)_?(?<![^_])(?P<late>LATE_|late_)?"
    r"(?P<user>[1-9]\d*))_(?:(?P<attachment>[1-9]\d{0,18})_(?P<file>.+)|(?:\d+_)?(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(r"(?P<head>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_RECEIPT = re.compile(r"[^:\n]{1,30}: *(?P<name>.{0,200}) \((?P<user>[^()\n]+)\)")
_BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).){0,30}?\b20\d\d\b.*?)(?: - (?P<file>.+))?"
)
_CLOCK = re.compile(r"(\d{1,2}?)[:_.h]?(\d\d)\s*(?:([ap])\.?\s?m\.?)?$")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def canvas(items: list[Item]) -> list[Claim]:
    found = [
        (item, match) for item in items if not item.is_folder and (match := _CANVAS.fullmatch(item.name))
    ]
    found.sort(key=lambda pair: int(pair[1]["attachment"] or 0))
    if not _ids_are_plausible([match for _, match in found]):
        return []
    return [
        Claim(
            item.name,
            match["user"] or match["anonymous"],
            "anon" if match["anonymous"] else match["name"],
            item.under(match["file"]) if match["file"] else (),
            late=bool(match["late"] or match["early"]),
        )
        for item, match in found
    ]


def _ids_are_plausible(matches: list[re.Match[str]]) -> bool:
    """Names such as lab_2024_10_ann.zip have Canvas's shape, but would merge a class into one student."""
    users = {match["user"] or match["anonymous"] for match in matches}
    if len({match["name"] for match in matches}) >= 2 * len(users):
        return False
    packed = [match for match in matches if names.suffix(match["file"] or "") in names.ARCHIVES]
    attachments = {(match["user"] or match["anonymous"], match["attachment"]) for match in packed}
    titles = {names.without_copy_mark(match["file"]) for match in packed}
    return (not packed or 2 * len(attachments) > len(packed)) and len(titles) < 2 * len(users)


def moodle(items: list[Item]) -> list[Claim]:
    return [
        Claim(
            item.name,
            match["user"],
            match["name"],
            item.under(match["file"] or "") if match["plugin"] == "file" else (),
        )
        for item in items
        if (match := _MOODLE.fullmatch(item.name))
    ]


def blackboard(items: list[Item]) -> list[Claim]:
    found = [(item, match) for item in items if (match := _BLACKBOARD.fullmatch(item.name))]
    found = [(item, match) for item, match in found if "_" in match["head"]]
    people = {
        match["head"]: person
        for item, match in found
        if not match["file"] and (person := _receipt(item, match["head"]))
    }
    # Both the assignment and the user name may hold "_". A receipt settles it; else all share the former.
    titles = Counter(head.removesuffix(user) for head, (user, _) in people.items())
    shared = os.path.commonprefix([match["head"] for _, match in found])  # noqa: RUF071 - not paths
    title = titles.most_common(1)[0][0] if titles else shared[: shared.rfind("_") + 1]
    claims = []
    for item, match in found:
        head = match["head"]
        guess = head.removeprefix(title) if title and head.startswith(title) else head.rpartition("_")[2]
        user, name = people.get(head, (guess, ""))
        when = tuple(map(int, match["time"].split("-")))
        claims.append(Claim(item.name, user, name, item.under(match["file"]) if match["file"] else (), when))
    return claims


def _receipt(item: Item, head: str) -> tuple[str, str] | None:
    try:
        match = _RECEIPT.match(decode(parts.read(item.parts[0], MB)) or "")
    except UnreadableError:
        return None
    return (match["user"], match["name"]) if match and head.endswith("_" + match["user"]) else None


def brightspace(items: list[Item]) -> list[Claim]:
    return [
        Claim(
            item.name,
            match["user"],
            match["name"],
            item.under(match["file"] or ""),
            _moment(match["time"]),
            attempt=match["time"] if item.is_folder or match["file"] else names.stem(match["time"]),
        )
        for item in items
        if (match := _BRIGHTSPACE.fullmatch(item.name))
    ]


def _moment(text: str) -> tuple[int, ...]:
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
