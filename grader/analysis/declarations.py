"""One walk over the syntax tree, which opens each scope and enters each declared name in it."""

from tree_sitter import Node

from grader.analysis.names import CONSTRUCTOR, VALUES, Names, Symbol, key, path
from grader.analysis.syntax import (
    CLASSES,
    NAMES,
    Code,
    children,
    declarators,
    has_word,
    last_name,
    part,
    text,
)

_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration")
_DECLARATIONS = (
    *("declaration", "field_declaration", "function_definition", "for_range_loop", "type_definition"),
    *_PARAMETERS,
)
_TYPE_PARAMETERS = (
    "type_parameter_declaration",
    "optional_type_parameter_declaration",
    "variadic_type_parameter_declaration",
)
_BLOCKS = ("compound_statement", "for_statement", "for_range_loop", "catch_clause", "parameter_list")


def declare(code: Code) -> Names:
    names = Names(code)
    reader, pending = _Reader(names), [(code.root, names.top)]
    while pending:
        node, scope = pending.pop()
        inner = reader.enter(node, names.scopes.setdefault(node, scope))
        pending += [(child, inner) for child in node.named_children[::-1]]
    return names


class _Reader:
    def __init__(self, names: Names) -> None:
        self.names, self.code = names, names.code

    def enter(self, node: Node, scope: Symbol) -> Symbol:
        """Records what the node declares, and returns the scope of its children."""
        kind = node.type
        condition = part(node, "condition")
        declares = condition is not None and bool(self.code.all("declaration", within=condition))
        if declares or (kind in _BLOCKS and (kind != "parameter_list" or scope.kind != "function")):
            scope = Symbol("block", "", node, scope)
        home = scope
        while (
            home.kind == "template"
            and home.parent
            and self.code.parent(node).type != "template_parameter_list"
        ):
            home = home.parent
        if kind in _PARAMETERS and not part(node, "declarator") and text(node) != "void":
            scope.parameters.append(Symbol("variable", "", node, scope))
        elif kind in _DECLARATIONS and not self._is_argument(node, scope):
            for declarator in node.children_by_field_name("declarator"):
                self._declaration(node, declarator, scope, home)
        elif kind in (*CLASSES, "enum_specifier"):
            return self._class(node, scope, home)
        elif kind == "namespace_definition":
            return self._namespace(node, scope)
        elif kind == "template_declaration":
            return Symbol("template", "", node, scope)
        elif kind == "lambda_expression":
            self.names.declared[node] = Symbol("function", "", node, scope, part(node, "declarator"))
            return self.names.declared[node]
        elif kind == "lambda_capture_initializer" and (name := part(node, "left")):
            self._add("variable", name, node, scope)
            self.names.scopes[children(node)[-1]] = scope.parent or scope
        elif kind == "alias_declaration":
            self._add("alias", last_name(node), node, home, part(part(node, "type"), "declarator"))
        elif kind == "enumerator":
            symbol = self._add("enumerator", last_name(node), node, scope)
            if scope.parent and not has_word(scope.node, "class", "struct"):
                scope.parent.members.setdefault(symbol.name, []).append((node, symbol))
        elif kind in _TYPE_PARAMETERS and node.named_children:
            self._add("placeholder", node.named_children[0], node, scope)
        elif kind in ("using_declaration", "namespace_alias_definition") and node.named_children:
            self._using(node, scope)
        elif kind == "friend_declaration":
            for name in children(node, "type_identifier"):
                self._mention_class(name, node, scope)
        return scope

    def _add(
        self,
        kind: str,
        name: Node,
        node: Node,
        home: Symbol,
        declarator: Node | None = None,
    ) -> Symbol:
        self.names.declared[name] = symbol = Symbol(kind, key(name), node, home, declarator)
        if kind == "function" and home.kind == "class" and symbol.name == home.name:
            symbol.name = CONSTRUCTOR
        home.members.setdefault(symbol.name, []).append((name, symbol))
        self.names.symbols.append(symbol)
        return symbol

    def _home(self, name: Node, scope: Symbol, otherwise: Symbol) -> Symbol:
        """The class of `Maze::solve`, which is defined outside it."""
        qualifier = self.names.qualifiers.get(name)
        found = self.names.behind(self.names.lookup(qualifier, scope)[0]) if qualifier else otherwise
        return found if found.kind in ("class", "namespace") else otherwise

    def _declaration(self, node: Node, declarator: Node, scope: Symbol, home: Symbol) -> None:
        *outer, inner = declarators(declarator)
        if inner.type == "structured_binding_declarator":
            for name in inner.named_children:
                self._add("variable", name, node, home, declarator)
        name = last_name(inner)
        if name.type not in (*NAMES, "operator_name", "operator_cast", "destructor_name"):
            if node.type in _PARAMETERS:
                home.parameters.append(Symbol("variable", "", node, home, declarator))
            return
        if self.code.parent(node).type == "friend_declaration":
            home = next(space for space in scope.outwards() if space.kind == "namespace")
        home = self._home(name, scope, home)
        called = [wrapper for wrapper in outer if wrapper.type != "parenthesized_declarator"][-1:]
        signature = next((wrapper for wrapper in called if wrapper.type == "function_declarator"), None)
        if node.type == "type_definition":
            self._add("alias", name, node, home, declarator)
        elif name.type == "operator_cast" or (signature and self._is_signature(signature, node, scope)):
            function = self._add("function", name, node, home, declarator)
            if scope.kind == "template":
                function.members.update(scope.members)
            elif scope.kind == "class":  # a friend that is defined in the class sees its members
                function.bases = [scope] if scope is not home else []
            inside = [part(signature, "parameters"), function.body, *children(node, "field_initializer_list")]
            self.names.scopes.update(dict.fromkeys(filter(None, inside), function))
        elif same := [
            known
            for known in home.own("variable", text(name))
            if name in self.names.qualifiers or has_word(node, "extern") or has_word(known.node, "extern")
        ]:
            self.names.declared[name] = same[0]
            home.members[same[0].name].append((name, same[0]))
            if not has_word(node, "extern") or declarator.type == "init_declarator":
                same[0].node, same[0].declarator = node, declarator
                self.names.scopes.update(dict.fromkeys(children(declarator)[1:], home))
        else:
            symbol = self._add("variable", name, node, home, declarator)
            if node.type in _PARAMETERS:
                home.parameters.append(symbol)

    def _is_signature(self, signature: Node, node: Node, scope: Symbol) -> bool:
        """Without types, the parser takes `Maze maze(height, width)` for the declaration of a function."""
        if node.type != "declaration" or scope.kind == "class":
            return node.type not in _PARAMETERS
        kinds = filter(None, (part(given, "type") for given in children(part(signature, "parameters"))))
        found = [
            self.names.find(last_name(kind), scope)[0] for kind in kinds if last_name(kind).type in NAMES
        ]
        library = scope.kind == "block" and any(symbol.is_library for symbol in found)  # such as `cin`
        return not library and not any(symbol.kind in VALUES for symbol in found)

    def _is_argument(self, node: Node, scope: Symbol) -> bool:
        """Whether this is the `a * b` of `Grid grid(a * b)`, or of a statement, and declares nothing."""
        name = last_name(part(node, "type") or node)
        plain = scope.kind == "block" and name.type in NAMES
        return plain and self.names.find(name, scope)[0].kind in VALUES

    def _class(self, node: Node, scope: Symbol, home: Symbol) -> Symbol:
        kind, name = "enum" if node.type == "enum_specifier" else "class", last_name(node)
        alone = self.code.parent(node).type not in (*_DECLARATIONS, "type_descriptor")
        if not part(node, "body") and not alone:
            self._mention_class(name, node, scope)
            return scope
        home = self._home(name, scope, home)
        known = [
            symbol
            for site, symbol in home.members.get(text(name), [])
            if symbol.kind == kind
            and (self.names.sees(name, site) or not (symbol.body and part(node, "body")))
        ]
        if home.name == "std" and not known and (not part(node, "body") or name != part(node, "name")):
            return Symbol("block", "", node, scope)  # it names or specialises the library's class
        self.names.declared[name] = symbol = known[0] if known else self._add(kind, name, node, home)
        home.members[symbol.name].append((name, symbol))
        if part(node, "body"):
            symbol.node = symbol.node if symbol.body else node
            symbol.members.setdefault(symbol.name, []).append((name, symbol))
            symbol.members.update(scope.members if scope.kind == "template" else {})
            for clause in children(node, "base_class_clause"):
                named = (base for base in clause.named_children if base.type != "access_specifier")
                symbol.bases += [self.names.behind(self.names.lookup(base, symbol)[0]) for base in named]
        return symbol

    def _mention_class(self, name: Node, node: Node, scope: Symbol) -> None:
        """`struct list* next` and `friend class stack` declare the class, if it is new."""
        plain = name in node.named_children
        if plain and self.names.find(name, scope)[0].is_library:
            self._add("class", name, node, next(s for s in scope.outwards() if s.kind == "namespace"))

    def _namespace(self, node: Node, scope: Symbol) -> Symbol:
        named = part(node, "name")
        for name in path(named) if named else [node]:
            word = text(name) if named else f"(unnamed in {self.code.file(node)})"
            space = (scope.own("namespace", word) or [Symbol("namespace", word, node, scope)])[0]
            scope.members.setdefault(word, []).append((name, space))
            if not named or has_word(node, "inline"):
                scope.imports.append((node, space))
            self.names.declared[name] = scope = space
        return scope

    def _using(self, node: Node, scope: Symbol) -> None:
        name = path(node.named_children[-1])[-1]
        found = self.names.find(name, scope)
        if node.type == "namespace_alias_definition":
            scope.members.setdefault(text(part(node, "name")), []).append((name, found[0]))
        elif has_word(node, "namespace", "enum"):
            scope.imports.append((node, found[0]))
        else:
            scope.members.setdefault(key(name), []).extend((name, symbol) for symbol in found)
