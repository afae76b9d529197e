"""Where the program really uses an STL container: where a name resolves to one of std's."""

from collections.abc import Collection
from typing import get_args

from grader.analysis.name_lookup import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import NAMES, Node
from grader.lab.config import Container
from grader.model.results import Finding
from grader.model.value import Value

CONTAINERS = {*get_args(Container), "to_array"}
_ONLY_NAMING = ("type_definition", "alias_declaration", "using_declaration")


class Use(Value, frozen=True):
    node: Node
    container: str
    sure: bool

    def finding(self, outline: Outline) -> Finding:
        place, name = outline.place(self.node), self.container.removeprefix("to_")
        message = f"STL container: std::{name} is used at {place.file}:{place.line}."
        return Finding("stl_container", message, place.file, place.line, place.source)


def container_uses(outline: Outline, allowed: Collection[str] = ()) -> list[Use]:
    """An alias or a using-declaration is no use until something uses it."""
    names, nodes = outline.names, outline.root.find(*NAMES)
    forbidden = {name for name in CONTAINERS if name.removeprefix("to_") not in allowed}
    if forbidden.isdisjoint(node.text for node in nodes):
        return []
    # Where the parser failed, it may have missed a declaration, or the end of its scope.
    doubtful = {name.text for error in outline.root.find("ERROR") for name in error.find(*NAMES)}
    doubtful |= {symbol.name for symbol in names.symbols} if outline.root.has_error else set()
    uses, aliases = [], dict[Node, Use]()
    for node in nodes:
        if node in names.declared or (node.type == "field_identifier" and node not in names.qualifiers):
            continue
        symbols = outline.types.meanings(node)
        use = _direct(outline, node, symbols[0], doubtful) if symbols[0].name in forbidden else None
        for through in (aliases[symbol.node] for symbol in symbols if symbol.node in aliases):
            use = Use(node, through.container, through.sure and names.lookup(node) == symbols)
        if use and (naming := node.enclosing(*_ONLY_NAMING, "field_declaration_list")).type in _ONLY_NAMING:
            aliases[naming] = use
        elif use:
            uses.append(use)
    sure = all(use.sure for use in uses)
    for symbol in names.all("variable") if uses else ():
        kind = outline.types.of(symbol)
        held = forbidden.intersection([*kind.levels, kind.base.name if kind.base.kind == "std" else ""])
        if held and symbol.written_type.type in ("placeholder_type_specifier", "decltype"):
            uses.append(Use(symbol.written_type, min(held), sure))
    return sorted(uses, key=lambda use: use.node.start)


def _direct(outline: Outline, node: Node, symbol: Symbol, doubtful: set[str]) -> Use | None:
    if not (symbol.is_library or symbol.kind == "unknown"):
        return None
    names, is_std = outline.names, symbol.kind == "std"
    if node in names.qualifiers:
        # `bitset<8>::set` is a member of a class, and no container.
        member = names.qualifiers[node].parent.type == "template_type"
        return None if member and symbol.is_library else Use(node, symbol.name, is_std)
    is_type = node.type != "identifier" or node.parent.type == "template_function"
    # A plain call may be to a method that the class inherits from the library.
    inherited = any(base.is_library for scope in names.scope(node).outwards() for base in scope.with_bases())
    called = node.parent.part("function") is node and not inherited
    return Use(node, symbol.name, is_std and (is_type or called) and symbol.name not in doubtful)


def files_in_use(outline: Outline) -> set[str]:
    """The files of all that `main` reaches, with the methods of those classes and the units' headers."""
    reached = [symbol for symbol in outline.uses if symbol.kind != "namespace"]
    reached += [method for found in reached if found.kind == "class" for method in found.own("function")]
    used = {symbol.node.line.file for symbol in reached}
    mains = {function.node.line.file for function in outline.main}
    return used.union(*(files for unit, files in outline.files_of.items() if unit in used or files & mains))
