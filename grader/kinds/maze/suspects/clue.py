"""What the rules find, and the small readings of source that they share."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from grader.analysis.syntax import Node
from grader.kinds.maze.model import DEAD_END, EXIT, MOVE_NAMES, OPEN, WALL, Variant

_WORDS = {
    **{name.lower(): move for move, name in MOVE_NAMES.items()},
    **dict.fromkeys(("open", "free", "empty", "unvisited"), OPEN),
    **dict.fromkeys(("blocked", "wall"), WALL),
    **dict.fromkeys(("visited", "seen", "tried", "dead", "deadend"), DEAD_END),
    **dict.fromkeys(("exit", "goal"), EXIT),
}


class Clue(NamedTuple):
    node: Node
    message: str  # what to look at, without the cure
    fix: str = ""


def words_of(name: str) -> list[str]:
    """`num` and `rows`, for `numRows` and `NUM_ROWS`."""
    return [word.lower() for word in re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def mark_named(node: Node, variant: Variant) -> str:
    """The mark that a name such as `Cell::Left` or `DEAD_END` stands for, or that a literal holds."""
    if node.type in ("char_literal", "string_literal"):
        meanings = variant.meanings(node.text[1:-1].strip())
        return meanings if len(meanings) == 1 else ""
    if not node.name.type.endswith("identifier"):
        return ""
    meant = {_WORDS[word] for word in words_of(node.name.text) if word in _WORDS}
    return meant.pop() if len(meant) == 1 else ""


def only(nodes: Iterable[Node]) -> list[Node]:
    """The first of them, if they all stand on one line."""
    found = list(nodes)
    return found[:1] if len({node.line for node in found}) == 1 else []


def bare(node: Node) -> Node:
    """An expression without the parentheses around it."""
    while node.type in ("parenthesized_expression", "condition_clause"):
        node = node.last
    return node
