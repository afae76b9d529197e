"""The dimensions of a variable, and for each whether its size is a constant or is read at run time."""

from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node

from grader.analysis.flow import Calls, Flow, Spot, within
from grader.analysis.names import Symbol
from grader.analysis.syntax import LISTS, children, part
from grader.analysis.types import CASTS, FIXED, GROWING, MAKERS, Type
from grader.model.value import Value

_PASS_IT_ON = (*CASTS, "reset", "move", "exchange", "unique_ptr", "shared_ptr")
_WRAPPERS = ("parenthesized_expression", "cast_expression", "conditional_expression", "assignment_expression")
_ADD_ONE = ("push_back", "emplace_back")
_MAX_DEPTH = 8
_MAX_STEPS = 5000


class Dimension(Value, frozen=True):
    member: Symbol
    size: Literal["input", "constant", "unclear"]
    node: Node
    reads: int = 0  # how many `>>` lead to the size


class Allocations:
    def __init__(self, flow: Flow) -> None:
        self._flow, self._types = flow, flow.types
        self._of_class: dict[Symbol, list[Dimension]] = {}

    def dimensions(self, member: Symbol) -> list[Dimension]:
        """Outermost first, through aliases, smart pointers and the program's own classes."""
        kind, declared = self._types.of(member), member.declarator or member.node
        inside = self._inside(kind)
        found = []
        for depth, level in enumerate(kind.levels):
            if level in FIXED:
                found.append(Dimension(member, "constant", declared))
            elif sizes := list(self._sizes(Spot(member, depth), level in GROWING)):
                found.append(self._judge(member, sizes))
            elif (
                len(kind.levels) > 1 or level in GROWING or kind.base.kind != "class"
            ):  # else it points to one object
                found.append(Dimension(member, "input" if level in GROWING else "unclear", declared))
        opaque = kind.base.kind == "std" and (kind.arguments or kind.base.name == "string")
        if kind.is_unknown or (opaque and not kind.levels):
            return [Dimension(member, "unclear", declared)]
        return found + inside

    def _inside(self, kind: Type) -> list[Dimension]:
        if kind.base.kind != "class":
            return []
        if kind.base not in self._of_class:
            self._of_class[kind.base] = []  # a class that points to its own kind adds nothing
            members = [member for known in kind.base.lineage() for member in known.own("variable")]
            self._of_class[kind.base] = max(map(self.dimensions, members), key=len, default=[])
        found = self._of_class[kind.base]
        if not (kind.arguments and found and self._types.of(found[-1].member).base.kind == "placeholder"):
            return found
        # In `Array<Array<Array<int>>>`, one allocation serves all dimensions, so it needs a size for each.
        found = found + self._inside(kind.arguments[0])
        short = [d for d in found if d.size == "input" and found.count(d) > max(d.reads, 1)]
        return [Dimension(d.member, "unclear", d.node) if d in short else d for d in found]

    def _judge(self, member: Symbol, sizes: list[tuple[Node, Calls]]) -> Dimension:
        """One size from the input is enough: a default constructor may well start with an empty array."""
        traced = [(node, self._flow.origins(node, calls)) for node, calls in sizes]
        for node, origins in traced:
            if origins.input or (
                node.type == "call_expression" and self._flow.library_name(node) in _ADD_ONE
            ):
                return Dimension(member, "input", node, len(origins.reads))
        unclear = any(origins.varies or origins.unseen for _, origins in traced)
        return Dimension(member, "unclear" if unclear else "constant", traced[0][0])

    def _sizes(self, start: Spot, grows: bool) -> Iterator[tuple[Node, Calls]]:
        """The sizes of the allocations that end up in this variable at this depth."""
        spots, seen = [start], {start}
        for spot in spots:
            for write, calls in self._flow.writes(spot):
                if spot.depth < write.depth:
                    continue
                for found in self._sources(write.value, spot.depth - write.depth, grows):
                    if isinstance(found, Node):
                        yield found, calls
                        continue
                    source = Spot(found.symbol, found.depth, within(calls, found.calls))
                    if source not in seen and 0 <= source.depth < _MAX_DEPTH and len(seen) < _MAX_STEPS:
                        seen.add(source)
                        spots.append(source)

    def _sources(self, value: Node | Spot, depth: int, grows: bool) -> list[Node | Spot]:
        """The size of a value at some depth, or the variables in which to look on."""
        if isinstance(value, Spot):
            return [Spot(value.symbol, value.depth + depth, value.calls)]
        name = self._flow.library_name(value) if value.type == "call_expression" else ""
        parts, levels = value.named_children, self._types.of(value).levels
        given = parts if value.type in LISTS else children(part(value, "arguments"))
        if value.type == "new_expression":
            lengths = self._flow.code.all("new_declarator", within=part(value, "declarator") or parts[0])
            return [length.named_children[0] for length in lengths[depth : depth + 1]]
        if name in ("malloc", "calloc", "realloc") or (name in MAKERS and levels[:1] == ("[]",)):
            return [] if depth else [parts[-1] if name == "calloc" else given[-1]]
        built = value.type in LISTS or name in ("resize", "assign") or self._is_a_growing_type(value, name)
        if name in _ADD_ONE:
            if not depth:
                return [value]
            inner, depth = given[:1], depth - 1
        elif grows and built:  # from a size, and what to fill it with
            if not depth:
                return [*given[:1]]
            inner, depth = given[1:2], depth - 1
        elif value.type in LISTS or name in _PASS_IT_ON:
            inner = given[:1]
        elif value.type in _WRAPPERS:
            inner = parts[-2:]
        else:
            spots = [
                spot for node in (given if name == "swap" else [value]) for spot in self._flow.spots(node)
            ]
            return [Spot(spot.symbol, spot.depth + depth, spot.calls) for spot in spots]
        return [found for node in inner for found in self._sources(node, depth, grows)]

    def _is_a_growing_type(self, call: Node, name: str) -> bool:
        function = part(call, "function")
        return name in GROWING or (function is not None and self._types.meanings(function)[0].kind == "alias")
