"""The schema of `lab.toml`, and its reader. docs/lab.md describes each key."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from grader.lab.bad_values import bad_value, schema_error
from grader.lab.deadline import LateConfig, checked
from grader.lab.key_lines import Keys
from grader.model.results import FindingKind, Language
from grader.support.errors import InputError
from grader.support.files import read_text

FORMAT = 1
DEDUCTION, TOTAL = "deduction", "total"  # names that adjustments use beside those of the tests
LATE = "late"  # another, but only in a lab that has [late]
MISTAKES = "mistakes"  # a column and a pytest test, in a lab that has [mistakes]
_CHOICES = ("kind", "kinds", "languages", "comparison", "hints", "allow")

Worth = Annotated[float, Meta(ge=0, le=1e6)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]
Size = Annotated[int, Meta(gt=0, le=1 << 20)]
Name = Annotated[str, Meta(pattern=r"^\w[\w .-]*$", max_length=100)]
Container = Literal[
    "array", "vector", "deque", "list", "forward_list", "stack", "queue", "priority_queue",
    "set", "map", "multiset", "multimap",
    "unordered_set", "unordered_map", "unordered_multiset", "unordered_multimap",
]  # fmt: skip


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class RowConfig(_Table, frozen=True):
    id: Name
    points: Worth
    input: Name = ""  # only a hidden row in the students' copy has no files
    expected: Name = ""
    title: str = ""
    hidden: bool = False
    bonus: bool = False


class DeductionConfig(_Table, frozen=True):
    points: Annotated[float, Meta(ge=-1e6, le=1e6)] = 10  # taken off, whichever sign it is written with
    kinds: tuple[FindingKind, ...] = get_args(FindingKind)
    allow: tuple[Container, ...] = ()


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
    comparison: Literal["course", "lines", "words", "exact"] | None = None
    ignore_case: bool = False
    hints: Literal["none", "line", "fix"] = "line"
    rows: Annotated[tuple[RowConfig, ...], Meta(min_length=1, max_length=200)]
    deduction: DeductionConfig = DeductionConfig()
    review: dict[Name, Worth] = {}
    mistakes: dict[str, Worth] = {}
    late: LateConfig | None = None
    limits: Limits = Limits()
    compiler: CompilerConfig = CompilerConfig()

    @property
    def hides_rows(self) -> bool:
        return any(row.hidden for row in self.rows)


def read_tables(path: Path) -> Any:
    try:
        return _with_choices_in_lower_case(tomllib.loads(read_text(path, limit_mb=1)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error


def read_config(path: Path, without: Collection[str] = ()) -> Config:
    """`without` names the tables that others read."""
    tables = {name: table for name, table in read_tables(path).items() if name not in without}
    if tables.get("format", FORMAT) != FORMAT:
        raise bad_value(path, ("format",), f"it has format {tables['format']!r}; this grader reads {FORMAT}.")
    try:
        config = msgspec.convert(tables, Config)
    except msgspec.ValidationError as error:
        raise schema_error(path, tables, Config, str(error)) from error
    _refuse_names_used_twice(path, config)
    _refuse_bad_rows(path, config)
    if config.ignore_case and config.comparison != "words":
        raise bad_value(path, ("ignore_case",), '`ignore_case` needs `comparison = "words"`.')
    return msgspec.structs.replace(config, late=config.late and checked(path, config.late))


def _refuse_bad_rows(path: Path, config: Config) -> None:
    shown = {row.input for row in config.rows if not row.hidden}
    for index, row in enumerate(config.rows):
        if not (row.input and row.expected) and (row.input or row.expected or not row.hidden):
            missing = "expected" if row.input else "input"
            raise bad_value(path, ("rows", index), f"missing key `{missing}` in rows number {index + 1}.")
        if row.hidden and row.input and row.input in shown:
            problem = f"test {row.id} is hidden, but an open test has the same input file."
            raise bad_value(path, ("rows", index, "input"), problem)
    if all(row.bonus for row in config.rows) and not config.review:
        raise bad_value(path, ("rows", 0, "bonus"), "every test is a bonus, so the lab is out of nothing.")


def _refuse_names_used_twice(path: Path, config: Config) -> None:
    taken = {DEDUCTION, TOTAL, *[LATE] * bool(config.late), *[MISTAKES] * bool(config.mistakes)}
    names: dict[Keys, str] = {("rows", index, "id"): row.id for index, row in enumerate(config.rows)}
    for keys, name in (names | {("review", name): name for name in config.review}).items():
        if name.casefold() in taken:
            raise bad_value(path, keys, f'the test or review name "{name}" is already taken.')
        taken.add(name.casefold())
    files = [row.expected for row in config.rows]
    for index, name in enumerate(files):
        if name and name in files[:index]:
            problem = f'the expected file name "{name}" is already taken.'
            raise bad_value(path, ("rows", index, "expected"), problem)


def _with_choices_in_lower_case(value: object, key: str = "") -> object:
    if isinstance(value, dict):
        return {name: _with_choices_in_lower_case(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_choices_in_lower_case(item, key) for item in value]
    return value.lower().removeprefix("std::") if isinstance(value, str) and key in _CHOICES else value
