"""The three sizes: where they are read, where they are passed on, and the loops that run over them."""

import re
from collections.abc import Iterator

from grader.analysis.name_lookup import Symbol
from grader.analysis.syntax import LOOPS, NAMES, Node
from grader.kinds.maze.known_mistakes import SIDES
from grader.kinds.maze.landmarks import Landmarks
from grader.kinds.maze.suspects.clue import Clue, words_of
from grader.model.results import Mistake

_NAMED = (r"h|heights?|rows?", r"w|widths?|col(umn)?s?", r"l|layers?|lays?|depth|levels?")
_NESTING = [2, 0, 1]  # of the file and the output: layer by layer, then row by row
_ROUNDS = 4  # through how many variables a size is followed


def first_line(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """The program was right with the first line rearranged, so reading it otherwise would mend it."""
    sizes = _sizes(code)
    named = [_side_named(size.name.text) for size in sizes]
    if mistake.mixups and sizes and named != [0, 1, 2]:
        size = next(size for size, pair in zip(sizes, mistake.mixups, strict=True) if pair[0] != pair[1])
        message = "The three sizes are read here. Compare their order with the first line of a maze file."
        yield Clue(size, message, f"Read them as {', '.join(SIDES)}.")


def mixed_up(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """The first value that runs along one side, and is put in a variable that is named for another."""
    sides = _sides(code)
    for side, size in enumerate(_sizes(code)):
        if _side_named(size.name.text) not in (side, None):
            yield Clue(
                size, "Compare this order with the first line of a maze file.", f"Read {', '.join(SIDES)}."
            )
            return
    for target, value in _copies(code):
        given, named = sides.get(_symbol(code, value)), _side_named(target.name)
        if given is not None and named not in (given, None):
            message = f"Look at which of the three sides `{value.text}` and `{target.name}` stand for."
            yield Clue(value, message, f"`{target.name}` is given the {SIDES[given]}.")
            return


def loops(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """Three nested loops that read or print the cells in another order than the file's."""
    sides = _sides(code)
    for outer in sorted((n for n in code.outline.nodes if n.type == "for_statement"), key=lambda n: n.start):
        nest = outer.find("for_statement")
        order = [sides.get(_symbol(code, _bound(loop))) for loop in nest]
        if (
            len(nest) == len(_NESTING)
            and nest[1].contains(nest[2])
            and set(order) == set(_NESTING)
            and order != _NESTING
        ):
            body = nest[2].part("body")
            if ">>" in body.text or "scanf" in body.text or "<<" in outer.text or "+=" in body.text:
                at = next(at for at, side in enumerate(order) if side != _NESTING[at])
                message = "Look at the order of these three loops, and at the size that each runs to."
                yield Clue(nest[at], message, "Nest them as layer, row, column.")


def _sizes(code: Landmarks) -> list[Node]:
    """The first three variables that a function reads outside any loop."""
    read: dict[Node, list[Node]] = {}
    for node in sorted(code.outline.nodes, key=lambda node: node.end):
        is_scan = node.type == "call_expression" and node.first.text.endswith("scanf")
        if (is_scan or node.operator == ">>") and not node.enclosing(*LOOPS):
            targets = (
                [given.first for given in node.arguments if given.operator == "&"] if is_scan else [node.last]
            )
            read.setdefault(node.enclosing("function_definition"), []).extend(targets)
    return next((targets[: len(SIDES)] for targets in read.values() if len(targets) >= len(SIDES)), [])


def _side_named(name: str) -> int | None:
    words = words_of(name)
    words = [word for word in words if len(word) > 1] or words
    found = [side for side, names in enumerate(_NAMED) if any(re.fullmatch(names, word) for word in words)]
    return found[0] if len(found) == 1 else None


def _symbol(code: Landmarks, node: Node) -> Symbol:
    if node.type == "parameter_declaration":  # `Maze maze(height, ...)`, misread as a declaration
        node = node.last
    plain = node.type in (*NAMES, "field_expression")
    return code.outline.types.meanings(node)[0] if plain else code.outline.names.top


def _bound(loop: Node) -> Node:
    return loop.part("condition").last


def _copies(code: Landmarks) -> list[tuple[Symbol, Node]]:
    """Each variable with a value that it is given. A loop's counter counts as a copy of its bound."""
    found = [(target, value) for target, value, _ in code.outline.bindings]
    for node in code.outline.nodes:
        if node.operator == "=":
            found.append((_symbol(code, node.first), node.last))
        elif node.type == "for_statement":
            found.append((_symbol(code, node.part("condition").first), _bound(node)))
    unpacked = [(t, v.first if v.type in ("argument_list", "initializer_list") else v) for t, v in found]
    return [(target, value) for target, value in unpacked if target.kind == "variable"]


def _sides(code: Landmarks) -> dict[Symbol, int]:
    """The side that each variable runs along, where all its values agree on one."""
    sides = {_symbol(code, size): {side} for side, size in enumerate(_sizes(code))}
    sides.pop(code.outline.names.top, None)
    copies = _copies(code)
    for target, value in copies * _ROUNDS:
        sides.setdefault(target, set()).update(sides.get(_symbol(code, value), ()))
    return {symbol: min(found) for symbol, found in sides.items() if len(found) == 1}
