"""Where values come from: through assignments, references, members, arguments and results.

The order of statements is ignored, and all objects of a class share their members. The calls of a helper are
kept apart, so that one call's argument does not pass for another's.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from grader.analysis.names import CONVERSION, Symbol
from grader.analysis.outline import Binding, Outline
from grader.analysis.syntax import LISTS, NAMES, children, declarators, last_name, operator, part, text
from grader.analysis.types import CASTS, ELEMENTS
from grader.model.value import Value

# The library's names, and only where the lookup finds them to be the library's.
_INPUT = {"cin", "stdin", "scanf", "getchar", "istream", "ifstream", "fstream", "FILE", "basic_ifstream"}
_SAME_VALUE = {*CASTS, "move", "forward", "exchange", "ref", "back_inserter"}
_ONLY_READS = {*_SAME_VALUE - {"ref", "back_inserter"}, "max", "min", "abs", "string", "to_string", "printf"}
_ONLY_READS |= {"malloc", "calloc", "free", "make_unique", "make_shared", "vector", "(built in)"}
_FILLS_ARGUMENT = {"getline", "read", "readsome", "get", "rdbuf", "swap", "copy", "from_chars"}
_CONTROL = (
    "if_statement",
    "switch_statement",
    "for_statement",
    "for_range_loop",
    "while_statement",
    "do_statement",
)
_MAX_CALLS = 2  # how many enclosing calls are told apart
_MAX_STEPS = 50_000

Calls = tuple[tuple[Symbol, Node], ...]  # the functions that were entered, each with its call
_Steps = Iterator[tuple[Node | Symbol, Calls]]


class Spot(Value, frozen=True):
    """`cells[row][col]` is `cells` at depth 2. A function stands for its result."""

    symbol: Symbol
    depth: int = 0
    calls: Calls = ()


class Write(Value, frozen=True):
    """A value that a variable is given at some depth."""

    depth: int
    value: Node | Spot
    at: Node
    call: Node | None = None  # for a parameter or a result, the one call that it holds for
    first: bool = False  # whether it is the variable's first value, which no condition can skip


@dataclass
class Origins:
    symbols: set[Symbol] = field(default_factory=set)
    reads: set[Node] = field(default_factory=set)  # the `>>` on the way
    input: bool = False  # something is read at run time
    varies: bool = False  # a condition or a loop has a say
    unseen: bool = False  # part of the way cannot be followed


class Flow:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.code, self.types = outline, outline.code, outline.types
        self._writes: dict[Symbol, list[Write]] = defaultdict(list)
        self._exposed: set[Symbol] = set()  # may be changed where we cannot see it
        self._spots: dict[Node, list[Spot]] = {}
        for node in outline.nodes[::-1]:
            self._statement(node)
        for binding in outline.bindings:
            self._binding(binding)

    def writes(self, spot: Spot) -> Iterator[tuple[Write, Calls]]:
        """What a variable is given, within the calls that led to it."""
        symbol = spot.symbol
        calls = spot.calls if symbol.is_local or symbol.kind == "function" else ()
        entered = dict(calls).get(symbol if symbol.kind == "function" else symbol.parent or symbol)
        for write in self._writes.get(symbol, ()):
            if entered is None or write.call in (None, entered):
                yield write, calls

    def spots(self, node: Node | None) -> list[Spot]:
        """The variables that an expression stands for, or points into."""
        if node is None:
            return []
        if node not in self._spots:
            self._spots[node] = self._find_spots(node)
        return self._spots[node]

    def origins(self, start: Node | Symbol, calls: Calls = (), *, conditions: bool = False) -> Origins:
        """What a value is computed from. With `conditions`, also what decides which statements run."""
        found, pending = Origins(), [(start, calls)]
        seen = set(pending)
        while pending and len(seen) < _MAX_STEPS:
            subject, calls = pending.pop()
            if isinstance(subject, Symbol):
                fresh = set(self._from_symbol(subject, calls, found, conditions)) - seen
            else:
                fresh = set(self._from_node(subject, calls, found, conditions)) - seen
            seen |= fresh
            pending += fresh
        found.unseen |= bool(pending)
        return found

    def library_name(self, call: Node) -> str:
        """The name of the library's function or method that a call runs, if it does."""
        symbol = self.types.meanings(call.named_children[0])[0]
        return symbol.name if symbol.is_library and call not in self.outline.callees else ""

    def _from_symbol(self, symbol: Symbol, calls: Calls, found: Origins, conditions: bool) -> _Steps:
        found.symbols.add(symbol)
        kind = self.types.of(symbol)
        command_line = symbol.is_parameter and symbol.parent in self.outline.main
        if command_line or (kind.base.is_library and kind.base.name in _INPUT):
            found.input = True
            return
        if kind.is_object:
            found.unseen |= any(base.is_library for base in kind.base.lineage())
            yield from ((function, calls) for function in kind.base.own("function", CONVERSION))
        elif symbol.kind == "variable" and symbol not in self._writes:
            found.unseen |= kind == self.types.builtin or symbol.is_parameter
        found.unseen |= symbol.kind == "unknown" or (symbol in self._exposed and not kind.is_object)
        for write, inside in self.writes(Spot(symbol, 0, calls)):
            value = write.value
            yield (value.symbol, within(inside, value.calls)) if isinstance(value, Spot) else (value, inside)
            control = self.code.enclosing(write.at, *_CONTROL)
            found.varies |= not write.first and (control is not None or write.at.type == "update_expression")
            found.reads |= {write.at} if operator(write.at) == ">>" else set()
            if control and conditions:
                yield control, inside

    def _from_node(self, node: Node, calls: Calls, found: Origins, conditions: bool) -> _Steps:
        parts = node.named_children
        if node in self.outline.callees:
            yield from ((callee, within(calls, ((callee, node),))) for callee in self.outline.callees[node])
            # The object matters too: `cells[row][col].letter()` reads the cells.
            owner = part(part(node, "function") or node, "argument")
            parts = parts if node.type.startswith(("binary", "subscript")) else [owner] if owner else []
        elif node.type in NAMES or node.type == "lambda_expression":
            yield from (
                (symbol, calls) for symbol in [*self.types.meanings(node), *self.outline.definitions(node)]
            )
            parts = []
        elif node.type == "call_expression":
            found.unseen |= not self.library_name(node) and parts[0].type != "primitive_type"
        elif node.type == "conditional_expression":
            found.varies, parts = True, parts if conditions else parts[1:]
        elif node.type in _CONTROL:
            test = part(node, "condition") or part(node, "right")
            parts = [other for other in (test, self.code.enclosing(node, *_CONTROL)) if other]
        elif node.type == "sizeof_expression":
            parts = []
        found.unseen |= node.is_error
        yield from ((child, calls) for child in parts)

    def _find_spots(self, node: Node) -> list[Spot]:
        parts = node.named_children
        if operator(node) in ("<<", ">>"):
            return self.spots(parts[0])
        if node in self.outline.callees:
            return [Spot(callee, 0, ((callee, node),)) for callee in self.outline.callees[node]]
        match node.type:
            case "subscript_expression" | "pointer_expression":
                return _deeper(self.spots(parts[0]), -1 if operator(node) == "&" else 1)
            case "parenthesized_expression" | "cast_expression":
                return self.spots(parts[-1]) if parts else []
            case "binary_expression" | "assignment_expression" | "update_expression":
                return (
                    self.spots(parts[0])
                    if node.type != "binary_expression" or self.types.of(node).levels
                    else []
                )
            case "conditional_expression":
                return [spot for branch in parts[1:] for spot in self.spots(branch)]
            case "parameter_declaration":  # an argument, misread
                return _deeper(
                    self.spots(parts[0]), len(self.code.all("abstract_array_declarator", within=node))
                )
            case "call_expression":
                name, arguments = self.library_name(node), children(part(node, "arguments"))
                if name and parts[0].type == "field_expression":
                    return _deeper(self.spots(part(parts[0], "argument")), name in ELEMENTS)
                given = arguments if name == "tie" else arguments[:1] if name in _SAME_VALUE else []
                return [spot for argument in given for spot in self.spots(argument)]
        if last_name(node).type not in NAMES:
            return []
        symbols = self.types.meanings(node)
        if node.type == "field_expression" and symbols[0].is_library:
            return self.spots(parts[0])
        return [Spot(symbol) for symbol in symbols if symbol.kind == "variable" or symbol.is_library]

    def _write(self, target: Node | None, value: Node | Spot, at: Node) -> None:
        for spot in self.spots(target):
            self._writes[spot.symbol].append(Write(spot.depth, value, at))

    def _statement(self, node: Node) -> None:
        parts = node.named_children
        if node.type == "assignment_expression":
            self._write(parts[0], parts[-1], node)
            for spot in self.spots(parts[0]) if self._is_pointer(parts[0]) else ():
                self._share(parts[-1], Spot(spot.symbol, spot.depth + 1), 1, node)
        elif node.type == "update_expression":
            self._write(parts[0], parts[0], node)
        elif node.type == "binary_expression" and self.types.of(parts[0]) != self.types.builtin:
            own = node in self.outline.callees and self.types.of(parts[-1]).is_object
            if operator(node) == "<<":
                self._write(parts[0], parts[-1], node)
            elif operator(node) == ">>" and not own:
                self._write(parts[-1], parts[0], node)
        elif node.type == "fold_expression":  # (out << ... << parts), or (in >> ... >> parts)
            for operand in parts:
                self._expose(operand)
            self._write(parts[0], node, node)
        elif node.type == "pointer_expression" and operator(node) == "&":
            self._expose(parts[0])
        elif node.type == "call_expression" and node not in self.outline.callees:
            name, arguments = self.library_name(node), children(part(node, "arguments"))
            if name and parts[0].type == "field_expression":
                if arguments:
                    self._write(part(parts[0], "argument"), node, node)
                arguments = arguments if name in _FILLS_ARGUMENT else []
            self._handed_over(name or self.types.of(parts[0]).base.name, arguments, node)

    def _handed_over(self, name: str, arguments: list[Node], call: Node) -> None:
        """The library may fill a buffer, a string or a stream from the call's other arguments."""
        for argument in arguments if name not in _ONLY_READS else ():
            self._expose(argument)
            if name in _FILLS_ARGUMENT or self.types.of(argument) != self.types.builtin:
                for spot in self.spots(argument):
                    if not spot.symbol.is_constant:
                        self._writes[spot.symbol].append(Write(max(spot.depth, 0), call, call))
            for function in self.outline.definitions(argument):
                for parameter in function.parameters:
                    self._writes[parameter] += [
                        Write(0, other, call) for other in arguments if other != argument
                    ]

    def _expose(self, node: Node) -> None:
        self._exposed |= {spot.symbol for spot in self.spots(node) if not spot.symbol.is_constant}

    def _binding(self, binding: Binding) -> None:
        target, value, call = binding.target, binding.value, binding.call
        kind, wrappers = self.types.of(target), list(declarators(target.declarator))
        if wrappers and wrappers[-1].type == "structured_binding_declarator":
            members = self.types.of(value).base.own("variable")
            by_name = dict(zip(map(text, wrappers[-1].named_children), members, strict=False))
            if member := by_name.get(target.name):
                self._writes[target].append(Write(0, Spot(member), value, first=True))
                self._writes[member].append(Write(0, Spot(target), value, first=True))
        returned = target.kind == "function"
        self._writes[target].append(Write(0, value, value, call, first=not returned))
        if value.type in LISTS and not kind.levels:
            self._handed_over(kind.base.name, value.named_children, value)
        calls = ((target.parent, call),) if call and target.parent else ()
        step = target.node.type == "for_range_loop"
        if any(wrapper.type == "reference_declarator" for wrapper in wrappers) and not target.is_constant:
            self._share(value, Spot(target, 0, calls), step, value)
        elif self._is_pointer(target) and not target.is_constant:
            self._share(value, Spot(target, 1, calls), step + 1, value)

    def _is_pointer(self, subject: Node | Symbol) -> bool:
        kind = self.types.of(subject)
        return kind.is_unknown or kind.levels[:1] in (("*",), ("[]",), ("shared_ptr",))

    def _share(self, value: Node, alias: Spot, deeper: int, at: Node) -> None:
        """What is written through a pointer or a reference is written to what it refers to."""
        for given in value.named_children if value.type in LISTS else [value]:
            for spot in self.spots(given):
                if not spot.symbol.is_constant:
                    call = spot.calls[-1][1] if spot.calls else None
                    self._writes[spot.symbol].append(Write(spot.depth + deeper, alias, at, call, first=True))


def within(calls: Calls, more: Calls) -> Calls:
    """The calls of a recursion are not told apart: there would be too many."""
    for callee, call in more:
        if callee in dict(calls) or callee.node.start_byte <= call.start_byte < callee.node.end_byte:
            return ()
    return (calls + more)[-_MAX_CALLS:]


def _deeper(spots: list[Spot], levels: int) -> list[Spot]:
    return [Spot(spot.symbol, spot.depth + levels, spot.calls) for spot in spots]
