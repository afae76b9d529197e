"""Which files a program opens, where their names come from, and what it sends to the screen."""

import re

from grader.analysis.blocks import Blocks
from grader.analysis.name_lookup import Symbol
from grader.analysis.syntax import LISTS, NOTHING, Node
from grader.model.results import Place
from grader.model.value import Value

_STREAMS = {"ifstream": "in", "ofstream": "out", "fstream": ""}
_KEYBOARD = ("cin", "stdin", "scanf", "getchar")
_SCREEN = ("cout", "stdout", "printf", "puts", "putchar", "cerr")


class Name(Value, frozen=True):
    """One source of a file's name: an argument, a fixed text, or with neither, the keyboard."""

    place: Place
    argument: int | None = None
    text: str | None = None


class Opening(Value, frozen=True):
    place: Place
    direction: str  # "in" or "out"; empty if it may be either
    names: tuple[Name, ...]  # empty if they cannot be followed


class Printing(Value, frozen=True):
    place: Place
    texts: tuple[str, ...]  # its string literals
    computed: bool  # it prints the result of one of the program's own functions
    handed_on: bool = False  # the screen is given to a function or a variable, to be written to there


class FileUse(Value, frozen=True):
    openings: list[Opening]
    unopened: list[Opening]  # streams that are declared, and never given a name
    keyboard: list[Place]
    printings: list[Printing]


def cpp_file_use(blocks: Blocks) -> FileUse:
    outline, types, use = blocks.outline, blocks.types, FileUse([], [], [], [])
    declared: dict[Symbol, Opening] = {}
    opened: set[Symbol] = set()
    for node in sorted(outline.nodes, key=lambda node: node.start):
        called, stream, given = outline.library_call(node), NOTHING, list[Node]()
        variable = outline.names.declared.get(node)
        if called in ("fopen", "freopen") and len(node.arguments) > 1:
            mode = node.arguments[1].text
            direction = "in" if mode.startswith('"r') else "out" if mode.startswith(('"w', '"a')) else ""
            use.openings.append(Opening(outline.place(node), direction, _names(blocks, node.arguments[0])))
        elif called == "open" and node.first.type == "field_expression":
            stream, given = node.first.first, node.arguments
        elif node.type == "new_expression" or called in _STREAMS:
            stream, given = node.part("type") or node.first, node.arguments
        elif node.type == "field_initializer":
            stream, given = node.first, node.last.children
        elif variable and variable.kind == "variable" and not variable.is_parameter:
            value = types.initial(variable)
            stream, given = (node, value.children) if value.type in LISTS else (NOTHING, [])
            if not value and (kind := _STREAMS.get(types.of(variable).base.name)):
                declared[variable] = Opening(outline.place(node), kind, ())
        elif node.type in ("identifier", "type_identifier") and (meant := types.meanings(node)[0]).is_library:
            use.keyboard.extend([outline.place(node)] if meant.name in _KEYBOARD else [])
            use.printings.extend([_printing(blocks, node)] if meant.name in _SCREEN else [])
        if given and (name := types.of(stream).base.name) in _STREAMS:
            modes = set(re.findall(r"::\s*(in|out)\b", " ".join(mode.text for mode in given[1:])))
            direction = _STREAMS[name] or (modes.pop() if len(modes) == 1 else "")
            use.openings.append(Opening(outline.place(node), direction, _names(blocks, given[0])))
            opened.update(blocks.holders(stream))
    use.unopened.extend(opening for variable, opening in declared.items() if variable not in opened)
    return use


def _names(blocks: Blocks, value: Node) -> tuple[Name, ...]:
    names, place = [], blocks.outline.place
    for node in (origin for origin in blocks.origins(value) if isinstance(origin, Node)):
        # The parser takes the `argv[1]` of `ifstream in(argv[1])` for a parameter.
        if node.type in ("subscript_expression", "parameter_declaration") and node.first is not node.last:
            if any(main.parameters[1] in blocks.origins(node.first) for main in _mains(blocks)) and (
                len(blocks.types.of(node.first).levels) == 2
            ):
                if not (index := node.last.last.text).isdecimal():
                    return ()
                names.append(Name(place(node), argument=int(index[:9])))
        elif node.type == "string_literal" and node.children:
            names.append(Name(place(node), text=node.text.partition('"')[2][:-1]))
        elif node.type == "identifier" and node.text in _KEYBOARD:
            names.append(Name(place(node)))
    return tuple(names)


def _mains(blocks: Blocks) -> list[Symbol]:
    return [main for main in blocks.outline.main if len(main.parameters) > 1]


def _printing(blocks: Blocks, screen: Node) -> Printing:
    whole = screen.parent if screen.parent.type == "qualified_identifier" else screen
    statement = screen.enclosing("expression_statement", "declaration", "return_statement") or whole
    texts = tuple(node.text for node in statement.find("string_content"))
    computed = any(
        node in blocks.outline.callees for node in statement.find("call_expression", "binary_expression")
    )
    user = whole.parent.parent if whole.parent.type == "argument_list" else whole.parent
    direct = user.operator in ("<<", ".", "&") or bool(blocks.outline.library_call(user))
    return Printing(blocks.outline.place(screen), texts, computed, handed_on=not direct)
