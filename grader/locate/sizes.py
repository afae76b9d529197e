"""Compares the bounds of loops and the lengths of arrays, whatever names the same size goes by."""

from grader.analysis.blocks import Blocks
from grader.analysis.expression_types import BUILT_IN
from grader.analysis.name_lookup import Symbol
from grader.analysis.syntax import NOTHING, Node

_STEP = {"+": 1, "-": -1}


def variables(blocks: Blocks, node: Node) -> list[Symbol]:
    meanings = (blocks.types.meanings(name)[0] for name in node.find("identifier", "field_identifier"))
    return [symbol for symbol in meanings if symbol.kind == "variable"]


def same_size(blocks: Blocks, one: Node, other: Node) -> bool:
    """Whether both come from the same numbers, as a parameter and the member that it sets do."""

    def numbers(node: Node) -> set[Symbol]:
        symbols = (origin for origin in blocks.origins(node) if isinstance(origin, Symbol))
        return {s for s in symbols if s.kind == "variable" and blocks.types.of(s) == BUILT_IN}

    ours, theirs = numbers(one), numbers(other)
    return bool(ours & theirs) if ours or theirs else one.text == other.text


def offset(node: Node) -> int:
    """The -1 of `n - 1`."""
    constant = node.operator in _STEP and node.type == "binary_expression" and node.last.text.isdecimal()
    return _STEP[node.operator] * int(node.last.text[:9]) if constant else 0


def loops_around(node: Node) -> list[Node]:
    """The innermost first."""
    loop = node.enclosing("for_statement", "while_statement")
    return [loop, *loops_around(loop)] if loop else []


def test_of(loop: Node) -> Node:
    test = loop.part("condition")
    test = test.last if test.type == "condition_clause" else test
    return test if test.operator in ("<", "<=", ">", ">=", "!=") else NOTHING


def loop_over(blocks: Blocks, index: Node) -> Node:
    """The innermost loop that counts a variable of this index."""
    used = set(variables(blocks, index))
    return next(
        (loop for loop in loops_around(index) if used & set(variables(blocks, test_of(loop).first))), NOTHING
    )


def start_of(loop: Node) -> Node:
    start = loop.part("initializer")
    return start.part("declarator").part("value") or start.part("right")


def counts_up(loop: Node) -> bool:
    return test_of(loop).operator not in (">", ">=")


def limit_of(loop: Node) -> Node:
    """The expression that says how high it counts."""
    return test_of(loop).last if counts_up(loop) else start_of(loop)


def excess(loop: Node) -> int:
    """0 for a loop whose highest value is `n - 1`, and 1 for one that reaches `n`."""
    return offset(limit_of(loop)) + (test_of(loop).operator not in ("<", "!="))


def lowest(loop: Node) -> int | None:
    end = start_of(loop) if counts_up(loop) else test_of(loop).last
    plain = end.text.removeprefix("-").isdecimal()
    return int(end.text[:9]) + (test_of(loop).operator == ">") if plain else None


def header(loop: Node) -> str:
    return loop.text[: loop.part("body").start - loop.start].strip()
