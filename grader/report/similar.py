"""The page of `grader similar`, which is for staff only, and its JSON."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec
from markupsafe import Markup

from grader.model.value import Value
from grader.report.colours import coloured
from grader.report.pages import is_our_page, render

_MARKER = b'<meta name="generator" content="grader similar">'
_WITH_CODE, _OWN_WITH_CODE, _LISTED = 50, 10, 500  # pairs
_MAX_CODE = 3_000_000  # characters of HTML, on the whole page
_MAX_LINES, _MAX_WIDTH, _AROUND = 120, 200, 3  # for one excerpt


class Pair(Value, frozen=True, omit_defaults=True):
    a: str
    b: str
    score: float
    identical: bool = False
    same_student: bool = False  # going by their ids or names


class Excerpt(Value, frozen=True):
    file: str
    language: str
    first: int
    text: str
    marked: frozenset[int]


class Passage(Value, frozen=True):
    a: Excerpt
    b: Excerpt


class Comparison(Value, frozen=True, kw_only=True):
    lab: str
    current: int  # programs compared, of this term
    earlier: int
    typical: float  # the median of each program's highest score
    pairs: list[Pair]  # the closest first
    passages: dict[Pair, list[Passage]]  # for the pairs that `with_code` chose
    names: dict[str, str]
    teams: list[list[str]]  # each was compared once, under its first id
    problems: dict[str, str]  # by id, why a submission was not compared


Rows = list[tuple[int, Markup, bool]]  # each line's number and HTML, and whether it is marked


def with_code(pairs: Sequence[Pair]) -> list[Pair]:
    """Students beside their own earlier work are counted apart, so that they crowd out nobody."""
    others, own = _split(pairs)
    return others[:_WITH_CODE] + own[:_OWN_WITH_CODE]


def as_json(found: Comparison) -> bytes:
    return msgspec.json.encode({"pairs": found.pairs, "teams": found.teams, "problems": found.problems})


def is_similar_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _MARKER in file.read(4096) and is_our_page(path)


def similar_page(found: Comparison) -> bytes:
    colours = functools.cache(coloured)
    code: dict[Pair, list[list[tuple[str, Rows]]]] = {}
    left = _MAX_CODE
    for pair, passages in found.passages.items():
        if left > 0:
            code[pair] = []
            for passage in passages:
                sides = [(side.file, list(_rows(side, colours))) for side in (passage.a, passage.b)]
                left -= sum(len(html) + 30 for _, rows in sides for _, html, _ in rows)
                code[pair] += [sides] * (left > 0)
    others, own = _split(found.pairs)
    return render(
        "similar.html",
        found=found,
        others=others,
        own=own,
        code=code,
        listed=_LISTED,
        marker=Markup(_MARKER.decode()),
    )


def _split(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    return [pair for pair in pairs if not pair.same_student], [pair for pair in pairs if pair.same_student]


def _rows(excerpt: Excerpt, colours: Callable[[str, str], list[str]]) -> Iterator[tuple[int, Markup, bool]]:
    """The marked lines and those around them."""
    near = {number + step for number in excerpt.marked for step in range(-_AROUND, _AROUND + 1)}
    lines = [line.expandtabs(4) for line in excerpt.text.split("\n")]
    shown = [(n, line) for n, line in enumerate(lines, excerpt.first) if n in near][:_MAX_LINES]
    text = "\n".join(line if len(line) <= _MAX_WIDTH else f"{line[:_MAX_WIDTH]} …" for _, line in shown)
    for (number, _), html in zip(shown, colours(text, excerpt.language), strict=False):
        yield number, Markup(html), number in excerpt.marked
