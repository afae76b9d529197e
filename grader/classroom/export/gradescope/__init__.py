"""The Gradescope autograder: its two scripts, the zip that holds them, and what runs inside."""

import io
import re
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from grader.lab.folder import lab_files
from grader.lab.kind import Lab
from grader.support.cache import PACKAGE

_HERE = Path(__file__).parent
_SCRIPTS = ("setup.sh", "run_autograder")
_NOT_NEEDED = re.compile(r"extra\s*==|^(pytest|watchfiles)\b")


def autograder_zip(lab: Lab) -> bytes:
    """It holds this very grader, so that Gradescope needs the project from nowhere else."""
    lab.refuse_if_students_copy()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in _contents(lab):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def is_autograder_zip(path: Path) -> bool:
    """A file that someone added or edited has a date, and ours have none."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = {entry.filename: entry.date_time for entry in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False
    undated = set(entries.values()) == {zipfile.ZipInfo().date_time}
    return undated and {*_SCRIPTS, "grader/pipeline.py"} <= entries.keys()


def _contents(lab: Lab) -> Iterator[tuple[str, bytes]]:
    for script in _SCRIPTS:
        yield script, (_HERE / script).read_bytes()
    needed = (line for line in metadata.requires("grader") or () if not _NOT_NEEDED.search(line))
    yield "requirements.txt", "".join(f"{line}\n" for line in needed).encode()
    for path in lab_files(lab.folder):
        yield f"lab/{path.relative_to(lab.folder)}", path.read_bytes()
    for path in sorted(PACKAGE.rglob("*")):
        if path.is_file() and not {"__pycache__", "default_lab"} & set(path.relative_to(PACKAGE).parts):
            yield f"grader/{path.relative_to(PACKAGE)}", path.read_bytes()
