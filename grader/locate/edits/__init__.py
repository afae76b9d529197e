"""The small edits that undo what students commonly get wrong. They know nothing of any one lab."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from grader.analysis.name_lookup import Symbol
from grader.locate.edits.code import Code
from grader.locate.edits.conditions import condition_edits
from grader.locate.edits.edit import Edit, Variant
from grader.locate.edits.gaps import missing_statements
from grader.locate.edits.statements import statement_edits
from grader.locate.edits.values import Words, value_edits

MAX_EDITS = 6000


def small_edits(code: Code, answers: Sequence[str]) -> list[Edit]:
    """The likeliest first. Text to print is taken from `answers`."""
    words = Words(answers)
    single = [*value_edits(code, words), *condition_edits(code), *statement_edits(code)]
    single += missing_statements(code, words)
    distinct: dict[frozenset[Variant], Edit] = {}
    for edit in sorted([*single, *_repeated(code, single)], key=lambda edit: edit.rarity):
        distinct.setdefault(frozenset(edit.changes), edit)
    return list(distinct.values())[:MAX_EDITS]


def _repeated(code: Code, edits: list[Edit]) -> Iterator[Edit]:
    """The same slip, or two tokens exchanged, throughout a line or a function."""
    functions = code.outline.functions
    groups: dict[tuple[object, str, str], list[Edit]] = defaultdict(list)
    homes: dict[int, tuple[object, Symbol | None]] = {}
    for edit in edits:
        if edit.at not in homes:
            function = next((f for f in functions if f.node.start <= edit.at < f.node.end), None)
            homes[edit.at] = code.place(edit.at)[0], function
        for home in filter(None, homes[edit.at]):
            if edit.slip:
                groups[home, *edit.slip].append(edit)
    for (home, old, new), group in groups.items():
        wide = isinstance(home, Symbol)
        yield from _together(group, wide)
        if old < new and (reverse := groups.get((home, new, old))):
            names = {p.name: p.node.start for p in home.parameters} if isinstance(home, Symbol) else {}
            heading = min(names[old], names[new]) if {old, new} <= names.keys() else None
            yield from _together(group + reverse, wide and heading is None, heading)


def _together(edits: list[Edit], wide: bool, at: int | None = None) -> Iterator[Edit]:
    edits = sorted(edits, key=lambda edit: edit.at)
    first, variants = edits[0], tuple(variant for edit in edits for variant in edit.variants)
    sites = sorted((variant.site for variant in variants), key=lambda site: site.start)
    if len(edits) > 1 and not any(a.overlaps(b) for a, b in pairwise(sites)):
        patches = tuple(change for edit in edits for change in edit.changes) if first.patches else ()
        yield Edit(variants, at or first.at, first.subject, first.rarity + wide, patches=patches)
