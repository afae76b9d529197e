"""Student-style programs for the tests, each stored as a few text edits to a working solution.

A table is `<table>.toml` in this folder, with one `[[program]]` entry per program. Three keys, all optional,
build the program, in this order; the others are the table's model-labelled expectations.

    style   a folder to start from, in `styles/` or else in the repository's `submissions/`
    files   {name: text}, whole files to add or replace
    edits   [{file, old, new}], applied in turn; `old` must occur exactly once
"""

import shutil
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
STYLE_FOLDERS = (HERE / "styles", HERE.parents[1] / "submissions")


def programs(table: str) -> list[dict]:
    """Return the programs listed in `<table>.toml`."""
    return tomllib.loads((HERE / f"{table}.toml").read_text(encoding="utf-8"))["program"]


def everything() -> list[dict]:
    """Every program of every table, and the styles and samples themselves."""
    listed = [program for table in sorted(HERE.glob("*.toml")) for program in programs(table.stem)]
    return listed + [
        {"name": p.name, "style": p.name} for top in STYLE_FOLDERS for p in sorted(top.iterdir())
    ]


def write(program: dict, folder: Path) -> Path:
    """Write the program's source files into `folder`, and return `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    if "style" in program:
        shutil.copytree(_style(program["style"]), folder, dirs_exist_ok=True)
    for name, text in program.get("files", {}).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    for edit in program.get("edits", []):
        path = folder / edit["file"]
        source, old = path.read_bytes(), edit["old"].encode()
        count = source.count(old)
        assert count == 1, f"{program.get('name')}: {edit['old']!r} occurs {count} times in {edit['file']}"
        path.write_bytes(source.replace(old, edit["new"].encode()))
    return folder


def _style(name: str) -> Path:
    for parent in STYLE_FOLDERS:
        if (parent / name).is_dir():
            return parent / name
    raise FileNotFoundError(f"no style named {name!r} in tests/corpus/styles/ or submissions/")
