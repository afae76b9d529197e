"""The table `[maze]` of `lab.toml`, read as a `Variant`. One that could not be graded soundly is refused."""

import re
from collections.abc import Collection, Iterator
from itertools import permutations
from pathlib import Path

from msgspec.structs import replace

from grader.kinds.maze.comparison import heading_pattern, says_unsolvable
from grader.kinds.maze.model import MARKS, MOVE_NAMES, ORDER, STANDARD, Variant
from grader.lab.bad_values import bad_value, did_you_mean
from grader.lab.key_lines import Keys
from grader.support.text import squeeze

_MOVES = [name.lower() for name in MOVE_NAMES.values()]
_MARKS = ["open", "blocked", "visited", "exit", *_MOVES]  # in the order of MARKS
_TEXTS = ["before", "layer", "solution", "unsolvable"]
_MUST_DIFFER = {
    ("open", "blocked"): "a maze would show no walls",
    ("exit", "blocked"): "the exit would look like a wall",
    **{(move, plain): "the path would not show" for move in _MOVES for plain in ("open", "blocked")},
}
_MAX_TEXT = 100


def read_variant(path: Path, keys: Keys, table: object) -> Variant:
    """`keys` lead to the table in the file at `path`."""
    return _Reader(path).variant(keys, table)


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._written: dict[str, Keys] = {}  # where each name stands

    def variant(self, keys: Keys, table: object) -> Variant:
        parts = dict(self._entries(keys, table, ["order", "marks", "text"]))
        marks = dict(zip(_MARKS, MARKS, strict=True))
        for name, value in self._entries(self._written.get("marks", keys), parts.get("marks", {}), _MARKS):
            marks[name] = self._mark(name, value)
        for pair, harm in _MUST_DIFFER.items():
            if marks[pair[0]] == marks[pair[1]]:
                raise self._refusal(f"`{pair[0]}` and `{pair[1]}` cannot share a mark: {harm}.", *pair)
        texts = self._entries(self._written.get("text", keys), parts.get("text", {}), _TEXTS)
        variant = replace(
            STANDARD,
            order=self._order(parts.get("order", ORDER)),
            symbols="".join(marks.values()),
            **{name: self._text(name, value) for name, value in texts},
        )
        self._refuse_clashing_texts(variant)
        return variant

    def _refusal(self, problem: str, *names: str) -> Exception:
        """With the line of the first of the names that is written."""
        keys = next(self._written[name] for name in names if name in self._written)
        return bad_value(self._path, keys, problem)

    def _entries(self, keys: Keys, table: object, known: Collection[str]) -> Iterator[tuple[str, object]]:
        where, listed = ".".join(map(str, keys)), ", ".join(known)
        if not isinstance(table, dict):
            raise bad_value(self._path, keys, f"`{where}` must be a table. Its keys are {listed}.")
        for key, value in table.items():
            name = key.lower()
            if name not in known:
                advice = did_you_mean(name, known) or f" The keys there are {listed}."
                raise bad_value(self._path, (*keys, key), f"unknown key `{key}` in {where}.{advice}")
            if name in self._written:
                raise bad_value(self._path, (*keys, key), f"`{name}` is given twice in {where}.")
            self._written[name] = (*keys, key)
            yield name, value

    def _order(self, value: object) -> str:
        """Letters or the moves' names, in any case, in one string or a list."""
        typed = " ".join(map(str, value)) if isinstance(value, list) else str(value)
        order = re.sub(
            r"[\s,;>-]", "", re.sub("|".join(_MOVES), lambda name: name[0][0], typed.lower())
        ).upper()
        if sorted(order) != sorted(ORDER):
            rule = "L (left), R (right), U (up), D (down), O (out) and I (in)"
            raise self._refusal(f'`order` must have each of {rule} once, as in "{ORDER}".', "order")
        return order

    def _mark(self, name: str, value: object) -> str:
        if type(value) not in (str, int) or not re.fullmatch("[!-~]", str(value)):
            problem = f"the mark for `{name}` must be one letter, digit or sign of ASCII, and not a space."
            raise self._refusal(problem, name)
        return str(value)

    def _text(self, name: str, value: object) -> str:
        text = value.strip() if isinstance(value, str) else ""
        if not (0 < len(text) <= _MAX_TEXT and text.isprintable()):
            problem = f"the text `{name}` must be one line in quotes, of 1 to {_MAX_TEXT} characters."
            raise self._refusal(problem, name)
        if name != "layer":
            return text
        text = re.sub(r"\{\w*\}|%d", "{}", text)
        word, _, ending = (text if "{}" in text else f"{text} {{}}").partition("{}")
        if not word or re.search(r"[\d{}]", word + ending):
            problem = 'the text `layer` needs a word, then {} for the number, and no digit: "Level {}".'
            raise self._refusal(problem, name)
        return f"{word}{{}}{ending}"

    def _refuse_clashing_texts(self, variant: Variant) -> None:
        texts = {name: squeeze(getattr(variant, name)).replace("{}", "1") for name in _TEXTS}
        for name, text in texts.items():
            words = squeeze(variant.layer).partition("{}")[0] if name == "layer" else text
            if set(words) <= set(variant.symbols):
                problem = f"the text `{name}` is made of marks alone, so it would read as a row of the maze."
                raise self._refusal(problem, name, "marks")
            if name != "unsolvable" and says_unsolvable(text, variant):
                problem = f"the text `{name}` would read as the answer that there is no solution."
                raise self._refusal(problem, name, "unsolvable")
        for one, other in permutations(texts, 2):
            in_heading = other == "layer" and texts[one] in texts[other]
            has_heading = other == "layer" and re.search(heading_pattern(variant), texts[one])
            if texts[one] == texts[other] or in_heading or has_heading:
                raise self._refusal(f"the texts `{one}` and `{other}` could not be told apart.", one, other)
