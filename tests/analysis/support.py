"""The review of a program with no compile, link or run."""

import functools
import itertools
import re
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.analysis.review import review
from grader.compiler.preprocessed import merge, own_lines
from grader.kinds import load_lab
from grader.model.sources import Sources
from tests import corpus
from tests.support import ROOT

SOURCE = corpus.programs("source")


def some_in_the_quick_suite(programs, every):
    marks = itertools.cycle([(), *[pytest.mark.matrix] * (every - 1)])
    return pytest.mark.parametrize(
        "program", [pytest.param(p, id=p["name"], marks=next(marks)) for p in programs]
    )


@functools.cache
def _lab():
    return load_lab(ROOT)


def preprocess(program):
    """The student's lines, the files of each unit, and the sources. For speed, system headers are empty."""
    with tempfile.TemporaryDirectory() as name:
        folder, system = corpus.write(program, Path(name, "program")), Path(name, "system")
        if not list(folder.rglob("MazeInterface.h")):
            (folder / "MazeInterface.h").write_text((ROOT / "grader/kinds/maze/MazeInterface.h").read_text())
        files = {str(p.relative_to(folder)): p.read_text() for p in sorted(folder.rglob("*")) if p.is_file()}
        for header in re.findall(r"#\s*include\s*<(.*?)>", "".join(files.values())):
            (system / header).parent.mkdir(parents=True, exist_ok=True)
            (system / header).touch()
        units = {}
        for unit in (file for file in files if file.endswith(".cpp")):
            command = ["g++", "-std=c++17", "-E", "-nostdinc", "-isystem", system, "-iquote", ".", unit]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            units[unit] = own_lines(done.stdout, unit)
    files_of = {unit: {line.file for line in lines} for unit, lines in units.items()}
    return merge(list(units.values())), files_of, Sources("c++", files, tuple(units))


def reviewed(lines, files_of, sources):
    return review(
        SimpleNamespace(lines=lines, files_of=files_of, objects=b"", warnings=""), sources, _lab(), []
    )


def verdict(lines, files_of, sources):
    found = reviewed(lines, files_of, sources)
    return {row.id: row.state for row in found.rows}, {f.kind for f in found.findings}, bool(found.concerns)


def edited(*edits):
    """The correct sample with edits, each (file, old, new), preprocessed."""
    changes = [dict(zip(("file", "old", "new"), edit, strict=True)) for edit in edits]
    return preprocess({"style": "correct_split", "edits": changes})
