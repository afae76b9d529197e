"""The line of a crash or an endless recursion for which the memory checker has no fault to show."""

from collections.abc import Sequence

from grader.analysis.blocks import Blocks
from grader.analysis.syntax import Node
from grader.locate.bounds_checks import faulty_checks
from grader.locate.causes import hides_member
from grader.model.results import Mistake, Place, Suspect
from grader.run.endings import ENDLESS_RECURSION

_CRASHES = "The program crashes on this line. Look at the values that it uses."
_REPEATS = "This call is repeated until the stack is full. Look at what should stop it."
_DOES_NOT_STOP = "This check does not stop the recursion. Look at it, and at what is set before each call."


def crash_suspects(mistakes: Sequence[Mistake], blocks: Blocks | None) -> list[Suspect]:
    crashes = [mistake for mistake in mistakes if mistake.kind in ("crash", ENDLESS_RECURSION.kind)]
    if blocks and any("segmentation" in crash.summary for crash in crashes):
        for local in blocks.hiding_locals()[:1]:
            return hides_member(blocks, local).suspects
    for crash in crashes:
        if crash.place and crash.kind == "crash":
            checks = (
                faulty_checks(blocks, [crash.place]) if blocks and "segmentation" in crash.summary else []
            )
            return [*checks, Suspect.at(crash.place, _CRASHES, "checker")]
        if crash.place:
            stops = [blocks.outline.place(stop) for stop in _stops(blocks, crash.place)] if blocks else []
            checks = [Suspect.at(place, _DOES_NOT_STOP, "checker") for place in stops[-1:]]
            return [Suspect.at(crash.place, _REPEATS, "checker"), *checks]
    return []


def _stops(blocks: Blocks, call: Place) -> list[Node]:
    """The `if ... return` statements before a call that do nothing else, unlike the one for the goal."""
    for node in blocks.at(call, "call_expression")[:1]:
        checks = (
            check for check in blocks.function_of(node).body.find("if_statement") if check.end < node.start
        )
        actions = ((check, check.part("consequence")) for check in checks)
        return [check for check, then in actions if "return_statement" in (then.type, then.first.type)]
    return []
