"""The kinds of lab. Each package here holds all that knows one particular lab."""

from pathlib import Path

from grader.kinds.lines.kind import LinesKind
from grader.kinds.maze.kind import MazeKind
from grader.lab.bad_values import bad_value
from grader.lab.config import read_config, read_tables
from grader.lab.folder import with_cases, without_cases
from grader.lab.kind import Kind, Lab

KINDS: dict[str, type[Kind]] = {
    "maze": MazeKind,
    "lines": LinesKind,
}


def load_lab(folder: Path) -> Lab:
    """The lab in this folder, with its answer keys checked against its fixtures."""
    return with_cases(open_lab(folder))


def open_lab(folder: Path) -> Lab:
    """The lab without its cases, for making its answer keys."""
    path = folder / "lab.toml"
    of_kinds = {name: table for name, table in read_tables(path).items() if name.lower() in KINDS}
    config = read_config(path, without=of_kinds)
    if config.kind not in KINDS:
        raise bad_value(path, ("kind",), f"Invalid choice {config.kind!r} in kind. Use {' or '.join(KINDS)}.")
    kind = KINDS[config.kind]()
    for number, (name, table) in enumerate(of_kinds.items()):
        if name.lower() != config.kind:
            raise bad_value(path, (name,), f"a {config.kind} lab takes no `[{name}]`.")
        if number:
            raise bad_value(path, (name,), f"`[{config.kind}]` is given twice.")
        kind = kind.with_table(path, (name,), table)
    for key, fits in (("reference", kind.takes_reference), ("ignore_case", kind.can_ignore_case)):
        if getattr(config, key) and not fits:
            raise bad_value(path, (key,), f'a {config.kind} lab takes no `{key}`. It needs `kind = "lines"`.')
    return without_cases(folder, config, kind)
