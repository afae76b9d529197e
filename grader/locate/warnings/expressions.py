"""Expressions that compile, and do not mean what they seem to."""

import re
from collections.abc import Iterator

from grader.analysis.outline import Outline
from grader.analysis.syntax import Node
from grader.locate.warnings.warning import (
    CodeWarning,
    bare,
    calls_own_function,
    has_effect,
    is_constant,
    quoted,
    wrapped,
    written_type,
)
from grader.support.text import squeeze

_LOGIC = {"&&": "&&", "and": "&&", "||": "||", "or": "||"}
_ORDER = ("<", "<=", ">", ">=")
_COMPARISONS = ("==", "!=", *_ORDER)


def expression_warnings(outline: Outline) -> Iterator[CodeWarning]:
    for node in outline.nodes:
        if node.type == "assignment_expression" and node.operator == "=":
            yield from _assignment_as_test(node, outline)
        elif node.type == "char_literal" and re.fullmatch(r"'( [^\\]|[^\\] |/[nt])'", node.text):
            message = f"{quoted(node)} holds two characters, so it is a large number, not text."
            cure = "Write a backslash." if "/" in node.text[1] else "Use double quotation marks."
            yield CodeWarning(node, message, cure, certain=node.parent.operator == "<<")
        elif node.type == "binary_expression" and not outline.callees.get(node):
            yield from _no_effect(node, outline)
            if node.operator == "+":
                yield from _addition_to_text(node, outline)
            elif node.operator in _COMPARISONS:
                yield from _comparison(node, outline)
            elif (
                node.operator in _LOGIC and _LOGIC.get(wrapped(node).parent.operator) != _LOGIC[node.operator]
            ):
                yield from _joined_tests(node, outline)


def _assignment_as_test(node: Node, outline: Outline) -> Iterator[CodeWarning]:
    test = wrapped(node)
    while test.parent.operator in (*_LOGIC, "!"):
        test = wrapped(test.parent)
    user = test.parent.parent if test.parent.type == "condition_clause" else test.parent
    if bare(user.part("condition")) is not bare(test) or user.type == "switch_statement":
        return
    target, value = node.first, node.last
    while value.operator in _LOGIC:  # `row = 0 && col == 0` assigns all that follows
        value = value.first
    alone = bare(test) is node
    if has_effect(value) or has_effect(target) or (not alone and calls_own_function(test, outline)):
        return  # `while (c = next())`, and `(cell = LEFT) && search()`
    constant = is_constant(value, outline)
    if not constant:
        kind, names = written_type(target, outline), {name.text for name in value.find("identifier")}
        in_loop = user.type != "if_statement" and alone
        if kind in ("", "bool") or target.text in names or in_loop or (alone and wrapped(node) is not node):
            return  # a pointer or a flag that is set and tested, or double parentheses, which show intent
    message = f"This condition does not compare: it changes {quoted(target)}."
    yield CodeWarning(node, message, "Write `==` for `=`.", certain=constant and alone)


def _no_effect(node: Node, outline: Outline) -> Iterator[CodeWarning]:
    stands_alone = node.parent.type == "expression_statement" or node.parent.part("update") is node
    if not stands_alone or node.operator not in ("==", "!=", "+", "-"):
        return
    if any(function.name == f"operator{node.operator}" for function in outline.functions):
        return
    does, meant = ("compares", "=") if "=" in node.operator else ("computes a value", f"{node.operator}=")
    message = f"This only {does}, and the result is thrown away. {quoted(node.first)} does not change."
    yield CodeWarning(node, message, f"Write `{meant}` for `{node.operator}`.")


def _addition_to_text(node: Node, outline: Outline) -> Iterator[CodeWarning]:
    text, other = sorted(map(bare, node.children), key=lambda side: side.type != "string_literal")[:2]
    kind, user = written_type(other, outline), wrapped(node).parent
    fix = "Write the parts one by one with `<<`, or make one of them a `std::string`."
    if text.type == "string_literal" and kind not in ("", "bool") and user.type != "pointer_expression":
        message = (
            f"This `+` does not join. It skips that many characters of {quoted(text)}, even past its end."
        )
        is_label = bool(re.fullmatch(r'"(\\n)?[A-Za-z]+( [A-Za-z]+)?[ :=#]+"', text.text))
        if is_label or kind == "char" or text.text in ('""', '" "'):
            yield CodeWarning(node, message, fix, certain=is_label or other.type == "char_literal")
    spaced = {text.text, other.text} & {"' '", r"'\n'"} and kind == written_type(text, outline) == "char"
    if spaced and user.operator in ("<<", "+=") and not written_type(user.first, outline):
        message = "This `+` does not join the two characters. It adds up their codes."
        yield CodeWarning(node, message, fix, certain=False)


def _comparison(node: Node, outline: Outline) -> Iterator[CodeWarning]:
    left, right = node.first, node.last
    chained = {left.operator, node.operator}
    if left.type == "binary_expression" and written_type(right, outline) not in ("", "bool"):
        numbers = all(written_type(side, outline) not in ("", "bool") for side in left.children)
        if numbers and (chained <= set(_ORDER) or chained == {"=="}):
            message = f"This compares the answer of {quoted(left)}, which is 0 or 1, with {quoted(right)}."
            yield CodeWarning(node, message, "Write two comparisons, joined by `&&`.", "==" not in chained)
    elif squeeze(left.text) == squeeze(right.text) and not has_effect(left):
        if written_type(left, outline) == "int" and not is_constant(left, outline):
            yield CodeWarning(node, f"This compares {quoted(left)} with itself.", certain=False)
    elif node.operator == ">=" and right.text == "0" and node.parent.part("condition") is node:
        kind, body = written_type(left, outline), node.parent.part("body")
        if re.search("unsigned|size_t", kind) and not body.find("break_statement", "return_statement"):
            message = f"{quoted(left)} is unsigned and never below 0, so this loop does not end."
            yield CodeWarning(node, message, "Make it an `int`.", certain=False)


def _joined_tests(node: Node, outline: Outline) -> Iterator[CodeWarning]:
    logic, tests, pending = _LOGIC[node.operator], [], [node]
    while pending:
        part = bare(pending.pop())
        if _LOGIC.get(part.operator) == logic:
            pending += part.children[::-1]
        else:
            tests.append(part)
    if any(map(has_effect, tests)):
        return
    seen, compared = set[str](), dict[str, Node]()
    clashing, outcome, meant = ("!=", "true", "&&") if logic == "||" else ("==", "false", "||")
    for before, test in zip([node, *tests], tests, strict=False):
        if is_constant(test, outline):
            if before.operator in ("==", "!=") and _are_alike(before.last, test, outline):
                message = f"{quoted(test)} stands alone here. It is not compared with {quoted(before.first)}."
                yield CodeWarning(
                    test, message, f"Write `{before.first.text} {before.operator} {test.text}`."
                )
            continue
        if squeeze(test.text) in seen:
            yield CodeWarning(test, f"This condition tests {quoted(test)} twice.", certain=False)
        elif test.operator == clashing and is_constant(test.last, outline):
            first = compared.setdefault(squeeze(test.first.text), test)
            if first is not test and _are_alike(first.last, test.last, outline):
                message = f"{quoted(first)} {logic} {quoted(test)} is always {outcome}."
                yield CodeWarning(test, message, f"Check the names, or write `{meant}`.", certain=False)
        seen.add(squeeze(test.text))


def _are_alike(first: Node, second: Node, outline: Outline) -> bool:
    """Two characters, two numbers or two values of one enum, and so not a switch such as DEBUG."""
    if first.type != second.type or first.type in ("true", "false"):
        return False
    if first.type.endswith("_literal"):
        return first.type == "char_literal" or second.text not in ("0", "1") or second.parent.operator == "=="
    one, other = (outline.types.meanings(node)[0] for node in (first, second))
    return one.kind == other.kind == "enumerator" and one.parent is other.parent
