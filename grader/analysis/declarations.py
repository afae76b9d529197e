"""One walk over the syntax tree, which opens each scope and enters each declared name in it."""

from grader.analysis.name_lookup import CONSTRUCTOR, VALUES, Names, Symbol, key, path
from grader.analysis.syntax import CLASSES, NAMES, NOTHING, Node

_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration")
_DECLARATIONS = ("declaration", "field_declaration", "function_definition", "for_range_loop")
_BLOCKS = ("compound_statement", "for_statement", "for_range_loop", "catch_clause", "parameter_list")
_TYPED = (*_DECLARATIONS, *_PARAMETERS, "type_definition")


def declare(root: Node, files_of: dict[str, set[str]]) -> Names:
    names = Names(root, files_of)
    reader, pending = _Reader(names), [(root, names.top)]
    while pending:
        node, scope = pending.pop()
        inner = reader.enter(node, names.scopes.setdefault(node, scope))
        pending += [(child, inner) for child in node.children[::-1]]
    return names


class _Reader:
    """`scope` is where a declaration stands, and `home` is the scope that gets its name."""

    def __init__(self, names: Names) -> None:
        self.names = names

    def enter(self, node: Node, scope: Symbol) -> Symbol:
        """Records what the node declares, and returns the scope of its children."""
        kind = node.type
        opens = kind in _BLOCKS and (kind != "parameter_list" or scope.kind != "function")
        if opens or node.part("condition").find("declaration"):
            scope = Symbol("block", "", node, scope)
        home = scope
        if scope.kind == "template" and node.parent.type != "template_parameter_list":
            home = next(outer for outer in scope.outwards() if outer.kind != "template")
        if kind in _PARAMETERS and not node.part("declarator") and node.text != "void":
            scope.parameters.append(Symbol("variable", "", node, scope))
        elif kind in _TYPED and not self._is_product(node, scope):
            for declarator in node.parts.get("declarator", []):
                self._declaration(node, declarator, scope, home)
        elif kind in (*CLASSES, "enum_specifier"):
            return self._class(node, scope, home)
        elif kind == "namespace_definition":
            return self._namespace(node, scope)
        elif kind == "template_declaration":
            return Symbol("template", "", node, scope)
        elif kind == "lambda_expression":
            self.names.declared[node] = scope = Symbol("function", "", node, scope, node.part("declarator"))
        elif kind == "lambda_capture_initializer":
            self._add("variable", node.part("left"), node, scope)
            self.names.scopes[node.last] = scope.parent or scope
        elif kind == "alias_declaration":
            self._add("alias", node.name, node, home, node.part("type").part("declarator"))
        elif kind == "enumerator":
            symbol = self._add("enumerator", node.name, node, scope)
            if scope.parent and not scope.node.has_word("class", "struct"):
                scope.parent.add(symbol.name, node, symbol)
        elif kind.endswith("type_parameter_declaration") and node.children:
            self._add("placeholder", node.first, node, scope)
        elif kind in ("using_declaration", "namespace_alias_definition") and node.children:
            self._using(node, scope)
        elif kind == "friend_declaration":
            self._mention_class(node.child("type_identifier"), node, scope)
        return scope

    def _add(self, kind: str, name: Node, node: Node, home: Symbol, declarator: Node = NOTHING) -> Symbol:
        self.names.declared[name] = symbol = Symbol(kind, key(name), node, home, declarator)
        if kind == "function" and home.kind == "class" and symbol.name == home.name:
            symbol.name = CONSTRUCTOR
        home.add(symbol.name, name, symbol)
        self.names.symbols.append(symbol)
        return symbol

    def _home(self, name: Node, scope: Symbol, otherwise: Symbol) -> Symbol:
        """The class of `Grid::clear`, which is defined outside it."""
        qualifier = self.names.qualifiers.get(name)
        found = self.names.resolve(qualifier, scope) if qualifier else otherwise
        return found if found.kind in ("class", "namespace") else otherwise

    def _declaration(self, node: Node, declarator: Node, scope: Symbol, home: Symbol) -> None:
        *outer, inner = declarator.declarators()
        for name in inner.children if inner.type == "structured_binding_declarator" else ():
            self._add("variable", name, node, home, declarator)
        name = inner.name
        if name.type not in (*NAMES, "operator_name", "operator_cast", "destructor_name"):
            if node.type in _PARAMETERS:
                home.parameters.append(Symbol("variable", "", node, home, declarator))
            return
        friend = node.parent.type == "friend_declaration"
        home = self._home(name, scope, scope.nearest("namespace") if friend else home)
        signature = next((part for part in outer[::-1] if part.type != "parenthesized_declarator"), NOTHING)
        if node.type == "type_definition":
            self._add("alias", name, node, home, declarator)
        elif name.type == "operator_cast" or self._is_signature(signature, node, scope):
            function = self._add("function", name, node, home, declarator)
            _show_template_parameters(scope, function)
            if scope.kind == "class" and scope is not home:  # a friend sees the class's members
                function.bases = [scope]
            inside = [signature.part("parameters"), function.body, node.child("field_initializer_list")]
            self.names.scopes.update(dict.fromkeys(filter(None, inside), function))
        elif earlier := self._declared_before(name, node, home):
            self.names.declared[name] = earlier
            home.add(earlier.name, name, earlier)
            if not node.has_word("extern") or declarator.type == "init_declarator":
                earlier.node, earlier.declarator = node, declarator
                self.names.scopes.update(dict.fromkeys(declarator.children[1:], home))
        else:
            symbol = self._add("variable", name, node, home, declarator)
            if node.type in _PARAMETERS:
                home.parameters.append(symbol)

    def _declared_before(self, name: Node, node: Node, home: Symbol) -> Symbol | None:
        """A static member and an extern variable are declared twice."""
        again = name in self.names.qualifiers or node.has_word("extern")
        return next((v for v in home.own("variable", name.text) if again or v.node.has_word("extern")), None)

    def _is_signature(self, signature: Node, node: Node, scope: Symbol) -> bool:
        """Without types, the parser takes `Grid grid(height, width)` for the declaration of a function."""
        if signature.type != "function_declarator" or node.type in _PARAMETERS:
            return False
        if node.type != "declaration" or scope.kind == "class":
            return True
        kinds = [given.part("type").name for given in signature.part("parameters").children]
        found = [self.names.find(kind, scope)[0] for kind in kinds if kind.type in NAMES]
        # In a block, a name of the library's is more likely a value, such as `cin`.
        return not any(s.kind in VALUES or (s.is_library and scope.kind == "block") for s in found)

    def _is_product(self, node: Node, scope: Symbol) -> bool:
        """Whether this is the `a * b` of `Grid grid(a * b)`, or of a statement, and declares nothing."""
        name = (node.part("type") or node).name
        return scope.kind == "block" and name.type in NAMES and self.names.find(name, scope)[0].kind in VALUES

    def _class(self, node: Node, scope: Symbol, home: Symbol) -> Symbol:
        kind, name, body = "enum" if node.type == "enum_specifier" else "class", node.name, node.part("body")
        if not body and node.parent.type in (*_TYPED, "type_descriptor"):
            self._mention_class(name, node, scope)
            return scope
        home = self._home(name, scope, home)
        known = [
            symbol
            for site, symbol in home.members.get(name.text, [])
            if symbol.kind == kind and (self.names.sees(name, site) or not (symbol.body and body))
        ]
        if home.name == "std" and not known and (not body or name != node.part("name")):
            return Symbol("block", "", node, scope)  # it names or specialises the library's class
        self.names.declared[name] = symbol = known[0] if known else self._add(kind, name, node, home)
        home.add(symbol.name, name, symbol)
        if body:
            symbol.node = symbol.node if symbol.body else node
            symbol.add(symbol.name, name, symbol)
            _show_template_parameters(scope, symbol)
            bases = [b for b in node.child("base_class_clause").children if b.type != "access_specifier"]
            symbol.bases += [self.names.resolve(base, symbol) for base in bases]
        return symbol

    def _mention_class(self, name: Node, node: Node, scope: Symbol) -> None:
        """`struct list* next` and `friend class stack` declare the class, if it is new."""
        if name.parent is node and self.names.find(name, scope)[0].is_library:
            self._add("class", name, node, scope.nearest("namespace"))

    def _namespace(self, node: Node, scope: Symbol) -> Symbol:
        named = node.part("name")
        for name in path(named) if named else [node]:
            word = name.text if named else f"(unnamed in {node.line.file})"
            space = (scope.own("namespace", word) or [Symbol("namespace", word, node, scope)])[0]
            scope.add(word, name, space)
            if not named or node.has_word("inline"):
                scope.imports.append((node, space))
            self.names.declared[name] = scope = space
        return scope

    def _using(self, node: Node, scope: Symbol) -> None:
        name = path(node.last)[-1]
        found = self.names.find(name, scope)
        if node.type == "namespace_alias_definition":
            scope.add(node.part("name").text, name, found[0])
        elif node.has_word("namespace", "enum"):
            scope.imports.append((node, found[0]))
        else:
            scope.add(key(name), name, *found)


def _show_template_parameters(scope: Symbol, declared: Symbol) -> None:
    """A class or function belongs to the scope around its template, and still sees the parameters."""
    if scope.kind == "template":
        declared.members.update(scope.members)
