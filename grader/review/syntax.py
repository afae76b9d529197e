"""The preprocessed program as a syntax tree, with an index and the way back to the student's lines."""

import functools
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from grader.build.view import Line
from grader.results import Place
from grader.sources import Sources

NAMES = ("identifier", "field_identifier", "type_identifier", "namespace_identifier")
CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
DECLARATIONS = (
    *("declaration", "field_declaration", "function_definition", "for_range_loop"),
    *("parameter_declaration", "optional_parameter_declaration"),
)
_WRAPPERS = ("parenthesized_declarator", "reference_declarator", "attributed_declarator")
# The grammar rejects the stars of `new int**[n]`, and nothing here needs them.
_NEW_POINTERS = re.compile(r"\*[\s*]{0,20}(?=\[\s*[^\s\]])")


def _without_stars(match: re.Match[str]) -> str:
    return match[0].replace("*", " ")


@functools.cache
def _language() -> Language:
    return Language(tree_sitter_cpp.language())


class Code:
    def __init__(self, lines: list[Line], sources: Sources) -> None:
        self.lines, self.sources = lines, sources
        # A #pragma is all that is left of the directives, and the grammar cannot place one everywhere.
        self.text = "\n".join("" if line.text.lstrip().startswith("#pragma") else line.text for line in lines)
        self._tree = Parser(_language()).parse(_NEW_POINTERS.sub(_without_stars, self.text).encode())
        self._by_type: dict[str, list[Node]] = defaultdict(list)
        pending = [self._tree.root_node]
        while pending:
            node = pending.pop()
            self._by_type[node.type].append(node)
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

    def words(self, within: Node | None) -> set[str]:
        return set(map(text, self.all(*NAMES, within=within))) if within else set()

    def place(self, node: Node) -> Place:
        line = self.lines[node.start_point[0]]
        return self.sources.place(line.file, line.number)

    @functools.cached_property
    def declared(self) -> set[str]:
        """The names of the program's own variables, parameters and functions."""
        nodes = self.all(*DECLARATIONS)
        return {declared_name(part) for node in nodes for part in node.children_by_field_name("declarator")}

    @functools.cached_property
    def aliases(self) -> dict[str, tuple[Node, Node]]:
        """For each typedef and using, the type that it starts from and the declarator built on that."""
        found = {}
        for node in self.all("type_definition"):
            for declarator in node.children_by_field_name("declarator"):
                found[declared_name(declarator)] = (node.child_by_field_name("type") or node, declarator)
        for node in self.all("alias_declaration"):
            if (described := node.child_by_field_name("type")) is not None:
                found[text(node.child_by_field_name("name"))] = (
                    described.child_by_field_name("type") or node,
                    described,
                )
        return found


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def last_name(node: Node | None) -> str:
    """`Maze` for `game::Maze<int>`, and `solve` for `maze->solve`."""
    while node is not None and (
        inner := node.child_by_field_name("name") or node.child_by_field_name("field")
    ):
        node = inner
    return text(node)


def declarators(node: Node | None) -> Iterator[Node]:
    """A declarator and those nested in it, outermost first."""
    while node is not None:
        yield node
        if node.type in _WRAPPERS and node.named_children:
            node = node.named_children[0 if node.type == "attributed_declarator" else -1]
        else:
            node = node.child_by_field_name("declarator")


def declared_name(declarator: Node | None) -> str:
    return last_name([None, *declarators(declarator)][-1])


def enclosing(node: Node, *types: str) -> Node | None:
    parent = node.parent
    while parent is not None and parent.type not in types:
        parent = parent.parent
    return parent
