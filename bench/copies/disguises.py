"""Ways to hide a copy, none of which changes its answers. They share no code with the grader."""

import itertools
import random
import re
from collections.abc import Callable, Iterable, Iterator

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from bench.habits import INTERFACE, Files

Dice = random.Random
Rewrite = Callable[[Node, Dice], str | None]  # a node's new text, or None to leave it

_PARSER = Parser(Language(tree_sitter_cpp.language()))
_TOKEN = re.compile(r"""#include.*|//.*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|\w+""")
_LOCAL_INCLUDE = re.compile(r'#include "(.*)"')
_KEPT = {
    *("main", "setValue", "find_maze_path", "toString", "MazeInterface", "size", "at", "get", "data", "str"),
    *("in", "out", "end", "begin", "empty", "open", "clear", "length", "move", "max", "min", "read", "what"),
    "if",  # after a macro with no semicolon, it parses as a function's name
}
_WORDS = ("my", "cur", "tmp", "the", "new", "pos", "val", "num", "grid", "spot", "item", "dim", "go", "idx")


def disguised(files: Files, names: Iterable[str], dice: Dice) -> Files:
    own = {name: text for name, text in files.items() if name != INTERFACE}
    for name in names:
        own = DISGUISES[name](own, dice)
    return {**own, INTERFACE: files[INTERFACE]}


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _part(node: Node, name: str) -> str:
    return _text(node.child_by_field_name(name))


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.named_children:
        yield from _walk(child)


def _name(dice: Dice) -> str:
    return f"{dice.choice(_WORDS)}{dice.choice(_WORDS).title()}{dice.randrange(10_000)}"


def _replaced(node: Node, changes: Iterable[tuple[Node, str]]) -> str:
    source = node.text or b""
    for old, new in sorted(changes, key=lambda change: -change[0].start_byte):
        start, end = old.start_byte - node.start_byte, old.end_byte - node.start_byte
        source = source[:start] + new.encode() + source[end:]
    return source.decode()


def _everywhere(rewrite: Rewrite, *types: str) -> Callable[[Files, Dice], Files]:
    """Rewrites the nodes of these types, the innermost first."""

    def level(node: Node, wanted: int) -> Iterator[Node]:
        if node.type in types and not wanted:
            yield node
        else:
            for child in node.named_children:
                yield from level(child, wanted - (node.type in types))

    def in_file(text: str, dice: Dice) -> str:
        root = _PARSER.parse(text.encode()).root_node
        deepest = next(depth for depth in itertools.count() if not any(level(root, depth)))
        for depth in reversed(range(deepest)):
            changes = [(node, new) for node in level(root, depth) if (new := rewrite(node, dice))]
            root = _PARSER.parse(_replaced(root, changes).encode()).root_node
        return _text(root)

    return lambda files, dice: {name: in_file(text, dice) for name, text in files.items()}


def _rename(files: Files, dice: Dice) -> Files:
    declared: set[str] = set()
    for text in files.values():
        for node in _walk(_PARSER.parse(text.encode()).root_node):
            declared.update(map(_text, node.children_by_field_name("declarator")))
            if node.type in ("enumerator", "class_specifier", "struct_specifier", "enum_specifier"):
                declared.add(_part(node, "name"))
    library = set(re.findall(r"std::(\w+)", "".join(files.values())))
    new = {old: _name(dice) for old in sorted(declared - _KEPT - library) if old.isidentifier()}
    return {name: _TOKEN.sub(lambda word: new.get(word[0], word[0]), text) for name, text in files.items()}


def _shuffle_methods(node: Node, dice: Dice) -> str:
    """Only methods can move without a prototype. Within a class, those between two labels change places."""
    groups: list[list[Node]] = [[]]
    for child in node.named_children:
        if child.type == "access_specifier":
            groups.append([])
        elif child.type == "function_definition" and (
            node.parent or "::" in _part(child, "declarator").split("(")[0]
        ):
            groups[-1].append(child)
    moves = (zip(group, map(_text, dice.sample(group, len(group))), strict=True) for group in groups)
    return _replaced(node, itertools.chain(*moves))


def _swap_statements(block: Node, dice: Dice) -> str:
    def words(node: Node) -> set[str]:
        return set(re.findall(r"[A-Za-z_]\w*", _text(node))) - {"int", "this", "const", "std"}

    def can_move(node: Node) -> bool:
        return node.type in ("declaration", "expression_statement") and "(" not in _text(node)

    order = list(block.named_children)
    for index in range(len(order) - 1):
        one, other = order[index : index + 2]
        if can_move(one) and can_move(other) and words(one).isdisjoint(words(other)) and dice.random() < 0.8:
            order[index : index + 2] = other, one
    return _replaced(block, zip(block.named_children, map(_text, order), strict=True))


def _for_to_while(loop: Node, dice: Dice) -> str | None:
    start, test, step, body = (_part(loop, name) for name in ("initializer", "condition", "update", "body"))
    if "continue" in body or dice.random() < 0.2:
        return None
    return f"{{ {start.rstrip(';')};\nwhile ({test or 'true'}) {{\n{body}\n{step};\n}} }}"


def _switch_to_ifs(switch: Node, dice: Dice) -> str | None:
    branches, otherwise = [], ""
    for case in (node for node in switch.named_children[-1].named_children if node.type == "case_statement"):
        value = _part(case, "value")
        body = " ".join(_text(node) for node in case.named_children[bool(value) :])
        if value and not re.search(r"(break|return[^;]*);$", body):
            return None
        body = f"{{ {body.removesuffix('break;')} }}"
        if value:
            branches.append(f"if ({_part(switch, 'condition')[1:-1]} == {value}) {body}")
        else:
            otherwise = body
    dice.shuffle(branches)
    return "\nelse ".join(filter(None, [*branches, otherwise]))


def _respell(node: Node, dice: Dice) -> str | None:
    sign, left, right, counter = (_part(node, name) for name in ("operator", "left", "right", "argument"))
    mirrored = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
    if dice.random() < 0.4 or re.search("[<>]", left + right):  # which may parse as a template
        return None
    if counter and node.parent and node.parent.type in ("for_statement", "expression_statement"):
        return dice.choice((f"{counter} {sign[0]}= 1", f"{counter} = {counter} {sign[0]} 1"))
    return f"{right} {mirrored[sign]} {left}" if sign in mirrored else None


def _junk(dice: Dice) -> str:
    name = _name(dice)

    def value(depth: int) -> str:
        if not depth or dice.random() < 0.3:
            return dice.choice((name, str(dice.randrange(1, 9))))
        return f"({value(depth - 1)} {dice.choice('+-&|^')} {value(depth - 1)})"

    use = dice.choice(("", f"if ({value(2)} > 99) {name} = {value(2)};", f"{name} += {value(3)};"))
    return f"int {name} = {dice.randrange(50)}; {use}\n"


def _pad_block(block: Node, dice: Dice) -> str | None:
    if "case " in _text(block.named_children[0] if block.named_children else None):
        return None
    chosen = [node for node in block.named_children if node.type != "comment" and dice.random() < 0.25]
    return _replaced(block, ((node, _junk(dice) + _text(node)) for node in chosen))


def _add_dead_code(files: Files, dice: Dice) -> Files:
    def unused() -> str:
        function = f"inline void {_name(dice)}() {{\n{''.join(_junk(dice) for _ in range(5))}}}\n"
        return dice.choice(("{}", "{}", "#if 0\n{}#endif\n", "/*\n{}*/\n")).format(function)

    padded = _everywhere(_pad_block, "compound_statement")(files, dice)
    return {
        name: text + "\n" + (unused() + unused()) * name.endswith(".cpp") for name, text in padded.items()
    }


def _merge(files: Files, dice: Dice) -> Files:
    unread = dict(files)

    def whole(name: str) -> str:
        if name not in files:
            return f'#include "{name}"'
        return _LOCAL_INCLUDE.sub(
            lambda found: whole(found[1]), unread.pop(name, "").replace("#pragma once", "")
        )

    return {f"{_name(dice)}.cpp": "\n".join(whole(name) for name in files if name.endswith(".cpp"))}


def _hide_in_macros(files: Files, dice: Dice) -> Files:
    def in_file(text: str) -> str:
        new = {
            word: _name(dice).upper() for word in dice.sample(("for", "return", "true", "false", "new"), 2)
        }
        head = "".join(f"#define {name} {word}\n" for word, name in new.items())
        return head + _TOKEN.sub(lambda word: new.get(word[0], word[0]), text)

    return {name: in_file(text) for name, text in files.items()}


def _reword(files: Files, dice: Dice) -> Files:
    """New comments, and new words in the messages for the console."""

    def line(text: str) -> str:
        if re.match(r"[^<]*\b(cerr|cout) <<[^;]*;[^<]*$", text):
            text = re.sub(r'"[^"\\]*"', lambda _: f'"{_name(dice)}"', text)
        return text + f" // {_name(dice)}" * (text.endswith(";") and dice.random() < 0.2)

    return {name: "\n".join(map(line, text.split("\n"))) for name, text in files.items()}


DISGUISES: dict[str, Callable[[Files, Dice], Files]] = {
    "renamed": _rename,
    "functions reordered": _everywhere(_shuffle_methods, "translation_unit", "field_declaration_list"),
    "statements reordered": _everywhere(_swap_statements, "compound_statement"),
    "loops rewritten": _everywhere(_for_to_while, "for_statement"),
    "switches rewritten": _everywhere(_switch_to_ifs, "switch_statement"),
    "expressions respelled": _everywhere(_respell, "binary_expression", "update_expression"),
    "dead code": _add_dead_code,
    "merged": _merge,
    "macros": _hide_in_macros,
    "reworded": _reword,
}
