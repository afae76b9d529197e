"""What is said about memory faults, crashes and files. `// WRONG` marks the line to be suspected first."""

import pytest
from msgspec.structs import replace

from grader.run.faults import Fault, findings_of
from tests import corpus
from tests.support import CLANG, COMPILERS, graded, graded_once, solution, with_code

MAZE, HEADER, MAIN = "Maze.cpp", "Maze.h", "main.cpp"
LOCAL = "    Maze maze(height, width, layers);"
ON_HEAP = (MAIN, LOCAL, "    Maze* owner = new Maze(height, width, layers);\n    Maze& maze = *owner;")
INNER_DELETE = "            delete[] cells[row][col];\n"
LAYER_CHECK = "layer < 0 || layer >= layers) return false;"
DEEP_COPY = """Maze(const Maze& o) : Maze(o.height, o.width, o.layers) {
    for (int r = 0; r < height; r++) for (int c = 0; c < width; c++) for (int l = 0; l < layers; l++)
        cells[r][c][l] = o.cells[r][c][l]; }
    ~Maze();"""


def wrong(file, old, new):
    return (file, old, f"{new}  // WRONG\n")


def case(name, said, *edits, never=None, style="correct_split", quick=False):
    program = {"style": style, "edits": [dict(zip(("file", "old", "new"), e, strict=True)) for e in edits]}
    return pytest.param(program, said, never, id=name, marks=() if quick else pytest.mark.matrix)


def in_main(code):
    return (MAIN, LOCAL, f"{code}\n{LOCAL}")


def above_main(code):
    return (MAIN, "int main(", f"{code}\nint main(")


def script(name, said, old, new, **options):
    return case(name, said, (PYTHON, old, new), style="correct_python", **options)


PYTHON = next((corpus.STYLE_FOLDERS[1] / "correct_python").glob("*.py")).name
CASES = [
    # Overruns
    case(
        "check lets the size through",
        "`cells[row][col]`, made at Maze.cpp:10, has 5 elements, and the index is 5",
        wrong(MAZE, LAYER_CHECK, "layer < 0 || layer > layers) return false;"),
        quick=True,
    ),
    case(
        "check against another size",
        "past the end",
        wrong(MAZE, "row >= height) return false;", "row >= width) return false;"),
        never="Deleted",
    ),
    case(
        "no lower check",
        "the index is -1",
        wrong(MAZE, "col < 0 || col >= width) return false;", "col >= width) return false;"),
    ),
    case(
        "check in a helper",
        "has 4 elements",
        (MAZE, "    if (col < 0 || col >= width) return false;", "    if (!fits(col)) return false;"),
        wrong(HEADER, "private:", "private: bool fits(int c) { return c >= 0 && c <= width; }"),
    ),
    case(
        "reading loop too long",
        "the index is 4",
        wrong(MAIN, "col < width; col++) {", "col <= width; col++) {"),
    ),
    case(
        "destructor's loop too long",
        "the index is 4",
        wrong(
            MAZE,
            "~Maze() {\n    for (int row = 0; row < height; row++) {",
            "~Maze() {\n    for (int row = 0; row <= height; row++) {",
        ),
        never="Bad delete",
    ),
    case(
        "printing loop over another size",
        "how far this loop counts",
        (
            MAZE,
            "row < height; row++) {\n            for (int col = 0; col < width; col++) {\n"
            "                text",
            "row < width; row++) {  // WRONG\n            for (int col = 0; col < width; col++) {\n"
            "                text",
        ),
    ),
    case(
        "made with another size",
        "the size that it is made with",
        wrong(MAZE, "new int[layers];", "new int[height];"),
    ),
    case("made one short", "has 3 elements", wrong(MAZE, "new int*[width];", "new int*[width - 1];")),
    case("parentheses for brackets", "makes one value", wrong(MAZE, "new int[layers];", "new int(layers);")),
    case(
        "indexes out of order",
        "out of bounds",
        wrong(
            MAZE, "cells[row][col][layer] = (value == 0) ? OPEN : BLOCKED;", "cells[layer][row][col] = value;"
        ),
    ),
    case(
        "arguments out of order",
        "order of these arguments",
        wrong(MAIN, "setValue(row, col, layer, value);", "setValue(col, row, layer, value);"),
    ),
    case(
        "sizes out of order",
        "order of these arguments",
        wrong(MAIN, "maze(height, width, layers);", "maze(width, height, layers);"),
    ),
    case(
        "past an array of strings",
        "`names`, made at main.cpp:20, has 2 elements, and the index is 2",
        in_main(
            "auto* names = new std::string[2];\nfor (int i = 0; i <= 2; i++)  // WRONG\n"
            "out << names[i];\ndelete[] names;"
        ),
        never="stack is full",
    ),
    case(
        "write before an array, then delete",
        "the index is -1",
        in_main(
            "auto* names = new std::string[2]; long* n = new long[2];\n"
            "for (int i = 0; i < 9; i++) n[-1 - i] = 7;  // WRONG\ndelete[] n; delete[] names;"
        ),
        never="delete",
    ),
    case(
        "past an array of structs",
        "used past its end",
        wrong(MAZE, "new Room[layers];", "new Room[layers - 1];"),
        style="cell_struct",
    ),
    case(
        "flat array",
        "joins its two tests",
        wrong("maze.h", "d < 0 || d >= L)", "d < 0 && d >= L)"),
        style="flat_stdio",
    ),
    case(
        "smart pointers",
        "past the start",
        wrong(
            HEADER,
            "w < 0 || w >= W || l < 0 || l >= L) return false;",
            "w >= W || l < 0 || l >= L) return false;",
        ),
        style="smart",
    ),
    case(
        "one access out of order",
        "another order than elsewhere",
        wrong(HEADER, "g[r][c][d] = LEFT + i;", "g[d][c][r] = LEFT + i;"),
        style="passedin",
    ),
    # Leaks
    case(
        "a level is not freed",
        "`cells[row][col]` is never freed",
        (MAZE, INNER_DELETE, ""),
        wrong(MAZE, "delete[] cells[row];", "delete[] cells[row];"),
        quick=True,
    ),
    case(
        "no destructor",
        "`Maze` has no destructor",
        (HEADER, "    ~Maze();\n", ""),
        wrong(HEADER, "public MazeInterface {", "public MazeInterface {"),
        (MAZE, "Maze::~Maze() {", "#if 0"),
        (MAZE, "void Maze::setValue", "#endif\nvoid Maze::setValue"),
    ),
    case(
        "clean-up is never called",
        "nothing calls it",
        wrong(HEADER, "~Maze();", "void clear(); ~Maze() {}"),
        (MAZE, "Maze::~Maze()", "void Maze::clear()"),
    ),
    case(
        "maze is never deleted",
        "There is no delete for `owner`",
        ON_HEAP,
        wrong(MAIN, "new Maze(height, width, layers);", "new Maze(height, width, layers);"),
        never="destructor",
    ),
    case(
        "early return",
        "A `return` comes before `delete owner`",
        ON_HEAP,
        (MAIN, "    return 0;", "    delete owner;"),
        wrong(MAIN, 'Exists!";', 'Exists!"; return 0;'),
    ),
    case(
        "deleted in one branch",
        "When does this delete run",
        ON_HEAP,
        wrong(MAIN, '"Solution:\\n" << maze.toString();', '"Solution:\\n" << maze.toString(); delete owner;'),
    ),
    case(
        "through the base",
        "`~Maze` never runs",
        ON_HEAP,
        (MAIN, "Maze* owner", "MazeInterface* owner"),
        (MAIN, "Maze& maze", "MazeInterface& maze"),
        wrong(MAIN, "    return 0;", "    out.close(); delete owner;"),
    ),
    case("exit", "ends by exit() at main.cpp:37", wrong(MAIN, "    return 0;", "    out.close(); exit(0);")),
    case(
        "an exit that is not to blame",
        "Compare this loop",
        ON_HEAP,
        (MAIN, "    return 0;", "    out.close(); delete owner; exit(0);"),
        (
            MAZE,
            "col < width; col++) {\n            delete",
            "col < width - 1; col++) {  // WRONG\n            delete",
        ),
        never="exit()",
    ),
    case(
        "second new",
        "`owner` is overwritten",
        (
            MAIN,
            LOCAL,
            "Maze* owner = new Maze(1, 1, 1);\nowner = new Maze(height, width, layers);  // WRONG\n"
            "Maze& maze = *owner;",
        ),
        (MAIN, "    return 0;", "    delete owner;"),
    ),
    case(
        "cleared before the delete",
        "`cells` is overwritten",
        (MAZE, "    delete[] cells;", "    cells = nullptr;  // WRONG\n    delete[] cells;"),
    ),
    case(
        "made through a local",
        "is never freed",
        (MAZE, " delete[] map[i]; }", " }"),
        wrong(MAZE, "delete[] map;", "delete[] map;"),
        style="lookahead",
    ),
    case(
        "one of two arrays",
        "`marks[i][j]` is never freed",
        ("Pathfinder.cpp", " delete[] marks[i][j]; }", " }"),
        wrong("Pathfinder.cpp", "delete[] marks[i];", "delete[] marks[i];"),
        style="twoarr",
    ),
    # Copies and deletes
    case(
        "passed by value",
        "passed by value",
        above_main("void show(std::ostream& out, Maze maze) {  // WRONG\n out << maze.toString(); }"),
        (MAIN, 'Maze:\\n" << maze.toString() << "\\n";', 'Maze:\\n"; show(out, maze);'),
        quick=True,
    ),
    case(
        "assigned",
        "copies a `Maze`",
        (MAIN, LOCAL, "Maze maze(1, 1, 1);\nmaze = Maze(height, width, layers);  // WRONG"),
    ),
    case(
        "copied to a variable",
        "copies a `Maze`",
        (MAIN, "    if (maze.find", "    Maze before(maze);  // WRONG\n    if (maze.find"),
    ),
    case(
        "search on a deep copy",
        "changes a copy",
        (HEADER, "~Maze();", DEEP_COPY),
        above_main("bool solve(Maze maze) {  // WRONG\n return maze.find_maze_path(); }"),
        (MAIN, "if (maze.find_maze_path())", "if (solve(maze))"),
    ),
    case(
        "freed from the outside in",
        "still used",
        (MAZE, "        delete[] cells[row];\n", ""),
        (
            MAZE,
            "        for (int col = 0; col < width; col++) {\n            delete",
            "delete[] cells[row];  // WRONG\nfor (int col = 0; col < width; col++) {\n delete",
        ),
    ),
    case(
        "deleted twice",
        "freed twice",
        ON_HEAP,
        (MAIN, "    return 0;", "out.close(); delete owner;\ndelete owner;  // WRONG"),
    ),
    case(
        "destructor called",
        "destructor runs twice",
        wrong(MAIN, "    return 0;", "out.close(); maze.~Maze();"),
    ),
    case(
        "delete for strings",
        "needs `delete[]`",
        in_main("auto* names = new std::string[2];\ndelete names;  // WRONG"),
        never="did not return",
    ),
    case(
        "brackets for one maze",
        "needs `delete`",
        ON_HEAP,
        wrong(MAIN, "    return 0;", "out.close(); delete[] owner;"),
    ),
    # Crashes
    case(
        "local hides the member",
        "local `cells`",
        wrong(MAZE, "    cells = new int**[height];", "    int*** cells = new int**[height];"),
        never="stack is full",
    ),
    case(
        "null pointer",
        "crashes on this line",
        in_main("int* count = nullptr;\n*count = 1;  // WRONG"),
        never="stack is full",
    ),
    case(
        "wrapper calls itself",
        "repeated until",
        wrong(MAZE, "return find_maze_path(0, 0, 0);", "return find_maze_path();"),
    ),
    script("python crash", "crashes on this line", 'text = ""', "text = 1 // 0  # // WRONG"),
    # Files
    case(
        "fixed input name",
        'the fixed name "maze.txt"',
        wrong(MAIN, "in(argv[1]);", 'in("maze.txt");'),
        (MAIN, "!in || !out", "!out"),
        never="more memory",
        quick=True,
    ),
    case(
        "fixed name in a variable",
        "never read the input",
        (
            MAIN,
            "std::ifstream in(argv[1]);",
            'std::string name = "maze.txt";\nstd::ifstream in;\nin.open(name.c_str());  // WRONG',
        ),
    ),
    case(
        "fixed name for fopen",
        "never read the input",
        wrong("Source.cpp", 'fopen(argv[1], "r");', 'fopen("in.txt", "r");'),
        style="flat_stdio",
    ),
    case("argv[0]", "opened by argv[0]", wrong(MAIN, "in(argv[1]);", "in(argv[0]);")),
    case(
        "arguments swapped",
        "input file is opened by argv[2]",
        wrong(MAIN, "in(argv[1]);", "in(argv[2]);"),
        (MAIN, "out(argv[2])", "out(argv[1])"),
        never="more memory",
    ),
    case("input never opened", "never opened", wrong(MAIN, "in(argv[1]);", "in;"), never="more memory"),
    case(
        "name from the keyboard",
        "a name from the keyboard",
        (
            MAIN,
            "std::ifstream in(argv[1]);",
            "std::string name;\nstd::cin >> name;  // WRONG\nstd::ifstream in(name);",
        ),
    ),
    case(
        "maze from the keyboard",
        "reads from the keyboard",
        wrong(MAIN, "in >> height >> width >> layers;", "std::cin >> height >> width >> layers;"),
        (MAIN, "in >> value;", "std::cin >> value;"),
    ),
    case(
        "fixed output name",
        "The output file is opened by the fixed name",
        wrong(MAIN, "out(argv[2]);", 'out("out.txt");'),
        never="never read",
    ),
    case("argument count", "is true in every test", wrong(MAIN, "argc < 3) {", "argc < 4) {")),
    case(
        "solution on the screen",
        "goes to the screen",
        in_main('std::cout << "Read " << argv[1];'),
        wrong(
            MAIN,
            'out << "Solution:\\n" << maze.toString();',
            'std::cout << "Solution:\\n" << maze.toString();',
        ),
    ),
    script(
        "python fixed name",
        "never read the input",
        "open(sys.argv[1]) as source:",
        'open("maze.txt") as source:  # // WRONG',
        quick=True,
    ),
    script(
        "python name from the keyboard",
        "from the keyboard",
        "open(sys.argv[1]) as source:",
        "open(input()) as source:  # // WRONG",
    ),
    script(
        "python prints",
        "goes to the screen",
        'out.write(f"Solution:\\n{maze}")',
        'print(f"Solution:\\n{maze}")  # // WRONG',
    ),
    script(
        "python recursion",
        "repeated until",
        "        for letter, d_layer",
        "        self.cells[layer][row][col] = '_'\n        self.find_path(layer, row, col)  # // WRONG\n"
        "        for letter, d_layer",
    ),
]


def all_that_is_said(found):
    diagnoses = (row.diagnosis for row in found.tests if row.diagnosis)
    told = [item.message for item in (*diagnoses, *found.findings, *found.suspects, *found.advice)]
    return " ".join([*told, found.smallest.ending if found.smallest else ""])


@pytest.mark.parametrize("compiler", [*COMPILERS, CLANG])
@pytest.mark.parametrize(("program", "said", "never"), CASES)
def test_the_wrong_line_is_suspected_and_what_is_said_is_true(program, said, never, compiler, monkeypatch):
    monkeypatch.setenv("CXX", compiler)
    found = graded_once(program)
    assert found.status == "graded", found.problem
    assert "// WRONG" in found.suspects[0].source
    assert said in all_that_is_said(found)
    assert not never or never not in all_that_is_said(found)


@pytest.mark.matrix
@pytest.mark.parametrize(
    "program", [p for p in corpus.programs("memory") if not p["findings"]], ids=lambda p: p["name"]
)
def test_a_clean_look_alike_has_no_suspect_from_the_checker(program):
    assert not [suspect for suspect in graded_once(program).suspects if suspect.evidence != "compiler"]


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("code", "full"),
    [
        ("volatile char room[20 << 20]; room[0] = 1;", True),
        ("volatile char room[200 << 20]; room[0] = 1;", True),
        ("volatile char* up = argv[0]; for (int i = 0; i < 60000; i++) argc += up[i];", False),
    ],
)
def test_the_stack_is_called_full_only_when_it_is(code, full, tmp_path):
    found = graded(with_code(tmp_path, first=code))
    assert found.tests[0].verdict == "crash" and ("stack is full" in all_that_is_said(found)) == full


@pytest.mark.matrix
def test_a_crash_before_the_reading_is_not_blamed_on_the_files(tmp_path):
    found = graded(solution(tmp_path, (MAIN, "    if (argc < 3)", "    throw 1;\n    if (argc < 3)")))
    assert found.tests[0].diagnosis.kind == "crash"


def test_a_consequence_is_told_only_where_the_deduction_rests_on_it():
    overrun = Fault("heap-buffer-overflow", access="a write")
    faults = [overrun, replace(overrun, name="free", cause="out_of_bounds")]
    assert [finding.kind for finding in findings_of(faults, ["out_of_bounds", "bad_delete"])] == [
        "out_of_bounds"
    ]
    assert "earlier memory error" in findings_of(faults, ["bad_delete"])[-1].message


@pytest.mark.matrix
def test_a_step_forward_is_not_asked_for_a_lower_bound(tmp_path):
    old = "    if (find_maze_path(row, col, layer + 1))"
    new = "    if (cells[row][col][layer + 1] == OPEN && layer + 1 < layers)\n" + old
    found = graded(solution(tmp_path, (MAZE, old, new))).suspects
    assert found and not any("past the start" in suspect.message for suspect in found)


@pytest.mark.matrix
def test_numbers_for_the_path_are_called_numbers(tmp_path):
    cell = "cells[row][col][layer]"
    codes = f"if ({cell} > VISITED) text << ' ' << int(symbols[{cell}]); else text << ' ' << symbols["
    found = graded(solution(tmp_path, (MAZE, "text << ' ' << symbols[", codes)))
    assert "printed as a number" in found.tests[0].diagnosis.mistakes[0].detail
