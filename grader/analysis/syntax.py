"""The preprocessed program as a syntax tree, with an index and the way back to the student's lines."""

import functools
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from grader.compiler.preprocessed import Line
from grader.model.results import Place
from grader.model.sources import Sources

NAMES = ("identifier", "field_identifier", "type_identifier", "namespace_identifier")
CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
LISTS = ("argument_list", "initializer_list", "parameter_list")
_WRAPPERS = (
    *("parenthesized_declarator", "reference_declarator", "variadic_declarator", "attributed_declarator"),
    *("abstract_parenthesized_declarator", "abstract_reference_declarator"),
)
# The grammar rejects the stars of `new int**[n]`, which nothing here needs, and `using a::b, a::c;`.
_NEW_POINTERS = re.compile(r"\*[\s*]{0,20}(?=\[\s*[^\s\]])")
_USING_LIST = re.compile(r"\busing\s[\w\s:]{1,200},[\w\s:,]{1,2000};")


@functools.cache
def _language() -> Language:
    return Language(tree_sitter_cpp.language())


class Code:
    def __init__(self, lines: list[Line], files_of: dict[str, set[str]], sources: Sources) -> None:
        self.lines, self.files_of, self.sources = lines, files_of, sources
        # A #pragma is all that is left of the directives, and the grammar cannot place one everywhere.
        source = "\n".join("" if line.text.lstrip().startswith("#pragma") else line.text for line in lines)
        source = _NEW_POINTERS.sub(lambda match: match[0].replace("*", " "), source)
        source = _USING_LIST.sub(lambda match: match[0].replace(",", "; using "), source)
        self.root = Parser(_language()).parse(source.encode()).root_node
        self._by_type: dict[str, list[Node]] = defaultdict(list)
        self._parents: dict[Node, Node] = {}  # the parser's own `parent` searches down from the root
        pending = [self.root]
        while pending:
            node = pending.pop()
            self._by_type[node.type].append(node)
            self._parents.update(dict.fromkeys(node.named_children, node))
            pending += node.named_children[::-1]

    def all(self, *types: str, within: Node | None = None) -> list[Node]:
        """The nodes of these types, each type in source order."""
        found: list[Node] = []
        for kind in types:
            nodes = self._by_type.get(kind, [])
            if within is not None:
                ends = (within.start_byte, within.end_byte)
                first, last = (bisect_left(nodes, end, key=lambda node: node.start_byte) for end in ends)
                nodes = [node for node in nodes[first:last] if node.end_byte <= within.end_byte]
            found += nodes
        return found

    def parent(self, node: Node) -> Node:
        return self._parents.get(node, node)

    def above(self, node: Node) -> Iterator[Node]:
        while node in self._parents:
            yield (node := self._parents[node])

    def enclosing(self, node: Node, *types: str) -> Node | None:
        return next((parent for parent in self.above(node) if parent.type in types), None)

    def file(self, node: Node) -> str:
        return self.lines[node.start_point[0]].file

    def place(self, node: Node) -> Place:
        line = self.lines[node.start_point[0]]
        return self.sources.place(line.file, line.number)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def part(node: Node | None, field: str) -> Node | None:
    return node.child_by_field_name(field) if node else None


def children(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.named_children if not types or child.type in types] if node else []


def operator(node: Node) -> str:
    return text(part(node, "operator"))


def has_word(node: Node, *words: str) -> bool:
    """Whether a declaration has one of these keywords, such as `const` or `static`."""
    return any(child.named_child_count == 0 and text(child) in words for child in node.children)


def last_name(node: Node) -> Node:
    """`Maze` in `game::Maze<int>`, and `solve` in `maze->solve`."""
    while True:
        if node.type in ("dependent_name", "dependent_type") and node.named_children:
            node = node.named_children[-1]
        elif inner := part(node, "name") or part(node, "field"):
            node = inner
        else:
            return node


def declarators(node: Node | None) -> Iterator[Node]:
    """A declarator and those nested in it, outermost first."""
    while node is not None:
        yield node
        if node.type in _WRAPPERS and node.named_children:
            node = node.named_children[0 if node.type == "attributed_declarator" else -1]
        else:
            node = None if node.type == "operator_cast" else part(node, "declarator")
