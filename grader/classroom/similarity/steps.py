"""A program as a flat list of simple steps, in which names are kept apart from structure."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from grader.support.errors import UnreadableError

Span = tuple[int, int]  # the first line and the last
TOP = -1
_MAX_CHARACTERS = 300_000  # of one program, without its comments and disabled code
_MAX_SHAPE, _MAX_NAMES = 1_000, 64


class Term(NamedTuple):
    """`shape` has `$` for each of the `names`, and `"` for a string or a character."""

    shape: str
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, shape: str, names: Sequence[str]) -> "Term":
        """A huge one is cut short, since a head is read again with every step under it."""
        return cls(shape[:_MAX_SHAPE], tuple(names[:_MAX_NAMES]))


class Block(NamedTuple):
    """A function, or a declaration outside any: what the page shows beside its match."""

    file: str
    first: int
    last: int


class Step(NamedTuple):
    """One simple statement, or the head of a function, a loop or a branch."""

    term: Term
    parts: tuple[Term, ...]  # its larger subexpressions
    literals: tuple[str, ...]
    parent: int  # the index of the head that it is under, or TOP
    block: Block
    lines: Span
    sets: str | None  # the variable that is its only effect; "" for a plain head; None if it may do more


def refuse_if_long(characters: int) -> None:
    if characters > _MAX_CHARACTERS:
        raise UnreadableError(
            f"The code is over the limit of {_MAX_CHARACTERS:,} characters for a comparison."
        )


def without_dead_code(steps: Sequence[Step]) -> list[Step]:
    """Leaves out the work on variables that never reach anything with an effect."""
    writes = defaultdict(list)
    for index, step in enumerate(steps):
        writes[step.sets].append(index)
    pending, live = writes[None], {TOP}
    for index in pending:
        if index not in live:
            live.add(index)
            pending.append(steps[index].parent)
            for name in filter(None, steps[index].term.names):
                pending += writes.pop(name, ())
    places = {old: new for new, old in enumerate(sorted(live), TOP)}
    return [step._replace(parent=places[step.parent]) for index, step in enumerate(steps) if index in live]
