"""The types of variables and expressions, as far as the parse shows them, and the members they lead to."""

import functools
from collections import defaultdict

from grader.analysis.name_lookup import UNKNOWN, Names, Symbol
from grader.analysis.syntax import CLASSES, LISTS, NAMES, NOTHING, Node
from grader.model.value import Value

POINTERS = ("*", "unique_ptr", "shared_ptr", "optional", "reference_wrapper")
FIXED = ("[]", "array")
GROWING = ("vector", "deque", "valarray", "list")
CASTS = ("static_cast", "dynamic_cast", "const_cast", "reinterpret_cast")
MAKERS = ("make_unique", "make_shared", "make_unique_for_overwrite", "make_optional")
ELEMENTS = ("at", "front", "back", "value")  # the library's methods that give what is held


class Type(Value, frozen=True):
    """`vector<Item*>` has the levels `vector` and `*` over the base Item."""

    base: Symbol
    levels: tuple[str, ...] = ()
    arguments: tuple["Type", ...] = ()  # the base's template arguments

    def under(self, *levels: str) -> "Type":
        return Type(self.base, levels + self.levels, self.arguments)

    @property
    def element(self) -> "Type":
        return Type(self.base, self.levels[1:], self.arguments) if self.levels else NO_TYPE

    @property
    def is_array(self) -> bool:
        return self.levels[:1] == ("[]",)

    @property
    def is_object(self) -> bool:
        """Whether it is one of the program's own classes."""
        return self.base.kind == "class" and not self.levels

    @property
    def is_unknown(self) -> bool:
        return self.base.kind in UNKNOWN and not self.levels


NO_TYPE, BUILT_IN = Type(Symbol("unknown", "")), Type(Symbol("library", "(built in)"))


class Types:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.meanings = functools.cache(self._meanings)
        self._known: dict[Node | Symbol, Type] = {}
        self._members: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in names.symbols:
            if symbol.is_in("class"):
                self._members[symbol.name].append(symbol)

    def _meanings(self, node: Node) -> list[Symbol]:
        """What a name or `object.name` refers to. For an object of unknown type, all that it could."""
        name = node.name
        access = name.parent
        while access.type in ("template_method", "dependent_name"):
            access = access.parent
        if access.operator == ".*":  # the grammar takes the pointer after it for a member's name
            return self.names.lookup(name)
        if access.type != "field_expression" or name.type != "field_identifier":
            found = self.names.lookup(name)
            return self._members.get(name.text, found) if found[0].kind == "unknown" else found
        owner = self.of(access.first) if access.operator == "." else self.of(access.first).element
        library = [self.names.undeclared("library", name.text)]
        found = self.names.member(owner.base, name) if owner.is_object else library
        unsure = owner.is_unknown or found[0].kind == "unknown"
        return self._members.get(name.text, library) if unsure else found

    def of(self, subject: Node | Symbol) -> Type:
        """The type that a node spells or evaluates to, or that a symbol has, returns or stands for."""
        if subject not in self._known:
            self._known[subject] = NO_TYPE  # for `auto` in a recursion
            self._known[subject] = self._node(subject) if isinstance(subject, Node) else self._symbol(subject)
        return self._known[subject]

    def initial(self, symbol: Symbol) -> Node:
        """What follows a variable's name in its declaration: a value, or a list of arguments."""
        node, declarator = symbol.node, symbol.declarator
        if node.type == "field_declaration":
            following = dict(zip(node.children, node.children[1:], strict=False)).get(declarator, NOTHING)
            return following if following in node.parts.get("default_value", []) else NOTHING
        if declarator.part("parameters") and declarator.part("declarator") in self.names.declared:
            return declarator.part("parameters")  # arguments, misread
        return declarator.part("value") or node.part("value") or node.part("right")

    def _template_arguments(self, node: Node) -> list[Type]:
        whole = node.name.parent
        return [self.of(given) for given in whole.arguments] if whole.type.startswith("template_") else []

    def _symbol(self, symbol: Symbol) -> Type:
        if symbol.kind not in ("variable", "function", "alias"):
            return BUILT_IN if symbol.kind == "enumerator" else Type(symbol)
        if symbol.written_type and symbol.written_type.type != "placeholder_type_specifier":
            return self.of(symbol.written_type).under(*_levels(symbol.declarator))
        if symbol.kind == "function":
            stated = (symbol.declarator or symbol.node).find("trailing_return_type")
            results = stated or symbol.node.find("return_statement")
            return self.of(results[0].first) if results else NO_TYPE
        value = self.initial(symbol)
        if unpacked_names(symbol) or (value.type in LISTS and len(value.children) != 1):
            return NO_TYPE
        kind = self.of(value.first if value.type in LISTS else value)
        return kind.element if symbol.node.type == "for_range_loop" else kind

    def _node(self, node: Node) -> Type:
        match node.type:
            case "type_descriptor" | "cast_expression" | "compound_literal_expression":
                return self.of(node.part("type")).under(*_levels(node.part("declarator")))
            case "new_expression":
                return self.of(node.part("type")).under("*")
            case "parenthesized_expression" | "decltype" | "conditional_expression":
                return self.of(node.last)
            case "pointer_expression" | "subscript_expression":
                return self.of(node.first).under("*") if node.operator == "&" else self.of(node.first).element
            case "binary_expression" | "assignment_expression" | "update_expression":
                return self.of(node.first)
            case "call_expression":
                return self._result(node.first, node.arguments)
            case "this":
                owner = self.names.scope(node).nearest("class")
                return Type(owner, ("*",)) if owner.kind == "class" else NO_TYPE
            case "primitive_type" | "sized_type_specifier" | "true" | "false" | "concatenated_string":
                return BUILT_IN
        if node.name.type not in (*NAMES, *CLASSES, "enum_specifier", "lambda_expression"):
            return BUILT_IN if node.type.endswith("_literal") else NO_TYPE
        symbol, given = self.meanings(node)[0], self._template_arguments(node)
        if symbol.kind == "std" and symbol.name in (*POINTERS, *FIXED, *GROWING):
            held = given[0] if given else NO_TYPE
            return (held.element if symbol.name in POINTERS and held.is_array else held).under(symbol.name)
        kind = self.of(symbol)
        if symbol.kind == "alias" and kind.base.kind == "placeholder" and given:
            return given[0].under(*kind.levels)
        if symbol.is_library and node.type == "field_expression":  # such as a pair's `first`
            return NO_TYPE
        return Type(kind.base, kind.levels, tuple(given)) if given else kind

    def _result(self, function: Node, arguments: list[Node]) -> Type:
        symbol = self.meanings(function)[0]
        if symbol.kind == "variable":
            value = self.initial(symbol)
            return self.of(value) if value.type == "lambda_expression" else NO_TYPE
        if not symbol.is_library:
            return self.of(function)
        if function.type == "field_expression":
            owner = self.of(function.first)
            if owner.levels and symbol.name in (*ELEMENTS, "get", "data"):
                plain = symbol.name in ELEMENTS or owner.levels[0] == "reference_wrapper"
                return owner.element if plain else owner.element.under("*")
            return owner if owner.base.is_library and not (owner.levels or owner.arguments) else NO_TYPE
        given = self._template_arguments(function)
        if given and symbol.name in (*CASTS, *MAKERS):
            return given[0] if symbol.name in CASTS or given[0].is_array else given[0].under("*")
        if symbol.name in ("move", "forward", "as_const") and arguments:
            return self.of(arguments[0])
        objects = any(not self.of(argument).base.is_library for argument in arguments)
        return NO_TYPE if objects and symbol.name not in GROWING else self.of(function)


def unpacked_names(symbol: Symbol) -> list[str]:
    """`a` and `b`, for a variable of `auto [a, b] = pair`."""
    lists = [part for part in symbol.declarator.declarators() if part.type == "structured_binding_declarator"]
    return [name.text for names in lists for name in names.children]


def _levels(declarator: Node) -> list[str]:
    """The declarator nearest to the name comes first: `int (*p)[3]` is a pointer to an array."""
    kinds = [wrapper.type for wrapper in declarator.declarators()][::-1]
    return ["*" if "pointer_" in kind else "[]" for kind in kinds if "pointer_" in kind or "array_" in kind]
