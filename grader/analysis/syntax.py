"""The preprocessed program as a syntax tree, in which each node knows its parent and the student's line."""

import re
from collections.abc import Iterator

import tree_sitter_cpp
from tree_sitter import Language, Parser

from grader.compiler.preprocessed import Line

NAMES = ("identifier", "field_identifier", "type_identifier", "namespace_identifier")
CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
LISTS = ("argument_list", "initializer_list", "parameter_list")
LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
CONTROL = ("if_statement", "switch_statement", *LOOPS)
_WRAPPERS = (
    *("parenthesized_declarator", "reference_declarator", "variadic_declarator"),
    *("abstract_parenthesized_declarator", "abstract_reference_declarator"),
)
# The grammar rejects the stars of `new int**[n]`, which nothing here needs, and `using a::b, a::c;`.
_NEW_POINTERS = re.compile(r"\*[\s*]{0,20}(?=\[\s*[^\s\]])")
# It also misreads the declaration of a pointer to a member, for which a plain pointer serves here.
_MEMBER_POINTER = re.compile(r"\b(?:\w{1,80} ?:: ?){1,8}(?=\*)")
# The grammar would take `a < b && c >= 0` or `a < b && c > -1` for a template, so it is shown `<` there.
_GREATER = re.compile(rb"(?<![<>=-])>(?==|\s*-\s*\d)")
_USING_LIST = re.compile(r"\busing\s[\w\s:]{1,200},[\w\s:,]{1,2000};")


class Node:
    """The types and the names of parts are tree-sitter-cpp's. A missing part is NOTHING, which is false."""

    def __init__(self, type: str, line: Line, source: bytes = b"", start: int = 0, end: int = 0) -> None:
        self.type, self.line, self._source, self.start, self.end = type, line, source, start, end
        self.parent, self.last_line = self, line
        self.has_error = False  # set for the root, if the parser failed anywhere
        self.children: list[Node] = []
        self.tokens: list[str] = []  # its keywords and punctuation, which are not among the children
        self.parts: dict[str, list[Node]] = {}

    def __bool__(self) -> bool:
        return self is not NOTHING

    @property
    def text(self) -> str:
        return self._source[self.start : self.end].decode(errors="replace")

    @property
    def first(self) -> "Node":
        return self.children[0] if self.children else NOTHING

    @property
    def last(self) -> "Node":
        return self.children[-1] if self.children else NOTHING

    @property
    def operator(self) -> str:
        return self.part("operator").type

    @property
    def arguments(self) -> list["Node"]:
        return self.children if self.type in LISTS else self.part("arguments").children

    @property
    def name(self) -> "Node":
        """`Grid` in `game::Grid<int>`, and `clear` in `grid->clear`."""
        inner = self.last if self.type.startswith("dependent_") else self.part("name") or self.part("field")
        return inner.name if inner else self

    def part(self, name: str) -> "Node":
        return self.parts[name][0] if name in self.parts else NOTHING

    def child(self, *types: str) -> "Node":
        return next((child for child in self.children if child.type in types), NOTHING)

    def has_word(self, *words: str) -> bool:
        """Whether a declaration has one of these keywords, such as `const` or `static`."""
        own = [*self.tokens, *(child.text for child in self.children if not child.children)]
        return any(word in own for word in words)

    def contains(self, other: "Node") -> bool:
        return self.start <= other.start < self.end

    def find(self, *types: str) -> list["Node"]:
        """The nodes of these types at or below this one, in source order."""
        found, pending = [], [self]
        while pending:
            node = pending.pop()
            pending += node.children[::-1]
            if node.type in types:
                found.append(node)
        return found

    def enclosing(self, *types: str) -> "Node":
        node = self.parent
        while node and node.type not in types:
            node = node.parent
        return node

    def declarators(self) -> Iterator["Node"]:
        """A declarator and those nested in it, outermost first."""
        node = self
        while node:
            yield node
            if node.type == "attributed_declarator":
                node = node.first
            elif node.type == "operator_cast":
                return
            else:
                node = node.last if node.type in _WRAPPERS else node.part("declarator")


NOTHING = Node("", Line("", 0, ""))


def parse(lines: list[Line]) -> Node:
    # A #pragma is all that is left of the directives, and the grammar cannot place one everywhere.
    text = "\n".join("" if line.text.lstrip().startswith("#pragma") else line.text for line in lines)
    text = _NEW_POINTERS.sub(lambda match: match[0].replace("*", " "), text)
    text = _MEMBER_POINTER.sub(lambda match: " " * len(match[0]), text)
    source = _USING_LIST.sub(lambda match: match[0].replace(",", "; using "), text).encode()
    parsed = Parser(Language(tree_sitter_cpp.language())).parse(_GREATER.sub(b"<", source)).root_node
    root = Node(parsed.type, NOTHING.line, source, 0, len(source))
    root.parent, root.has_error = NOTHING, parsed.has_error
    pending = [(root, parsed)]
    for parent, original in pending:
        cursor = original.walk()
        more = cursor.goto_first_child()
        while more and (raw := cursor.node):
            kind = source[raw.start_byte : raw.end_byte].decode() if raw.type in ("<", "<=") else raw.type
            node = Node(kind, lines[raw.start_point[0]], source, raw.start_byte, raw.end_byte)
            node.parent, node.last_line = parent, lines[min(raw.end_point[0], len(lines) - 1)]
            if cursor.field_name:
                parent.parts.setdefault(cursor.field_name, []).append(node)
            if raw.is_named:
                parent.children.append(node)
                pending.append((node, raw))
            else:
                parent.tokens.append(kind)
            more = cursor.goto_next_sibling()
    return root
