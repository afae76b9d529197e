"""The types of variables and expressions, as far as the parse shows them, and the members they lead to."""

from collections import defaultdict

from tree_sitter import Node

from grader.analysis.names import Names, Symbol, aliased
from grader.analysis.syntax import (
    CLASSES,
    LISTS,
    NAMES,
    children,
    declarators,
    last_name,
    operator,
    part,
    text,
)
from grader.model.value import Value

POINTERS = ("*", "unique_ptr", "shared_ptr", "optional", "reference_wrapper")
FIXED = ("[]", "array")
GROWING = ("vector", "deque", "valarray", "list")
CASTS = ("static_cast", "dynamic_cast", "const_cast", "reinterpret_cast")
MAKERS = ("make_unique", "make_shared", "make_unique_for_overwrite", "make_optional")
ELEMENTS = ("at", "front", "back", "value")  # the library's methods that give what is held


class Type(Value, frozen=True):
    """`vector<Cell*>` has the levels `vector` and `*` over the base Cell."""

    base: Symbol
    levels: tuple[str, ...] = ()
    arguments: tuple["Type", ...] = ()  # the base's template arguments

    def under(self, *levels: str) -> "Type":
        return Type(self.base, levels + self.levels, self.arguments)

    @property
    def is_object(self) -> bool:
        """Whether it is one of the program's own classes."""
        return self.base.kind == "class" and not self.levels

    @property
    def is_unknown(self) -> bool:
        return self.base.kind in ("unknown", "placeholder") and not self.levels


class Types:
    def __init__(self, names: Names) -> None:
        self.names, self.code = names, names.code
        self.unknown = Type(names.foreign("unknown", ""))
        self.builtin = Type(names.foreign("library", "(built in)"))
        self._known: dict[Node | Symbol, Type] = {}
        self._meanings: dict[Node, list[Symbol]] = {}
        self._members: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in names.symbols:
            if symbol.parent and symbol.parent.kind == "class":
                self._members[symbol.name].append(symbol)

    def meanings(self, node: Node) -> list[Symbol]:
        """What a name or `object.name` refers to. For an object of unknown type, all that it could."""
        if node not in self._meanings:
            self._meanings[node] = self._find(last_name(node))
        return self._meanings[node]

    def _find(self, name: Node) -> list[Symbol]:
        access = self.code.parent(name)
        while access.type in ("template_method", "dependent_name"):
            access = self.code.parent(access)
        owner = part(access, "argument") if access.type == "field_expression" else None
        if owner is None or name.type != "field_identifier":
            found = self.names.lookup(name)
            return self._members.get(text(name), found) if found[0].kind == "unknown" else found
        kind = self.of(owner) if operator(access) == "." else self.element(self.of(owner))
        found = self.names.member(kind.base, name) if kind.is_object else []
        library = [self.names.foreign("library", text(name))]
        if kind.is_unknown or (found and found[0].kind == "unknown"):
            return self._members.get(text(name), library)
        return found or library

    def of(self, subject: Node | Symbol | None) -> Type:
        """The type that a node spells or evaluates to, or that a symbol has, returns or stands for."""
        if subject is None:
            return self.unknown
        if subject not in self._known:
            self._known[subject] = self.unknown  # for `auto` in a recursion
            self._known[subject] = (
                self._symbol(subject) if isinstance(subject, Symbol) else self._node(subject)
            )
        return self._known[subject]

    def element(self, kind: Type) -> Type:
        return Type(kind.base, kind.levels[1:], kind.arguments) if kind.levels else self.unknown

    def template_arguments(self, name: Node) -> list[Type]:
        whole = self.code.parent(last_name(name))
        given = part(whole, "arguments") if whole.type.startswith("template_") else None
        return [self.of(argument) for argument in children(given)]

    def initial(self, symbol: Symbol) -> Node | None:
        """What follows a variable's name in its declaration: a value, or a list of arguments."""
        node, declarator = symbol.node, symbol.declarator
        if node.type == "field_declaration":
            following = declarator.next_named_sibling if declarator else None
            return following if following in node.children_by_field_name("default_value") else None
        misread = (
            part(declarator, "parameters") if part(declarator, "declarator") in self.names.declared else None
        )
        return part(declarator, "value") or misread or part(node, "value") or part(node, "right")

    def _symbol(self, symbol: Symbol) -> Type:
        if symbol.kind not in ("variable", "function", "alias"):
            return self.builtin if symbol.kind == "enumerator" else Type(symbol)
        kind = aliased(symbol) if symbol.kind == "alias" else part(symbol.node, "type")
        if kind and kind.type != "placeholder_type_specifier":
            return self.of(kind).under(*_levels(symbol.declarator))
        if symbol.kind == "function":
            stated = self.code.all("trailing_return_type", within=symbol.declarator or symbol.node)
            results = stated or self.code.all("return_statement", within=symbol.node)
            return self.of(next(iter(children(results[0])), None)) if results else self.unknown
        value = self.initial(symbol)
        if value and value.type in LISTS:
            value = value.named_children[0] if value.named_child_count == 1 else None
        if symbol.declarator and self.code.all("structured_binding_declarator", within=symbol.declarator):
            return self.unknown
        return self.element(self.of(value)) if symbol.node.type == "for_range_loop" else self.of(value)

    def _node(self, node: Node) -> Type:
        match node.type:
            case "type_descriptor":
                return self.of(part(node, "type")).under(*_levels(part(node, "declarator")))
            case "cast_expression" | "compound_literal_expression":
                return self.of(part(node, "type"))
            case "new_expression":
                return self.of(part(node, "type")).under("*")
            case "parenthesized_expression" | "decltype" | "conditional_expression" if node.named_children:
                return self.of(node.named_children[-1])
            case "pointer_expression" if operator(node) == "&":
                return self.of(part(node, "argument")).under("*")
            case "pointer_expression" | "subscript_expression":
                return self.element(self.of(part(node, "argument")))
            case "binary_expression" | "assignment_expression" | "update_expression":
                return self.of(node.named_children[0])
            case "call_expression":
                return self._result(node.named_children[0], children(part(node, "arguments")))
            case "this":
                owners = [scope for scope in self.names.scope(node).outwards() if scope.kind == "class"]
                return Type(owners[0], ("*",)) if owners else self.unknown
            case "primitive_type" | "sized_type_specifier" | "true" | "false" | "concatenated_string":
                return self.builtin
        if last_name(node).type not in (*NAMES, *CLASSES, "enum_specifier", "lambda_expression"):
            return self.builtin if node.type.endswith("_literal") else self.unknown
        symbol, given = self.meanings(node)[0], self.template_arguments(node)
        if symbol.kind == "std" and symbol.name in (*POINTERS, *FIXED, *GROWING):
            held = given[0] if given else self.unknown
            sized_later = symbol.name in POINTERS and held.levels[:1] == ("[]",)
            return (self.element(held) if sized_later else held).under(symbol.name)
        kind = self.of(symbol)
        if symbol.kind == "alias" and kind.base.kind == "placeholder" and given:
            return given[0].under(*kind.levels)
        if symbol.is_library and node.type == "field_expression":  # such as a pair's `first`
            return self.unknown
        return Type(kind.base, kind.levels, tuple(given)) if given else kind

    def _result(self, function: Node, arguments: list[Node]) -> Type:
        symbol = self.meanings(function)[0]
        if symbol.kind == "variable":
            value = self.initial(symbol)
            return self.of(value) if value and value.type == "lambda_expression" else self.unknown
        if not symbol.is_library:
            return self.of(function)
        if function.type == "field_expression":
            owner = self.of(part(function, "argument"))
            if owner.levels and symbol.name in (*ELEMENTS, "get", "data"):
                plain = symbol.name in ELEMENTS or owner.levels[0] == "reference_wrapper"
                return self.element(owner) if plain else self.element(owner).under("*")
            return owner if owner.base.is_library and not (owner.levels or owner.arguments) else self.unknown
        given = self.template_arguments(function)
        if given and symbol.name in (*CASTS, *MAKERS):
            return given[0] if symbol.name in CASTS or given[0].levels[:1] == ("[]",) else given[0].under("*")
        if symbol.name in ("move", "forward", "as_const") and arguments:
            return self.of(arguments[0])
        objects = any(self.of(given).base.kind not in ("std", "library") for given in arguments)
        return self.unknown if objects and symbol.name not in GROWING else self.of(function)


def _levels(declarator: Node | None) -> list[str]:
    """The declarator nearest to the name comes first: `int (*p)[3]` is a pointer to an array."""
    kinds = [wrapper.type for wrapper in declarators(declarator)][::-1]
    return ["*" if "pointer_" in kind else "[]" for kind in kinds if "pointer_" in kind or "array_" in kind]
