"""Reading who handed in what from Canvas's file names: NAME[_LATE]_USER_ATTACHMENT_FILE.

Names that people choose can have that shape, and both NAME and FILE can hold numbers. So each name is read
in every possible way, and the download as a whole decides.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from grader.intake import names
from grader.intake.archives import parts
from grader.intake.limits import MAX_SOURCE_FILE
from grader.intake.lms import times
from grader.intake.lms.attempts import Claim
from grader.intake.lms.items import Item
from grader.support.errors import UnreadableError

# A number below 100 is a day, a time or a version, and no attachment's id.
_TAIL = r"_(?:(?P<attachment>[1-9]\d{2,18})_(?P<file>.+)|(?:\d+_)?(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+){_TAIL}")
_NAMED = re.compile(rf"(?P<late>LATE_|late_)?(?P<user>[1-9]\d*){_TAIL}")
_DATE = re.compile(r"\d\d?_20[23]\d|(\d+_)?20[23]\d[01]\d[0-3]\d(_?\d+)?")
_START = re.compile(rb"\bmain\s*\(|\bargv\b")


class _Reading(NamedTuple):
    item: Item
    name: str
    user: str
    attachment: int  # 0 for a text entry or a link
    file: str
    late: bool

    @property
    def is_date(self) -> bool:
        return _DATE.fullmatch(f"{self.user}_{self.attachment}") is not None

    @property
    def title(self) -> str:
        return names.without_copy_mark(self.file)


def canvas(items: list[Item]) -> list[Claim]:
    options = _narrowed([found for item in items if not item.is_folder and (found := _readings(item))])
    if not options or not _is_canvas([found[0] for found in options]):
        return []
    # Where several people's files all start with a number, the lab asked for that. One alone may be a team.
    habit = len({found[0].name for found in options if len(found) > 1}) > 1
    options.sort(key=lambda found: found[0].attachment)
    # Canvas does not tell attempts apart, so all of a user's files are as recent as the newest.
    newest = {(one.name, one.user): one.attachment for one, *_ in options}
    return [
        Claim(
            one.item.name,
            one.user,
            one.name,
            one.item.under(one.file) if one.file else (),
            when=(newest[one.name, one.user],) if newest[one.name, one.user] else (),
            handed_in=times.LATE if one.late else times.ON_TIME,
            doubt="" if habit or not others else _doubt(one, others[0]),
        )
        for one, *others in options
    ]


def _doubt(one: _Reading, other: _Reading) -> str:
    return f"{one.item.name} was taken for Canvas user {one.user}, but may be from user {other.user}."


def _readings(item: Item) -> list[_Reading]:
    def reading(name: str, match: re.Match[str]) -> _Reading:
        attachment, late = int(match["attachment"] or 0), bool(match["late"])
        return _Reading(item, name, match["user"], attachment, match["file"] or "", late)

    if anonymous := _ANONYMOUS.fullmatch(item.name):
        return [reading("anon", anonymous)]
    found = []
    for start in re.finditer(r"^|_", item.name[:255].partition(" ")[0]):
        if match := _NAMED.fullmatch(item.name, start.end()):
            found.append(reading(item.name[: start.start()], match))
            if match["late"] or not match["file"]:
                return found[-1:]
    return found


def _narrowed(options: list[list[_Reading]]) -> list[list[_Reading]]:
    """Each clue drops some of a file's readings, unless it would leave none."""
    if all(len(found) == 1 for found in options):
        return options

    def keep(clue: Callable[[_Reading], object]) -> None:
        options[:] = [list(filter(clue, found)) or found for found in options]

    def keep_unique(key: str, value: str) -> None:
        shared = _with_several([one for found in options for one in found], key, value)
        keep(lambda one: getattr(one, key) not in shared)

    keep(lambda one: not one.is_date)
    keep_unique("attachment", "title")
    keep_unique("user", "name")
    settled = {(len(one.user), len(str(one.attachment))) for one, *others in options if not others}
    keep(lambda one: (len(one.user), len(str(one.attachment))) in settled)
    keep(lambda one: len(one.user) > 2)  # team_1
    keep(lambda one: one.attachment > int(one.user) if one.user.isdecimal() else True)
    keep_unique("name", "user")  # team_101 and team_102
    return options


def _with_several(found: Iterable[_Reading], key: str, value: str) -> set[object]:
    """With the fields "user" and "name": the users who have more than one name."""
    values = defaultdict(set)
    for one in found:
        values[getattr(one, key)].add(getattr(one, value))
    return {shared for shared, own in values.items() if len(own) > 1}


def _is_canvas(found: list[_Reading]) -> bool:
    """Whether the numbers behave as Canvas's ids do, and taking them so would merge no students."""
    files = [one for one in found if one.file]
    if any(names.suffix(one.file) in names.HEADERS for one in files):
        return True  # a plain class has one entry for each student, and so no loose headers
    attachments = {one.attachment for one in files}
    # The members of a group share their attachments, but one attachment is never two files.
    reused = len(attachments) == 1 or _with_several(files, "attachment", "title")
    if reused and 2 * len(attachments) <= len(files):
        return False
    if _with_several(found, "user", "name") or (files and all(one.is_date for one in files)):
        return False
    crowded = _crowded(files)
    calm = {one.name for one in found} - {one.name for one in found if one.user in crowded}
    return not crowded or len(calm) > len(crowded)


def _crowded(files: list[_Reading]) -> set[str]:
    """The users who may be several students, as in cs_235_1001_ann.zip and cs_235_1002_bo.zip."""
    common = _with_several(files, "title", "name") | {"main.cpp", "solver.py"}
    by_user = defaultdict(list)
    for one in files:
        by_user[one.user].append(one)
    crowded = set()
    for user, own in by_user.items():
        programs = [one for one in own if len(own) > 1 and _is_whole_program(one)]
        personal = {one.title for one in programs} - common
        # Canvas renames a file that a user uploads again.
        if len(personal) > 1 or len({one.file for one in programs}) < len(programs):
            crowded.add(user)
    return crowded


def _is_whole_program(one: _Reading) -> bool:
    if names.suffix(one.file) not in names.SOURCES:
        return names.suffix(one.file) in names.ARCHIVES
    try:
        return _START.search(parts.read(one.item.parts[0], MAX_SOURCE_FILE)) is not None
    except UnreadableError:
        return False
