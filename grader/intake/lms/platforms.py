"""Reading who handed in what from the names that Moodle, Blackboard and Brightspace give to files.

Each reader returns a claim for every item that it recognises, and nothing for the rest.
"""

import os
import re
from collections import Counter

from grader.intake import names
from grader.intake.archives import parts
from grader.intake.lms import times
from grader.intake.lms.attempts import Claim
from grader.intake.lms.items import Item
from grader.support.errors import UnreadableError
from grader.support.files import MB
from grader.support.text import decode

# The number is a participant's or a group's, which only the worksheet tells. The default group has none.
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<user>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?"
)
_BLACKBOARD = re.compile(r"(?P<head>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_RECEIPT = re.compile(r"[^:\n]{1,30}: *(?P<name>.{0,200}) \((?P<user>[^()\n]+)\)")
_BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).){0,30}?\b20\d\d\b.*?)(?: - (?P<file>.+))?"
)


def moodle(items: list[Item]) -> list[Claim]:
    return [
        Claim(
            item.name,
            match["user"] or "",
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
        match["head"]: student
        for item, match in found
        if not match["file"] and (student := _receipt(item, match["head"]))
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
        files = item.under(match["file"]) if match["file"] else ()
        assignment = names.label(head.removesuffix(f"_{user}"))
        claim = Claim(item.name, user, name, files, when, account=head, assignment=assignment)
        claims.append(claim._replace(handed_in=times.from_numbers(when)))
    return claims


def _receipt(item: Item, head: str) -> tuple[str, str] | None:
    try:
        match = _RECEIPT.match(decode(parts.read(item.parts[0], MB)) or "")
    except UnreadableError:
        return None
    return (match["user"], match["name"]) if match and head.endswith("_" + match["user"]) else None


def brightspace(items: list[Item]) -> list[Claim]:
    found = [(item, match) for item in items if (match := _BRIGHTSPACE.fullmatch(item.name))]
    people = {(match["user"], match["name"]) for _, match in found}
    if 2 * len({user for user, _ in people}) <= len(people):
        return []  # the number is a year or a course
    return [
        Claim(
            item.name,
            match["user"],
            match["name"],
            item.under(match["file"] or ""),
            times.order_of(match["time"]),
            handed_in=times.from_words(match["time"]),
            attempt=match["time"] if item.is_folder or match["file"] else names.stem(match["time"]),
        )
        for item, match in found
    ]
