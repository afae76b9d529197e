"""Changes to a program's text that keep its meaning also keep its review."""

import itertools
import re

from grader.analysis.outline import Outline
from grader.analysis.syntax import NAMES, parse
from grader.compiler.preprocessed import Line
from tests import corpus
from tests.analysis.support import SOURCE, preprocess, some_in_the_quick_suite, verdict

STYLES = [{"name": folder.name, "style": folder.name} for folder in sorted(corpus.STYLE_FOLDERS[0].iterdir())]
PRESCRIBED = {"main", "std", "begin", "end", "MazeInterface", "setValue", "find_maze_path", "toString"}
MISLEADING = (
    *("vector", "stack", "list", "map", "array", "set", "queue", "deque", "vector_size", "string_count"),
    *("maze", "read", "write", "exit", "cin", "malloc", "resize", "at", "to_string", "str", "ifstream"),
    *("height", "no_sanitize", "unique_ptr"),
)
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+'|\w+""")
_UNUSED = """
const char* unusedNote = "std::vector<int> cells; new int[n]; toString() maze string";
struct UnusedMazeHelper { int*** grid; int table[9][9][9]; int toString() const { return table[0][0][0]; } };
inline int** unusedRows(int a, int b, int c) { delete[] new int[a]; delete[] new int[b]; return new int*[c]; }
inline int* unusedFixed() { const int height = 9, width = 9; return new int[height * width]; }
"""


def renamed(lines, files_of, sources, turn):
    """Every name of the student's own replaced: by a misleading one, as far as those go."""
    outline = Outline(parse(lines), files_of, sources)
    library = {node.text for node in outline.root.find(*NAMES) if outline.types.meanings(node)[0].is_library}
    own = {node.text for node in outline.names.declared if node.type in NAMES} - library - PRESCRIBED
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


@some_in_the_quick_suite(SOURCE + STYLES, every=6)
def test_names_namespaces_and_unused_code_change_nothing(program):
    lines, files_of, sources = preprocess(program)
    changed = renamed(lines, files_of, sources, turn=len(program["name"]) % 3)
    changed = with_unused_code(in_a_namespace(changed))
    assert verdict(changed, files_of, sources) == verdict(lines, files_of, sources)
