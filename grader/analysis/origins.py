"""What a value is computed from, found by following it back through all that is written to variables."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.analysis.expression_types import BUILT_IN, Type
from grader.analysis.graph_search import reachable
from grader.analysis.name_lookup import CONVERSION, Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import CONTROL, LISTS, NAMES, NOTHING, Node
from grader.analysis.writes import Calls, Write, Writes, within

_INPUT = {"cin", "stdin", "scanf", "getchar", "istream", "ifstream", "fstream", "FILE", "basic_ifstream"}
_TUPLES = ("pair", "tuple", "make_pair", "make_tuple")
_PLACEHOLDER = re.compile(r"-.*|[01][uUlLzZ]*")  # a number that stands for "not set yet"
_MAX_STEPS = 50_000

Step = tuple[Node | Symbol, Calls]


class Origins:
    """With `conditions`, it also follows what decides which statements run."""

    def __init__(self, writes: Writes, starts: Iterable[Step], *, conditions: bool = False) -> None:
        self._writes, self._outline, self._types = writes, writes.outline, writes.outline.types
        self._conditions = conditions
        self.inputs: list[Step] = []  # what is read at run time
        self.numbers: list[Step] = []  # fixed numbers, other than placeholders
        self.assigned: list[tuple[Step, Step]] = []  # a variable and a value, or a list and an element
        self.written: dict[Step, list[tuple[Step, Node]]] = defaultdict(list)  # each value, and where
        self.varies = False  # a condition or a loop has a say
        self.unseen = False  # part of the way cannot be followed
        self.users: dict[Step, list[Step]] = defaultdict(list)
        self.steps = reachable(starts, self._sources, _MAX_STEPS)
        self.unseen |= len(self.steps) > _MAX_STEPS

    def depending_on(self, steps: Iterable[Step]) -> set[Step]:
        """These steps, and all that are computed from them."""
        return set(reachable(steps, self.users.__getitem__))

    def _sources(self, step: Step) -> Iterator[Step]:
        subject, calls = step
        follow = self._node(subject, calls) if isinstance(subject, Node) else self._symbol(subject, calls)
        for source in follow:
            self.users[source].append(step)
            yield source

    def _symbol(self, symbol: Symbol, calls: Calls) -> Iterator[Step]:
        kind = self._types.of(symbol)
        command_line = symbol.is_parameter and symbol.parent in self._outline.main
        if command_line or (kind.base.is_library and kind.base.name in _INPUT):
            self.inputs.append((symbol, calls))
            return
        if symbol.kind == "enumerator" or symbol.is_in("template"):
            self.numbers.append((symbol, calls))
        if kind.is_object:
            self.unseen |= any(base.is_library for base in kind.base.with_bases())
            yield from ((function, calls) for function in kind.base.own("function", CONVERSION))
        elif symbol.kind == "unknown" or symbol in self._writes.exposed:
            self.unseen = True
        elif symbol.kind == "variable" and not any(self._writes.to(symbol)):
            self.unseen |= kind == BUILT_IN or symbol.is_parameter
        for write, inside in self._writes.to(symbol, calls):
            value, control = write.value, write.at.enclosing(*CONTROL)
            source = (
                (value, inside) if isinstance(value, Node) else (value.symbol, within(inside, value.calls))
            )
            yield source
            self.written[symbol, calls].append((source, write.call or write.at))
            if isinstance(value, Node) and (content := _content(write, value, kind)):
                self.assigned.append(((symbol, calls), (content, inside)))
            self.varies |= not write.first and (bool(control) or write.at.type == "update_expression")
            if control and self._conditions:
                yield control, inside

    def _node(self, node: Node, calls: Calls) -> Iterator[Step]:
        parts = node.children
        if node in self._outline.callees:
            yield from ((callee, within(calls, ((callee, node),))) for callee in self._outline.callees[node])
            if node.type not in ("binary_expression", "subscript_expression"):
                # The object matters too: `table[i].letter()` reads the table.
                parts = [(node.part("function") or node).part("argument")]
        elif node.type in NAMES or node.type == "lambda_expression":
            yield from ((s, calls) for s in [*self._types.meanings(node), *self._outline.definitions(node)])
            parts = []
        elif node.type == "call_expression":
            self.unseen |= not self._outline.library_call(node) and node.first.type != "primitive_type"
        elif node.type == "conditional_expression":
            self.varies, parts = True, parts if self._conditions else parts[1:]
        elif node.type in CONTROL:
            parts = [node.part("condition") or node.part("right"), node.enclosing(*CONTROL)]
        elif node.type == "sizeof_expression":
            parts = []
        elif node.operator == ">>" and self._types.of(node) != BUILT_IN:
            parts = [node.first]  # `in >> a` is the stream, and has nothing of `a`
        elif node.type == "number_literal" and not _PLACEHOLDER.fullmatch(node.text):
            self.numbers.append((node, calls))
        elif lists_elements(self._outline, node):
            self.assigned += [((node, calls), (part, calls)) for part in parts]
        self.unseen |= node.type == "ERROR"
        yield from ((part, calls) for part in parts)


def _content(write: Write, value: Node, kind: Type) -> Node:
    """What a write sets a variable or its elements to. That is not the 2 of `n += 2` or of `new int[2]`."""
    if write.target.depth < len(kind.levels) or kind.base.name == "string":
        return value if value.type == "initializer_list" else value.child("initializer_list")
    return value if write.at is value or write.at.operator == "=" else NOTHING


def lists_elements(outline: Outline, node: Node) -> bool:
    """Whether this is like the braces of `int sizes[] = {a, b}`, or the parentheses of `pair p(a, b)`."""
    if node.type == "initializer_list":
        return outline.library_call(node.parent.parent) not in ("max", "min")
    made = node.parent.part("function") or node.parent.parent.part("type")
    return node.type in LISTS and outline.types.of(made).base.name in _TUPLES
