"""The student's files as they were typed, in one text with one syntax tree, so that an edit is a slice."""

import bisect
import functools
import re

from grader.analysis.name_lookup import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import NOTHING, Node, parse
from grader.compiler.builder import Binary
from grader.compiler.preprocessed import Line
from grader.model.results import Place
from grader.model.sources import Sources
from grader.support import cpp

LITERALS = ("number_literal", "char_literal", "string_literal")
_MACRO = re.compile(r"""^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\d+|'[^\n]+'|"[^\n]*")[ \t]*$""", re.MULTILINE)
_LOOP_MACRO = re.compile(r"#[ \t]*define[ \t]+(\w+)\([\w, ]*\)[ \t]*(?:for|while)\b")
_INTEGER = re.compile(r"(std::)?size_t|((unsigned|long|short|int)\b\s*)+")
_CONSTANT_PLACES = ("array_declarator", "template_argument_list", "enumerator", "static_assert_declaration")


class Code:
    """`typed` is the files one after another. `text` has the same offsets, and only the code that counts."""

    def __init__(self, sources: Sources, binary: Binary) -> None:
        self.sources = sources
        compiled = {(line.file, line.number) for line in binary.lines}
        files = dict.fromkeys(line.file for line in binary.lines if line.file in sources.files)
        self.starts: dict[str, int] = {}
        self.typed, lines = "", []
        for file in sorted(files, key=lambda file: file in sources.units):
            self.starts[file] = len(self.typed)
            self.typed += sources.files[file] + "\n"
            for number, line in enumerate(cpp.blank(sources.files[file]).split("\n"), 1):
                counts = (file, number) in compiled and not line.lstrip().startswith("#")
                lines.append(Line(file, number, line if counts else " " * len(line)))
        self.text = "\n".join(line.text for line in lines)
        self._lines, self._line_starts = lines, [0, *(end.end() for end in re.finditer("\n", self.text))]
        loops = _LOOP_MACRO.findall(self.typed)
        plain = [Line(line.file, line.number, _for_parser(line.text, loops)) for line in lines]
        self.outline = Outline(parse(plain), binary.files_of, sources)
        self.macros = {macro[1]: macro for macro in _MACRO.finditer(cpp.blank(self.typed))}
        used = sorted(set(self.outline.nodes), key=lambda node: (node.start, -node.end))
        self.nodes = [node for node in used if node.line.file not in sources.supplied and _may_vary(node)]
        self.visible = functools.cache(self._visible)

    def of(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def find(self, *types: str) -> list[Node]:
        return [node for node in self.nodes if node.type in types]

    def line_of(self, offset: int) -> tuple[str, int]:
        line = self._lines[bisect.bisect(self._line_starts, offset) - 1]
        return line.file, line.number

    def place(self, offset: int) -> tuple[Place, int]:
        """The line, and the column within its stripped text."""
        index = bisect.bisect(self._line_starts, offset) - 1
        line, before = self._lines[index], self.typed[self._line_starts[index] : offset]
        return self.sources.place(line.file, line.number), len(before.lstrip()) + 1

    def symbol(self, node: Node) -> Symbol:
        return self.outline.types.meanings(node)[0]

    def function(self, node: Node) -> Symbol:
        return self.outline.names.scope(node).nearest("function")

    def type_name(self, symbol: Symbol) -> str:
        """Equal for two variables or constants of which one can stand in for the other."""
        if symbol.kind == "enumerator" and symbol.parent:
            return symbol.parent.name
        written = symbol.written_type.text.removeprefix("std::")
        levels = "".join(self.outline.types.of(symbol).levels)
        return ("int" if _INTEGER.fullmatch(written) and not levels else written) + levels

    def integers(self, node: Node) -> list[Symbol]:
        """The variables that may be a size or an index here."""
        known = self.visible(node).values()
        return [v for v in known if self.type_name(v) == "int" and not self.is_named_value(v)]

    def is_named_value(self, symbol: Symbol) -> bool:
        """An enum's value, or a constant that stands for a literal."""
        fixed = symbol.kind == "variable" and symbol.is_constant and not symbol.is_parameter
        return symbol.kind == "enumerator" or (fixed and self.outline.types.initial(symbol).type in LITERALS)

    def _visible(self, node: Node) -> dict[str, Symbol]:
        """The variables that can be named just before this node, the nearest first."""
        names, found = self.outline.names, dict[str, Symbol]()
        for scope in names.scope(node).outwards():
            for symbol in scope.own("variable"):
                declared = symbol.declarator.end <= node.start and names.sees(node, symbol.node)
                if symbol.name and (scope.kind == "class" or declared):
                    found.setdefault(symbol.name, symbol)
        return found


def _for_parser(line: str, loop_macros: list[str]) -> str:
    """The same length in bytes as in characters, and a plain loop where a macro stands for one."""
    for name in loop_macros:
        line = re.sub(rf"\b(?=[^)]{{6}}){name}\([^()]*\)", lambda call: "for(;;)".ljust(len(call[0])), line)
    return line.encode("ascii", "replace").decode()


def _may_vary(node: Node) -> bool:
    """False where the language wants a constant, and where the parser has lost its way."""
    while node:
        parent = node.parent
        if parent.type in (
            *_CONSTANT_PLACES,
            "ERROR",
            "sizeof_expression",
            "decltype",
            "concatenated_string",
        ):
            return False
        if parent.type == "case_statement" and parent.part("value") is node:
            return False
        if parent.type in ("declaration", "field_declaration", "function_definition") and (
            parent.has_word("constexpr") or (parent.type == "field_declaration" and parent.has_word("static"))
        ):
            return False
        node = parent
    return node is NOTHING
