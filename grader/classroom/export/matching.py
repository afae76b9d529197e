"""Pairs submissions with the lines of an instructor's own gradebook, and accounts for everyone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from grader.classroom.sheet import letters, number, plain_id, words
from grader.intake import names
from grader.model.results import Results, Submission
from grader.model.value import Value
from grader.report import feedback
from grader.support.errors import InputError

NOT_LISTED = "Graded, but not in the gradebook"
OTHER_NAME = "The upload's name is not that of the student with its id"
_SAME = 3

LeftOut = dict[str, list[str]]  # students, by reason


class Entry(Value, frozen=True):
    """One student's line. `own_id` is the platform's id; `other_ids` mean the same on any platform."""

    name: str
    own_id: str
    other_ids: tuple[str, ...]
    grade: str
    cells: list[str]

    def __str__(self) -> str:
        return f"{self.name} ({self.own_id})".strip()


class Choices(Value, frozen=True):
    provisional: bool = False  # also export scores that still need manual review
    raw: bool = False  # do not scale to the platform's maximum


class Matcher:
    """Collects which lines each submission is for. A line that two claim gets no grade."""

    def __init__(self, results: Results, entries: Sequence[Entry]) -> None:
        self.results = results
        copies = defaultdict(list)
        for entry in entries:
            copies[plain_id(entry.own_id)].append(entry)
        self.entries = [first for first, *_ in copies.values()]  # a repeated line is one student
        self._in_conflict = {
            line
            for line, found in enumerate(copies.values())
            if len({(entry.name, entry.other_ids, entry.grade.strip()) for entry in found}) > 1
        }
        self.left_out: LeftOut = defaultdict(list)
        self.claims: dict[int, list[Submission]] = {}
        self._by_own = {own_id: line for line, own_id in enumerate(copies)}
        self._by_other: dict[str, set[int]] = defaultdict(set)
        for entry in entries:
            for key in filter(None, map(plain_id, entry.other_ids)):
                self._by_other[key].add(self._by_own[plain_id(entry.own_id)])

    def line_of(self, own_id: str) -> int | None:
        return self._by_own.get(plain_id(own_id))

    def give(self, submission: Submission, lines: Iterable[int]) -> None:
        for line in lines:
            self.claims.setdefault(line, []).append(submission)

    def give_by_any_id(self, submission: Submission) -> None:
        """For work from a plain folder or from another platform."""
        # An id keeps its extension only where another submission has the same name.
        own_name = names.stem(submission.id) if names.is_work(submission.id) else submission.id
        key = plain_id(submission.lms_id or own_name)
        lines = set(self._by_other.get(key, ()))
        # Another platform's number may equal one of this platform's by chance.
        if submission.platform == "folder" and key in self._by_own:
            lines.add(self._by_own[key])
        name, _, own_id = own_name.rpartition("_")  # named as the report would name their upload
        line = self.line_of(own_id) if submission.platform == "folder" and name else None
        if line is not None and letters(name) == letters(self.entries[line].name):
            lines.add(line)
        if len(lines) != 1:
            self.left_out["The id fits several students" if lines else NOT_LISTED].append(submission.id)
        elif self._may_be_called(submission, entry := self.entries[min(lines)]):
            self.give(submission, lines)
        else:
            self.left_out[OTHER_NAME].append(f"{submission.id}: the id is that of {entry}")

    def _may_be_called(self, submission: Submission, entry: Entry) -> bool:
        """An id may be mistyped, so a name that comes with it must fit, and fit nobody else better."""
        name = submission.name
        if not name or plain_id(name) in map(plain_id, entry.other_ids):
            return True
        fit = _name_fit(name, entry.name)
        return fit == _SAME or (
            fit > 0 and all(_name_fit(name, one.name) < fit for one in self.entries if one is not entry)
        )

    def pairs(
        self, platform: str, choices: Choices, why_none: Callable[[Entry], str]
    ) -> list[tuple[Entry, Submission]]:
        """The grades to write. `why_none` may know why no submission is for a line."""
        if not self.claims:
            reasons = "".join(f" {why}: {names.listing(who)}." for why, who in self.left_out.items())
            raise InputError(
                f"No graded id is in this {platform} file. Is it of the same course and assignment?{reasons}"
            )
        pairs = []
        usual = (
            "No upload was matched to them" if self.left_out or self.results.skipped else "Submitted nothing"
        )
        for line, entry in enumerate(self.entries):
            found = self.claims.get(line, [])
            if not found:
                self.left_out[why_none(entry) or usual].append(str(entry))
            elif line in self._in_conflict:
                self.left_out["The gradebook has the id on several lines, which differ"].append(str(entry))
            elif len(found) > 1:
                ids = names.listing(submission.id for submission in found)
                self.left_out["Two submissions for one student"].append(f"{entry}: {ids}")
            elif entry.grade.strip() and number(entry.grade) is None:
                reason = "The gradebook has something other than points, which stays"
                self.left_out[reason].append(f"{entry}: {entry.grade}")
            elif _is_held(found[0], choices):
                status = f" ({feedback.STATUSES[found[0].status]})" if found[0].problem else ""
                reason = "Needs manual review (see adjustments.csv)"
                self.left_out[reason].append(f"{entry}: {found[0].id}{status}")
            else:
                pairs.append((entry, found[0]))
        return pairs


def _name_fit(one: str, other: str) -> int:
    """From `_SAME`, through a middle name more and a shortened name, down to 0."""
    fewer, more = sorted((words(one.replace("-", " ")), words(other.replace("-", " "))), key=len)
    if sorted(fewer) == sorted(more) or (len(fewer) == 1 and letters(one) == letters(other)):
        return _SAME
    if len(fewer) < 2 or set(fewer).isdisjoint(more):
        return 0
    if set(fewer) <= set(more):
        return 2
    rest = set(more) - set(fewer)
    return int(all(any(a.startswith(b) or b.startswith(a) for b in rest) for a in set(fewer) - set(more)))


def _is_held(submission: Submission, choices: Choices) -> bool:
    if submission.score is None or any(question.held for question in submission.needs_person):
        return True
    no_score_so_far = submission.status in ("grader_error", "missing")
    return bool(submission.needs_person) and (not choices.provisional or no_score_so_far)
