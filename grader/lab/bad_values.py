"""Refusing a value in `lab.toml`: in plain words, and with its line."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from grader.lab.key_lines import Keys, line_of
from grader.support.errors import InputError
from grader.support.files import read_text

_PLACE = re.compile(r" - at (`key` in )?`\$(.*)`\Z")
_PLAIN_WORDS = {  # for the phrases in msgspec's messages
    r"`str` matching regex '\^\\\\w.*'": (
        "a name that starts with a letter or digit and has only letters, digits, spaces, _ . and -"
    ),
    "Object missing required field": "missing key",
    "enum value": "choice",
    r" \| null`": "`",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
}


def bad_value(path: Path, keys: Keys, problem: str) -> InputError:
    """The error for the value that `keys` lead to, such as ("rows", 0, "input"), in the file at `path`."""
    line = line_of(read_text(path, limit_mb=1), keys)
    return InputError(f"{path}, line {line}: {problem}" if line else f"{path}: {problem}")


def did_you_mean(name: str, known: Iterable[str], closeness: float = 0.6) -> str:
    guess = get_close_matches(name.lower(), set(known) - {name}, 1, closeness)
    return f" Did you mean `{guess[0]}`?" if guess else ""


def schema_error(path: Path, tables: dict[str, Any], schema: type, message: str) -> InputError:
    """`message` is what msgspec said when it could not convert `tables` to `schema`."""
    place = _PLACE.search(message)
    problem = message[: place.start()] if place else message
    keys: Keys = ()
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", place[2] if place else ""):
        keys += (name or (int(index) if index.isdigit() else _key_at_fault(tables, keys, schema, message)),)
    where = "".join(f" number {key + 1}" if isinstance(key, int) else f", {key}" for key in keys)
    where = where and f" in {where[2:]}"
    if place and place[1]:
        keys, where = (*keys, _key_at_fault(tables, keys, schema, message)), f" for a key{where}"
    wanted, advice = _type_at(inspect.type_info(schema), keys), ""
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        known = [field.name for field in getattr(wanted, "fields", ())]
        advice = did_you_mean(unknown[1], known) or f" The keys there are {', '.join(known)}."
        return bad_value(path, (*keys, unknown[1]), f"unknown key `{unknown[1]}`{where}.{advice}")
    if isinstance(wanted, inspect.LiteralType):
        *others, last = (f'"{value}"' for value in wanted.values)
        advice = f" Use {', '.join(others)} or {last}."
    for phrase, plain in _PLAIN_WORDS.items():
        problem = re.sub(phrase, plain, problem)
    return bad_value(path, keys, f"{problem.rstrip('.')}{where}.{advice}")


def _key_at_fault(tables: dict[str, Any], keys: Keys, schema: type, message: str) -> str:
    """msgspec does not name a dict's key, so look for the first with which the same fault appears."""
    table: Any = tables
    for key in keys:
        table = table[key]
    items = list(table.items())

    def fails_with(last: int) -> bool:
        table.clear()
        table.update(items[: last + 1])
        try:
            msgspec.convert(tables, schema)
        except msgspec.ValidationError as error:
            return str(error) == message
        return False

    index = bisect_left(range(len(items) - 1), True, key=fails_with)
    table.update(items)
    return str(items[index][0])


def _type_at(info: inspect.Type, keys: Keys) -> inspect.Type:
    if isinstance(info, inspect.UnionType):  # an optional value
        return _type_at(info.types[0], keys)
    if keys and isinstance(info, inspect.StructType):
        return _type_at(next(field.type for field in info.fields if field.encode_name == keys[0]), keys[1:])
    if keys and isinstance(info, inspect.CollectionType):
        return _type_at(info.item_type, keys[1:])
    return _type_at(info.value_type, keys[1:]) if keys and isinstance(info, inspect.DictType) else info
