"""Pairs submissions with the lines of an instructor's own gradebook, and accounts for everyone."""

from collections.abc import Sequence

from grader.errors import InputError
from grader.intake import names
from grader.report import story
from grader.results import Points, Results, Submission, Value
from grader.sheet import Sheet, number, plain_id


class Entry(Value, frozen=True):
    """One student's line. `own_id` is the platform's id; `other_ids` mean the same on any platform."""

    name: str
    own_id: str
    other_ids: tuple[str, ...]
    cells: list[str]


class Choices(Value, frozen=True):
    provisional: bool = False  # also export scores that still wait for a person
    raw: bool = False  # export although the platform's maximum is not the lab's


class Export(Value, frozen=True):
    text: str
    column: str
    written: int
    left_out: dict[str, list[str]]  # by reason


def match(
    results: Results, entries: Sequence[Entry], platform: str, choices: Choices
) -> tuple[list[tuple[Entry, Submission]], dict[str, list[str]]]:
    by_own = {plain_id(entry.own_id): index for index, entry in enumerate(entries)}
    by_other: dict[str, set[int]] = {}
    for index, entry in enumerate(entries):
        for key in filter(None, entry.other_ids):
            by_other.setdefault(plain_id(key), set()).add(index)
    claims: dict[int, list[Submission]] = {}
    unmatched, held, twice = [], [], []
    for submission in results.submissions:
        # An id keeps its extension only where another submission has the same name.
        key = plain_id(
            submission.lms_id
            or (names.stem(submission.id) if names.is_work(submission.id) else submission.id)
        )
        # Another platform's number may equal one of these by chance.
        found = {by_own[key]} if key in by_own and submission.platform in (platform, "folder") else set()
        if submission.platform != platform:
            found |= by_other.get(key, set())
        if len(found) == 1:
            claims.setdefault(found.pop(), []).append(submission)
        else:
            unmatched.append(submission.id)
    if not claims:
        raise InputError(f"No graded id is in this {platform} file. Is it of the same course and assignment?")
    pairs = []
    for index, (submission, *rivals) in sorted(claims.items()):
        unsettled = submission.needs_person and (
            not choices.provisional or submission.status == "grader_error"
        )
        if rivals:
            twice.append(" and ".join(s.id for s in (submission, *rivals)))
        elif submission.score is None or unsettled:
            held.append(
                f"{submission.id} ({story.STATUSES[submission.status]})"
                if submission.problem
                else submission.id
            )
        else:
            pairs.append((entries[index], submission))
    absent = [f"{entry.name} ({entry.own_id})" for index, entry in enumerate(entries) if index not in claims]
    return pairs, {
        "Waiting for a person (see adjustments.csv)": held,
        "Submitted nothing": absent,
        "Graded, but not in the gradebook": unmatched,
        "Two submissions for one student": twice,
    }


def check_maximum(sheet: Sheet, cell: str, results: Results, choices: Choices) -> None:
    theirs, ours = number(cell), results.submissions[0].max_score
    if theirs is not None and theirs != ours and not choices.raw:
        raise InputError(
            f"In {sheet.path} the assignment is out of {theirs:g}, but the lab is out of {ours}. "
            "Make the two agree, or pass --raw to export the points as they are."
        )


def in_locale(score: Points | None, sample: str, sheet: Sheet) -> str:
    """With the decimal mark of `sample`, a number from the instructor's own file."""
    comma = "," in sample or ("." not in sample and sheet.separator == ";")
    return str(score).replace(".", "," if comma else ".")
