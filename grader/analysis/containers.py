"""Where the program really uses an STL container: where a name resolves to one of std's."""

from tree_sitter import Node

from grader.analysis.names import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import NAMES, Code, part, text
from grader.model.results import Finding
from grader.model.value import Value

CONTAINERS = frozenset(
    {"array", "to_array", "vector", "deque", "list", "forward_list", "stack", "queue", "priority_queue"}
    | {
        order + multi + kind
        for order in ("", "unordered_")
        for multi in ("", "multi")
        for kind in ("set", "map")
    }
)
_ONLY_NAMING = ("type_definition", "alias_declaration", "using_declaration")


class Use(Value, frozen=True):
    node: Node
    container: str
    sure: bool


def container_uses(outline: Outline) -> list[Use]:
    """An alias or a using-declaration is no use until something uses it."""
    code, names = outline.code, outline.names
    words = CONTAINERS.intersection(map(text, code.all(*NAMES)))
    if not words:
        return []
    # Where the parser failed, it may have missed a declaration, or the end of its scope.
    doubtful = {text(name) for error in code.all("ERROR") for name in code.all(*NAMES, within=error)}
    doubtful |= {symbol.name for symbol in names.symbols} if code.root.has_error else set()
    uses, aliases = [], dict[Node, Use]()
    for node in sorted(code.all(*NAMES), key=lambda node: node.start_byte):
        if node in names.declared or (node.type == "field_identifier" and node not in names.qualifiers):
            continue
        symbols = outline.types.meanings(node)
        use = _direct(outline, node, symbols[0], doubtful)
        for through in (aliases[symbol.node] for symbol in symbols if symbol.node in aliases):
            use = Use(node, through.container, through.sure and names.lookup(node) == symbols)
        naming = code.enclosing(node, *_ONLY_NAMING, "field_declaration_list") if use else None
        if use and naming and naming.type in _ONLY_NAMING:
            aliases[naming] = use
        elif use:
            uses.append(use)
    sure = all(use.sure for use in uses)
    for symbol in names.all("variable") if uses else ():
        written, kind = part(symbol.node, "type"), outline.types.of(symbol)
        held = CONTAINERS.intersection([*kind.levels, kind.base.name if kind.base.kind == "std" else ""])
        if written and written.type in ("placeholder_type_specifier", "decltype") and held:
            uses.append(Use(written, min(held), sure))
    return sorted(uses, key=lambda use: use.node.start_byte)


def _direct(outline: Outline, node: Node, symbol: Symbol, doubtful: set[str]) -> Use | None:
    if symbol.name not in CONTAINERS or not (symbol.is_library or symbol.kind == "unknown"):
        return None
    code, names = outline.code, outline.names
    parent = code.parent(node)
    if node in names.qualifiers:
        # `bitset<8>::set` is a member of a class, and no container.
        member = code.parent(names.qualifiers[node] or code.root).type == "template_type"
        return None if member and symbol.is_library else Use(node, symbol.name, symbol.kind == "std")
    is_type = node.type != "identifier" or parent.type == "template_function"
    # A plain call may be to a method that the class inherits from the library.
    inherited = any(base.is_library for scope in names.scope(node).outwards() for base in scope.lineage())
    called = part(parent, "function") == node and not inherited
    return Use(
        node, symbol.name, symbol.kind == "std" and (is_type or called) and symbol.name not in doubtful
    )


def as_finding(code: Code, use: Use) -> Finding:
    place, name = code.place(use.node), use.container.removeprefix("to_")
    message = f"STL container: std::{name} is used at {place.file}:{place.line}."
    return Finding("stl_container", message, place.file, place.line, place.source)
