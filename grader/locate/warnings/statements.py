"""Statements that run when they seem not to, or do not when they seem to."""

import re
from collections.abc import Iterator
from itertools import pairwise

from grader.analysis.outline import Outline
from grader.analysis.syntax import NOTHING, Node
from grader.locate.warnings.warning import JUMPS, CodeWarning, does_work, has_effect, quoted, statements
from grader.support.text import squeeze

_ON_PURPOSE = re.compile(r"fall|no break|intention|deliberate|on purpose", re.IGNORECASE)
_HEADS = {"if_statement": "if", "for_statement": "for", "for_range_loop": "for", "while_statement": "while"}


def statement_warnings(outline: Outline) -> Iterator[CodeWarning]:
    for node in outline.nodes:
        if node.type == "switch_statement":
            yield from _fall_through(node, outline)
        elif node.type == "compound_statement":
            for statement, following in pairwise(node.children):
                if statement.type in _HEADS:
                    yield from _empty_body(statement, following, outline)
                elif statement.type in JUMPS and _is_work(following, outline):
                    message = f"The line after this `{statement.tokens[0]}` can never run."
                    yield CodeWarning(statement, message, "Check the braces and the order.", certain=False)


def _is_work(statement: Node, outline: Outline) -> bool:
    return statement.type == "if_statement" or does_work(statement, outline)


def _empty_body(statement: Node, following: Node, outline: Outline) -> Iterator[CodeWarning]:
    while statement.part("alternative").first.type == "if_statement":
        statement = statement.part("alternative").first
    body, word = statement.part("consequence") or statement.part("body"), _HEADS[statement.type]
    if body.text != ";" or statement.part("alternative"):
        return
    if squeeze(body.line.text) not in squeeze(outline.place(body).source):
        return  # a macro that is switched off leaves a `;` too
    is_block = following.type == "compound_statement"
    looks_inside = _indent(following) > _indent(statement) or following.line is body.line
    tests_only = word == "if" and not has_effect(statement.part("condition"))
    works_alone = word == "while" and has_effect(statement.part("condition"))
    if is_block or tests_only or (looks_inside and not works_alone):
        message = f"The `;` after the parentheses ends this `{word}`. What follows is not part of it."
        yield CodeWarning(
            statement, message, "Remove that `;`.", certain=word == "if" and (is_block or looks_inside)
        )


def _indent(node: Node) -> int:
    return len(node.line.text) - len(node.line.text.lstrip())


def _fall_through(switch: Node, outline: Outline) -> Iterator[CodeWarning]:
    cases = [
        (case, statements(case)) for case in switch.part("body").children if case.type == "case_statement"
    ]
    cases = [(case, inside) for case, inside in cases if inside]
    closed = sum(inside[-1].type in JUMPS for _, inside in cases)
    for (case, inside), (following, after) in pairwise(cases):
        last, first = inside[-1].first, after[0].first
        if inside[-1].type != "expression_statement" or after[0].type != "expression_statement":
            continue
        target = _target(last)
        if not target or squeeze(target.text) != squeeze(_target(first).text) or last.text == first.text:
            continue
        lines = range(case.line.number, following.line.number + 1)
        if any(_ON_PURPOSE.search(outline.sources.place(case.line.file, n).source) for n in lines):
            continue
        reads_it = any(name.text == target.text for name in first.last.find(target.type))
        if last.operator == first.operator == "=" and not reads_it and not has_effect(first.last):
            effect, certain = (
                f"which overwrites {quoted(target)}",
                not (has_effect(target) or has_effect(last.last)),
            )
        elif last.operator != "=" and (closed > 1 or (len(cases) > 3 and _writes_text(last))):
            effect, certain = f"which also writes to {quoted(target)}", False
        else:
            continue
        message = f"This case runs on into the next one, {effect}."
        yield CodeWarning(inside[-1], message, "End the case with `break;`.", certain)


def _target(expression: Node) -> Node:
    """What an assignment changes, or a chain of `<<` or a method writes to."""
    if expression.type == "call_expression" and expression.first.type == "field_expression":
        return expression.first.first
    if expression.type in ("assignment_expression", "update_expression"):
        return expression.first
    node = expression
    while node.operator == "<<":
        node = node.first
    return NOTHING if node is expression else node


def _writes_text(expression: Node) -> bool:
    return expression.last.type in ("string_literal", "char_literal")
