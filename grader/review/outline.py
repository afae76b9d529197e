"""The program's classes and functions, and which functions `main` can reach."""

import re
from functools import cached_property

from tree_sitter import Node

from grader.results import Value
from grader.review.syntax import (
    CLASSES,
    DECLARATIONS,
    Code,
    declarators,
    declared_name,
    enclosing,
    last_name,
    text,
)

# Expressions whose value comes from one of their parts, and which part that is.
_YIELDS_ITS_PART = {
    "parenthesized_expression": 0,
    "pointer_expression": 0,
    "subscript_expression": 0,
    "call_expression": 0,
    "conditional_expression": -1,
}


class Function(Value, frozen=True):
    name: str
    owner: str  # its class, or ""
    node: Node
    parameters: list[Node]
    body: Node | None

    def takes(self, arguments: int) -> bool:
        return len(self.parameters) == arguments


class Class(Value, frozen=True):
    name: str
    node: Node
    bases: list[str]
    fields: list[tuple[Node, Node]]  # each data member's type and declarator
    methods: set[str]


class Outline:
    def __init__(self, code: Code) -> None:
        self.code = code
        bodies = (node for node in code.all(*CLASSES) if node.child_by_field_name("body"))
        self.classes = {found.name: found for found in map(self._class, bodies)}
        self.functions = [found for found in map(self._function, code.all("function_definition")) if found]

    def resolve(self, name: str) -> str:
        """The name behind any aliases."""
        for _ in range(len(self.code.aliases)):
            if name in self.code.aliases and not self.code.aliases[name][0].child_by_field_name("body"):
                name = last_name(self.code.aliases[name][0])
        return name

    def ancestors(self, name: str) -> list[str]:
        """The class itself, then all that it derives from."""
        found = [name]
        for known in found:
            found += [base for base in getattr(self.classes.get(known), "bases", []) if base not in found]
        return found

    def calls(self, function: Function) -> list[tuple[Function, Node]]:
        """The program's own functions that this one calls, told apart by name and number of arguments."""
        found = []
        for call in self.code.all("call_expression", within=function.body) if function.body else ():
            arguments = call.child_by_field_name("arguments")
            namesakes = self._by_name.get(last_name(call.child_by_field_name("function")), [])
            given = arguments.named_child_count if arguments else 0
            exact = [callee for callee in namesakes if callee.takes(given)]
            found += [(callee, call) for callee in exact or namesakes if len(callee.parameters) >= given]
        return found

    def called_from(self, starts: list[Function]) -> list[Function]:
        """All that `starts` call, directly or not."""
        found: dict[int, Function] = {}
        pending = list(starts)
        while pending:
            caller = pending.pop()
            streamed = self._by_name["operator<<"] if self._streams_an_object(caller) else []
            for callee in [callee for callee, _ in self.calls(caller)] + streamed:
                if callee.node.id not in found:
                    found[callee.node.id] = callee
                    pending.append(callee)
        return list(found.values())

    @cached_property
    def unnamed_code(self) -> list[Node]:
        """What may run although no call names it: initialiser lists, conversions and global lambdas."""
        lambdas = [
            node for node in self.code.all("lambda_expression") if not enclosing(node, "function_definition")
        ]
        casts = (enclosing(node, "function_definition") for node in self.code.all("operator_cast"))
        return [*self.code.all("field_initializer_list"), *lambdas, *filter(None, casts)]

    @cached_property
    def reachable(self) -> list[Function]:
        """A mention counts as a call. Of the operators, only `<<` needs evidence that it is used."""
        found = [
            f
            for f in self.functions
            if f.name in ("main", f.owner) or re.match(r"~|operator(?! *<<)", f.name)
        ]
        named = {function.name for function in found}
        for name in sorted(set[str]().union(*map(self.code.words, self.unnamed_code)) - named):
            named.add(name)
            found += self._by_name.get(name, [])
        for function in found:
            mentioned = self.code.words(function.body)
            if self._streams_an_object(function):
                mentioned.add("operator<<")
            for name in sorted(mentioned - named):
                named.add(name)
                found += self._by_name.get(name, [])
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Function]]:
        index: dict[str, list[Function]] = {}
        for function in self.functions:
            index.setdefault(function.name, []).append(function)
        return index

    @cached_property
    def _own_types(self) -> set[str]:
        """The types that are, or may stand for, one of the program's classes."""
        parameters = self.code.all("type_parameter_declaration", "variadic_type_parameter_declaration")
        names = {
            *self.classes,
            *(text(node.named_children[-1]) for node in parameters if node.named_children),
        }
        return names | {alias for alias in self.code.aliases if self.resolve(alias) in names}

    @cached_property
    def _objects(self) -> set[str]:
        """The names that give, or may give, an object of one of those types."""
        names = {"this", *self._own_types}
        for node in self.code.all(*DECLARATIONS):
            kind = node.child_by_field_name("type")
            if text(kind) == "auto" or self._own_types & self.code.words(kind):
                names.update(map(declared_name, node.children_by_field_name("declarator")))
        return names

    def _streams_an_object(self, function: Function) -> bool:
        if "operator<<" not in self._by_name or function.body is None:
            return False
        return bool(self.code.all("operator_name", within=function.body)) or any(
            text(node.child_by_field_name("operator")) == "<<"
            and self._is_object(node.child_by_field_name("right"))
            for node in self.code.all("binary_expression", within=function.body)
        )

    def _is_object(self, node: Node | None) -> bool:
        while node is not None:
            if node.type == "cast_expression" or re.match(r"\w+_cast\b", last_name(node)):
                return bool(self._own_types & self.code.words(node))
            if node.type == "field_expression" and last_name(node) in ("get", "at", "front", "back"):
                node = node.child_by_field_name("argument")
            elif node.type in _YIELDS_ITS_PART:
                node = node.named_children[_YIELDS_ITS_PART[node.type]]
            else:
                break
        return last_name(node) in self._objects

    def _class(self, node: Node) -> Class:
        clauses = [child for child in node.named_children if child.type == "base_class_clause"]
        bases = [
            last_name(base)
            for clause in clauses
            for base in clause.named_children
            if base.type != "access_specifier"
        ]
        fields, methods = [], set()
        body = node.child_by_field_name("body")
        for member in body.named_children if body else ():
            for declarator in member.children_by_field_name("declarator"):
                if any(part.type == "function_declarator" for part in declarators(declarator)):
                    methods.add(declared_name(declarator))
                elif member.type == "field_declaration":
                    fields.append((member.child_by_field_name("type") or member, declarator))
        name = last_name(node.child_by_field_name("name"))
        if not name and node.parent:  # typedef struct { ... } Name;
            name = declared_name(node.parent.child_by_field_name("declarator"))
        return Class(name, node, list(map(self.resolve, bases)), fields, methods)

    def _function(self, node: Node) -> Function | None:
        parts = list(declarators(node.child_by_field_name("declarator")))
        signature = next((part for part in parts if part.type == "function_declarator"), None)
        if signature is None:
            return None
        scopes = re.findall(r"(\w+)\s*(?:<[^:]*>)?\s*::", text(parts[-1]))
        inside = enclosing(node, *CLASSES)
        owner = scopes[-1] if scopes else last_name(inside.child_by_field_name("name")) if inside else ""
        listed = signature.child_by_field_name("parameters")
        parameters = [p for p in (listed.named_children if listed else []) if text(p) != "void"]
        name = last_name(parts[-1]).replace(" ", "")
        return Function(name, self.resolve(owner), node, parameters, node.child_by_field_name("body"))
