"""What `openings.py` finds in C++, for a Python script."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator

from grader.analysis.graph_search import reachable
from grader.analysis.openings import FileUse, Name, Opening, Printing
from grader.model.sources import Sources

_MAX_LENGTH = 200_000


def python_file_use(sources: Sources) -> FileUse:
    file, use = sources.units[0], FileUse([], [], [], [])
    nodes = _nodes(sources.files[file])
    values = _values(nodes)

    def parts(node: ast.AST) -> list[ast.AST]:
        return values[node.id] if isinstance(node, ast.Name) else list(ast.iter_child_nodes(node))

    def names(value: ast.AST) -> tuple[Name, ...]:
        origins, found = reachable([value], parts), []
        for node in origins:
            place = sources.place(file, getattr(node, "lineno", 0))
            match node:
                case ast.Subscript(array, ast.Constant(int(index))) if _is_argv(array):
                    found.append(Name(place, argument=index))
                case ast.Constant(str(text)):
                    found.append(Name(place, text=text))
                case ast.Call(ast.Name("input")):
                    found.append(Name(place))
        indexed = sum(name.argument is not None for name in found)
        return tuple(found) if indexed == sum(map(_is_argv, origins)) else ()

    for call in sorted((node for node in nodes if isinstance(node, ast.Call)), key=lambda call: call.lineno):
        place, keywords = (
            sources.place(file, call.lineno),
            {given.arg: given.value for given in call.keywords},
        )
        match call:
            case ast.Call(ast.Name("open"), [name, *rest]):
                mode = ast.unparse(rest[0] if rest else keywords.get("mode", ast.Constant("r")))
                direction = {"'r": "in", "'w": "out", "'a": "out"}.get(mode[:2], "")
                use.openings.append(Opening(place, direction, names(name)))
            case ast.Call(ast.Attribute(path, "read_text" | "write_text" as method)):
                use.openings.append(Opening(place, "in" if method == "read_text" else "out", names(path)))
            case ast.Call(ast.Name("input")) | ast.Call(ast.Attribute(ast.Attribute(attr="stdin"))):
                use.keyboard.append(place)
            case ast.Call(ast.Name("print"), given) if "file" not in keywords:
                inside = [node for value in given for node in ast.walk(value)]
                texts = tuple(str(node.value) for node in inside if isinstance(node, ast.Constant))
                use.printings.append(Printing(place, texts, computed=not texts))
    return use


def _nodes(text: str) -> list[ast.AST]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they are about the student's code, and would reach our own screen
        try:
            return list(ast.walk(ast.parse(text))) if len(text) < _MAX_LENGTH else []
        except (SyntaxError, ValueError, MemoryError):
            return []


def _values(nodes: list[ast.AST]) -> dict[str, list[ast.AST]]:
    """What each name is given anywhere, by an assignment or as an argument."""
    values: dict[str, list[ast.AST]] = defaultdict(list)
    functions = {node.name: node.args.args for node in nodes if isinstance(node, ast.FunctionDef)}
    for node in nodes:
        match node:
            case ast.Assign([target], value):
                for name, given in _pairs(target, value):
                    values[name].append(given)
            case ast.Call(ast.Name(function), arguments):
                for parameter, given in zip(functions.get(function, ()), arguments, strict=False):
                    values[parameter.arg].append(given)
    return values


def _pairs(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple):
        given = value.elts if isinstance(value, ast.Tuple) else [value] * len(target.elts)
        for pair in zip(target.elts, given, strict=False):
            yield from _pairs(*pair)


def _is_argv(node: ast.AST) -> bool:
    return getattr(node, "attr", getattr(node, "id", "")) == "argv"
