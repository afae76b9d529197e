"""Edits to comparisons and to the logic that joins them."""

import itertools
import re
from collections.abc import Iterator

from grader.analysis.syntax import Node
from grader.locate.edits.code import Code
from grader.locate.edits.edit import Edit, variant, within
from grader.locate.edits.values import other_values

_OTHER_COMPARISONS = {  # the likeliest first
    "<": ("<=", ">", ">=", "!="),
    "<=": ("<", ">=", ">", "=="),
    ">": (">=", "<", "<=", "!="),
    ">=": (">", "<=", "<", "=="),
    "==": ("!=", ">=", "<=", "<", ">"),
    "!=": ("==", "<", ">", ">=", "<="),
}
_OTHER_LOGIC = {"&&": "||", "||": "&&", "and": "or", "or": "and"}
_BOUNDS = {
    "||": ("{} < 0", "{} >= {}"),
    "&&": ("{} >= 0", "{} > 0", "{} < {}", "{} < {} - 1", "{} == {} - 1"),
}
_MAX_NAMES = 4


def condition_edits(code: Code) -> Iterator[Edit]:
    for node in code.find("binary_expression"):
        if node.operator in _OTHER_COMPARISONS:
            yield from _comparisons(code, node)
        elif node.operator in _OTHER_LOGIC and node.parent.operator not in _OTHER_LOGIC:
            yield from _logic(code, node)
    for node in code.find("unary_expression"):
        if node.operator in ("!", "not"):
            yield Edit((variant(node, "test", code.of(node.last)),), node.start, "condition", 1, ("!", ""))
    for node in code.find(
        "if_statement", "while_statement", "do_statement", "for_statement", "conditional_expression"
    ):
        test = node.part("condition")
        test = test.last if test.type in ("condition_clause", "parenthesized_expression") else test
        if test and test.type != "declaration":
            yield from _whole_test(code, test)
            yield from _missing_clauses(code, test) if node.type == "if_statement" else ()
    for node in code.find("return_statement"):
        if node.first.operator in (*_OTHER_LOGIC, *_OTHER_COMPARISONS, "!"):
            yield from _missing_clauses(code, node.first)
    for node in code.find("conditional_expression"):
        yes, no = node.part("consequence"), node.part("alternative")
        if yes and no:
            yield Edit(
                (within(code, node, "value", (yes, code.of(no)), (no, code.of(yes))),), yes.start, "choice", 2
            )


def _comparisons(code: Code, node: Node) -> Iterator[Edit]:
    sign = node.part("operator")
    values = other_values(code, node.last)
    unordered = values or node.last.type in ("char_literal", "string_literal", "null", "nullptr")
    for index, other in enumerate(_OTHER_COMPARISONS[sign.type][: 1 if unordered else None]):
        change = within(code, node, "test", (sign, other))
        yield Edit((change,), sign.start, "comparison", 3 if index else 1, (sign.type, other))
    if node.first.operator in ("<", "<=", ">", ">="):  # as in 0 <= x < n
        change = within(code, node, "test", (sign, f"&& {code.of(node.first.last)} {sign.type}"))
        yield Edit((change,), sign.start, "comparison", 1, ("chain", "&&"))
    for value in values if sign.type in ("==", "!=") else ():
        change = within(code, node, "test", (sign, _OTHER_COMPARISONS[sign.type][0]), (node.last, value))
        yield Edit((change,), sign.start, "comparison", 2, (sign.type + node.last.text, value))


def _clauses(node: Node) -> list[Node]:
    return [*_clauses(node.first), *_clauses(node.last)] if node.operator in _OTHER_LOGIC else [node]


def _logic(code: Code, node: Node) -> Iterator[Edit]:
    clauses = _clauses(node)
    signs = [
        part.part("operator")
        for part in node.find("binary_expression")
        if part.operator in _OTHER_LOGIC
        and not any(clause.contains(part.part("operator")) for clause in clauses)
    ]
    for some in ([[sign] for sign in signs] + [signs]) if len(signs) > 1 else [signs]:
        change = within(code, node, "test", *((sign, _OTHER_LOGIC[sign.type]) for sign in some))
        yield Edit((change,), min(sign.start for sign in some), "condition", 1, (some[0].type, "other"))
    if len({sign.type for sign in signs}) > 1:
        return
    texts, joint = list(map(code.of, clauses)), f" {node.operator} "
    for index, clause in enumerate(clauses):
        rest = texts[:index] + texts[index + 1 :]
        yield Edit((variant(node, "test", joint.join(rest)),), clause.start, "condition", 3)
        if rest != texts[:-1]:
            last = variant(node, "test", joint.join([*rest, texts[index]]))
            # An element that is read before its index is checked is a common slip.
            yield Edit((last,), clause.start, "order", 1 if clause.find("subscript_expression") else 2)
        if 0 < index < len(clauses) - 1:
            moved = [*texts[: index - 1], texts[index], texts[index - 1], *texts[index + 1 :]]
            yield Edit((variant(node, "test", joint.join(moved)),), clauses[index - 1].start, "order", 2)


def _whole_test(code: Code, test: Node) -> Iterator[Edit]:
    yield Edit((variant(test, "test", f"!({code.of(test)})"),), test.start, "condition", 3)
    signs = [node.part("operator") for node in test.find("assignment_expression") if node.operator == "="]
    for some in ([[sign] for sign in signs] + [signs]) if len(signs) > 1 else [signs] * len(signs):
        change = within(code, test, "test", *((sign, "==") for sign in some))
        yield Edit((change,), some[0].start, "comparison", 1)


def _missing_clauses(code: Code, test: Node) -> Iterator[Edit]:
    """One more bound, flag or value to compare with."""
    clauses = [
        clause.first if clause.type == "parenthesized_expression" else clause for clause in _clauses(test)
    ]
    comparisons = [clause for clause in clauses if clause.operator in _OTHER_COMPARISONS]
    joints = [test.operator] if test.operator in _BOUNDS else list(_BOUNDS)
    places = [v.name for v in code.integers(test) if v.is_local][:_MAX_NAMES]
    sizes = [v.name for v in code.integers(test) if not v.is_local][:_MAX_NAMES]
    added: list[tuple[str, str]] = []
    if sizes and any(
        clause.find("subscript_expression") or not other_values(code, clause.last) for clause in comparisons
    ):
        for joint, place, size in itertools.product(joints, places, sizes):
            added += [(joint, bound.format(place, size)) for bound in _BOUNDS[joint]]
    for clause in comparisons:
        joint = "||" if clause.operator == "==" else "&&"
        added += [
            (joint, within(code, clause, "test", (clause.last, v)).text)
            for v in other_values(code, clause.last)
        ]
    flags = [name for name, v in code.visible(test).items() if code.type_name(v) == "bool"][:_MAX_NAMES]
    for used in test.find("field_expression")[:1]:
        fields = code.symbol(used).nearest("class").own("variable")
        owner = used.text.removesuffix(used.name.text)
        flags += [owner + field.name for field in fields if code.type_name(field) == "bool"][:_MAX_NAMES]
    added += [(joint, sign + flag) for joint in joints for sign in ("", "!") for flag in flags]
    names = {name.text for name in test.find("identifier")}
    for joint, clause_text in dict.fromkeys(added):
        loose = test.operator in _OTHER_LOGIC and test.operator != joint
        rest = f"({code.of(test)})" if loose else code.of(test)
        # A bound guards what follows it, and a look at a cell needs the bounds before it.
        text = (
            f"{rest} {joint} {clause_text}"
            if "[" in clause_text or "." in clause_text
            else f"{clause_text} {joint} {rest}"
        )
        related = re.split(r"\W", clause_text.lstrip("!"))[0] in names
        yield Edit((variant(test, "test", text),), test.start, "condition", 2 if related else 3)
