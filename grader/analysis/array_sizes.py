"""The dimensions of a variable, and for each whether its size is a constant or is read at run time."""

import functools
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from grader.analysis.expression_types import BUILT_IN, CASTS, FIXED, GROWING, MAKERS, Type
from grader.analysis.graph_search import reachable
from grader.analysis.name_lookup import Symbol
from grader.analysis.origins import Origins, Step, lists_elements
from grader.analysis.run_order import RunOrder
from grader.analysis.syntax import LISTS, Node
from grader.analysis.writes import Calls, Location, Writes, within
from grader.model.value import Value

_PASS_IT_ON = (*CASTS, "reset", "move", "exchange", "unique_ptr", "shared_ptr")
_WRAPPERS = ("parenthesized_expression", "cast_expression", "conditional_expression", "assignment_expression")
_ADD_ONE = ("push_back", "emplace_back")
_MAX_DEPTH = 8
_MAX_STEPS = 5000


class Dimension(Value, frozen=True):
    member: Symbol
    size: Literal["input", "mixed", "constant", "unclear"]  # see `dimensions` for "mixed"
    node: Node
    partly_fixed: frozenset[Step] = frozenset()  # what leads to the size, and may be fixed instead


class ArraySizes:
    def __init__(self, writes: Writes) -> None:
        self._writes, self._outline, self._types = writes, writes.outline, writes.outline.types
        self._of_class: dict[Symbol, list[Dimension]] = {}
        self._order = RunOrder(self._outline)
        self._has_several_objects = functools.cache(self._several_objects)

    def dimensions(self, member: Symbol) -> list[Dimension]:
        """Outermost first, through aliases, smart pointers and the program's own classes.

        A size is mixed if it passes through something that holds several sizes, of which one is fixed, such
        as `{height, width, 100}` or the one `resize` of `Array<Array<int>>`. We cannot tell which it gets.
        It is also mixed if a variable on its way holds the input only at another time.
        """
        found = self._dimensions(member)
        served = Counter(step for dimension in found for step in dimension.partly_fixed)
        pooled = {step for step, count in served.items() if count > 1 or self._holds_several(step[0])}
        return [Dimension(d.member, "mixed", d.node) if d.partly_fixed & pooled else d for d in found]

    def _holds_several(self, subject: Node | Symbol) -> bool:
        """An array, a tuple, or a member of a struct of numbers, whose objects are not told apart."""
        if isinstance(subject, Node):
            return lists_elements(self._outline, subject)
        kind, owner = self._types.of(subject), subject.nearest("class")
        members = owner.own("variable")
        plain = subject in members and all(self._types.of(member) == BUILT_IN for member in members)
        return (plain and self._has_several_objects(owner)) or bool(kind.levels or kind.arguments)

    def _several_objects(self, struct: Symbol) -> bool:
        variables = [v for v in self._outline.names.all("variable") if self._types.of(v).base is struct]
        held = sum(self._times_made(v.nearest("class")) or 1 for v in variables if v.is_in("class"))
        return max(self._times_made(struct), held) != 1 or any(self._types.of(v).levels for v in variables)

    def _times_made(self, struct: Symbol) -> int:
        return sum(len(self._order.moments(node)) for node in self._outline.constructions[struct])

    def _dimensions(self, member: Symbol) -> list[Dimension]:
        kind, declared = self._types.of(member), member.declarator or member.node
        opaque = kind.base.kind == "std" and (kind.arguments or kind.base.name == "string")
        if kind.is_unknown or (opaque and not kind.levels):
            return [Dimension(member, "unclear", declared)]
        inside, found = self._inside(kind), []
        for depth, level in enumerate(kind.levels):
            if level in FIXED:
                found.append(Dimension(member, "constant", declared))
            elif sizes := self._sizes(Location(member, depth), level in GROWING):
                found.append(self._judge(member, sizes))
            elif level in GROWING:
                found.append(Dimension(member, "input", declared))
            elif not kind.element.is_object:  # a pointer to one object is no dimension
                found.append(Dimension(member, "unclear", declared))
        return found + inside

    def _inside(self, kind: Type) -> list[Dimension]:
        if kind.base.kind != "class":
            return []
        if kind.base not in self._of_class:
            self._of_class[kind.base] = []  # a class that points to its own kind adds nothing
            members = [member for known in kind.base.with_bases() for member in known.own("variable")]
            self._of_class[kind.base] = max(map(self._dimensions, members), key=len, default=[])
        found = self._of_class[kind.base]
        if kind.arguments and found and self._types.of(found[-1].member).base.kind == "placeholder":
            return found + self._inside(kind.arguments[0])  # `Array<Array<int>>`
        return found

    def _judge(self, member: Symbol, sizes: list[tuple[Node, Calls]]) -> Dimension:
        """One size from the input is enough: a default constructor may well start with a small array."""
        origins = Origins(self._writes, sizes)
        read = origins.depending_on(origins.inputs)
        for node, calls in sizes:
            if self._outline.library_call(node) in _ADD_ONE:
                return Dimension(member, "input", node)
            if (node, calls) in read:
                # A variable that is given input, and also a fixed number, makes the size partly fixed.
                fixed = origins.depending_on(origins.numbers) - read
                holders = [holder for holder, value in origins.assigned if holder in read and value in fixed]
                partly_fixed = origins.depending_on(holders) | fixed.intersection(sizes)
                allocations = [size[0] for size in sizes if size in read]
                in_time = all(self._in_time(h, origins, read, allocations) for h in set(holders))
                return Dimension(member, "input" if in_time else "mixed", node, frozenset(partly_fixed))
        return Dimension(member, "unclear" if origins.varies or origins.unseen else "constant", sizes[0][0])

    def _in_time(self, holder: Step, origins: Origins, read: set[Step], allocations: list[Node]) -> bool:
        """Whether a variable holds the input when it is used, and when the array is allocated."""
        variable, written = holder[0], origins.written[holder]
        if isinstance(variable, Node) or variable.kind == "function":
            return True  # neither a list's elements nor a function's results replace one another
        inputs = [at for value, at in written if value in read]
        others = [at for value, at in written if value not in read and _replaces(at)]
        uses = [user for user, _ in origins.users[holder] if isinstance(user, Node)]
        return all(self._order.lasts_until(inputs, others, until) for until in (uses, allocations) if until)

    def _sizes(self, start: Location, grows: bool) -> list[tuple[Node, Calls]]:
        """The sizes of the allocations that end up in this variable at this depth."""
        sizes: list[tuple[Node, Calls]] = []

        def step(at: Location) -> Iterator[Location]:
            for write, calls in self._writes.to(at.symbol, at.calls):
                depth = at.depth - write.target.depth
                for found in self._sources(write.value, depth, grows) if depth >= 0 else ():
                    if isinstance(found, Node):
                        sizes.append((found, calls))
                    elif 0 <= found.depth < _MAX_DEPTH:
                        yield Location(found.symbol, found.depth, within(calls, found.calls))

        reachable([start], step, _MAX_STEPS)
        return sizes

    def _sources(self, value: Node | Location, depth: int, grows: bool) -> list[Node | Location]:
        """The size of a value at some depth, or the variables in which to look on."""
        if isinstance(value, Location):
            return [value.deeper(depth)]
        name, given = self._outline.library_call(value), value.arguments
        if value.type == "new_expression":
            return [size.first for size in value.part("declarator").find("new_declarator")[depth : depth + 1]]
        if name in ("malloc", "calloc", "realloc") or (name in MAKERS and self._types.of(value).is_array):
            return [] if depth else [value.last if name == "calloc" else value.last.last]
        by_alias = self._types.meanings(value.part("function"))[0].kind == "alias"
        if name in _ADD_ONE:
            if not depth:
                return [value]
            inner, depth = given[:1], depth - 1
        elif grows and (value.type in LISTS or name in ("resize", "assign", *GROWING) or by_alias):
            if not depth:  # it is built from a size, and what to fill it with
                return [*given[:1]]
            inner, depth = given[1:2], depth - 1
        elif value.type in LISTS or name in _PASS_IT_ON:
            inner = given[:1]
        elif value.type in _WRAPPERS:
            inner = value.children[-2:]
        else:
            nodes = given if name == "swap" else [value]
            return [location.deeper(depth) for node in nodes for location in self._writes.locations(node)]
        return [found for node in inner for found in self._sources(node, depth, grows)]


def _replaces(write: Node) -> bool:
    """`n += 2` and `n++` keep something of the old value."""
    return write.type not in ("assignment_expression", "update_expression") or write.operator == "="
