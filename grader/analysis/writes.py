"""What each variable is given: by assignments, references, streams, arguments and results.

The order of statements is ignored, and all objects of a class share their members. The calls of a helper are
kept apart, so that one call's argument does not pass for another's.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator

from grader.analysis.expression_types import BUILT_IN, CASTS, ELEMENTS, unpacked_names
from grader.analysis.name_lookup import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import LISTS, NAMES, NOTHING, Node
from grader.model.value import Value

# The library's names, and only where the lookup finds them to be the library's.
_SAME_VALUE = {*CASTS, "move", "forward", "exchange", "ref", "back_inserter"}
_ONLY_READS = {*_SAME_VALUE - {"ref", "back_inserter"}, "max", "min", "abs", "string", "to_string", "printf"}
_ONLY_READS |= {"malloc", "calloc", "free", "make_unique", "make_shared", "vector", BUILT_IN.base.name}
_FILLS_ARGUMENT = {"getline", "read", "readsome", "get", "rdbuf", "swap", "copy", "from_chars"}
_MAX_CALLS = 2  # how many enclosing calls are told apart

Calls = tuple[tuple[Symbol, Node], ...]  # the functions that were entered, each with its call


class Location(Value, frozen=True):
    """`table[i][j]` is `table` at depth 2. A function stands for its result."""

    symbol: Symbol
    depth: int = 0
    calls: Calls = ()

    def deeper(self, levels: int) -> "Location":
        return Location(self.symbol, self.depth + levels, self.calls)


class Write(Value, frozen=True):
    target: Location
    value: Node | Location
    at: Node
    call: Node = NOTHING  # for a parameter or a result, the one call that it holds for
    first: bool = False  # whether it is the variable's first value, which no condition can skip


class Writes:
    def __init__(self, outline: Outline) -> None:
        self.outline, self._types = outline, outline.types
        self.locations = functools.cache(self._locations)
        self.exposed: set[Symbol] = set()  # may be changed where we cannot see it
        self._writes: dict[Symbol, list[Write]] = defaultdict(list)
        for node in outline.nodes[::-1]:
            self._expression(node)
        for binding in outline.bindings:
            self._binding(*binding)

    def to(self, symbol: Symbol, calls: Calls = ()) -> Iterator[tuple[Write, Calls]]:
        """What a variable is given, within the calls that led to it."""
        calls = calls if symbol.is_local or symbol.kind == "function" else ()
        entered = dict(calls).get(symbol if symbol.kind == "function" else symbol.parent or symbol)
        for write in self._writes.get(symbol, ()):
            if not entered or write.call in (NOTHING, entered):
                yield write, calls

    def _locations(self, node: Node) -> list[Location]:
        """The variables that an expression stands for, or points into."""
        streams = node.operator in ("<<", ">>")
        if node in self.outline.callees and not streams:
            return [Location(callee, 0, ((callee, node),)) for callee in self.outline.callees[node]]
        match node.type:
            case "subscript_expression" | "pointer_expression":
                return self._inside(node.first, -1 if node.operator == "&" else 1)
            case "parenthesized_expression" | "cast_expression":
                return self.locations(node.last)
            case "binary_expression" if not (streams or self._types.of(node).levels):
                return []
            case "binary_expression" | "assignment_expression" | "update_expression":
                return self.locations(node.first)
            case "conditional_expression":
                return [found for branch in node.children[1:] for found in self.locations(branch)]
            case "parameter_declaration":  # an argument, misread
                return self._inside(node.first, len(node.find("abstract_array_declarator")))
            case "call_expression":
                name = self.outline.library_call(node)
                if name and node.first.type == "field_expression":
                    return self._inside(node.first.first, name in ELEMENTS)
                given = node.arguments if name == "tie" else node.arguments[:1] if name in _SAME_VALUE else []
                return [found for argument in given for found in self.locations(argument)]
        symbols = self._types.meanings(node) if node.name.type in NAMES else []
        if node.type == "field_expression" and symbols and symbols[0].is_library:
            return self.locations(node.first)
        return [Location(symbol) for symbol in symbols if symbol.kind == "variable" or symbol.is_library]

    def _inside(self, node: Node, levels: int) -> list[Location]:
        return [location.deeper(levels) for location in self.locations(node)]

    def _changeable(self, node: Node) -> list[Location]:
        return [location for location in self.locations(node) if not location.symbol.is_constant]

    def _add(self, write: Write) -> None:
        self._writes[write.target.symbol].append(write)

    def _assign(self, target: Node, value: Node, at: Node) -> None:
        for location in self.locations(target):
            self._add(Write(location, value, at))

    def _expose(self, *nodes: Node) -> None:
        self.exposed |= {location.symbol for node in nodes for location in self._changeable(node)}

    def _expression(self, node: Node) -> None:
        left, right = node.first, node.last
        if node.type == "assignment_expression":
            self._assign(left, right, node)
            for location in self.locations(left) if self._is_pointer(left) else ():
                self._share(right, Location(location.symbol, location.depth + 1), 1, node)
        elif node.type == "update_expression":
            self._assign(left, left, node)
        elif node.type == "binary_expression" and self._types.of(left) != BUILT_IN:
            overloaded = node in self.outline.callees and self._types.of(right).is_object
            if node.operator == "<<":
                self._assign(left, right, node)
            elif node.operator == ">>" and not overloaded:
                self._assign(right, left, node)
        elif node.type == "fold_expression":  # (out << ... << parts), or (in >> ... >> parts)
            self._expose(*node.children)
            self._assign(left, node, node)
        elif node.type == "pointer_expression" and node.operator == "&":
            self._expose(left)
        elif node.type == "call_expression" and node not in self.outline.callees:
            name = self.outline.library_call(node)
            is_method = name and left.type == "field_expression"
            if is_method and node.arguments:
                self._assign(left.first, node, node)
            if name == "strtok":  # it keeps the text for the calls that follow
                self._assign(left, right.first, node)
            if not is_method or name in _FILLS_ARGUMENT:
                self._hand_over(name or self._types.of(left).base.name, node)

    def _hand_over(self, name: str, call: Node) -> None:
        """The library may fill a buffer, a string or a stream from the call's other arguments."""
        for argument in call.arguments if name not in _ONLY_READS else ():
            self._expose(argument)
            if name in _FILLS_ARGUMENT or self._types.of(argument) != BUILT_IN:
                for location in self._changeable(argument):
                    self._add(Write(Location(location.symbol, max(location.depth, 0)), call, call))
            # It may also pass them to a function among them.
            for parameter in (p for found in self.outline.definitions(argument) for p in found.parameters):
                self._writes[parameter] += [
                    Write(Location(parameter), other, call) for other in call.arguments if other != argument
                ]

    def _binding(self, target: Symbol, value: Node, call: Node) -> None:
        kind, location = self._types.of(target), Location(target)
        if names := unpacked_names(target):
            members = dict(zip(names, self._types.of(value).base.own("variable"), strict=False))
            if member := members.get(target.name):
                self._add(Write(location, Location(member), value, first=True))
                self._add(Write(Location(member), location, value, first=True))
        self._add(Write(location, value, value, call, first=target.kind != "function"))
        if value.type in LISTS and not kind.levels:
            self._hand_over(kind.base.name, value)
        if (target.is_reference or self._is_pointer(target)) and not target.is_constant:
            depth = 0 if target.is_reference else 1
            alias = Location(target, depth, ((target.parent, call),) if call and target.parent else ())
            self._share(value, alias, depth + (target.node.type == "for_range_loop"), value)

    def _is_pointer(self, subject: Node | Symbol) -> bool:
        kind = self._types.of(subject)
        return kind.is_unknown or kind.levels[:1] in (("*",), ("[]",), ("shared_ptr",))

    def _share(self, value: Node, alias: Location, levels: int, at: Node) -> None:
        """What is written through a pointer or a reference is written to what it refers to."""
        for given in value.children if value.type in LISTS else [value]:
            for location in self._changeable(given):
                call = location.calls[-1][1] if location.calls else NOTHING
                self._add(Write(location.deeper(levels), alias, at, call, first=True))


def within(calls: Calls, more: Calls) -> Calls:
    """The calls of a recursion are not told apart: there would be too many."""
    if any(callee in dict(calls) or callee.node.contains(call) for callee, call in more):
        return ()
    return (calls + more)[-_MAX_CALLS:]
