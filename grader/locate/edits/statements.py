"""Edits that drop, move, exchange or rewrite whole statements."""

import itertools
import re
from collections.abc import Iterator

from grader.analysis.name_lookup import DESTRUCTOR, Symbol
from grader.analysis.syntax import NOTHING, Node
from grader.locate.edits.code import Code
from grader.locate.edits.edit import Edit, Site, Variant, variant, within
from grader.locate.edits.gaps import BLOCKS, MAX_COPIED, SCREEN, STATEMENTS, Gap, gaps_by_function
from grader.locate.edits.values import is_arithmetic

_NEAR = 3  # gaps


def statement_edits(code: Code) -> Iterator[Edit]:
    statements = code.find(*STATEMENTS)
    for node in statements:
        yield Edit((_dropped(node),), node.start, "statement", 3)
        yield from _rewritten(code, node)
        if node.parent.type in BLOCKS:
            yield from _joined(code, node)
    for gaps in gaps_by_function(code).values():
        for index, gap in enumerate(gaps):
            if gap.before.type in STATEMENTS and len(gap.before.text) < MAX_COPIED:
                yield from _moved(code, gap.before, gaps, index)
    for block in code.find(*BLOCKS):
        yield from _exchanged(code, block)
    yield from _declarations(code)


def _dropped(node: Node) -> Variant:
    return variant(node, "statement", "" if node.parent.type in BLOCKS else ";")


def _rewritten(code: Code, node: Node) -> Iterator[Edit]:
    def edit(text: str, at: Node, subject: str, rarity: int, slip: str) -> Edit:
        return Edit((variant(node, "statement", text),), at.start, subject, rarity, (slip, "rewritten"))

    def with_part(part: Node, text: str) -> str:
        return within(code, node, "statement", (part, text)).text

    value, sign = node.first, node.first.part("operator")
    returns_bool = code.function(node).written_type.text == "bool"
    callees = code.outline.callees.get(value, [])
    if returns_bool and callees and all(callee.written_type.text == "bool" for callee in callees):
        yield edit(f"if ({code.of(value)}) return true;", node, "call", 1, f"{node.type} if")
        if node.type == "expression_statement":
            yield edit(f"return {code.of(node)}", node, "call", 1, "return")
    if node.type == "for_statement":
        inner = node.part("body")
        inner = inner.first if inner.type == "compound_statement" and len(inner.children) == 1 else inner
        if inner.type == "for_statement" and len(node.text) < 2 * MAX_COPIED:
            yield from _loops_exchanged(code, node, inner)
    if node.type == "if_statement" and node.parent.type in BLOCKS and len(node.text) < 6 * MAX_COPIED:
        yield from _without_else(code, node)
    if node.type != "expression_statement":
        return
    for name, flag in code.visible(node).items():
        if code.type_name(flag) == "bool" and value.type == "assignment_expression":
            for test in (name, f"!{name}"):
                yield edit(f"{{ if ({test}) {code.of(node)} }}", node, "statement", 3, test)
    if sign.type == "+=" and code.type_name(code.symbol(value.first)) == "string":
        yield from (
            edit(with_part(part, text), part, "value", 2, "number")
            for part, text in _as_text(code, value.last)
        )
    if value.type == "delete_expression":
        brackets = "" if "[" in value.tokens else "[]"
        yield edit(f"delete{brackets} {code.of(value.last)};", node, "`delete`", 1, f"delete{brackets}")
    elif sign.type in ("==", "+=") or (
        sign.type == "=" and code.type_name(code.symbol(value.first)) == "string"
    ):
        yield edit(with_part(sign, "+=" if sign.type == "=" else "="), sign, "assignment", 1, sign.type)
    elif sign.type == "=" and value.last.type == "identifier" and code.symbol(value.last).kind == "variable":
        source = code.symbol(value.last)
        if not source.is_constant and code.type_name(source) == code.type_name(code.symbol(value.first)):
            yield edit(f"{code.of(value.last)} = {code.of(value.first)};", sign, "assignment", 1, "=")
    while value.operator == "<<":
        if value.last.type == "subscript_expression" and is_arithmetic(code, value.last):
            yield edit(with_part(value.last, f"char({code.of(value.last)})"), value.last, "value", 2, "char")
        value = value.first
    if SCREEN.fullmatch(value.text) and value is not node.first:
        for name, symbol in code.visible(node).items():
            if re.search("o.*stream|^fstream|^stringstream", code.type_name(symbol)):
                yield edit(with_part(value, name), value, "stream", 1, name)


def _as_text(code: Code, value: Node) -> Iterator[tuple[Node, str]]:
    """A number that is added to a string, where its digits were meant."""
    if value.operator == "+" and value.first.type == "string_literal":
        value = value.last
    names = [code.type_name(code.symbol(name)) for name in value.find("identifier")]
    if set(names) == {"int"} and not value.find("string_literal", "char_literal"):
        yield value, f"std::to_string({code.of(value)})"


def _without_else(code: Code, first: Node) -> Iterator[Edit]:
    """A chain of `else if` where each test should be made."""
    clauses, node = [], first
    while (clause := node.part("alternative")).last.type == "if_statement":
        clauses.append(clause)
        node = clause.last
    for some in [clauses] * (len(clauses) > 1) + [[clause] for clause in clauses[:6]]:
        text = code.of(first)
        for clause in some[::-1]:
            text = text[: clause.start - first.start] + text[clause.last.start - first.start :]
        yield Edit((variant(first, "statement", text),), some[0].start, "`else`", 2 if len(some) > 1 else 3)


def _loops_exchanged(code: Code, outer: Node, inner: Node) -> Iterator[Edit]:
    """The outer loop's head in each of the places further in, and the reverse."""
    loops = [outer, inner]
    third = inner.part("body")
    third = third.first if third.type == "compound_statement" and len(third.children) == 1 else third
    loops += [third] * (third.type == "for_statement")
    heads = [code.text[loop.start : loop.part("body").start] for loop in loops]
    for order in itertools.permutations(heads):
        if order[0] != heads[0]:
            text = code.of(outer)
            for loop, head in zip(loops[::-1], order[::-1], strict=True):
                text = text[: loop.start - outer.start] + head + text[loop.part("body").start - outer.start :]
            yield Edit((variant(outer, "statement", text),), outer.start, "order", 1)


def _joined(code: Code, node: Node) -> Iterator[Edit]:
    """The next statement belongs in this one: braces or an `else` are missing, or a `;` is stray."""
    siblings = node.parent.children
    following = next(iter(siblings[siblings.index(node) + 1 :]), NOTHING)
    if following.type not in (*STATEMENTS, "compound_statement") or len(following.text) > 2 * MAX_COPIED:
        return
    last = node
    while last.part("alternative").last.type == "if_statement":
        last = last.part("alternative").last
    body = last.part("alternative").last or last.part("consequence") or last.part("body")
    if body.type in STATEMENTS:
        text = code.of(following) if body.text == ";" else f"{{ {code.of(body)} {code.of(following)} }}"
        yield Edit((variant(body, "statement", text), _dropped(following)), body.start, "statement", 2)
    if last.type == "if_statement" and not last.part("alternative") and len(node.text) < 2 * MAX_COPIED:
        joined = variant(node, "statement", f"{code.of(node)} else {code.of(following)}")
        yield Edit((joined, _dropped(following)), following.start, "statement", 3)


def _moved(code: Code, node: Node, gaps: list[Gap], index: int) -> Iterator[Edit]:
    """`gaps[index]` follows the statement. One that holds others is only moved within its block."""
    outside = [gap for gap in gaps if gap.before is not node and not node.start < gap.offset < node.end]
    before = [gap for gap in outside if gap.offset <= node.start][:-1]
    after = [gap for gap in outside if gap.offset >= node.end]
    simple = node.type in ("expression_statement", "return_statement")
    for gap in before[-_NEAR:] + after[:_NEAR]:
        same_block = gap.block is gaps[index].block
        if same_block and node.type == "return_statement" and not gaps[index].after:
            continue  # it would only cut off what follows
        if (simple or same_block) and gap.can_hold(code, node):
            yield Edit((_dropped(node), gap.filled(code.of(node))), node.start, "statement's place", 3)
            if node.type == "expression_statement":
                yield gap.edit(code.of(node), 4)


def _exchanged(code: Code, block: Node) -> Iterator[Edit]:
    """Two statements of one shape, or two such runs, as when moves are tried in the wrong order."""
    children = block.children[:40]
    shapes = [
        re.sub(r"[\w+'*-]|\s", "", child.text) if child.type in STATEMENTS else None for child in children
    ]
    for length in (1, 2, 4):
        for a, b in itertools.combinations(range(len(children) - length + 1), 2):
            pairs = list(zip(children[a : a + length], children[b : b + length], strict=True))
            alike = shapes[a : a + length] == shapes[b : b + length] and None not in shapes[a : a + length]
            declares = any(child.type == "declaration" for child in children[a:b])
            if (
                alike
                and not declares
                and length <= b - a < 12
                and all(len(one.text) < MAX_COPIED for one, _ in pairs)
            ):
                both = [pair for one, other in pairs for pair in ((one, other), (other, one))]
                changes = tuple(variant(one, "statement", code.of(other)) for one, other in both)
                yield Edit(changes, children[a].start, "order", 2)


def _declarations(code: Code) -> Iterator[Edit]:
    """A variable that is never set, that hides a member, or that is a copy by mistake."""
    types, nodes = code.outline.types, set(code.nodes)
    for symbol in code.outline.names.all("variable"):
        declarator, kind, node = symbol.declarator, code.type_name(symbol), symbol.node
        name = [*declarator.declarators()][-1] if declarator else NOTHING
        if not symbol.is_local or name.type != "identifier" or node not in nodes:
            continue
        value, after = types.initial(symbol), Site(node.end, node.end, "gap")
        in_block = node.type == "declaration" and node.parent.type in BLOCKS
        if in_block and not value and kind in ("int", "bool"):
            patch = Variant(Site(name.end, name.end, "gap"), " = 0")
            yield Edit((Variant(after, f"{name.text} = 0;"),), name.start, "variable", 2, patches=(patch,))
        if in_block and value and code.function(node).nearest("class").own("variable", symbol.name):
            patch = Variant(Site(node.start, name.start, "value"), "")
            imitation = Variant(after, f"this->{name.text} = {name.text};")
            yield Edit((imitation,), node.start, "declaration", 1, ("local", "member"), (patch,))
        lent = any(f.declarator.type == "reference_declarator" for f in code.outline.callees.get(value, ()))
        copied = symbol.is_parameter or lent or value.type in ("subscript_expression", "identifier")
        plain = name.parent.type != "reference_declarator" and not symbol.is_constant
        owns_memory = types.of(symbol).is_object and bool(types.of(symbol).base.own("function", DESTRUCTOR))
        if copied and plain and (owns_memory or _is_assigned(symbol.name, node)):
            patches = tuple(_references(symbol, name))
            yield Edit((), name.start, "declaration", 1 if owns_memory else 2, patches=patches)


def _is_assigned(name: str, declaration: Node) -> bool:
    body = declaration.enclosing("function_definition")
    writes = [node.first for node in body.find("assignment_expression")]
    writes += [node.last for node in body.find("binary_expression") if node.operator == ">>"]
    return any(target.text.partition(".")[0] == name for target in writes)


def _references(symbol: Symbol, name: Node) -> Iterator[Variant]:
    """A `&` before the name, and in the function's prototypes too."""
    names, function = [name], symbol.parent
    if function and function.parent and symbol.is_parameter:
        index, namesakes = function.parameters.index(symbol), function.parent.own("function", function.name)
        same = [f.parameters[index] for f in namesakes if len(f.parameters) == len(function.parameters)]
        names = [[*p.declarator.declarators()][-1] if p.declarator else p.node for p in same]
    for each in names:
        at = each.start if each.type == "identifier" else each.end
        yield Variant(Site(at, at, "gap"), "&")
