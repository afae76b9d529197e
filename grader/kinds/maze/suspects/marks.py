"""Where the search leaves its marks, and where they become characters."""

import re
from collections.abc import Iterator

from grader.analysis.syntax import NOTHING, Node
from grader.kinds.maze.landmarks import Landmarks, statement_of
from grader.kinds.maze.model import DEAD_END, EXIT, MARK_NAMES, MARKS, OPEN, ORDER, WALL
from grader.kinds.maze.suspects.clue import Clue, bare, mark_named, only
from grader.kinds.maze.suspects.moves import exit_tests
from grader.model.results import Mistake

_MIN_TABLE = 4  # marks, for a string to count as a table of them


def misprinted(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    cells = _cell_literals(code)
    marks_at: dict[Node, list[str]] = {}
    for mark, printed in mistake.mixups:
        for node in _printing_of(code, cells, mark, printed.replace(mark + "/", "").replace("/" + mark, "")):
            marks_at.setdefault(node, []).append(mark)
    for node, marks in marks_at.items():
        what = MARK_NAMES[marks[0]] if len(marks) == 1 else "each kind of cell"
        fix = ", ".join(f"{MARK_NAMES[mark]} as {code.variant.printed(mark)}" for mark in marks)
        yield Clue(node, f"Look at which character {what} gets here.", f"Print {fix}.")


def _printing_of(code: Landmarks, cells: dict[Node, str], mark: str, printed: str) -> list[Node]:
    variant = code.variant
    holding = [node for node, text in cells.items() if printed and printed in text]
    tables = [node for node in cells if len(cells[node]) > 1 or _is_in_a_list(node)]
    if keyed := only(node for node in holding if _key_of(code, node) == mark):
        return keyed
    if holding and printed not in variant.symbols:
        return only(holding)
    constants = [
        node.text[1:-1]
        for node in code.outline.root.find("char_literal")
        if node.parent.type == "init_declarator"
    ]
    if any(variant.printed(mark) in text for text in [*cells.values(), *constants]):
        return only(node for node in tables if printed and _gives(code, cells, node, mark) == printed)
    # The right character is nowhere in the source.
    if tables or not cells:
        return only(node for node in holding if node in tables) or only(tables) or only(_raw_cells(code))
    if len(holding) > 1:  # one of the branches that print this character is its own
        own = [
            node
            for node in holding
            if variant.printed(_key_of(code, node)) == printed or _test_of(node).text == "0"
        ]
        return only(node for node in holding if own and node not in own)
    if holding and printed == variant.printed(OPEN):  # it is what a cell gets if no branch is for it
        return (
            []
            if _key_of(code, holding[0]) or _test_of(holding[0]) or holding[0] in _in_search(code)
            else holding
        )
    # A branch is missing. It belongs after the one for the mark before.
    before = only(node for node in cells if cells[node] == variant.symbols[MARKS.index(mark) - 1])
    return [node for node in before if not printed and node not in _in_search(code)]


def _is_in_a_list(literal: Node) -> bool:
    around = literal.parent
    return around.type == "initializer_list" and all(entry.type == literal.type for entry in around.children)


def _in_search(code: Landmarks) -> list[Node]:
    return code.in_search("char_literal", "string_literal")


def _cell_literals(code: Landmarks) -> dict[Node, str]:
    """Single characters, and tables of them."""

    def is_table(node: Node, text: str) -> bool:
        is_kept = node.parent.type in ("init_declarator", "subscript_expression", "field_declaration")
        is_like_marks = any(
            len(set(text.upper()).intersection(marks.upper())) >= _MIN_TABLE or text.startswith(marks[:2])
            for marks in (code.variant.symbols, MARKS)
        )
        return is_kept and is_like_marks and len(text) <= len(MARKS) + 2 and not re.match("[A-Z][a-z]", text)

    return {
        node: text
        for node, text in code.literals.items()
        if (len(text) == 1 or is_table(node, text))
        and not re.search(r"\b(f?open|getline|ignore)\b *\(", statement_of(node).text)
    }


def _test_of(literal: Node) -> Node:
    """The value that a cell must have for this literal to be chosen; or the constant that it is given to."""
    if literal.parent.type == "init_declarator":
        return literal.parent.first
    around = literal.enclosing("case_statement", "if_statement", "conditional_expression")
    if around.type == "case_statement":
        return around.part("value")
    test = bare(around.part("condition"))
    is_plain = around.part("consequence").contains(literal) and test.type != "call_expression"
    return (test.last if test.operator == "==" else test) if is_plain else NOTHING


def _key_of(code: Landmarks, literal: Node) -> str:
    return mark_named(_test_of(literal), code.variant)


def _gives(code: Landmarks, cells: dict[Node, str], entry: Node, mark: str) -> str:
    """What a table holds for a mark: at its place in the enum, or among the moves."""
    is_list = len(cells[entry]) == 1
    table = "".join(cells.get(node, "?") for node in entry.parent.children) if is_list else cells[entry]
    values = [found.node for found in code.outline.names.all("enumerator")]
    marks = [mark_named(value.name, code.variant) for value in values]
    if len(table) != len(marks) or any(value.part("value") for value in values):
        # Without an enum to go by, the table is taken to end with the moves.
        marks = ["" for _ in table[len(ORDER) :]] + list(ORDER)
    at = marks.index(mark) if mark in marks else len(table)
    return table[at : at + 1] if not is_list or entry in entry.parent.children[at : at + 1] else ""


def _raw_cells(code: Landmarks) -> Iterator[Node]:
    """Cells that are sent to a stream as they are."""
    for node in code.outline.nodes:
        if node.operator == "<<" and node.last.type == node.last.first.type == "subscript_expression":
            yield node.last


def _writes(code: Landmarks) -> dict[Node, str]:
    """The assignments in the search, and the mark that each gives, if its name tells."""
    found = {}
    for write in code.in_search("assignment_expression"):
        is_cell = write.first.type == "subscript_expression"
        numbered = {"0": OPEN, "1": WALL}.get(write.last.text, "") if is_cell else ""
        found[write] = mark_named(write.last, code.variant) or numbered
    setters = (
        call for call in code.in_search("call_expression") if call.parent.type == "expression_statement"
    )
    return found | {call: mark_named(call.arguments[-1], code.variant) for call in setters if call.arguments}


def reopened(code: Landmarks, mistake: Mistake, mark: str = OPEN) -> Iterator[Clue]:
    for write in only(write for write, given in _writes(code).items() if given == mark):
        yield Clue(
            write, "A cell is left with this value when it is a dead end. Look at the value.", "Use VISITED."
        )


def dead_end(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """The value that a dead end is given, or else the place where it should get one."""
    printed, calls, given = dict(mistake.mixups).get(DEAD_END), code.moves, set(_writes(code).values())
    meant = set(code.variant.meanings(printed or ""))
    if plain := meant & {OPEN, WALL} & given:
        yield from reopened(code, mistake, plain.pop())
    elif calls and (meant.intersection(ORDER) or (given.issuperset(ORDER) and DEAD_END not in given)):
        last = statement_of(calls[-1])
        end = last.enclosing("function_definition").part("body").last
        later = [write for write in _writes(code) if write.start > last.end]
        if not later and end.first.type == "false":
            message = "All six moves have failed here. Look at which value the cell is left with."
            yield Clue(end, message, "Mark the cell VISITED before this line.")


def misassigned(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """A move that is given another's mark, or an exit that is given none."""
    writes, order = _writes(code), code.variant.order
    arrows = [write for write, given in writes.items() if given and given in ORDER]
    for mark, printed in mistake.mixups:
        name = MARK_NAMES[mark]
        if mark in ORDER and len(arrows) == len(ORDER) and mark not in writes.values():
            write = arrows[order.index(mark)]
            others = [writes[other] for other in arrows if other is not write]
            if code.variant.printed(writes[write]) == printed and others == list(order.replace(mark, "")):
                yield Clue(write, f"It is the turn of {name} here. Look at the mark.", f"Mark it {name}.")
        for test in exit_tests(code) if mark == EXIT else ():
            if not any(test.part("consequence").contains(write) for write in writes):
                message = "The search has reached the exit here. Look at which value that cell is left with."
                end = [test, *test.part("consequence").find("return_statement")][-1]
                yield Clue(end, message, "Mark the cell EXIT before the return.")
