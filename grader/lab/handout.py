"""The copy of a lab that students get. It has no reference program, and of a hidden test only the points."""

import tomllib
from pathlib import Path

import tomli_w

from grader.lab.folder import lab_files, without_hidden
from grader.lab.kind import Lab
from grader.support.files import read_text

_OF_A_HIDDEN_ROW = ("id", "points", "hidden", "bonus")


def handout_files(lab: Lab) -> dict[Path, bytes]:
    """By their paths within the lab folder."""
    files = {Path("provided", name): text.encode() for name, text in lab.provided.items()}
    paths = {path.relative_to(lab.folder): path for path in lab_files(lab.folder)}
    if not lab.config.hides_rows:
        return files | {name: path.read_bytes() for name, path in paths.items()}
    # A file that no open test names may be a hidden one's backup, so it stays behind too.
    shown = without_hidden(lab)
    wanted = {Path("fixtures", row.input) for row in shown.config.rows}
    wanted |= {Path("expected", row.expected) for row in shown.config.rows}
    files |= {name: path.read_bytes() for name, path in paths.items() if name in wanted or name in files}
    return files | lab.kind.records_of_keys(shown) | {Path("lab.toml"): _lab_toml(lab)}


def _lab_toml(lab: Lab) -> bytes:
    """Written anew, since a comment, a title or a file's name may tell what a hidden test holds."""
    tables = tomllib.loads(read_text(lab.folder / "lab.toml", limit_mb=1))
    tables["rows"] = [
        {key: value for key, value in row.items() if key in _OF_A_HIDDEN_ROW or not row.get("hidden")}
        for row in tables["rows"]
    ]
    return tomli_w.dumps(tables).encode()
