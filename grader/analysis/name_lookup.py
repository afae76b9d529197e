"""What each name in the program refers to, by C++'s rules of scope.

Only the student's own text is parsed. The program compiled, so a name that it does not declare is the
library's.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.analysis.graph_search import reachable
from grader.analysis.syntax import CLASSES, NAMES, NOTHING, Node

CONSTRUCTOR, CONVERSION, DESTRUCTOR = "(constructor)", "(conversion)", "(destructor)"
VALUES = ("variable", "function", "enumerator")
UNKNOWN = ("unknown", "placeholder")
_PATHS = ("qualified_identifier", "nested_namespace_specifier")


@dataclass(eq=False, repr=False)
class Symbol:
    """Something that has a name, or a scope that holds names.

    The program's own kinds are namespace, class, enum, enumerator, alias, variable, function, template (the
    scope of a template's parameters), placeholder (one of them that is a type) and block. The others are std,
    library (such as `malloc`, or a string's `size`) and unknown (such as `T::name`).
    """

    kind: str
    name: str
    node: Node = NOTHING  # the whole declaration
    parent: "Symbol | None" = None
    declarator: Node = NOTHING
    members: dict[str, list[tuple[Node, "Symbol"]]] = field(default_factory=dict)  # with where each came in
    imports: list[tuple[Node, "Symbol"]] = field(default_factory=list)  # by `using namespace`
    bases: list["Symbol"] = field(default_factory=list)
    parameters: list["Symbol"] = field(default_factory=list)

    @property
    def is_library(self) -> bool:
        return self.kind in ("std", "library")

    @property
    def body(self) -> Node:
        return self.node.part("body")

    @property
    def is_constant(self) -> bool:
        return self.kind == "enumerator" or self.node.has_word("const", "constexpr")

    @property
    def is_reference(self) -> bool:
        return any(part.type == "reference_declarator" for part in self.declarator.declarators())

    @property
    def is_local(self) -> bool:
        return self.is_in("block", "function")

    @property
    def is_parameter(self) -> bool:
        return self.parent is not None and self in self.parent.parameters

    @property
    def written_type(self) -> Node:
        """The type that its declaration starts from: `int` in `int* p` and in `using P = int*`."""
        kind = self.node.part("type")
        return kind.part("type") if self.node.type == "alias_declaration" else kind

    def is_in(self, *kinds: str) -> bool:
        return self.parent is not None and self.parent.kind in kinds

    def outwards(self) -> Iterator["Symbol"]:
        scope: Symbol | None = self
        while scope:
            yield scope
            scope = scope.parent

    def nearest(self, kind: str) -> "Symbol":
        """The innermost scope of this kind, or else this one."""
        return next((scope for scope in self.outwards() if scope.kind == kind), self)

    def with_bases(self) -> list["Symbol"]:
        return reachable([self], lambda known: known.bases) if self.bases else [self]

    def add(self, name: str, site: Node, *symbols: "Symbol") -> None:
        self.members.setdefault(name, []).extend((site, symbol) for symbol in symbols)

    def own(self, kind: str, name: str | None = None) -> list["Symbol"]:
        groups = self.members.values() if name is None else [self.members.get(name, [])]
        found = dict.fromkeys(member for group in groups for _, member in group)
        return [member for member in found if member.kind == kind and member.parent is self]

    def defined(self, name: str | None = None) -> list["Symbol"]:
        """Its own functions that have a body."""
        return [function for function in self.own("function", name) if function.body]


class Names:
    """The scopes, which `declarations.declare` fills, and the lookup in them."""

    def __init__(self, root: Node, files_of: dict[str, set[str]]) -> None:
        self.top = Symbol("namespace", "", root)
        self.symbols: list[Symbol] = []
        self.declared: dict[Node, Symbol] = {}  # by the name in its declaration, or else by the declaration
        self.scopes: dict[Node, Symbol] = {}
        self.qualifiers: dict[Node, Node] = {}  # NOTHING for the leading `::`
        self.undeclared = functools.cache(Symbol)  # one symbol for each kind and name
        self._meanings: dict[Node, list[Symbol]] = {}
        self._units: dict[str, set[str]] = defaultdict(set)
        for unit, files in files_of.items():
            for file in files:
                self._units[file].add(unit)
        for node in root.find(*_PATHS):
            if node.parent.type not in _PATHS:
                parts = [NOTHING, *path(node)] if node.text.startswith("::") else path(node)
                self.qualifiers.update(zip(parts[1:], parts, strict=False))

    def all(self, kind: str) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.kind == kind]

    def scope(self, node: Node) -> Symbol:
        return self.scopes.get(node, self.top)

    def lookup(self, node: Node, scope: Symbol | None = None) -> list[Symbol]:
        """What a name, qualified or not, means: one symbol, or a function's overloads."""
        name = node.name
        if name in self.declared:
            return [self.declared[name]]
        if name not in self._meanings:
            self._meanings[name] = [self.undeclared("unknown", name.text)]  # ends a circle of aliases
            if name.type in (*NAMES, "operator_name"):
                self._meanings[name] = self.find(name, scope or self.scope(name))
        return self._meanings[name]

    def resolve(self, node: Node, scope: Symbol | None = None) -> Symbol:
        """The class or namespace that a name means, at the end of any aliases."""
        chain = reachable(
            self.lookup(node, scope)[:1],
            lambda known: self.lookup(known.written_type)[:1] if known.kind == "alias" else (),
        )
        return chain[-1]

    def member(self, scope: Symbol, name: Node) -> list[Symbol]:
        """What `name` means after `scope::`, or after an object of that class."""
        if scope.kind == "class":
            searched = scope.with_bases()
            otherwise = "unknown" if any(base.kind in UNKNOWN for base in searched) else "library"
        elif scope.kind in ("namespace", "enum"):
            searched = self._with_imports(scope, name)
            otherwise = _library_kind(name, searched)
        else:
            searched, otherwise = [], scope.kind if scope.is_library else "unknown"
        return self._first(searched, name) or [self.undeclared(otherwise, name.text)]

    def find(self, name: Node, start: Symbol) -> list[Symbol]:
        """The same as `lookup`, but not remembered, so it serves while scopes are still being filled."""
        if name in self.qualifiers:
            qualifier = self.qualifiers[name]
            return self.member(self.resolve(qualifier, start) if qualifier else self.top, name)
        imported: list[Symbol] = []
        for scope in start.outwards():
            imported += self._with_imports(scope, name)[1:] if scope.imports else []
            found = self._first(scope.with_bases(), name)
            # A using-directive's names count as if declared where it and their namespace first meet.
            found += [s for space in imported if scope in space.outwards() for s in self._in(space, name)]
            if found:
                return found
        return [self.undeclared(_library_kind(name, [*imported, *start.outwards()]), name.text)]

    def sees(self, name: Node, site: Node) -> bool:
        """The text holds all translation units, and one does not see what another declares."""
        shared = self._units[name.line.file] & self._units[site.line.file]
        return site.start <= name.start and bool(shared)

    def _first(self, scopes: list[Symbol], name: Node) -> list[Symbol]:
        return next(filter(None, (self._in(scope, name) for scope in scopes)), [])

    def _in(self, scope: Symbol, name: Node) -> list[Symbol]:
        # A class's functions see all of its members, wherever those are declared.
        whole = scope.kind == "class" and (self.scope(name) is not scope or name.type != "type_identifier")
        found = [s for site, s in scope.members.get(key(name), []) if whole or self.sees(name, site)]
        if name.type == "namespace_identifier" or name.parent.type in CLASSES:
            return [symbol for symbol in found if symbol.kind not in VALUES]
        return [symbol for symbol in found if symbol.kind in VALUES] or found

    def _with_imports(self, scope: Symbol, name: Node) -> list[Symbol]:
        return reachable([scope], lambda known: (s for site, s in known.imports if self.sees(name, site)))


def _library_kind(name: Node, searched: list[Symbol]) -> str:
    std = name.text == "std" or any(scope.is_library or scope.name == "std" for scope in searched)
    return "std" if std else "library"


def key(name: Node) -> str:
    """What a name is filed under in its scope."""
    if name.part("body"):  # a class with no name
        return f"(unnamed at {name.start})"
    special = {"operator_cast": CONVERSION, "destructor_name": DESTRUCTOR}
    return special.get(name.type) or "".join(name.text.split())


def path(node: Node) -> list[Node]:
    """`a`, `b` and `c` of `a::b<int>::c`."""
    return [name for child in node.children for name in path(child)] if node.type in _PATHS else [node.name]
