"""The part of the program that `main` can reach: what it uses, what it calls, and what it passes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from grader.analysis.declarations import declare
from grader.analysis.names import CONSTRUCTOR, CONVERSION, DESTRUCTOR, Symbol, aliased
from grader.analysis.syntax import LISTS, NAMES, Code, children, has_word, last_name, operator, part
from grader.analysis.types import MAKERS, Type, Types
from grader.model.value import Value

_OPERATIONS = (
    *("binary_expression", "assignment_expression", "subscript_expression"),
    *("pointer_expression", "unary_expression", "update_expression"),
)


class Binding(Value, frozen=True):
    """A variable's first value. For a parameter, `call` is the call that gives it."""

    target: Symbol
    value: Node
    call: Node | None = None


class Outline:
    def __init__(self, code: Code) -> None:
        self.code, self.names = code, declare(code)
        self.types = Types(self.names)
        self.classes = [found for found in self.names.all("class") if found.body]
        self.functions = [found for found in self.names.all("function") if found.body]
        self.main = [found for found in self.names.top.own("function", "main") if found.body]
        self.uses: dict[Symbol, dict[Symbol, None]] = {}  # for all that is reachable, what it uses in turn
        self.nodes: list[Node] = []  # of the reachable code
        self.callees: dict[Node, list[Symbol]] = defaultdict(list)
        self.bindings: list[Binding] = []
        self._named: dict[str, list[Symbol]] = defaultdict(list)
        for function in self.functions:
            self._named[function.name].append(function)
        self._derived: dict[Symbol, list[Symbol]] = defaultdict(list)
        for found in self.classes:
            for base in found.lineage()[1:]:
                self._derived[base].append(found)
        self._user = self.names.top
        self._pending = [self._user]
        self.uses[self._user] = {}
        variables = [
            found for found in self.names.all("variable") if found.parent and found.parent.kind == "namespace"
        ]
        self._use([*(self.main or self.functions), *(v for v in variables if self.types.of(v).is_object)])
        for symbol in self._pending:
            self._user = symbol
            self._visit(symbol)

    def used_by(self, starts: Iterable[Symbol]) -> list[Symbol]:
        """All that `starts` call or mention, directly or not. A class that is mentioned is not entered."""
        found: dict[Symbol, None] = {}
        pending = list(starts)
        while pending:
            fresh = [used for used in self.uses.get(pending.pop(), ()) if used not in found]
            found.update(dict.fromkeys(fresh))
            pending += [used for used in fresh if used.kind != "class"]
        return list(found)

    def definitions(self, node: Node) -> list[Symbol]:
        """The functions that a name may run: its overloads, and what overrides them."""
        found: dict[Symbol, None] = {}
        for symbol in self.types.meanings(node):
            value = self.types.initial(symbol) if symbol.kind == "variable" else node
            if value and value.type == "lambda_expression":
                found[self.names.declared[value]] = None
            elif symbol.kind == "function" and (home := symbol.parent):
                home = self.names.top if home.kind == "block" else home
                called = self.code.parent(node).type == "call_expression"
                virtual = not (called and last_name(node) in self.names.qualifiers)
                for scope in [home, *(self._derived[home] if virtual else ())]:
                    found.update((other, None) for other in scope.own("function", symbol.name) if other.body)
        return list(found)

    def library_names(self) -> Iterator[tuple[Node, Symbol]]:
        """Each mention of a library's function, also of one that the program declares and does not define."""
        for node in self.code.all("identifier"):
            symbol = self.names.lookup(node)[0]
            undefined = symbol.kind == "function" and not self._named[symbol.name]
            if symbol.is_library or (undefined and node not in self.names.declared):
                yield node, symbol

    def _use(self, symbols: Iterable[Symbol]) -> None:
        for symbol in symbols:
            if symbol.node is self.code.root or (symbol.kind == "class" and symbol in self._user.outwards()):
                continue
            self.uses[self._user][symbol] = None
            if symbol not in self.uses:
                self.uses[symbol] = {}
                self._pending.append(symbol)

    def _visit(self, symbol: Symbol) -> None:
        if symbol.kind == "class":
            self._visit_class(symbol)
        elif symbol.is_local:  # it was read with the function around it
            return
        elif symbol.kind == "function":
            self._read(children(symbol.node, "field_initializer_list", "compound_statement", "try_statement"))
            self._read([part(symbol.node, "type"), *(given.node for given in symbol.parameters)])
            lists = children(symbol.node, "field_initializer_list")
            named = {self._initialised(node) for listed in lists for node in listed.named_children}
            if symbol.name == CONSTRUCTOR and symbol.parent and symbol.parent not in named:
                self._construct_rest(symbol.parent, named, symbol.node)
        elif symbol.kind == "variable":
            self._read([part(symbol.node, "type"), self.types.initial(symbol)])
            if self.types.initial(symbol) or (symbol.parent and symbol.parent.kind != "class"):
                self._initialise(symbol, self.types.initial(symbol))
        elif symbol.kind == "alias":
            self._read([aliased(symbol)])

    def _visit_class(self, found: Symbol) -> None:
        self._read(children(found.node, "base_class_clause"))
        self._use(found.own("variable"))
        for function in found.own("function"):
            given = [self.types.of(parameter).base for parameter in function.parameters]
            converts = function.name == CONSTRUCTOR and len(given) == 1 and given != [found]
            # These run with no call in sight.
            if function.body and (
                converts or function.name in (CONVERSION, DESTRUCTOR, "operator()", "begin", "end")
            ):
                self._use([function])

    def _read(self, roots: Iterable[Node | None]) -> None:
        nodes = [root for root in roots if root]
        for node in nodes:
            nodes += [child for child in node.named_children if child.type != "field_declaration_list"]
        self.nodes += nodes
        for node in nodes[::-1]:  # parts first, so that a long chain of `<<` needs no deep recursion
            if node.type in NAMES:
                self._name(node)
            elif node.type == "call_expression":
                self._call(node, node.named_children[0], children(part(node, "arguments")))
            elif node.type in _OPERATIONS:
                self._operation(node)
            elif node.type in ("new_expression", "compound_literal_expression"):
                given = part(node, "arguments") or part(node, "value")
                self._construct(self.types.of(part(node, "type")), children(given), node)
            elif node.type == "field_initializer":
                self._initialise(self._initialised(node), node.named_children[-1])
            elif node.type == "return_statement" and node.named_children:
                scopes = self.names.scope(node).outwards()
                self._bind(
                    next((s for s in scopes if s.kind == "function"), self._user), node.named_children[0]
                )

    def _name(self, name: Node) -> None:
        if symbol := self.names.declared.get(name):
            if symbol.kind == "variable" and not symbol.is_parameter:
                self._initialise(symbol, self.types.initial(symbol))
            return
        self._use(found for found in self.types.meanings(name) if found.kind != "function")
        whole = name
        while last_name(self.code.parent(whole)) == name:
            whole = self.code.parent(whole)
        call = self.code.parent(whole)
        if part(call, "function") != whole:
            self._use(self.definitions(whole))
            if call.type == "parameter_declaration":  # `Maze maze(read(in))`, misread as a declaration
                self._enter(
                    self.definitions(whole), children(part(part(call, "declarator"), "parameters")), call
                )

    def _initialised(self, initializer: Node) -> Symbol:
        """The member or base in a constructor's list. A parameter there does not hide its namesake."""
        name = last_name(next(iter(initializer.named_children), initializer))
        symbol = self.names.member(self._user.parent or self._user, name)[0]
        return self.names.behind(symbol if symbol.parent else self.names.lookup(name)[0])

    def _initialise(self, symbol: Symbol, value: Node | None) -> None:
        kind = self.types.of(symbol)
        if value is None:
            self._construct(Type(kind.base) if set(kind.levels) <= {"[]"} else kind, [], symbol.node)
        elif symbol.kind == "class":
            self._construct(kind, value.named_children, value)
        else:
            self._bind(symbol, value)

    def _bind(self, target: Symbol, value: Node, call: Node | None = None) -> None:
        kind = self.types.of(target)
        if kind.is_object and value.type in LISTS:
            self._construct(kind, value.named_children, value)
        else:
            self.bindings.append(Binding(target, value, call))

    def _call(self, call: Node, function: Node, arguments: list[Node]) -> None:
        symbol, kind = self.types.meanings(function)[0], self.types.of(function)
        if symbol.kind in ("class", "alias"):
            self._construct(kind, arguments, call)
        elif symbol.is_library and symbol.name in (*MAKERS, "emplace", "emplace_back"):
            made = self.types.of(part(function, "argument") or call)
            self._construct(self.types.element(made), arguments, call)
        elif kind.is_object and symbol.kind != "function":
            self._enter(kind.base.own("function", "operator()"), arguments, call)
        else:
            self._enter(self.definitions(function), arguments, call)

    def _operation(self, node: Node) -> None:
        subscript = node.type == "subscript_expression"
        operands = (
            [node.named_children[0], *children(part(node, "indices"))] if subscript else node.named_children
        )
        self.types.of(node)  # remembered, for the operation around it
        if operator(node) == "=" and operands[-1].type == "initializer_list":
            self._construct(self.types.of(operands[0]), operands[-1].named_children, operands[-1])
        for function in self._named.get("operator" + ("[]" if subscript else operator(node)), ()):
            owner = [Type(function.parent)] if function.parent and function.parent.kind == "class" else []
            wanted = [*owner, *map(self.types.of, function.parameters)]
            if len(wanted) == len(operands) and all(map(_fits, wanted, map(self.types.of, operands))):
                self._enter([function], operands[len(owner) :], node)

    def _construct(self, kind: Type, arguments: list[Node], call: Node) -> None:
        if not kind.is_object:
            return
        self.callees.setdefault(call, [])
        made = kind.base
        if not made.own("function", CONSTRUCTOR):
            self._construct_rest(made, set(made.bases if arguments else ()), call)
            copied = [self.types.of(given).base for given in arguments] == [made]
            members = [member for member in made.own("variable") if not has_word(member.node, "static")]
            for member, value in zip([] if copied else members, arguments, strict=False):
                for name in children(part(value, "designator"))[:1]:  # {.height = 3}
                    member, value = self.names.member(made, name)[0], value.named_children[-1]
                self._bind(member, value)
        # Without constructors of its own, a class may have its base's, by a using-declaration.
        found = next(filter(None, (known.own("function", CONSTRUCTOR) for known in made.lineage())), [])
        self._enter([function for function in found if function.body], arguments, call)

    def _construct_rest(self, made: Symbol, named: set[Symbol], call: Node) -> None:
        """The bases and members that a constructor leaves to their default constructors."""
        rest = [*made.bases, *(member for member in made.own("variable") if not self.types.initial(member))]
        for symbol in rest:
            kind = self.types.of(symbol)
            if symbol not in named and kind.is_object:
                found = kind.base.own("function", CONSTRUCTOR)
                self._enter([function for function in found if function.body], [], call)

    def _enter(self, overloads: list[Symbol], arguments: list[Node], call: Node) -> None:
        possible = []
        for function in overloads:
            defaults = self._defaults(function)[len(arguments) :]
            pack = any("variadic" in given.node.type for given in function.parameters)
            if pack or (len(arguments) <= len(function.parameters) and all(defaults)):
                possible.append((function, [*arguments, *filter(None, defaults)]))
        given = [self.types.of(argument) for argument in arguments]
        fitting = [
            pair for pair in possible if all(map(_fits, map(self.types.of, pair[0].parameters), given))
        ]
        for function, values in fitting or possible:
            self._use([function])
            self.callees[call].append(function)
            for default in values[len(arguments) :]:
                self._use(
                    used
                    for name in self.code.all(*NAMES, within=default)
                    for used in self.types.meanings(name)
                )
            # A parameter pack takes all the arguments that are left.
            parameters = function.parameters + function.parameters[-1:] * len(values)
            for parameter, value in zip(parameters, values, strict=False):
                self._bind(parameter, value, call)

    def _defaults(self, function: Symbol) -> list[Node | None]:
        """Each parameter's default argument, which may stand in a prototype."""
        namesakes = function.parent.own("function", function.name) if function.parent else []
        same = [other for other in namesakes if len(other.parameters) == len(function.parameters)]
        columns = zip(*(other.parameters for other in [function, *same]), strict=True)
        return [
            next(filter(None, (part(given.node, "default_value") for given in column)), None)
            for column in columns
        ]


def _fits(wanted: Type, given: Type) -> bool:
    """Whether an argument may be meant for a parameter. Only the program's own types tell overloads apart."""
    if wanted.is_unknown or given.is_unknown:
        return True
    own = ("class", "enum")
    if wanted.base.kind not in own:
        return not given.is_object or any(base.is_library for base in given.base.lineage())
    return wanted.base in given.base.lineage() and len(wanted.levels) == len(given.levels)
