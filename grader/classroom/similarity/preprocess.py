"""A C++ program's live code, with its own macros expanded and each of its files once.

The compiler's preprocessor would stop at a missing header, and costs more than all the rest of a comparison.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.compiler.preprocessed import Line
from grader.intake import names
from grader.support.cpp import blank

_TOKEN = re.compile(r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|\d[\w.']*+|\w++|\s++|\#\#|.""")
_WORD = re.compile(r"\w+")
_DIRECTIVE = re.compile(r"\s*+#\s*+(\w*+)\s*+(.*)")
_DEFINITION = re.compile(r"(\w++)(?:\(([^)]*+)\))?(.*)")
_DEFINED = re.compile(r"\bdefined\b\s*+(?:\(\s*+(\w++)\s*+\)|(\w++))")
_PREDEFINED = {"__cplusplus": "201703", "__GNUC__": "12", "__linux__": "1"}
_MAX_DEPTH = 40  # of includes, and of macros within macros
_MAX_EXPANDED = 200_000  # characters; past this, macros stay as they are
_MAX_CONDITION = 400
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Invert: operator.not_,
    ast.USub: operator.neg,
    ast.And: all,
    ast.Or: any,
}


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


def live_lines(files: Mapping[str, str], units: Sequence[str]) -> list[Line]:
    reader = _Reader(files)
    for name in (*units, *files):
        reader.read(name, 0)
    return reader.lines


class _Reader:
    def __init__(self, files: Mapping[str, str]) -> None:
        self.lines: list[Line] = []
        self._unread = dict(files)
        self._by_name = {names.base(path).casefold(): path for path in files}
        self._macros = {name: _Macro(None, [value]) for name, value in _PREDEFINED.items()}
        self._left = _MAX_EXPANDED

    def read(self, file: str, depth: int) -> None:
        if file not in self._unread or depth > _MAX_DEPTH:
            return
        live, code = True, list[Line]()
        conditions: list[tuple[bool, bool]] = []  # for each open #if: is it live around it; may an #else be
        for line in _spliced(file, blank(self._unread.pop(file))):
            if not (directive := _DIRECTIVE.match(line.text)):
                code += [line] * live
                continue
            self._add(code)
            code, word, rest = [], directive[1], directive[2].strip()
            if word in ("if", "ifdef", "ifndef"):
                conditions.append((live, live))
            if word in ("if", "ifdef", "ifndef", "elif", "else") and conditions:
                around, untaken = conditions.pop()
                holds = untaken and self._holds(word, rest)
                live = holds is not False  # when in doubt, both branches are read
                conditions.append((around, untaken and not holds))
            elif word == "endif" and conditions:
                live = conditions.pop()[0]
            elif live:
                self._obey(word, rest, depth)
        self._add(code)

    def _obey(self, word: str, rest: str, depth: int) -> None:
        if word == "include":
            self.read(self._by_name.get(names.base(rest.strip('"<>')).casefold(), ""), depth + 1)
        elif word == "undef":
            self._macros.pop(rest, None)
        elif word == "define" and (found := _DEFINITION.match(rest)):
            listed = found[2] and found[2].replace("...", "__VA_ARGS__")
            parameters = None if listed is None else _WORD.findall(listed)
            self._macros[found[1]] = _Macro(parameters, _TOKEN.findall(found[3].strip()))

    def _holds(self, word: str, condition: str) -> bool | None:
        if word != "if" and word != "elif":
            return word == "else" or (condition in self._macros) == (word == "ifdef")
        condition = _DEFINED.sub(lambda test: str(int((test[1] or test[2]) in self._macros)), condition)
        condition = "".join(self._expand(_TOKEN.findall(condition), frozenset()))
        condition = re.sub(r"\b[^\W\d]\w*", lambda name: str(int(name[0] == "true")), condition)
        condition = re.sub("!(?!=)", "~", condition).replace("&&", " and ").replace("||", " or ")
        try:
            return bool(
                _value(ast.parse(re.sub("[LUlu]", "", condition[:_MAX_CONDITION]).strip(), mode="eval").body)
            )
        except (SyntaxError, ValueError, KeyError, RecursionError):
            return None

    def _add(self, code: list[Line]) -> None:
        text = "\n".join(line.text for line in code)
        if self._macros.keys().isdisjoint(_WORD.findall(text)):
            self.lines += code
        else:
            expanded = "".join(self._expand(_TOKEN.findall(text), frozenset())).split("\n")
            self.lines += (Line(old.file, old.number, new) for old, new in zip(code, expanded, strict=False))

    def _expand(self, tokens: list[str], active: frozenset[str]) -> list[str]:
        """An expansion stands on the line of the macro's name, and later code stays on its own line."""
        expanded, index = [], 0
        while index < len(tokens):
            name, start = tokens[index], index
            index += 1
            macro = self._macros.get(name)
            if not macro or name in active or len(active) > _MAX_DEPTH or self._left < 0:
                expanded.append(name)
                continue
            values = {}
            if macro.parameters is not None:
                arguments, index = self._arguments(tokens, index, len(macro.parameters))
                if not arguments:
                    expanded.append(name)
                    continue
                values = dict(zip(macro.parameters, arguments, strict=False))
            self._left -= len(macro.body) + sum(len(values.get(token, token)) for token in macro.body)
            body = _substituted(macro.body, values) if self._left >= 0 else []
            # A macro may be called within its own arguments, so only its own body can make it recursive.
            inner = self._expand(body, active | {name if name in macro.body else str(len(active))})
            expanded += (" ", *inner, " ", "\n" * "".join(tokens[start:index]).count("\n"))
        return expanded

    def _arguments(self, tokens: list[str], start: int, most: int) -> tuple[list[str], int]:
        """The arguments of the call at `start`, and where it ends. There are none if it is no call."""
        arguments, depth = [list[str]()], 0
        for index in range(start, len(tokens)):
            token = tokens[index]
            self._left -= 1
            if not depth and token != "(" and not token.isspace():
                break
            depth += (token == "(") - (token == ")")
            if token == ")" and not depth:
                return [
                    "".join(words).replace("\n", " ").strip()[1:].strip() for words in arguments
                ], index + 1
            if token == "," and depth == 1 and len(arguments) < most:
                arguments.append([])
            arguments[-1].append(token)
        return [], start


def _spliced(file: str, text: str) -> Iterator[Line]:
    pending: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        line = line.rstrip()
        pending.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if whole := "".join(pending).strip():
                yield Line(file, number - len(pending) + 1, whole)
            pending = []


def _substituted(body: list[str], values: Mapping[str, str]) -> list[str]:
    words = [""]
    for token in body:
        if token == "##" and words[-1].isspace():
            words.pop()
        if words[-1] == "#" and token in values:
            words[-1] = '""'
        elif not (token.isspace() and words[-1] == "##"):
            words.append(values.get(token, token))
    tokens: list[str] = _TOKEN.findall("".join(word for word in words if word != "##"))
    return tokens


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.UnaryOp(sign, operand):
            return _OPERATORS[type(sign)](_value(operand))
        case ast.BoolOp(sign, operands):
            return _OPERATORS[type(sign)](map(_value, operands))
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return _OPERATORS[type(sign)](_value(left), _value(right))
    raise ValueError
