"""Where the program makes blocks of memory, what holds them, and where it frees them."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.analysis.expression_types import CASTS, Type
from grader.analysis.graph_search import reachable
from grader.analysis.name_lookup import CONSTRUCTOR, DESTRUCTOR, Symbol
from grader.analysis.origins import Origins
from grader.analysis.outline import Outline
from grader.analysis.syntax import LISTS, NOTHING, Node
from grader.analysis.writes import Writes
from grader.model.results import Place
from grader.model.value import Value
from grader.support.text import excerpt

_TRANSPARENT = ("parenthesized_expression", "cast_expression", "conditional_expression", *LISTS)


class Block(Value, frozen=True):
    """`cells[i] = new int[n]`: the node is the `new`, the name is `cells[i]`, and `cells` is the holder."""

    node: Node
    name: str
    holder: Symbol
    type: Type  # of the pointer to it

    @property
    def length(self) -> Node:
        return self.node.part("declarator").part("length")

    @property
    def is_single(self) -> bool:
        return self.node.type == "new_expression" and not self.length


class Blocks:
    """Nothing is worked out until it is asked for, so a sound program pays next to nothing."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self.types = outline, outline.types
        self.origins, self.holders = functools.cache(self._origins), functools.cache(self._holders)

    @functools.cached_property
    def writes(self) -> Writes:
        return Writes(self.outline)

    @functools.cached_property
    def all(self) -> list[Block]:
        nodes = self.outline.root.find("new_expression", "call_expression")
        return [block for node in nodes if self._allocates(node) and (block := self._block(node))]

    @functools.cached_property
    def deletes(self) -> list[Node]:
        nodes = self.outline.root.find("delete_expression", "call_expression")
        return [n for n in nodes if n.type == "delete_expression" or self.outline.library_call(n) == "free"]

    @functools.cached_property
    def _by_line(self) -> dict[tuple[str, int], list[Node]]:
        lines = defaultdict(list)
        for node in sorted(self.outline.nodes, key=lambda node: node.start):
            lines[node.line.file, node.line.number].append(node)
        return lines

    def at(self, place: Place, *types: str) -> list[Node]:
        return [node for node in self._by_line.get((place.file, place.line), ()) if node.type in types]

    def made_at(self, calls: Sequence[Place]) -> list[Block]:
        """The blocks that a stack may have made. A helper that returns its block stands for the `new`."""
        for depth, place in enumerate(calls):
            nodes = self.at(place, "new_expression", "call_expression")
            made = [n for n in nodes if (n in self.outline.callees if depth else self._allocates(n))]
            found = list(filter(None, map(self._block, made)))
            if found or not any(node.parent.type == "return_statement" for node in made):
                return found
        return []

    def freeing(self, block: Block) -> list[Node]:
        """The deletes that are meant for this block."""
        operands = ((delete, operand(delete)) for delete in self.deletes)
        return [delete for delete, pointer in operands if self.may_hold(pointer, block)]

    def may_hold(self, pointer: Node, block: Block) -> bool:
        same_level = len(self.types.of(pointer).levels) == len(block.type.levels)
        return same_level and block.holder in self.holders(pointer)

    def function_of(self, node: Node) -> Symbol:
        return self.outline.names.scope(node).nearest("function")

    def hidden_member(self, local: Symbol) -> Symbol | None:
        """The member that a method's local variable is named after, if the method leaves that unset."""
        method = local.nearest("function")
        members = local.nearest("class").own("variable", local.name) if local.is_in("block") else []
        unset = (m for m in members if not any(method.body.contains(w.at) for w, _ in self.writes.to(m)))
        return next(unset, None)

    def hiding_locals(self) -> list[Symbol]:
        """The constructors' local variables that take the place of a member."""
        made = [v for v in self.outline.names.all("variable") if v.nearest("function").name == CONSTRUCTOR]
        return [v for v in made if self.types.initial(v) and self.hidden_member(v)]

    def deletes_through_base(self) -> list[tuple[Node, Symbol, Symbol]]:
        """Each delete or unique_ptr that misses its object's destructor, with the base and the true class."""
        bases = {base for found in self.outline.classes for base in found.with_bases()[1:]}
        unsafe = {base for base in bases if not any(map(_has_virtual_destructor, base.with_bases()))}
        found = []
        for node in self.outline.nodes if unsafe else ():
            variable = self.outline.names.declared.get(node)
            if node.type == "delete_expression":
                pointer: Node | Symbol = node.last
            elif variable and self.types.of(variable).levels == ("unique_ptr",):
                pointer = variable
            else:
                continue
            if (base := self.types.of(pointer).base) in unsafe and len(self.types.of(pointer).levels) == 1:
                made = (n for n in self.origins(pointer) if isinstance(n, Node) and self._allocates(n))
                kinds = dict.fromkeys(self.types.of(n).base for n in made)
                found += [(node, base, kind) for kind in kinds if base in kind.with_bases()[1:]][:1]
        return found

    def _origins(self, subject: Node | Symbol) -> dict[Node | Symbol, None]:
        return dict.fromkeys(found for found, _ in Origins(self.writes, [(subject, ())]).steps)

    def _holders(self, subject: Node | Symbol) -> list[Symbol]:
        """The variables that a pointer or reference is, or is copied from. Stored values are not followed."""

        def named(node: Node) -> list[Symbol]:
            values = node.children if node.type in LISTS else [node]
            return [location.symbol for value in values for location in self.writes.locations(value)]

        def sources(symbol: Symbol) -> Iterator[Symbol]:
            for write, _ in self.writes.to(symbol):
                if write.target.depth < len(self.types.of(symbol).levels) or (
                    write.first and symbol.is_reference
                ):
                    yield from named(write.value) if isinstance(write.value, Node) else [write.value.symbol]

        return reachable(named(subject) if isinstance(subject, Node) else [subject], sources)

    def _allocates(self, node: Node) -> bool:
        makers = ("malloc", "calloc", "realloc", "make_unique")
        return node.type == "new_expression" or self.outline.library_call(node) in makers

    def _block(self, node: Node) -> Block | None:
        user = node.parent
        while user.type in _TRANSPARENT or self.outline.library_call(user) in CASTS:
            user = user.parent
        target = NOTHING
        if user.type in ("assignment_expression", "field_initializer"):
            target = user.first
        elif user.type == "init_declarator":
            *_, target = user.declarators()
        elif user.type == "field_declaration" and user.part("declarator"):
            *_, target = user.part("declarator").declarators()
        holders = [location.symbol for location in self.writes.locations(target)] if target else []
        kind = self.types.of(target) if holders else None
        return Block(node, target.text, holders[0], kind) if kind and kind.levels else None


def operand(delete: Node) -> Node:
    return delete.last if delete.type == "delete_expression" else delete.last.last


def quoted(code: Node | str) -> str:
    return f"`{excerpt(code if isinstance(code, str) else code.text, 50)}`"


def _has_virtual_destructor(found: Symbol) -> bool:
    return any(destructor.node.has_word("virtual") for destructor in found.own("function", DESTRUCTOR))
