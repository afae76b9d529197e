"""The kinds of lab. Each package here holds all that knows one particular lab."""

from pathlib import Path

from grader.kinds.lines.kind import LinesKind
from grader.kinds.maze.kind import MazeKind
from grader.lab.bad_values import bad_value
from grader.lab.config import read_config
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
    config = read_config(path := folder / "lab.toml")
    if config.kind not in KINDS:
        raise bad_value(path, ("kind",), f"Invalid choice {config.kind!r} in kind. Use {' or '.join(KINDS)}.")
    if KINDS[config.kind].needs_reference != bool(config.reference):
        names = " or ".join(f'`kind = "{name}"`' for name, kind in KINDS.items() if kind.needs_reference)
        raise bad_value(
            path, ("reference" if config.reference else "kind",), f"`reference` and {names} go together."
        )
    return without_cases(folder, config, KINDS[config.kind]())
