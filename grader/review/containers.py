"""Where the program really uses an STL container.

The program compiled, so a container's name used as a type is the library's unless the program declares
that name itself. If it does, the symbols in the object files tell which one the compiler took.
"""

import re

from tree_sitter import Node

from grader.results import Finding
from grader.review.syntax import CLASSES, DECLARATIONS, NAMES, Code, declared_name, enclosing, last_name, text

CONTAINERS = frozenset(
    {"array", "to_array", "vector", "deque", "list", "forward_list", "stack", "queue", "priority_queue"}
    | {
        order + multi + kind
        for order in ("", "unordered_")
        for multi in ("", "multi")
        for kind in ("set", "map")
    }
)
_ALIASES = ("type_definition", "alias_declaration")


def container_uses(code: Code, objects: bytes) -> list[tuple[Node, str]]:
    """Each use and its container. An alias is no use until something uses the alias."""
    if CONTAINERS.isdisjoint(re.findall(r"\w+", code.text)):
        return []
    names = code.all(*NAMES)
    own_types = {last_name(node.child_by_field_name("name")) for node in code.all(*CLASSES, "enum_specifier")}
    own_types |= {
        text(node.named_children[-1])
        for node in code.all("type_parameter_declaration")
        if node.named_children
    }
    own_types |= set(code.aliases)
    own_scopes = {last_name(node) for node in code.all("namespace_definition")} | own_types
    candidates = [
        node for node in names if text(node) in CONTAINERS and not enclosing(node, "using_declaration")
    ]
    qualified = [node for node in candidates if _scope(node) and _scope(node) not in own_scopes - {"std"}]
    mentions = [(node, text(node)) for node in qualified]
    in_objects = {name for name in set(map(text, candidates)) if _is_compiled(name, objects)}
    for node in candidates:
        name = text(node)
        compiled = name in in_objects
        templated = _whole_name(node) != node
        is_type = _could_be_a_type(node, name in code.declared and not (compiled and templated))
        # Without its template arguments, the name is the library's only if the compiler says so.
        if _scope(node) or not is_type or _is_being_declared(node) or not (templated or compiled):
            continue
        if name not in own_types or (compiled and name not in map(text, qualified) and _imports(code, name)):
            mentions.append((node, name))
    uses, followed = [], set()
    for node, container in mentions:
        alias = enclosing(node, *_ALIASES, "field_declaration_list")
        if alias is None or alias.type not in _ALIASES:
            uses.append((node, container))
        elif alias.id not in followed:
            followed.add(alias.id)
            declared = {*map(declared_name, alias.children_by_field_name("declarator")), last_name(alias)}
            mentions += [
                (use, container) for use in names if text(use) in declared and _could_be_a_type(use, False)
            ]
    return sorted(uses, key=lambda use: use[0].start_byte)


def as_findings(code: Code, uses: list[tuple[Node, str]]) -> list[Finding]:
    findings = []
    for node, container in uses:
        place = code.place(node)
        message = f"STL container: std::{container.removeprefix('to_')} is used at {place.file}:{place.line}."
        findings.append(Finding("stl_container", message, place.file, place.line, place.source))
    return findings


def _is_compiled(name: str, objects: bytes) -> bool:
    return bool(re.search(rb"St(?:3__1|7__cxx11|7__debug)?%d%sI" % (len(name), name.encode()), objects))


def _whole_name(node: Node) -> Node:
    parent = node.parent
    templated = parent and parent.type in ("template_type", "template_function")
    return parent if parent and templated and parent.child_by_field_name("name") == node else node


def _scope(node: Node) -> str:
    """`std` for the `vector` of `std::vector<int>` and of `std::vector<int>::iterator`."""
    name = _whole_name(node)
    parent = name.parent
    if parent and parent.type == "qualified_identifier" and parent.child_by_field_name("scope") == name:
        name, parent = parent, parent.parent
    if parent and parent.type == "qualified_identifier" and parent.child_by_field_name("name") == name:
        return last_name(parent.child_by_field_name("scope"))
    return ""


def _could_be_a_type(node: Node, also_a_value: bool) -> bool:
    name = _whole_name(node)
    parent = name.parent
    if parent is None or node.type == "field_identifier":
        return False
    if also_a_value:  # `list < n` is a comparison, however a parser without types reads it
        return name != node and parent.type in DECLARATIONS and parent.child_by_field_name("type") == name
    called = parent.type == "call_expression" and parent.child_by_field_name("function") == name
    return node.type == "type_identifier" or name != node or called


def _is_being_declared(node: Node) -> bool:
    return node.parent is not None and node.parent.type in (*CLASSES, "enum_specifier")


def _imports(code: Code, name: str) -> bool:
    return bool(re.search(rf"using\s+(namespace\s+std|std\s*::\s*{name})\b", code.text))
