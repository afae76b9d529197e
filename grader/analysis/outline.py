"""The part of the program that `main` can reach: what it uses, what it calls, and what it passes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.analysis.declarations import declare
from grader.analysis.expression_types import MAKERS, Type, Types
from grader.analysis.graph_search import reachable
from grader.analysis.name_lookup import CONSTRUCTOR, CONVERSION, DESTRUCTOR, Symbol
from grader.analysis.syntax import LISTS, NAMES, NOTHING, Node
from grader.model.results import Place
from grader.model.sources import Sources

_OPERATIONS = (
    *("binary_expression", "assignment_expression", "subscript_expression"),
    *("pointer_expression", "unary_expression", "update_expression"),
)
_RUN_WITHOUT_A_CALL = (CONVERSION, DESTRUCTOR, "operator()", "begin", "end")


class Outline:
    def __init__(self, root: Node, files_of: dict[str, set[str]], sources: Sources) -> None:
        self.root, self.files_of, self.sources = root, files_of, sources
        self.names = declare(root, files_of)
        self.types = Types(self.names)
        self.classes = [found for found in self.names.all("class") if found.body]
        self.functions = [found for found in self.names.all("function") if found.body]
        self.main = self.names.top.defined("main")
        self.nodes: list[Node] = []  # of the reachable code
        self.callees: dict[Node, list[Symbol]] = defaultdict(list)
        self.constructions: dict[Symbol, list[Node]] = defaultdict(list)  # of each class, without copies
        # A variable's first value or a function's result. For a parameter, also the call that gives it.
        self.bindings: list[tuple[Symbol, Node, Node]] = []
        self._named: dict[str, list[Symbol]] = defaultdict(list)
        for function in self.functions:
            self._named[function.name].append(function)
        self._derived: dict[Symbol, list[Symbol]] = defaultdict(list)
        for found in self.classes:
            for base in found.with_bases()[1:]:
                self._derived[base].append(found)
        self.uses: dict[Symbol, list[Symbol]] = {}  # for all that is reachable, what it uses in turn
        variables = [found for found in self.names.all("variable") if found.is_in("namespace")]
        objects = [found for found in variables if self.types.of(found).is_object]
        reachable([*(self.main or self.functions), *objects], self._visit)

    def place(self, node: Node) -> Place:
        return self.sources.place(node.line.file, node.line.number)

    def used_by(self, starts: Iterable[Symbol]) -> list[Symbol]:
        """All that `starts` call or mention, directly or not. A class that is mentioned is not entered."""
        direct = [used for start in starts for used in self.uses.get(start, ())]
        return reachable(direct, lambda used: () if used.kind == "class" else self.uses[used])

    def definitions(self, node: Node) -> list[Symbol]:
        """The functions that a name may run: its overloads, and what overrides them."""
        found = []
        for symbol in self.types.meanings(node):
            value = self.types.initial(symbol) if symbol.kind == "variable" else node
            if value.type == "lambda_expression":
                found.append(self.names.declared[value])
            elif symbol.kind == "function" and (home := symbol.parent):
                home = self.names.top if home.kind == "block" else home
                virtual = not (node.parent.type == "call_expression" and node.name in self.names.qualifiers)
                for scope in [home, *(self._derived[home] if virtual else ())]:
                    found += scope.defined(symbol.name)
        return list(dict.fromkeys(found))

    def library_call(self, node: Node) -> str:
        """The name of the library's function or method that a node calls, if it does."""
        if node.type != "call_expression" or node in self.callees:
            return ""
        symbol = self.types.meanings(node.first)[0]
        return symbol.name if symbol.is_library else ""

    def library_names(self) -> Iterator[Node]:
        """Each mention of a library's function, also of one that the program declares and does not define."""
        for node in self.root.find("identifier"):
            symbol = self.names.lookup(node)[0]
            undefined = symbol.kind == "function" and not self._named[symbol.name]
            if symbol.is_library or (undefined and node not in self.names.declared):
                yield node

    def _visit(self, symbol: Symbol) -> list[Symbol]:
        """Reads a declaration, and returns what it uses."""
        self._user, self._used = symbol, list[Symbol]()
        node = symbol.node
        if symbol.kind == "class":
            self._read(node.child("base_class_clause"))
            self._used += [*symbol.own("variable"), *filter(self._runs_without_a_call, symbol.defined())]
        elif symbol.is_local:
            pass  # it was read with the function around it
        elif symbol.kind == "function":
            initializers = node.child("field_initializer_list")
            self._read(initializers, node.child("compound_statement", "try_statement"))
            self._read(symbol.written_type, *(given.node for given in symbol.parameters))
            named = set(map(self._initialised, initializers.children))
            if symbol.name == CONSTRUCTOR and symbol.parent and symbol.parent not in named:
                self._construct_rest(symbol.parent, named, node)
        elif symbol.kind == "variable":
            value = self.types.initial(symbol)
            self._read(symbol.written_type, value)
            if value or not symbol.is_in("class"):
                self._bind(symbol, value)
        elif symbol.kind == "alias":
            self._read(symbol.written_type)
        own_classes = [scope for scope in symbol.outwards() if scope.kind == "class"]
        self.uses[symbol] = [used for used in self._used if used.node and used not in own_classes]
        return self.uses[symbol]

    def _runs_without_a_call(self, method: Symbol) -> bool:
        given = [self.types.of(parameter).base for parameter in method.parameters]
        converts = method.name == CONSTRUCTOR and len(given) == 1 and given != [method.parent]
        return converts or method.name in _RUN_WITHOUT_A_CALL

    def _read(self, *roots: Node) -> None:
        nodes = list(filter(None, roots))
        for node in nodes:
            nodes += [child for child in node.children if child.type != "field_declaration_list"]
        self.nodes += nodes
        for node in nodes[::-1]:  # parts first, so that a long chain of `<<` needs no deep recursion
            if node.type in NAMES:
                self._name(node)
            elif node.type == "call_expression":
                self._call(node)
            elif node.type in _OPERATIONS:
                self._operation(node)
            elif node.type in ("new_expression", "compound_literal_expression"):
                given = node.part("arguments") or node.part("value")
                self._construct(self.types.of(node.part("type")), given.children, node)
            elif node.type == "field_initializer":
                self._bind(self._initialised(node), node.last)
            elif node.type == "return_statement" and node.children:
                self._bind(self.names.scope(node).nearest("function"), node.first)

    def _name(self, name: Node) -> None:
        if symbol := self.names.declared.get(name):
            if symbol.kind == "variable" and not symbol.is_parameter:
                self._bind(symbol, self.types.initial(symbol))
            return
        self._used += [found for found in self.types.meanings(name) if found.kind != "function"]
        whole = name
        while whole.parent.name is name:
            whole = whole.parent
        call = whole.parent
        if call.part("function") is not whole:
            self._used += self.definitions(whole)
            if call.type == "parameter_declaration":  # `Grid grid(read(in))`, misread as a declaration
                arguments = call.part("declarator").part("parameters").children
                self._enter(self.definitions(whole), arguments, call)

    def _initialised(self, initializer: Node) -> Symbol:
        """The member or base in a constructor's list. A parameter there does not hide its namesake."""
        name = initializer.first.name
        symbol = self.names.member(self._user.parent or self._user, name)[0]
        return symbol if symbol.kind in ("variable", "class") else self.names.resolve(name)

    def _bind(self, target: Symbol, value: Node, call: Node = NOTHING) -> None:
        kind = self.types.of(target)
        if not value:
            self._construct(Type(kind.base) if set(kind.levels) <= {"[]"} else kind, [], target.node)
        elif kind.is_object and value.type in LISTS:
            self._construct(kind, value.children, value)
        else:
            self.bindings.append((target, value, call))

    def _call(self, call: Node) -> None:
        function = call.first
        symbol, kind = self.types.meanings(function)[0], self.types.of(function)
        if symbol.kind in ("class", "alias"):
            self._construct(kind, call.arguments, call)
        elif symbol.is_library and symbol.name in (*MAKERS, "emplace", "emplace_back"):
            self._construct(self.types.of(function.part("argument") or call).element, call.arguments, call)
        elif kind.is_object and symbol.kind != "function":
            self._enter(kind.base.own("function", "operator()"), call.arguments, call)
        else:
            self._enter(self.definitions(function), call.arguments, call)

    def _operation(self, node: Node) -> None:
        subscript = node.type == "subscript_expression"
        operands = [node.first, *node.part("indices").children] if subscript else node.children
        self.types.of(node)  # remembered, for the operation around it
        if node.operator == "=" and node.last.type == "initializer_list":
            self._construct(self.types.of(node.first), node.last.children, node.last)
        for function in self._named["operator" + ("[]" if subscript else node.operator)]:
            owner = [function.nearest("class")] if function.is_in("class") else []
            wanted = [*owner, *function.parameters]
            if len(wanted) == len(operands) and all(map(self._fits, wanted, operands)):
                self._enter([function], operands[len(owner) :], node)

    def _construct(self, kind: Type, arguments: list[Node], call: Node) -> None:
        if not kind.is_object:
            return
        self.callees.setdefault(call, [])
        made = kind.base
        copied = [self.types.of(given).base for given in arguments] == [made]
        if not copied:
            self.constructions[made].append(call)
        if not made.own("function", CONSTRUCTOR):
            self._construct_rest(made, set(made.bases if arguments else ()), call)
            members = [member for member in made.own("variable") if not member.node.has_word("static")]
            for member, value in zip([] if copied else members, arguments, strict=False):
                if name := value.part("designator").first:  # {.height = 3}
                    member, value = self.names.member(made, name)[0], value.last
                self._bind(member, value)
        # Without constructors of its own, a class may have its base's, by a using-declaration.
        owner = next((known for known in made.with_bases() if known.own("function", CONSTRUCTOR)), made)
        self._enter(owner.defined(CONSTRUCTOR), arguments, call)

    def _construct_rest(self, made: Symbol, named: set[Symbol], call: Node) -> None:
        """The bases and members that a constructor leaves to their default constructors."""
        for symbol in [*made.bases, *(v for v in made.own("variable") if not self.types.initial(v))]:
            kind = self.types.of(symbol)
            if symbol not in named and kind.is_object:
                self._enter(kind.base.defined(CONSTRUCTOR), [], call)

    def _enter(self, overloads: list[Symbol], arguments: list[Node], call: Node) -> None:
        """Records a call of each overload that the arguments may be meant for."""
        possible = {}
        for function in overloads:
            defaults = _defaults(function)[len(arguments) :]
            pack = any("variadic" in given.node.type for given in function.parameters)
            if pack or (len(arguments) <= len(function.parameters) and all(defaults)):
                possible[function] = list(filter(None, defaults))
        fitting = [function for function in possible if all(map(self._fits, function.parameters, arguments))]
        for function in fitting or possible:
            self._used.append(function)
            self.callees[call].append(function)
            for default in possible[function]:
                self._used += [used for name in default.find(*NAMES) for used in self.types.meanings(name)]
            values = [*arguments, *possible[function]]
            # A parameter pack takes all the arguments that are left.
            parameters = function.parameters + function.parameters[-1:] * len(values)
            for parameter, value in zip(parameters, values, strict=False):
                self._bind(parameter, value, call)

    def _fits(self, parameter: Symbol, argument: Node) -> bool:
        """Only the program's own types tell overloads apart."""
        wanted, given = self.types.of(parameter), self.types.of(argument)
        if wanted.is_unknown or given.is_unknown:
            return True
        if wanted.base.kind not in ("class", "enum"):
            return not given.is_object or any(base.is_library for base in given.base.with_bases())
        return wanted.base in given.base.with_bases() and len(wanted.levels) == len(given.levels)


def _defaults(function: Symbol) -> list[Node]:
    """Each parameter's default argument, which may stand in a prototype."""
    namesakes = function.parent.own("function", function.name) if function.parent else []
    same = [other.parameters for other in namesakes if len(other.parameters) == len(function.parameters)]
    return [
        next(filter(None, (given.node.part("default_value") for given in column)), NOTHING)
        for column in zip(function.parameters, *same, strict=True)
    ]
