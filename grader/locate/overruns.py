"""The index and the size behind an access outside an array, and the line that let it happen."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.analysis.blocks import Block, Blocks, quoted
from grader.analysis.name_lookup import Symbol
from grader.analysis.syntax import NOTHING, Node
from grader.locate import sizes
from grader.locate.bounds_checks import ORDER, faulty_checks, is_lower
from grader.locate.causes import Cause, suspect
from grader.model.results import Place, Suspect
from grader.run.faults import Fault, Reach, at
from grader.support.text import count

_BYTES = {"char": 1, "bool": 1, "short": 2, "int": 4, "float": 4, "double": 8}
_POINTER, _STRING = 8, 32
_NEAR = 24  # further away, the nearest block may not be the one that was meant


def overrun(blocks: Blocks, fault: Fault) -> Cause:
    return _Overrun(blocks, fault).cause()


class _Overrun:
    def __init__(self, blocks: Blocks, fault: Fault) -> None:
        self.blocks, self.fault, self.reach = blocks, fault, fault.reach
        accesses = _accesses(blocks, fault.calls[0])
        made = blocks.made_at(fault.made)
        pairs = [(b, access) for b in made for access in accesses if blocks.may_hold(access.first, b)]
        if len({block for block, _ in pairs}) > 1:
            pairs = _likeliest(pairs, fault.reach)
        if fault.name == "index":
            accesses = [access for access in accesses if blocks.types.of(access.first).is_array]
        self.block: Block | None = made[0] if len(made) == 1 and not accesses else None
        if len({block for block, _ in pairs}) == 1:
            self.block, accesses = pairs[0][0], [access for _, access in pairs]
        if fault.name != "index" and not (self.block and self.reach and _is_near(self.reach)):
            self.reach = None
        # Of `a[i] + a[i + 1]`, the second is the one to run over the end.
        sign = -1 if self.reach and self.reach.offset < 0 else 1
        self.accesses = sorted(accesses, key=lambda access: -sign * sizes.offset(_index(access)))
        self.is_known = len({access.first.text for access in accesses}) == 1
        self.elements = self._elements()
        self.fact = self._fact()

    def cause(self) -> Cause:
        if self.block and self.block.is_single and self.accesses:
            made, name = quoted(self.block.node), quoted(self.block.name)
            message = f"{made} makes one value, but {name} is used as an array."
            return Cause([suspect(self.blocks, self.block.node, message, "Write new T[n].")], message)
        found = [*self._wrong_length(), *self._swapped_arguments(), *self._swapped_indexes()]
        accesses = self.accesses[: 1 if self.is_known else None]
        loops = [loop for access in accesses if (loop := self._loop(_index(access)))]
        found += map(self._too_far, filter(self._runs_too_far, loops))
        index = _index(self.accesses[0]) if self.is_known else NOTHING
        if not loops:
            checks = faulty_checks(self.blocks, self.fault.calls)
            found += [replace(check, message=f"{self._lead} {check.message}") for check in checks]
            if not found and self._is_below is not None and len(sizes.variables(self.blocks, index)) == 1:
                found += self._wrong_check(index, self._argument(index))
        found = found or list(self._off_by_one())
        found = [*found, self._suspect(index or self.fault.calls[0], "Look at the index here.")]
        if len(found) == 1 and not sizes.offset(index) and (argument := self._argument(index)):
            found.append(self._suspect(argument, "Look at what this call passes."))
        return Cause(found, self.fact)

    @property
    def _lead(self) -> str:
        return f"An access{at(self.fault.calls)} is out of bounds. {self.fact}".strip()

    def _suspect(self, where: Node | Place, look: str, fix: str = "") -> Suspect:
        return suspect(self.blocks, where, f"{self._lead} {look}", fix)

    def _elements(self) -> tuple[int, int] | None:
        """The index, and the array's length."""
        if self.reach and self.fault.name == "index":
            return self.reach.offset, self.reach.size
        if not self.reach or not self.block or self.block.is_single:
            return None
        kind, size, offset = self.block.type, self.reach.size, self.reach.offset
        if len(kind.levels) > 1:
            width = _POINTER if kind.levels[1] == "*" else 0
        elif kind.base.name == "string":  # new[] keeps the count of its objects in front of them
            width, size, offset = _STRING, size - _POINTER, offset - _POINTER
        elif kind.base.kind == "class" or kind.base.kind == "placeholder":
            width = 0
        else:
            width = self.reach.width or _BYTES.get(self.block.node.part("type").text, 0)
        return (offset // width, size // width) if width and size % width == 0 else None

    def _fact(self) -> str:
        name = quoted(self.accesses[0].first) if self.is_known else "The array"
        made = f", made{at(self.fault.made)}," if self.fault.made else ""
        if self.elements and not 0 <= self.elements[0] < self.elements[1]:
            index, length = self.elements
            return f"{name}{made} has {count(length, 'element')}, and the index is {index}."
        if self.reach and self.block:
            side = "before its start" if self.reach.offset < 0 else "past its end"
            return f"{name}{made} is used {side}."
        return ""

    @property
    def _is_below(self) -> bool | None:
        return self.reach.offset < 0 if self.reach else None

    def _wrong_length(self) -> Iterator[Suspect]:
        """A length that is cut short, or that most loops over the array disagree with."""
        block, blocks = self.block, self.blocks
        look, fix = "Look at the size that it is made with.", "Make the array as large as its use needs."
        for place in self.fault.made[:1] if not self._is_below else ():
            if any(sizes.offset(node.part("length")) < 0 for node in blocks.at(place, "new_declarator")):
                yield self._suspect(place, look, fix)
        if not block or self._is_below is not False:
            return
        length = block.length
        indexes = (
            _index(n)
            for n in blocks.outline.nodes
            if n.type == "subscript_expression" and blocks.may_hold(n.first, block)
        )
        loops = {loop for index in indexes if (loop := sizes.loop_over(blocks, index))}
        fitting = [
            loop
            for loop in loops
            if sizes.same_size(blocks, sizes.limit_of(loop), length)
            and sizes.excess(loop) <= sizes.offset(length)
        ]
        # An index that is worked out from several variables has no one loop to compare with.
        plain = all(len(sizes.variables(blocks, _index(access))) <= 1 for access in self.accesses)
        siblings = [b.length for b in blocks.all if b.holder is block.holder and b.type != block.type]
        repeated = length and any(other and sizes.same_size(blocks, other, length) for other in siblings)
        varies = any(sizes.variables(blocks, sizes.limit_of(loop)) for loop in loops)
        fixed = length.type == "number_literal" and varies
        filled = self.reach and not self.reach.width and not self.accesses  # as by strcpy
        if fixed or repeated or filled or (length and plain and len(loops) > 1 and not fitting):
            yield self._suspect(block.node, look, fix)

    def _swapped_arguments(self) -> Iterator[Suspect]:
        """A call that gives `width` to `height` and `height` to `width`."""
        for place in (*self.fault.calls[1:2], *self.fault.made[1:2]):
            for call in self.blocks.at(
                place, "call_expression", "new_expression", "argument_list", "parameter_list"
            ):
                for function in self.blocks.outline.callees.get(call, ()):
                    names = zip(function.parameters, call.arguments, strict=False)
                    pairs = {
                        (wanted.name, given.text) for wanted, given in names if wanted.name != given.text
                    }
                    if any(pair[::-1] in pairs for pair in pairs):
                        yield self._suspect(
                            place,
                            "Compare the order of these arguments with the function's parameters.",
                            "Swap the arguments.",
                        )

    def _swapped_indexes(self) -> Iterator[Suspect]:
        """`a[k][j][i]`, in a function that mostly says `a[i][j][k]`."""
        for access in self.blocks.at(self.fault.calls[0], "subscript_expression"):
            ours = _indexes(access)
            orders = map(_indexes, self.blocks.function_of(access).body.find("subscript_expression"))
            alike = [order for order in orders if sorted(order) == sorted(ours)]
            is_whole = access.parent.type != access.type
            if is_whole and 2 * alike.count(ours) < len(alike):
                yield self._suspect(access, "These indexes are in another order than elsewhere.")

    def _off_by_one(self) -> Iterator[Suspect]:
        """For an index that cannot be followed, as in a flat array: a loop that reaches its bound."""
        for place in self.fault.calls[:2]:
            for node in self.blocks.at(place, "identifier")[-1:]:
                for loop in sizes.loops_around(node):
                    if sizes.lowest(loop) == 0 and sizes.test_of(loop) and sizes.excess(loop) > 0:
                        yield self._too_far(loop)

    def _too_far(self, loop: Node) -> Suspect:
        look = f"Look at how far this loop counts: {quoted(sizes.header(loop))}."
        return self._suspect(loop, look, "Count from 0 to one less than the size.")

    def _loop(self, index: Node) -> Node:
        """The loop whose counter is the index, here or in the caller."""
        for value in (index, self._argument(index)):
            if len(sizes.variables(self.blocks, value)) != 1 or sizes.offset(value):
                break
            if loop := sizes.loop_over(self.blocks, value):
                return loop
        return NOTHING

    def _runs_too_far(self, loop: Node) -> bool:
        if self._is_below:
            return (sizes.lowest(loop) or 0) < 0 or not sizes.counts_up(loop)
        limit, length = sizes.limit_of(loop), self.block.length if self.block else NOTHING
        if sizes.excess(loop) > sizes.offset(length):
            return True
        if not length or sizes.same_size(self.blocks, limit, length):
            return False
        # If the loops of a nest cover each size once, it is rather the indexes that are out of order.
        nest = (sizes.loops_around(loop) or [loop])[-1].find("for_statement", "while_statement")
        return not any(sizes.same_size(self.blocks, sizes.limit_of(other), length) for other in nest)

    def _wrong_check(self, index: Node, argument: Node) -> list[Suspect]:
        """The comparison that should have kept the index inside, or those among which it is missing."""
        side = "start" if self._is_below else "end"
        checks = [
            check for value in filter(None, (index, argument)) for check in self._checks(value, only_own=True)
        ]
        ours = [check for check in checks if is_lower(check) == self._is_below]
        if ours:
            check = next((check for check in ours if check.line == index.line), ours[0])
            if self.blocks.function_of(check) is self.blocks.function_of(index) and check.start > index.start:
                return [
                    self._suspect(
                        index, f"This comes before the check {quoted(check)}.", "Check the index first."
                    )
                ]
            look = f"The check {quoted(check)} does not keep it from going past the {side}."
            return [self._suspect(check, look, "Let only 0 to one less than the size through.")]
        others = checks or self._checks(index, only_own=False)
        others.sort(key=lambda check: is_lower(check) != self._is_below)
        look = f"Look at these checks: which one keeps {quoted(index)} from going past the {side}?"
        return [self._suspect(check, look, "Add the missing check.") for check in others[:1]]

    def _checks(self, value: Node, *, only_own: bool) -> list[Node]:
        """The comparisons on a value's variable, or on any parameter, in its function and its helpers."""
        blocks, function = self.blocks, self.blocks.function_of(value)
        watched: set[Symbol] = set(sizes.variables(blocks, value) if only_own else function.parameters)
        bodies = [function.body]
        for call in function.body.find("call_expression"):
            for helper in (f for f in blocks.outline.callees.get(call, ()) if f is not function):
                pairs = zip(helper.parameters, call.arguments, strict=False)
                if given := {wanted for wanted, a in pairs if watched & set(sizes.variables(blocks, a))}:
                    watched, bodies = watched | given, [*bodies, helper.body]
        tests = (test for body in dict.fromkeys(bodies) for test in body.find("binary_expression"))
        return [t for t in tests if t.operator in ORDER and watched & set(sizes.variables(blocks, t))]

    def _argument(self, index: Node) -> Node:
        """What the caller gave, if the index is a parameter."""
        function, used = self.blocks.function_of(index), sizes.variables(self.blocks, index)
        for place in self.fault.calls[:2]:
            for call in self.blocks.at(place, "call_expression"):
                if place == self.fault.calls[0] and function.body.contains(call):
                    continue  # a recursion that has not been entered yet
                if function in self.blocks.outline.callees.get(call, ()):
                    pairs = zip(function.parameters, call.arguments, strict=False)
                    return next((given for wanted, given in pairs if [wanted] == used), NOTHING)
        return NOTHING


def _accesses(blocks: Blocks, place: Place) -> list[Node]:
    """The subscripts on a line, and those behind the references that it uses, as in `int& cell = a[i]`."""
    names = blocks.at(place, "identifier", "field_identifier")
    meant = [blocks.types.meanings(name)[0] for name in names]
    meant += [function for name in names for function in blocks.outline.definitions(name)]
    references = {symbol for symbol in meant if symbol.is_reference and not symbol.is_parameter}
    behind = [value for target, value, _ in blocks.outline.bindings if target in references]
    direct = blocks.at(place, "subscript_expression")
    return list(
        dict.fromkeys([*direct, *(n for value in behind for n in value.find("subscript_expression"))])
    )


def _likeliest(pairs: list[tuple[Block, Node]], reach: Reach | None) -> list[tuple[Block, Node]]:
    """One line makes several blocks. The width of the access tells an array of pointers from the others."""
    if reach and reach.width:
        pairs = [pair for pair in pairs if (len(pair[0].type.levels) > 1) == (reach.width == _POINTER)]
    return [pair for pair in pairs if sizes.offset(pair[0].length) < 0] or pairs


def _indexes(access: Node) -> tuple[str, ...]:
    return (*_indexes(access.first), _index(access).text) if access.type == "subscript_expression" else ()


def _index(access: Node) -> Node:
    return access.part("indices").first


def _is_near(reach: Reach) -> bool:
    return -_NEAR <= reach.offset < reach.size + _NEAR
