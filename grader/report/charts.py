"""The bars of the class report. Each stands for the students that a click on it lists."""

import math
from collections import Counter
from collections.abc import Sequence

from grader.judge.score import covered_by
from grader.model.results import Points, Submission
from grader.model.value import Value
from grader.report import feedback

_BINS, _MEANINGS = 8, 2


class Bar(Value, frozen=True):
    label: str
    title: str  # of the list that it leads to
    members: list[int]  # positions in the class
    meaning: str = ""


class Offer(Value, frozen=True):
    """Whom a price for one kind of mistake helps, beside the prices that are set."""

    kind: str
    price: Points | None
    helped: list[int]  # they get a test back, if the price is low enough
    with_others: list[int]  # they do only if another kind is priced too

    @property
    def how_many(self) -> str:
        return f"{len(self.helped)}" + f" (+{len(self.with_others)} with other kinds)" * bool(
            self.with_others
        )


def scores(submissions: Sequence[Submission]) -> list[Bar]:
    """Full marks get a bar of their own."""
    most = submissions[0].max_score
    width = max(1, math.ceil(most / _BINS))
    width = width if width <= 5 else 10 * math.ceil(width / 10)
    starts = reversed(range(0, math.ceil(most), width))
    ranges = {f"{most:g} (full marks)": (most, math.inf)}
    if any(row.bonus for row in submissions[0].tests):
        above = math.nextafter(most, math.inf)
        ranges = {f"over {most:g} (with bonus)": (above, math.inf), f"{most:g} (full marks)": (most, above)}
    ranges |= {f"{low} to under {min(low + width, most):g}": (low, min(low + width, most)) for low in starts}
    scored = [(index, s.score) for index, s in enumerate(submissions) if s.score is not None]
    return [
        Bar(label, f"Score: {label}", [index for index, score in scored if low <= score < high])
        for label, (low, high) in ranges.items()
    ]


def failures(submissions: Sequence[Submission]) -> list[Bar]:
    """For each test, those whose program ran and failed it."""
    ran = [(index, s) for index, s in enumerate(submissions) if s.status == "graded"]
    return [
        Bar(
            f"{row.id} {row.title}" + " (bonus)" * row.bonus,
            f"Failed test {row.id}",
            [index for index, s in ran if s.tests[position].verdict != "pass"],
        )
        for position, row in enumerate(submissions[0].tests)
    ]


def mistakes(submissions: Sequence[Submission]) -> list[Bar]:
    """The commonest first, each explained by what most of its students were told."""
    made: dict[str, dict[int, str]] = {}
    for index, submission in enumerate(submissions):
        for label, meaning in feedback.faults(submission).items():
            made.setdefault(label, {})[index] = meaning
    bars = []
    for label, told in made.items():
        meanings = (meaning for meaning, _ in Counter(told.values()).most_common(_MEANINGS))
        bars.append(Bar(label, f"Mistake: {label}", list(told), " Or: ".join(meanings)))
    return sorted(bars, key=lambda bar: -len(bar.members))


def offers(submissions: Sequence[Submission]) -> list[Offer]:
    """For each kind of mistake that is priced or could be, the most helpful first."""
    prices = submissions[0].prices
    made = [{kind for row in s.tests if not row.adjusted for kind in row.explained_by} for s in submissions]
    found = []
    for kind in sorted(set(prices).union(*made)):
        offer = Offer(kind, prices.get(kind), [], [])
        for index, submission in enumerate(submissions):
            if any(kind in row.explained_by for row in covered_by({kind, *prices}, submission.tests)):
                offer.helped.append(index)
            elif kind in made[index]:
                offer.with_others.append(index)
        found.append(offer)
    return sorted(found, key=lambda offer: -len(offer.helped))


def partial_credit(submissions: Sequence[Submission]) -> list[Bar]:
    bars = []
    for offer in offers(submissions):
        paying = sum(any(charge.kind == offer.kind for charge in s.charges) for s in submissions)
        meaning = (
            "Not priced." if offer.price is None else f"Priced at {offer.price}, and charged to {paying}."
        )
        if offer.with_others:
            meaning += f" {len(offer.with_others)} more would need a price for another kind too."
        bars.append(Bar(offer.kind, f"Get tests back with a price for {offer.kind}", offer.helped, meaning))
    return bars
