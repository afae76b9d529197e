"""The program's classes and functions, and which functions `main` can reach."""

import re
from functools import cached_property

from tree_sitter import Node

from grader.results import Value
from grader.review.syntax import CLASSES, Code, declarators, declared_name, enclosing, last_name, text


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
            if name in self.code.aliases:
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
    def reachable(self) -> list[Function]:
        """A mention counts as a call. Of the operators, only `<<` needs evidence that it is used."""
        found = [
            f
            for f in self.functions
            if f.name in ("main", f.owner) or re.match(r"~|operator(?! *<<)", f.name)
        ]
        named = {function.name for function in found}
        for function in found:
            mentioned = self.code.words(function.body) | (
                {"operator<<"} if self._streams_an_object(function) else set()
            )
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
    def _objects(self) -> set[str]:
        """The names of variables that are, or may be, of one of the program's classes."""
        names = {"this"}
        for node in self.code.all("declaration", "parameter_declaration", "field_declaration"):
            kind = node.child_by_field_name("type")
            if text(kind) == "auto" or not self.classes.keys().isdisjoint(
                map(self.resolve, self.code.words(kind))
            ):
                names.update(map(declared_name, node.children_by_field_name("declarator")))
        return names

    def _streams_an_object(self, function: Function) -> bool:
        if "operator<<" not in self._by_name or function.body is None:
            return False
        for node in self.code.all("binary_expression", within=function.body):
            operand = re.fullmatch(
                r"[\s(*]*(?:\w+(?:\.|->))*(\w+)(?:\.get\(\))?[\s)]*", text(node.child_by_field_name("right"))
            )
            if text(node.child_by_field_name("operator")) == "<<" and operand and operand[1] in self._objects:
                return True
        return False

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
        return Class(
            last_name(node.child_by_field_name("name")), node, list(map(self.resolve, bases)), fields, methods
        )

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
