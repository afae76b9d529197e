"""The schema of `lab.toml`, and its reader. docs/lab.md describes each key."""

import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta

from grader.model.results import FindingKind, Language
from grader.support.errors import InputError
from grader.support.files import read_text

FORMAT = 1
DEDUCTION, TOTAL = "deduction", "total"  # names that adjustments use beside those of the tests
_CHOICES = ("kind", "kinds", "languages", "comparison", "hints")
_PLAIN_WORDS = {  # for the phrases in msgspec's messages
    r"`str` matching regex '.*?'": (
        "a name that starts with a letter or digit and has only letters, digits, spaces, _ . and -"
    ),
    r" - at `key`": " for a key",
    "Object missing required field": "missing key",
    "enum value": "choice",
}

Worth = Annotated[float, Meta(ge=0, le=1e6)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]
Size = Annotated[int, Meta(gt=0, le=1 << 20)]
Name = Annotated[str, Meta(pattern=r"^\w[\w .-]*$", max_length=100)]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class RowConfig(_Table, frozen=True):
    id: Name
    points: Worth
    input: Name
    expected: Name
    title: str = ""


class DeductionConfig(_Table, frozen=True):
    points: Annotated[float, Meta(ge=-1e6, le=1e6)] = 10  # taken off, whichever sign it is written with
    kinds: tuple[FindingKind, ...] = get_args(FindingKind)


class Limits(_Table, frozen=True):
    cpu_seconds: Seconds = 2
    wall_seconds: Seconds = 10
    memory_mb: Size = 512
    stack_mb: Size = 8
    output_mb: Size = 16
    console_kb: Size = 1024


class CompilerConfig(_Table, frozen=True):
    command: str = ""
    flags: tuple[str, ...] = ("-std=c++17", "-O0")
    cpu_seconds: Seconds = 30
    memory_mb: Size = 2048


class Config(_Table, frozen=True, kw_only=True):
    format: int = FORMAT
    name: str = "Lab"
    kind: str = "maze"  # a name in `grader.kinds.KINDS`
    reference: str = ""
    languages: Annotated[tuple[Language, ...], Meta(min_length=1)] = ("c++", "python")
    comparison: Literal["course", "lines", "exact"] | None = None
    hints: Literal["none", "line", "fix"] = "line"
    rows: Annotated[tuple[RowConfig, ...], Meta(min_length=1, max_length=200)]
    deduction: DeductionConfig = DeductionConfig()
    review: dict[Name, Worth] = {}
    limits: Limits = Limits()
    compiler: CompilerConfig = CompilerConfig()


def read_config(path: Path) -> Config:
    try:
        tables = tomllib.loads(read_text(path, limit_mb=1))
        if tables.get("format", FORMAT) != FORMAT:
            raise InputError(f"{path} has format {tables['format']!r}; this grader reads {FORMAT}.")
        config = msgspec.convert(_with_choices_in_lower_case(tables), Config)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {_in_plain_words(str(error))}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    names = [name.casefold() for name in (*(row.id for row in config.rows), *config.review, DEDUCTION, TOTAL)]
    for kind, taken in (("test or review", names), ("expected file", [row.expected for row in config.rows])):
        if twice := next((name for name in taken if taken.count(name) > 1), None):
            raise InputError(f'{path}: the {kind} name "{twice}" is already taken.')
    return config


def _with_choices_in_lower_case(value: object, key: str = "") -> object:
    if isinstance(value, dict):
        return {name: _with_choices_in_lower_case(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_choices_in_lower_case(item, key) for item in value]
    return value.lower() if isinstance(value, str) and key in _CHOICES else value


def _in_plain_words(problem: str) -> str:
    problem = re.sub(r"\[(\d+)\]", lambda index: f" number {int(index[1]) + 1} ", problem)
    problem = re.sub(r" (?:- at|in) `\$\.?(.*?) ?`", lambda at: f" in {at[1].replace(' .', ', ')}", problem)
    if unknown := re.match(r"Object contains unknown field `(.*?)`(.*)", problem, re.DOTALL):
        known = {field for table in _Table.__subclasses__() for field in table.__struct_fields__}
        guess = get_close_matches(unknown[1].lower(), known - {unknown[1]}, 1)
        return f"unknown key `{unknown[1]}`{unknown[2]}." + (f" Did you mean `{guess[0]}`?" if guess else "")
    for phrase, plain in _PLAIN_WORDS.items():
        problem = re.sub(phrase, plain, problem)
    return problem + "."
