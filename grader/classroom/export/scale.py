"""From the lab's points to those of the platform's assignment."""

import math
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.sheet import number
from grader.model.results import Points, Results, Submission
from grader.model.value import Value
from grader.support.errors import InputError
from grader.support.text import excerpt

_HUNDREDTH = Decimal("0.01")


class Scale(Value, frozen=True):
    ours: Points = 1
    theirs: Points = 1
    remark: str = ""
    top: float = math.inf  # the highest grade that the platform takes

    def grade(self, submission: Submission) -> Points:
        grade = Decimal(str(submission.score or 0))
        if self.ours != self.theirs:
            exact = grade * Decimal(str(self.theirs)) / Decimal(str(self.ours))
            grade = exact.quantize(_HUNDREDTH, ROUND_HALF_UP)
        points = min(float(grade), self.top)
        return int(points) if points == int(points) else points

    def explained(self, submission: Submission) -> str:
        """For the student, whose page is in the lab's points. Empty if the gradebook has the same."""
        if self.ours == self.theirs:
            return ""
        scaled = replace(self, top=math.inf).grade(submission)
        capped = f", capped at {self.grade(submission)}" if scaled > self.top else ""
        return f"{submission.score or 0}/{self.ours} scaled to {scaled}/{self.theirs:g}{capped}"


def scale_to(where: Path, cell: str, results: Results, *, raw: bool) -> Scale:
    """`cell` is the assignment's maximum, as the file has it."""
    ours, theirs = results.submissions[0].max_score, number(cell)
    if theirs == ours:
        return Scale()
    if not cell.strip():
        return Scale(remark=f"The gradebook gives no maximum for it, so the grades are out of {ours}.")
    both = f"the assignment is out of {excerpt(cell, 20) if theirs is None else f'{theirs:g}'}"
    if raw:
        return Scale(remark=f"Not scaled: the grades are out of {ours}, although {both}.")
    if theirs is None or theirs <= 0 or not ours:
        raise InputError(
            f"In {where} {both}, and the lab's {ours} points cannot be scaled to that. "
            "Correct the assignment's points, or pass --raw to export the points as they are."
        )
    remark = f"Scaled from the lab's {ours} points to the assignment's {theirs:g}, and rounded to 2 decimals."
    return Scale(ours, theirs, remark)
