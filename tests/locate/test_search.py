"""The search by small edits, with the real compiler and sandbox."""

import pytest
from msgspec.structs import replace

from grader.locate.ranking import with_verified
from grader.support.cache import Cache
from tests import corpus
from tests.support import CLANG, COMPILERS, SAMPLES, check, edit, graded, solution

pytestmark = pytest.mark.usefixtures("searching")

EXIT_TEST = "layer == layers - 1"
HEADING = ("main.cpp", '"Solve Maze:', '"Solve maze:')
LEAK = ("Maze.cpp", "        delete[] cells[row];\n", "")
NEEDS_A_REWRITE = (
    "Maze.cpp",
    "    cell = UP;\n    if (find_maze_path(row - 1, col, layer)) return true;\n",
    "",
)

# Each slip, and a part of the line that must come first.
SLIPS = {
    "comparison": ("row >= height", "row > height", "row > height"),
    "logic": ("col < 0 || col", "col < 0 && col", "col < 0 && col"),
    "constant": ("layer + 1 <<", "layer + 2 <<", "layer + 2"),
    "sign": ("(row - 1, col", "(row + 1, col", "row + 1"),
    "name": ("col >= width", "col >= height", "col >= height"),
    "enum value": ("cell = OUT;", "cell = IN;", "cell = IN;"),
    "character": ("_X*E", "_X#E", "_X#E"),
    "argument order": ("(row, col - 1, layer)", "(col - 1, row, layer)", "col - 1, row"),
    "missing statement": ("    cell = VISITED;\n", "", "return false;"),
    "extra statement": ("    cell = LEFT;", "    cell = LEFT;\n    layer++;", "layer++"),
    "missing return": ("EXIT;\n        return true;", "EXIT;", "cell = EXIT;"),
    "missing &": ("int& cell", "int cell", "int cell"),
    "missing []": ("delete[] cells;", "delete cells;", "delete cells;"),
    "stray semicolon": ("!= OPEN) return", "!= OPEN); return", "!= OPEN);"),
    "repeated": (
        "height - 1 && col == width - 1 && layer == layers - 1",
        "height && col == width && layer == layers",
        "== height",
    ),
    "read as a template": ("row < 0 || row >= height", "row < 0 || col >= height", "col >= height"),
    "shadowed member": ("    cells = new int**", "    int*** cells = new int**", "int*** cells"),
}


def verified(folder, **options):
    return [s for s in graded(folder, **options).suspects if s.evidence == "verified"]


def test_a_student_sees_the_line_and_only_staff_the_edit(tmp_path):
    folder = solution(tmp_path, ("Maze.cpp", EXIT_TEST, "(layer = layers - 1)"))
    first = verified(folder)[0]
    assert (first.file, first.source[first.column - 1 :]) == ("Maze.cpp", "= layers - 1)) {")
    assert first.message.endswith("Look at this comparison. With one small change here, all tests pass.")
    assert "+ if (row == height - 1 && col == width - 1 && (layer == layers - 1)) {" in first.fix
    shown = check(folder)
    assert (shown["suspects"][0]["line"], shown["suspects"][0]["fix"]) == (first.line, "")
    assert shown["score"] == graded(folder).score


@pytest.mark.matrix
def test_after_a_proof_a_guess_no_longer_blames_its_line(tmp_path):
    folder = solution(tmp_path, ("Maze.cpp", *SLIPS["missing &"][:2]))
    guesses = {s.line for s in graded(folder, try_edits=False).suspects}
    proven, *others = graded(folder).suspects
    assert others and {s.line for s in others} <= guesses
    assert all("likely" in s.message and f"Maze.cpp:{proven.line}" in s.message for s in others)


@pytest.mark.matrix
def test_a_proof_leaves_the_line_of_a_second_mistake_as_it_is(tmp_path):
    folder = solution(tmp_path, HEADING, LEAK)
    leak = [s for s in graded(folder, try_edits=False).suspects if s.evidence == "checker"]
    cure = replace(leak[0], file="main.cpp", evidence="verified", message="With it, all tests pass.")
    assert leak[0] in with_verified([cure], graded(folder, try_edits=False))


@pytest.mark.matrix
def test_a_missing_delete_gets_two_lines_and_a_brace_is_explained(tmp_path):
    found = graded(solution(tmp_path, ("Maze.cpp", "    delete[] cells;\n", ""))).suspects
    assert len(found) == 2 and found[0].source == "}"
    assert "missing after the block that ends on this line" in found[0].message


@pytest.mark.matrix
def test_a_verified_line_keeps_the_reason_that_was_known(tmp_path):
    first = verified(solution(tmp_path, ("Maze.cpp", *SLIPS["shadowed member"][:2])))[0]
    assert "`cells`" in first.message and first.message.endswith("all tests pass.")


@pytest.mark.matrix
def test_the_leak_that_causes_the_others_comes_first(tmp_path):
    on_heap = "Maze* owner = new Maze(height, width, layers); Maze& maze = *owner;"
    found = graded(solution(tmp_path, ("main.cpp", "Maze maze(height, width, layers);", on_heap))).findings
    assert len(found) > 1 and "There is no delete for `owner`." in found[0].message


def test_with_no_hints_there_are_no_suspects(tmp_path, lab):
    edit(lab / "lab.toml", 'hints = "line"', 'hints = "None"')
    assert graded(SAMPLES / "leak", lab).suspects == ()


@pytest.mark.matrix
@pytest.mark.parametrize("slip", SLIPS)
def test_each_kind_of_slip_is_found(tmp_path, slip):
    old, new, line = SLIPS[slip]
    assert line in verified(solution(tmp_path, ("Maze.cpp", old, new)))[0].source


@pytest.mark.matrix
@pytest.mark.parametrize("compiler", [*COMPILERS[1:], CLANG])
def test_other_compilers_find_it_too(tmp_path, monkeypatch, compiler):
    monkeypatch.setenv("CXX", compiler)
    old, new, line = SLIPS["name"]
    assert line in verified(solution(tmp_path, ("Maze.cpp", old, new)))[0].source


@pytest.mark.matrix
def test_two_mistakes_are_both_found(tmp_path):
    found = verified(solution(tmp_path, HEADING, ("Maze.cpp", *SLIPS["enum value"][:2])))
    assert [(s.file, s.source[:20]) for s in found] == [
        ("main.cpp", 'out << "Solve maze:\\'),
        ("Maze.cpp", "cell = IN;"),
    ]


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("mistake", "effect"), [(HEADING, "one of the mistakes is gone"), (LEAK, "the leak is gone")]
)
def test_an_edit_counts_for_the_one_mistake_that_it_removes(tmp_path, mistake, effect):
    first = verified(solution(tmp_path, mistake, NEEDS_A_REWRITE))[0]
    assert first.file == mistake[0]
    assert effect in first.message


@pytest.mark.matrix
def test_an_edit_that_only_fits_the_tests_is_not_verified(tmp_path):
    """No test is three cells high, so mending the heading passes them all."""
    found = verified(
        solution(
            tmp_path,
            HEADING,
            (
                "main.cpp",
                "    Maze maze(",
                "#define TRAP if (height == 3) return 0;\n    TRAP\n    Maze maze(",
            ),
        )
    )
    assert not [s for s in found if "all tests pass" in s.message and "each other place" not in s.message]


@pytest.mark.matrix
def test_the_search_repeats_exactly(tmp_path):
    folder = solution(tmp_path / "program", ("Maze.cpp", *SLIPS["missing statement"][:2]))
    runs = [verified(folder, threads=n, cache=Cache(tmp_path / f"cache-{n}")) for n in (1, 2)]
    assert runs[0] == runs[1] != []


@pytest.mark.matrix
@pytest.mark.parametrize("style", sorted(path.name for path in corpus.STYLE_FOLDERS[0].iterdir()))
def test_a_wrong_heading_is_found_in_every_style(tmp_path, style):
    folder = corpus.write({"style": style}, tmp_path)
    assert graded(folder).suspects == ()
    edit(next(f for f in folder.rglob("*.*") if "Solve Maze" in f.read_text()), "Solve Maze", "Solve maze")
    assert "Solve maze" in verified(folder)[0].source


@pytest.mark.matrix
def test_an_index_that_is_checked_too_late_is_not_blamed_on_the_size(tmp_path):
    old = "    if (find_maze_path(row, col, layer + 1))"
    new = "    if (cells[row][col][layer + 1] == OPEN && layer + 1 < layers)\n" + old
    assert "== OPEN && layer" in verified(solution(tmp_path, ("Maze.cpp", old, new)))[0].source
