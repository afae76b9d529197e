"""Edits to one name, number, character, string or sum."""

import difflib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.analysis.name_lookup import Symbol
from grader.analysis.syntax import Node
from grader.locate.edits.code import LITERALS, Code
from grader.locate.edits.edit import Edit, Site, Variant, variant, within

_MAX_MARKS, _MAX_PHRASES, _MAX_NAMES = 16, 4, 12
_SUBJECTS = {"'": "character", '"': "text"}
_OTHER_SIGNS = {"+": "-*", "-": "+", "*": "+", "/": "%*", "%": "/"}
_TAKES_ANY_NUMBER = ("argument_list", "subscript_argument_list", "new_declarator", "init_declarator")
_PIECE = re.compile(r"\\.|%\w+|([^\\%\s](?:[^\\%]*[^\\%\s])?)")  # between escapes, formats and spaces


class Words:
    """The single characters and the fixed phrases of the right answers."""

    def __init__(self, answers: Sequence[str]) -> None:
        lines = dict.fromkeys(line for answer in answers for line in answer[:20_000].splitlines())
        words = {word for line in lines for word in line.split() if len(word) == 1 and not word.isdigit()}
        self.marks = sorted(words - set("\\'\""))[:_MAX_MARKS]
        parts = (part.strip() for line in lines for part in re.split(r'[\d\\"]+', line))
        self.phrases = list(dict.fromkeys(part for part in parts if re.search("[A-Za-z][a-z]", part)))[:200]


def value_edits(code: Code, words: Words) -> Iterator[Edit]:
    uses: dict[Symbol | str, list[Node]] = defaultdict(list)
    for node in code.find("identifier", "qualified_identifier", "field_expression"):
        if _is_a_use(code, node):
            symbol = code.symbol(node)
            uses[node.text if node.text in code.macros else symbol].append(node)
            yield from (
                _named_values(code, node) if other_values(code, node) else _variables(code, node, symbol)
            )
    defining = set()
    for used, nodes in uses.items():
        if isinstance(used, str):
            yield from _constants(code, *code.macros[used].span(2), nodes, words)
        elif used.kind == "variable" and (code.is_named_value(used) or code.outline.types.of(used).is_array):
            value = code.outline.types.initial(used)
            if value.type in LITERALS:
                defining.add(value)
                yield from _constants(code, value.start, value.end, nodes, words)
    for node in code.find(*LITERALS, "true", "false"):
        if node not in defining and not (node.type == "string_literal" and _fills_an_array(node)):
            yield from _literals(code, node, words)
    for node in code.find("binary_expression", "update_expression", "new_expression"):
        yield from _arithmetic(code, node)
    for node in code.find("call_expression", "subscript_expression"):
        yield from _reordered(code, node)


def other_values(code: Code, node: Node) -> list[str]:
    """If the node names one of a family of constants, such as an enum, then the others."""
    if macro := code.macros.get(node.text):
        first = macro[2][0]
        family = [n for n, m in code.macros.items() if m[2][0] == first or (m[2][0] + first).isdigit()]
    elif node.type in ("identifier", "qualified_identifier") and code.is_named_value(code.symbol(node)):
        symbol = code.symbol(node)
        relatives = symbol.parent.own(symbol.kind) if symbol.parent else []
        scope = node.text.removesuffix(symbol.name)
        family = [
            scope + other.name
            for other in relatives
            if code.is_named_value(other)
            and code.type_name(other) == code.type_name(symbol)
            and (other.is_in("class", "enum") or other.node.start < node.start)
        ]
    else:
        return []
    return [name for name in family if name != node.text][:_MAX_MARKS]


def _is_a_use(code: Code, node: Node) -> bool:
    parent = node.parent
    is_a_part = parent.type in ("qualified_identifier", "lambda_capture_specifier")
    return not is_a_part and node not in code.outline.names.declared and parent.part("function") is not node


def _fills_an_array(node: Node) -> bool:
    return bool(node.enclosing("init_declarator").part("declarator").type == "array_declarator") and (
        node.parent.type == "init_declarator"
    )


def _token(node: Node, new: str, subject: str, rarity: int) -> Edit:
    return Edit((variant(node, "value", new),), node.start, subject, rarity, (node.text, new))


def _as_value(code: Code, node: Node, text: str) -> Variant:
    return variant(node, "array" if code.outline.types.of(node).is_array else "value", text)


def _named_values(code: Code, node: Node) -> Iterator[Edit]:
    for other in other_values(code, node):
        yield _token(node, other, "value", 2)
    if code.type_name(code.symbol(node)) == "int" and not _is_written(code, node):
        yield from (_token(node, other.name, "value", 4) for other in code.integers(node)[:_MAX_NAMES])


def _variables(code: Code, node: Node, symbol: Symbol) -> Iterator[Edit]:
    if symbol.kind != "variable":
        return
    kind, written = code.type_name(symbol), _is_written(code, node)
    if node.type == "identifier":
        others, prefix = list(code.visible(node).values()), ""
        member = code.function(node).nearest("class").own("variable", symbol.name)
        allowed = not (node.enclosing("field_initializer") or (written and _is_const_method(code, node)))
        if allowed and member and member[0] is not symbol and code.type_name(member[0]) == kind:
            change = variant(node, "value", f"this->{symbol.name}")
            yield Edit((change,), node.start, "name", 1, (_role(node), "this->"))
    else:
        others, prefix = symbol.nearest("class").own("variable"), node.text.removesuffix(symbol.name)
    for other in [v for v in others if v is not symbol and code.type_name(v) == kind][:_MAX_NAMES]:
        fixed = other.is_constant or (other.is_in("class") and _is_const_method(code, node))
        alike = other.written_type.text == symbol.written_type.text and not fixed
        if (alike or not written) and not code.is_named_value(other) and kind != "auto":
            change, rarity = (
                _as_value(code, node, prefix + other.name),
                2 if other.parent is symbol.parent else 3,
            )
            yield Edit((change,), node.start, "name", rarity, (node.text, change.text))
    if kind == "int" and not written and not _is_in_a_sum(node):
        loose = node.parent.type in _TAKES_ANY_NUMBER or node.parent.operator in ("<<", "=", "==", "!=")
        for step in ("+ 1", "- 1"):
            text = f"{node.text} {step}" if loose else f"({node.text} {step})"
            change = variant(node, "value", text)
            yield Edit((change,), node.start, "value", 2 if loose else 4, (_role(node), step))
        if node.parent.type in _TAKES_ANY_NUMBER:
            yield _token(node, "0", "value", 4)
    if kind == "char" and not written and node.parent.type == "argument_list":
        yield _token(node, f"char({node.text} - '0')", "value", 2)


def _role(node: Node) -> str:
    """The same for the places where one slip is likely to recur."""
    return f"{node.parent.type} {node.parent.operator} {node.parent.first is node}"


def _is_in_a_sum(node: Node) -> bool:
    return node.parent.operator in ("+", "-") and node.parent.last.type == "number_literal"


def _is_const_method(code: Code, node: Node) -> bool:
    return any(part.has_word("const") for part in code.function(node).declarator.declarators())


def _is_written(code: Code, node: Node) -> bool:
    """Whether it may be changed here, so that only another variable of its very type will do."""
    parent = node.parent
    if parent.type == "argument_list":
        index, callees = parent.children.index(node), code.outline.callees.get(parent.parent, [])
        given = [callee.parameters[index] for callee in callees if index < len(callee.parameters)]
        return any(p.declarator.type == "reference_declarator" and not p.is_constant for p in given) or (
            not callees and (code.type_name(code.symbol(node)) != "int" or "swap" in parent.parent.first.text)
        )
    changes = parent.type == "update_expression" or parent.operator == ">>"
    binds = parent.type == "init_declarator" and parent.part("declarator").type == "reference_declarator"
    is_target = parent.type == "assignment_expression" and parent.first is node
    return changes or binds or is_target or (parent.type == "pointer_expression" and parent.operator == "&")


def _literals(code: Code, node: Node, words: Words) -> Iterator[Edit]:
    text = code.of(node)
    for new in _other_literals(text, words):
        yield _token(node, new, _SUBJECTS.get(text[0], "value"), 3 if text.isdigit() and new[0] == "'" else 1)
    if text.isdigit() and int(text) > 1 and node.parent.type != "initializer_list":
        yield from (_token(node, other.name, "number", 2) for other in code.integers(node)[:_MAX_NAMES])


def _constants(code: Code, start: int, end: int, uses: list[Node], words: Words) -> Iterator[Edit]:
    """A constant's definition cannot hold a switch, so its uses imitate the change."""
    text = code.typed[start:end]
    for new in _other_literals(text, words):
        everywhere = tuple(_as_value(code, use, new) for use in uses if use.parent.type != "field_expression")
        patch = Variant(Site(start, end, "value"), new)
        if everywhere:
            yield Edit(everywhere, start, _SUBJECTS.get(text[0], "value"), 1, patches=(patch,))


def _other_literals(text: str, words: Words) -> list[str]:
    if text in ("true", "false"):
        return ["true" if text == "false" else "false"]
    if re.fullmatch(r"-?\d{1,9}", text):
        number = int(text)
        others = [str(other) for other in (number + 1, number - 1, 0, 1, -number)]
        others += [f"'{number}'"] * (number in (0, 1))
    elif text[0] == "'":
        others = [f"'{mark}'" for mark in (*words.marks, "0", "1", " ", "\\n")]
        others += [f"char({text[1]})"] * text[1].isdigit()
    elif text[0] == '"':
        pieces = [piece.span(1) for piece in _PIECE.finditer(text, 1, len(text) - 1) if piece[1]][:4]
        others = [text[:a] + other + text[b:] for a, b in pieces for other in _other_texts(text[a:b], words)]
    else:
        others = []
    return [other for other in dict.fromkeys(others) if other != text]


def _other_texts(text: str, words: Words) -> Iterator[str]:
    if len(text) == 1:
        yield from (*words.marks, "0", "1", "")
        return
    yield from difflib.get_close_matches(text, words.phrases, _MAX_PHRASES, 0.25)
    if len(text) <= _MAX_MARKS and 2 * sum(mark in words.marks for mark in text) > len(text):  # a table
        for index, mark in itertools.product(range(len(text)), words.marks):
            yield text[:index] + mark + text[index + 1 :]
        for a, b in itertools.combinations(dict.fromkeys(text), 2):
            yield text.translate(str.maketrans(a + b, b + a))


def _arithmetic(code: Code, node: Node) -> Iterator[Edit]:
    sign = node.part("operator")
    if node.type == "new_expression":
        if len(node.arguments) == 1 and node.part("type").type == "primitive_type":
            change = within(code, node, "value", (node.part("arguments"), f"[{code.of(node.arguments[0])}]"))
            yield Edit((change,), node.part("arguments").start, "`new`", 1)
    elif node.type == "update_expression":
        name, other = code.of(node.part("argument")), "--" if sign.type == "++" else "++"
        yield Edit((within(code, node, "value", (sign, other)),), sign.start, "step", 2, (sign.type, other))
        if node.parent.type not in ("expression_statement", "for_statement", "comma_expression"):
            change = variant(node, "value", f"({name} {sign.type[0]} 1)")
            yield Edit((change,), sign.start, "step", 1, ("step", "sum"))
    elif sign.type in _OTHER_SIGNS and is_arithmetic(code, node):
        for other in _OTHER_SIGNS[sign.type]:
            change = within(code, node, "value", (sign, other))
            yield Edit((change,), sign.start, "sign", 1 if other in "+-" else 3, (sign.type, other))
        if node.last.type == "number_literal":
            change = variant(node, "value", code.of(node.first))
            yield Edit((change,), sign.start, "number", 2, (sign.type + node.last.text, ""))


def _reordered(code: Code, node: Node) -> Iterator[Edit]:
    """Three neighbouring arguments or indexes in another order."""
    parts, inner = node.arguments, node
    is_whole = not (node.parent.type == "subscript_expression" and node.parent.first is node)
    while is_whole and inner.type == "subscript_expression":
        parts, inner = [*inner.part("indices").children, *parts], inner.first
    plain = [
        part
        for part in parts
        if is_arithmetic(code, part) and not (_is_written(code, part) or other_values(code, part))
    ][:3]
    for order in list(itertools.permutations(plain))[1:]:
        change = within(code, node, "value", *zip(plain, map(code.of, order), strict=True))
        first = next(old for old, new in zip(plain, order, strict=True) if old is not new)
        if change.text != code.of(node):
            slip = (node.type, str(list(map(plain.index, order))))
            yield Edit((change,), first.start, "order", 1 if node.arguments else 2, slip)


def is_arithmetic(code: Code, node: Node) -> bool:
    """Not a sum of strings, nor of a pointer and a number."""
    if node.type in ("binary_expression", "parenthesized_expression"):
        return all(is_arithmetic(code, child) for child in node.children)
    kind = code.outline.types.of(node)
    is_std = kind.base.kind == "std" and kind.base.name != "size_t"
    return node.type != "string_literal" and not (
        kind.levels or is_std or kind.base.kind in ("class", "enum")
    )
