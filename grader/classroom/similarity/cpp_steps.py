"""C++ as steps, with one spelling for the many ways to say the same.

Every loop is a `while`, and a `switch` is a row of `if`s. `a << b << c` and `int a, b` are one step each for
b and c, and for a and b. Braces, `else`, casts, qualifiers, prototypes and a method's class leave no trace.
"""

import bisect
import itertools
from collections.abc import Iterable, Mapping, Sequence

from grader.analysis.syntax import CLASSES, NAMES, NOTHING, Node, parse
from grader.classroom.similarity.preprocess import live_lines
from grader.classroom.similarity.steps import TOP, Block, Span, Step, Term, refuse_if_long
from grader.compiler.preprocessed import Line

_MAX_DEPTH = 60  # of statements, and of expressions
_SMALLEST_PART = 3  # names
_LOOPS = ("for_statement", "while_statement", "do_statement")
_GROUPS = {
    *("translation_unit", "compound_statement", "declaration_list", "field_declaration_list", "else_clause"),
    *("namespace_definition", "template_declaration", "linkage_specification", "friend_declaration", "ERROR"),
    *("try_statement", "catch_clause", "labeled_statement", "init_statement", "field_initializer_list"),
    *("expression_statement", "comma_expression"),
}
_SILENT = {
    *("using_declaration", "alias_declaration", "access_specifier", "parameter_list"),
    *("template_parameter_list", "statement_identifier", "primitive_type", *NAMES),
}
_WRAPPERS = {"parenthesized_expression", "condition_clause", "cast_expression", "subscript_argument_list"}
_LITERALS = {"string_literal", "char_literal", "raw_string_literal", "concatenated_string"}
_SPELLINGS = {"and": "&&", "or": "||", "not": "!", "not_eq": "!=", "->": "."}
_MIRRORED = {">": "<", ">=": "<="}
_CHAINS = ("&&", "||", "+", "*")
_CASTS = ("static_cast", "const_cast", "reinterpret_cast")
_ONE, _LITERAL = Term("1"), Term('"')


def cpp_steps(files: Mapping[str, str], units: Sequence[str]) -> list[Step]:
    lines = live_lines(files, units)
    refuse_if_long(sum(len(line.text) for line in lines))
    reader = _Reader()
    # Each file is parsed alone, so that a missing brace spoils no other.
    by_file: dict[str, list[Line]] = {}
    for line in lines:
        by_file.setdefault(line.file, []).append(line)
    for own in by_file.values():
        reader.read(own)
    return reader.steps


def _joined(sign: str, terms: Iterable[Term]) -> Term:
    shapes, names = [], list[str]()
    for term in terms:
        shapes.append(term.shape)
        names += term.names
    return Term.of(f"{sign}({','.join(shapes)})", names)


def _commuted(sign: str, terms: Iterable[Term]) -> Term:
    return _joined(sign, sorted(terms, key=lambda term: term.shape))


def _sets(term: Term) -> str | None:
    if "call_expression" in term.shape:
        return None
    if term.shape.startswith(("=($,", "declare")):
        return term.names[0]
    return "" if term.shape.startswith(("if(", "while(")) else None


def _bare(node: Node) -> Node:
    while node.type in _WRAPPERS and node.children:
        node = node.last
    return node


def _operands(node: Node, sign: str) -> list[Node]:
    """a, b and c in `a && b && c`."""
    found, pending = [], [node]
    while pending:
        node = _bare(pending.pop())
        if node.type == "binary_expression" and _SPELLINGS.get(node.operator, node.operator) == sign:
            pending += (node.part("right"), node.part("left"))
        else:
            found.append(node)
    return found


class _Reader:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._parts: list[Term] = []
        self._literals: list[str] = []
        self._lambdas: list[Node] = []
        self._case_ends: set[Node] = set()  # the `break`s that an `if` would not need

    def read(self, lines: list[Line]) -> None:
        self._lines = lines
        root = parse(lines)
        self._ends = list(itertools.accumulate(len(line) + 1 for line in root.text.encode().split(b"\n")))
        self._statement(root, TOP, 0)

    def _span(self, start: Node, end: Node) -> Span:
        last = self._lines[min(bisect.bisect(self._ends, end.end - 1), len(self._lines) - 1)]
        return start.line.number, max(start.line.number, last.number)

    def _add(self, term: Term, start: Node, parent: int, end: Node = NOTHING) -> int:
        """A head ends with `end`, as its body is not its own."""
        lines = self._span(start, end or start)
        if parent == TOP:
            owner = start if start.type == "function_definition" else start.enclosing(*CLASSES) or start
            block = Block(self._lines[0].file, *self._span(owner, owner))
        else:
            block = self.steps[parent].block
        self.steps.append(
            Step(term, tuple(self._parts), tuple(self._literals), parent, block, lines, _sets(term))
        )
        self._parts, self._literals = [], []
        return len(self.steps) - 1

    def _each(self, nodes: Iterable[Node], parent: int, depth: int) -> None:
        for node in nodes:
            self._statement(node, parent, depth + 1)

    def _statement(self, node: Node, parent: int, depth: int) -> None:
        kind = node.type
        if not node or kind in _SILENT or node in self._case_ends or depth > _MAX_DEPTH:
            return
        if kind in _GROUPS:
            self._each(node.children, parent, depth)
        elif kind in CLASSES:
            self._each([node.part("body")], parent, depth)
        elif kind == "function_definition":
            self._function(node, depth)
        elif kind in ("declaration", "field_declaration", "type_definition"):
            self._declaration(node, parent, depth)
        elif kind == "if_statement":
            self._branches(node, parent, depth)
        elif kind == "switch_statement":
            self._switch(node, parent, depth)
        elif kind in _LOOPS:
            self._each([node.part("initializer")], parent, depth)
            self._headed("while", node, parent, depth, node.part("body"), node.part("update"))
        elif kind == "for_range_loop":
            terms = self._term(node.part("declarator")), self._term(node.part("right"))
            head = self._add(_joined("each", terms), node, parent, node.part("right"))
            self._each([node.part("body")], head, depth)
        elif kind == "field_initializer":
            self._add(_joined("=", map(self._term, (node.first, *node.last.children))), node, parent)
        elif kind == "binary_expression" and node.operator in ("<<", ">>"):
            stream, *items = _operands(node, node.operator)
            target = self._term(stream.name)
            for item in items:
                self._add(_joined(node.operator, (target, self._term(item))), item, parent)
        else:
            self._add(self._term(node), node, parent)
        while self._lambdas:
            self._function(self._lambdas.pop(), depth)

    def _function(self, node: Node, depth: int) -> None:
        if node.part("body"):
            declarator = node.part("declarator")
            own = next((one for one in declarator.declarators() if one.part("parameters")), NOTHING)
            parameters = (_declared(one) for one in own.part("parameters").children)
            names = (own.part("declarator").name.text, *(one.text for one in parameters if one))
            head = self._add(Term.of(f"function{len(names)}", names), node, TOP, declarator or node.first)
            self._each([node.child("field_initializer_list"), node.part("body")], head, depth)

    def _declaration(self, node: Node, parent: int, depth: int) -> None:
        kind = node.part("type")
        if kind.part("body"):
            self._each([kind], parent, depth)
        for declarator in node.parts.get("declarator", ()):
            layers = [one.type for one in declarator.declarators()]
            name, value = self._term(_declared(declarator)), declarator.part("value")
            if value:
                sign = "make" if value.type == "argument_list" else "="
                self._add(_joined(sign, (name, self._term(value))), declarator, parent)
            elif "function_declarator" not in layers:
                stars = "*" * (layers.count("pointer_declarator") + layers.count("array_declarator"))
                self._add(_joined(f"declare{stars}", (name,)), declarator, parent)
            elif parent != TOP:  # `Maze maze(h, w, l);` reads as a prototype
                given = (self._term(one.first) for one in declarator.part("parameters").children)
                self._add(_joined("make", (name, _joined("list", given))), declarator, parent)

    def _headed(self, word: str, node: Node, parent: int, depth: int, *body: Node) -> None:
        condition = node.part("condition")
        test = self._term(condition) if condition else Term("true")
        if test.shape in ("false", "0") and word == "if":
            return
        if test.shape in ("false", "0"):  # `do { } while (0)` runs once, and the others never
            self._each(body if node.type == "do_statement" else (), parent, depth)
        elif test.shape in ("true", "1") and word == "if":
            self._each(body, parent, depth)
        else:
            self._each(body, self._add(_joined(word, (test,)), condition or node, parent), depth)

    def _branches(self, node: Node, parent: int, depth: int) -> None:
        while node.type == "if_statement":
            self._headed("if", node, parent, depth, node.part("consequence"))
            node = node.part("alternative").first
        self._each([node], parent, depth)

    def _switch(self, node: Node, parent: int, depth: int) -> None:
        subject = self._term(node.part("condition"))
        for case in node.part("body").children:
            value, head = case.part("value"), parent
            self._case_ends.update(
                end for end in (case.last, case.last.last) if end.type == "break_statement"
            )
            if value:
                test = _commuted("==", (subject, self._term(value)))
                head = self._add(_joined("if", (test,)), value, parent)
            self._each((child for child in case.children if child is not value), head, depth)

    def _term(self, node: Node, depth: int = 0) -> Term:
        node = _bare(node)
        kind = node.type
        if kind in _LITERALS or (kind in (*NAMES, "qualified_identifier") and node.name.text == "endl"):
            self._literals.append(node.text.strip("\"'") if kind in _LITERALS else r"\n")
            return _LITERAL
        if kind in NAMES or kind in ("qualified_identifier", "primitive_type", "sized_type_specifier"):
            return Term("$", (node.name.text,))
        if kind == "number_literal":
            return Term(node.text.rstrip("uUlL"))
        if kind == "lambda_expression":
            self._lambdas.append(node)
        if not node.children or kind == "lambda_expression" or depth > _MAX_DEPTH:
            return Term(kind)
        term = self._compound(node, depth + 1)
        if depth and len(term.names) >= _SMALLEST_PART:
            self._parts.append(term)
        return term

    def _compound(self, node: Node, depth: int) -> Term:
        kind, sign = node.type, _SPELLINGS.get(node.operator, node.operator)
        if kind == "field_expression" and node.first.type == "this":
            return self._term(node.last, depth)
        if kind == "call_expression" and node.first.name.text in _CASTS:
            return self._term(node.last.last, depth)
        if kind == "binary_expression" and sign in _CHAINS:
            return _commuted(sign, [self._term(operand, depth) for operand in _operands(node, sign)])
        terms = [self._term(child, depth) for child in node.children]
        if kind == "update_expression":
            return _joined("=", (terms[0], _arithmetic(sign[0], [terms[0], _ONE])))
        if kind == "assignment_expression" and sign != "=":
            return _joined("=", (terms[0], _arithmetic(sign[:-1], terms)))
        if sign in _MIRRORED:
            return _joined(_MIRRORED[sign], reversed(terms))
        if sign in ("==", "!="):
            return _commuted(sign, terms)
        return _joined(sign or ("list" if kind.endswith("_list") else kind), terms)


def _arithmetic(sign: str, terms: list[Term]) -> Term:
    return (_commuted if sign in _CHAINS else _joined)(sign, terms)


def _declared(node: Node) -> Node:
    """The name in a declarator, or in a parameter."""
    *_, innermost = node.declarators()
    return innermost if innermost.type in (*NAMES, "qualified_identifier") else NOTHING
