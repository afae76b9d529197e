"""Whom each folder of a Moodle download is for.

A folder is NAME_NUMBER. That is a participant and their id, a group and its id, or GROUP-PARTICIPANT and the
participant's id. The two kinds of id overlap, so a number alone never decides.
"""

import html
import re
from collections import defaultdict
from collections.abc import Callable
from unicodedata import normalize

from grader.classroom.export.matching import NOT_LISTED, Entry, Matcher
from grader.classroom.sheet import letters, words
from grader.model.results import Submission

_LOST_IN_FILE_NAMES = re.compile(r"""&?amp;|[\s_&<>"`|':\\/]""")


def match(matcher: Matcher, identifier: int, columns: list[int]) -> Callable[[Entry], str]:
    """One of `columns` may hold the groups. Returns what tells why a line has no upload."""
    folders = []
    for submission in matcher.results.submissions:
        if submission.platform == "moodle":
            line = matcher.line_of(submission.lms_id)
            team = None if line is None else _team_before(submission, matcher.entries[line], identifier)
            folders.append((submission, line, team))
        else:
            matcher.give_by_any_id(submission)
    teams = {_key(name) for submission, _, team in folders for name in (submission.name, team) if name}
    column = _group_column(matcher, columns, teams)
    groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, entry in enumerate(matcher.entries):
        if column is not None and _key(cell := entry.cells[column]):
            groups[_key(cell)][cell.strip()].append(index)
    shared: dict[str, list[Submission]] = defaultdict(list)
    for submission, line, team in folders:
        if spellings := groups.get(_key(submission.name)):
            if len(spellings) == 1:
                matcher.give(submission, *spellings.values())
            else:
                matcher.left_out["The folder's name fits several groups"].append(submission.id)
        elif line is None:
            matcher.left_out[NOT_LISTED].append(submission.id)
        elif team is None:
            reason = "The folder is named after neither a group nor the participant with its number"
            matcher.left_out[reason].append(submission.id)
        else:
            matcher.give(submission, [line])
            shared[_key(team)].append(submission)
    for team, uploads in shared.items():
        if len(spellings := groups.get(team, {})) == 1:
            _give_to_the_rest(matcher, uploads, *spellings.values())

    def why_none(entry: Entry) -> str:
        listed = [] if column is None else re.split("[,;]", entry.cells[column])
        several = len(listed) > 1 and not teams.isdisjoint(map(_key, listed))
        return "In several groups, so the grade could be any of theirs" if several else ""

    return why_none


def _give_to_the_rest(matcher: Matcher, uploads: list[Submission], members: list[int]) -> None:
    """Members without a folder of their own share the others' grade, if those agree on one."""
    rest = [line for line in members if line not in matcher.claims]
    for upload in {(upload.score, upload.needs_person): upload for upload in uploads}.values():
        matcher.give(upload, rest)


def _team_before(submission: Submission, entry: Entry, identifier: int) -> str | None:
    """What comes before the participant's name in the folder's, or None if that is not their name."""
    name, hidden = submission.name, letters(entry.cells[identifier])  # blind marking says "Participant"
    for start in (0, *(dash.end() for dash in re.finditer("-", name))):
        own = letters(name[start:])
        if own and (own == letters(entry.name) or hidden in (own, letters(name[start:] + entry.own_id))):
            return name[: max(start - 1, 0)]
    fewer, more = sorted((set(words(name)), set(words(entry.name))), key=len)
    return "" if len(fewer) > 1 and fewer <= more else None  # one of the two has a middle name


def _group_column(matcher: Matcher, columns: list[int], teams: set[str]) -> int | None:
    """The one that names the most folders. Of equals the last: Moodle puts a student's own details first."""
    found = [(len(teams & {_key(entry.cells[c]) for entry in matcher.entries}), c) for c in columns]
    most, column = max(found, default=(0, 0))
    return column if most else None


def _key(group: str) -> str:
    return _LOST_IN_FILE_NAMES.sub("", normalize("NFC", html.unescape(group))).casefold()
