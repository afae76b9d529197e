"""The review of a program with no compile, link or run, and changes to its text that keep its meaning."""

import functools
import itertools
import re
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

from grader.analysis.outline import Outline
from grader.analysis.review import review
from grader.analysis.syntax import NAMES, Code, text
from grader.compiler.preprocessed import Line, merge, own_lines
from grader.kinds import load_lab
from grader.model.sources import Sources
from tests import corpus
from tests.support import ROOT

PRESCRIBED = {"main", "std", "begin", "end", "MazeInterface", "setValue", "find_maze_path", "toString"}
MISLEADING = (
    *("vector", "stack", "list", "map", "array", "set", "queue", "deque", "vector_size", "string_count"),
    *("maze", "read", "write", "exit", "cin", "malloc", "resize", "at", "to_string", "str", "ifstream"),
    *("height", "no_sanitize", "unique_ptr"),
)
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+'|\w+""")
_NO_FILES = Sources("c++", {}, ())
_UNUSED = """
const char* unusedNote = "std::vector<int> cells; new int[n]; toString() maze string";
struct UnusedMazeHelper { int*** grid; int table[9][9][9]; int toString() const { return table[0][0][0]; } };
inline int** unusedRows(int a, int b, int c) { delete[] new int[a]; delete[] new int[b]; return new int*[c]; }
inline int* unusedFixed() { const int height = 9, width = 9; return new int[height * width]; }
"""


@functools.cache
def _lab():
    return load_lab(ROOT)


def preprocess(program):
    """The student's lines of each unit."""
    with tempfile.TemporaryDirectory() as name:
        folder = corpus.write(program, Path(name))
        if not list(folder.rglob("MazeInterface.h")):
            (folder / "MazeInterface.h").write_text((ROOT / "grader/kinds/maze/MazeInterface.h").read_text())
        units = {}
        for unit in sorted(str(path.relative_to(folder)) for path in folder.rglob("*.cpp")):
            command = ["g++", "-std=c++17", "-E", "-iquote", ".", unit]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            units[unit] = own_lines(done.stdout, unit)
    files_of = {unit: {line.file for line in lines} for unit, lines in units.items()}
    return merge(list(units.values())), files_of


def facts(lines, files_of):
    return review(
        SimpleNamespace(lines=lines, files_of=files_of, objects=b"", warnings=""), _NO_FILES, _lab(), []
    )


def verdict(lines, files_of):
    found = facts(lines, files_of)
    return {row.id: row.state for row in found.rows}, {f.kind for f in found.findings}, bool(found.concerns)


def renamed(lines, files_of, turn):
    """Every name of the student's own replaced: by a misleading one, as far as those go."""
    outline = Outline(Code(lines, files_of, _NO_FILES))
    library = {text(node) for node in outline.code.all(*NAMES) if outline.types.meanings(node)[0].is_library}
    own = {text(node) for node in outline.names.declared if node.type in NAMES} - library - PRESCRIBED
    kept = {word for line in lines for word in _TOKEN.findall(line.text)} - own
    supply = itertools.chain(
        (word for word in MISLEADING if word not in kept), map("v{}".format, itertools.count())
    )
    start = turn * len(own) // 3
    new = dict(zip(sorted(own)[start:] + sorted(own)[:start], supply, strict=False))
    return [Line(x.file, x.number, _TOKEN.sub(lambda m: new.get(m[0], m[0]), x.text)) for x in lines]


def in_a_namespace(lines):
    """All of the program in a namespace, and a `main` outside that calls into it."""
    wrapped = []
    for file, group in itertools.groupby(lines, lambda line: line.file):
        inside = [Line(file, x.number, re.sub(r"(?<=[=(] )::(?=Maze)", "::lab7::", x.text)) for x in group]
        wrapped += [Line(file, 0, "namespace lab7 {"), *inside, Line(file, 0, "}")]
    home = next(line.file for line in lines if re.search(r"\bmain\s*\(", line.text))
    return [*wrapped, Line(home, 0, "int main(int count, char** words) { return lab7::main(count, words); }")]


def with_unused_code(lines):
    return [*lines, *(Line(lines[-1].file, 0, line) for line in _UNUSED.splitlines())]
