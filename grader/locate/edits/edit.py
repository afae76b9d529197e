"""A small edit: what it does to the text, and how a build with switches imitates it."""

from typing import Literal

from grader.analysis.syntax import Node
from grader.locate.edits.code import Code
from grader.model.value import Value

# A value has one type in all its variants, a test only has to be true or false, and a gap is empty.
Form = Literal["value", "array", "test", "statement", "gap"]


class Site(Value, frozen=True):
    start: int
    end: int
    form: Form

    def overlaps(self, other: "Site") -> bool:
        return self == other or (self.start < other.end and other.start < self.end)


class Variant(Value, frozen=True):
    site: Site
    text: str


class Edit(Value, frozen=True):
    variants: tuple[Variant, ...]  # none, if no switch can imitate the edit
    at: int  # where the student is sent
    subject: str  # what to look at there
    rarity: int  # how seldom this is the real mistake, from 1
    slip: tuple[str, str] | None = None  # the old and the new token, which may recur
    patches: tuple[Variant, ...] = ()  # the edit to the text, where `variants` only imitate it

    @property
    def changes(self) -> tuple[Variant, ...]:
        return self.patches or self.variants

    def overlaps(self, other: "Edit") -> bool:
        pairs = ((self.variants, other.variants), (self.changes, other.changes))
        return any(a.site.overlaps(b.site) for ours, theirs in pairs for a in ours for b in theirs)


def variant(node: Node, form: Form, text: str) -> Variant:
    return Variant(Site(node.start, node.end, form), text)


def within(code: Code, node: Node, form: Form, *changes: tuple[Node, str]) -> Variant:
    """The node with other text for some of its parts."""
    text = code.of(node)
    for part, new in sorted(changes, key=lambda change: -change[0].start):
        text = text[: part.start - node.start] + new + text[part.end - node.start :]
    return variant(node, form, text)


def applied(code: Code, changes: list[Variant]) -> dict[str, str]:
    """The files with these changes."""
    files = dict(code.sources.files)
    for change in sorted(changes, key=lambda change: (-change.site.start, -change.site.end)):
        file = code.place(change.site.start)[0].file
        start, end = change.site.start - code.starts[file], change.site.end - code.starts[file]
        files[file] = files[file][:start] + change.text + files[file][end:]
    return files
