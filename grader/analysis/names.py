"""What each name in the program refers to, by C++'s rules of scope.

Only the student's own text is parsed. The program compiled, so a name that it does not declare is the
library's.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from grader.analysis.syntax import CLASSES, NAMES, Code, has_word, last_name, part, text

CONSTRUCTOR, CONVERSION, DESTRUCTOR = "(constructor)", "(conversion)", "(destructor)"
_PATHS = ("qualified_identifier", "nested_namespace_specifier")
VALUES = ("variable", "function", "enumerator")


@dataclass(eq=False, repr=False)
class Symbol:
    """Something that has a name, or a scope that holds names.

    The program's own kinds are namespace, class, enum, enumerator, alias, variable, function, template (the
    scope of a template's parameters), placeholder (one of them that is a type) and block. The others are std,
    library (such as `malloc`, or a string's `size`) and unknown (such as `T::name`).
    """

    kind: str
    name: str
    node: Node  # the whole declaration
    parent: "Symbol | None" = None
    declarator: Node | None = None
    members: dict[str, list[tuple[Node, "Symbol"]]] = field(default_factory=dict)  # with where each came in
    imports: list[tuple[Node, "Symbol"]] = field(default_factory=list)  # by `using namespace`
    bases: list["Symbol"] = field(default_factory=list)
    parameters: list["Symbol"] = field(default_factory=list)

    @property
    def is_library(self) -> bool:
        return self.kind in ("std", "library")

    @property
    def body(self) -> Node | None:
        return part(self.node, "body")

    @property
    def is_constant(self) -> bool:
        return self.kind == "enumerator" or has_word(self.node, "const", "constexpr")

    @property
    def is_local(self) -> bool:
        return self.parent is not None and self.parent.kind in ("block", "function")

    @property
    def is_parameter(self) -> bool:
        return self.parent is not None and self in self.parent.parameters

    def outwards(self) -> Iterator["Symbol"]:
        scope: Symbol | None = self
        while scope:
            yield scope
            scope = scope.parent

    def lineage(self) -> list["Symbol"]:
        """The class itself, then all that it derives from."""
        found = [self]
        for known in found:
            found += [base for base in known.bases if base not in found]
        return found

    def own(self, kind: str, name: str | None = None) -> list["Symbol"]:
        groups = self.members.values() if name is None else [self.members.get(name, [])]
        found = dict.fromkeys(member for group in groups for _, member in group)
        return [member for member in found if member.kind == kind and member.parent is self]


class Names:
    """The scopes, which `declarations.declare` fills, and the lookup in them."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.top = Symbol("namespace", "", code.root)
        self.symbols: list[Symbol] = []
        self.declared: dict[Node, Symbol] = {}  # by the name in its declaration, or else by the declaration
        self.scopes: dict[Node, Symbol] = {}
        self.qualifiers: dict[Node, Node | None] = {}  # None for the leading `::`
        self._meanings: dict[Node, list[Symbol]] = {}
        self._foreign: dict[tuple[str, str], Symbol] = {}
        self._units: dict[str, set[str]] = defaultdict(set)
        for unit, files in code.files_of.items():
            for file in files:
                self._units[file].add(unit)
        for node in code.all(*_PATHS):
            if code.parent(node).type not in _PATHS:
                parts = path(node)
                self.qualifiers.update(zip(parts[1:], parts, strict=False))
                if node.children[0].type == "::":
                    self.qualifiers[parts[0]] = None

    def all(self, kind: str) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.kind == kind]

    def scope(self, node: Node) -> Symbol:
        return self.scopes.get(node, self.top)

    def foreign(self, kind: str, name: str) -> Symbol:
        if (kind, name) not in self._foreign:
            self._foreign[kind, name] = Symbol(kind, name, self.code.root)
        return self._foreign[kind, name]

    def lookup(self, node: Node, scope: Symbol | None = None) -> list[Symbol]:
        """What a name, qualified or not, means: one symbol, or a function's overloads."""
        name = last_name(node)
        if name in self.declared:
            return [self.declared[name]]
        if name not in self._meanings:
            self._meanings[name] = [self.foreign("unknown", text(name))]  # ends a circle of aliases
            if name.type in (*NAMES, "operator_name"):
                self._meanings[name] = self.find(name, scope or self.scope(name))
        return self._meanings[name]

    def behind(self, symbol: Symbol) -> Symbol:
        """The class or other type at the end of any aliases."""
        seen = set()
        while symbol.kind == "alias" and symbol not in seen and (kind := aliased(symbol)):
            seen.add(symbol)
            symbol = self.lookup(kind)[0]
        return symbol

    def member(self, scope: Symbol, name: Node) -> list[Symbol]:
        """What `name` means after `scope::`, or after an object of that class."""
        if scope.kind == "class":
            found = (self._in(known, name) for known in scope.lineage())
            unsure = any(base.kind in ("placeholder", "unknown") for base in scope.lineage())
            return next(filter(None, found), [self.foreign("unknown" if unsure else "library", text(name))])
        if scope.kind not in ("namespace", "enum"):
            return [self.foreign(scope.kind if scope.is_library else "unknown", text(name))]
        spaces = self._with_imports([scope], name)
        std = text(name) == "std" or any(space.is_library or space.name == "std" for space in spaces)
        found = (self._in(space, name) for space in spaces)
        return next(filter(None, found), [self.foreign("std" if std else "library", text(name))])

    def find(self, name: Node, start: Symbol) -> list[Symbol]:
        if name in self.qualifiers:
            qualifier = self.qualifiers[name]
            return self.member(self.behind(self.lookup(qualifier, start)[0]) if qualifier else self.top, name)
        imported: list[Symbol] = []
        word = key(name)
        for scope in start.outwards():
            if word not in scope.members and not (scope.imports or scope.bases or imported):
                continue
            imported += self._with_imports([scope], name)[1:]
            found = next(filter(None, (self._in(known, name) for known in scope.lineage())), [])
            # A using-directive's names count as if declared where it and their namespace first meet.
            found += [s for space in imported if scope in space.outwards() for s in self._in(space, name)]
            if found:
                return found
        std = text(name) == "std" or any(
            s.is_library or s.name == "std" for s in [*imported, *start.outwards()]
        )
        return [self.foreign("std" if std else "library", text(name))]

    def _in(self, scope: Symbol, name: Node) -> list[Symbol]:
        entries = scope.members.get(key(name), [])
        # A class's functions see all of its members, wherever those are declared.
        whole = scope.kind == "class" and (self.scope(name) is not scope or name.type != "type_identifier")
        found = [symbol for site, symbol in entries if whole or self.sees(name, site)]
        if name.type == "namespace_identifier" or self.code.parent(name).type in CLASSES:
            return [symbol for symbol in found if symbol.kind not in VALUES]
        return [symbol for symbol in found if symbol.kind in VALUES] or found

    def sees(self, name: Node, site: Node) -> bool:
        """The text holds all units, and one does not see what another declares."""
        units = self._units[self.code.file(name)]
        return site.start_byte <= name.start_byte and not units.isdisjoint(self._units[self.code.file(site)])

    def _with_imports(self, spaces: list[Symbol], name: Node) -> list[Symbol]:
        for space in spaces:
            seen = dict.fromkeys(other for site, other in space.imports if self.sees(name, site))
            spaces += [other for other in seen if other not in spaces]
        return spaces


def aliased(alias: Symbol) -> Node | None:
    """The type that a typedef or a using starts from."""
    kind = part(alias.node, "type")
    return part(kind, "type") if alias.node.type == "alias_declaration" else kind


def key(name: Node) -> str:
    special = {"operator_cast": CONVERSION, "destructor_name": DESTRUCTOR}
    if part(name, "body"):  # a class with no name
        return f"(line {name.start_point[0]}, column {name.start_point[1]})"
    return special.get(name.type) or "".join(text(name).split())


def path(node: Node) -> list[Node]:
    """`a`, `b` and `c` of `a::b<int>::c`."""
    if node.type not in _PATHS:
        return [last_name(node)]
    return [name for child in node.named_children for name in path(child)]
