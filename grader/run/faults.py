"""What the memory checker saw, in the student's own lines, and the findings that say so."""

import re
from collections.abc import Collection, Sequence

from grader.model.results import Finding, FindingKind, Place
from grader.model.value import Value
from grader.support.text import count

Calls = tuple[Place, ...]  # the student's lines on a stack, the innermost first

_OUTSIDE = "Out of bounds: {access}{where} is outside "
_OVERRUNS = {
    "heap-buffer-overflow": _OUTSIDE + "a dynamic array.",
    "stack-buffer-overflow": _OUTSIDE + "a local variable.",
    "stack-buffer-underflow": _OUTSIDE + "a local variable.",
    "dynamic-stack-buffer-overflow": _OUTSIDE + "a local array.",
    "global-buffer-overflow": _OUTSIDE + "a global array.",
    "unknown-crash": _OUTSIDE + "its array.",
    "index": "Out of bounds: an index{where} is outside its fixed-size array.",
}
_MESSAGES: dict[str, tuple[FindingKind, str]] = {
    **{name: ("out_of_bounds", message) for name, message in _OVERRUNS.items()},
    "wild": ("out_of_bounds", _OUTSIDE + "all memory that the program owns."),
    "heap-use-after-free": (
        "bad_delete",
        "Used after delete: {access}{where} uses memory that was deleted{freed}.",
    ),
    "double-free": ("bad_delete", "Deleted twice: the block deleted{where} was already deleted{freed}."),
    "free": ("bad_delete", "Bad delete: the pointer deleted{where} is not the start of a block from `new`."),
    "alloc-dealloc-mismatch": (
        "bad_delete",
        "Mismatched delete{where}: the block was made with `{maker}`{made}, so it needs `{freer}`.",
    ),
    "leak": ("leak", "Memory leak: {held} is never freed ({amount}{made})."),
    "broke-off": ("tampering", "The program left in a way that stops the memory checker from reporting."),
}
_FOLLOWS = "Memory went wrong{where}, after an earlier memory error that may be the cause."
_CRASHED = "The program crashes{where}, before it has freed its memory. That counts as a memory leak."
FREED_BY = {"new[]": "delete[]", "new": "delete", "malloc": "free"}


class Reach(Value, frozen=True):
    """Where an access fell, from the start of the nearest block: in bytes, or for "index" in elements."""

    offset: int
    size: int
    width: int = 0  # of the access, if the student's own code made it


class Fault(Value, frozen=True):
    """`name` is AddressSanitizer's, or else "index", "wild", "leak" or "broke-off"."""

    name: str
    calls: Calls = ()  # where it happened; for a leak, where the program was cut short
    made: Calls = ()
    freed: Calls = ()
    access: str = ""
    reach: Reach | None = None
    maker: str = ""  # a key of FREED_BY, for a mismatch
    blocks: int = 0  # this and the next two are a leak's
    bytes: int = 0
    crashed: bool = False
    first: bool = True  # nothing had gone wrong before, so the details can be trusted
    cause: FindingKind | None = None  # the kind of an earlier fault that may have brought this one about

    @property
    def kind(self) -> FindingKind:
        return _MESSAGES[self.name][0]

    @property
    def is_overrun(self) -> bool:
        return self.name in _OVERRUNS

    @property
    def place(self) -> Place | None:
        return next(iter(self.made if self.name == "leak" else self.calls), None)

    @property
    def amount(self) -> str:
        how = "from `new`" if self.made and re.search(r"\bnew\b", self.made[0].source) else "allocated"
        return f"{count(self.bytes, 'byte')} in {count(self.blocks, 'block')} {how}"

    def finding(self, held: str = "some memory") -> Finding:
        template = _FOLLOWS if self.cause and self.name != "leak" else _MESSAGES[self.name][1]
        if self.crashed:  # which blocks were left says nothing of the cause
            template = _CRASHED
        message = template.format(
            access=self.access,
            where=at(self.calls),
            made=at(self.made),
            freed=at(self.freed),
            maker=self.maker,
            freer=FREED_BY.get(self.maker),
            amount=self.amount,
            held=held,
        )
        place = next(iter(self.calls if self.crashed else ()), self.place) or Place("", 0)
        return Finding(self.kind, message, place.file, place.line, place.source)


def is_fault(name: str) -> bool:
    return name in _MESSAGES


def cause_among(earlier: Sequence[Fault], later: Fault) -> FindingKind | None:
    """The checker goes on after an error, so what it sees next may be nothing but that error's damage."""
    for fault in earlier:
        if later.name == "leak":  # a delete that failed leaves its block behind
            harms = fault.name == "free" and (not fault.made or fault.made[0] in later.made)
        elif later.name == "alloc-dealloc-mismatch":
            harms = fault.access == "a write"
        elif fault.is_overrun and later.is_overrun:  # the same arrays again
            harms = bool(fault.made) and fault.made[:1] == later.made[:1]
        else:
            harms = fault.name != "alloc-dealloc-mismatch"
        if harms:
            return fault.cause or fault.kind
    return None


def findings_of(faults: Sequence[Fault], charged: Collection[str]) -> list[Finding]:
    """A mere consequence is left out, unless its cause is free in this lab: the score must not change."""
    return [fault.finding() for fault in faults if fault.cause not in charged]


def at(calls: Calls) -> str:
    return f" at {calls[0].file}:{calls[0].line}" if calls else ""
