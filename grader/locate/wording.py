"""A verified edit in words: where to look, for the student, and the edit itself, for staff."""

import difflib

from grader.locate.edits.code import Code
from grader.locate.edits.edit import Edit, applied
from grader.locate.edits.gaps import MISSING_AFTER, MISSING_BEFORE
from grader.model.results import Suspect
from grader.support.text import printable

_MAX_LINES, _MAX_WIDTH = 12, 160


def suspect_of(code: Code, edit: Edit, edits: int, effect: str, *, is_first: bool) -> Suspect:
    """`edits` is how many it took together to have the `effect`."""
    place, column = code.place(edit.at)
    fix = _diff(code, edit)
    if edit.subject in (MISSING_AFTER, MISSING_BEFORE):
        closes = edit.subject == MISSING_AFTER and code.text[edit.at] == "}"
        where = "the block that ends on this line" if closes else "this line"
        look, column = f"A statement {'seems to' if is_first else 'may'} be {edit.subject} {where}.", 0
    else:
        look = f"Look at this {edit.subject}."
    change = "a small change that starts here" if fix.count("\n") > 1 else "one small change here"
    others = "" if edits == 1 else " and one at each other place shown"
    message = f"{look} {'With' if is_first else 'It is less likely, but with'} {change}{others}, {effect}."
    column *= column <= len(place.source)
    return Suspect(place.file, place.line, place.source, message, "verified", column, fix)


def _diff(code: Code, edit: Edit) -> str:
    """The lines that go, each after a minus, and those that come, each after a plus."""
    lines = []
    for file, new in applied(code, list(edit.changes)).items():
        before, after = (
            [line.strip() for line in text.split("\n")] for text in (code.sources.files[file], new)
        )
        changed = list(difflib.unified_diff(before, after, n=0))[2:]
        lines += [f"{line[0]} {line[1:_MAX_WIDTH]}" for line in changed if line[0] in "+-" and line[1:]]
    return printable("\n".join(lines[:_MAX_LINES]))
