"""Unfinished work is told its next step, and nothing about later ones."""

import re

import pytest

from tests import corpus
from tests.kinds.sampling import quick_first
from tests.support import graded, graded_once, solution

UNFINISHED = {program["name"]: program for program in corpus.programs("unfinished")}
STUB = "unfinished_search_returns_false"


@pytest.mark.parametrize("name", quick_first(1, sorted(UNFINISHED, key=lambda name: name != STUB)))
def test_the_step_is_named_and_later_ones_are_held_back(name):
    program = UNFINISHED[name]
    found = graded_once(program)
    assert re.match(rf"Steps? [\d, and]*{program['done']} (is|are) done", found.progress.done)
    assert found.progress.next.startswith(f"Step {program['next']}:")
    told = {mistake.kind for row in found.tests if row.diagnosis for mistake in row.diagnosis.mistakes}
    assert told - {"unfinished"} == set(program["mistakes"])
    assert not found.smallest and not {"enum", "recursion"} & {advice.kind for advice in found.advice}
    assert program["mistakes"] or not (found.suspects or any(row.difference for row in found.tests))


@pytest.mark.matrix
@pytest.mark.parametrize(
    "edit",
    [
        ("Maze.cpp", "return find_maze_path(0, 0, 0);", "return false;"),
        ("main.cpp", "if (maze.find_maze_path())", "if (true)"),
        ("main.cpp", "    if (maze.find", "    return 0;\n    if (maze.find"),
        ("main.cpp", 'out << "Solution:\\n" << maze.toString();', ""),
        ("Maze.cpp", "return text.str();", 'return "";'),
        ("Maze.cpp", "_X*ELRUDOI", "_X*3222222"),
    ],
)
def test_a_finished_program_with_one_bug_is_not_called_unfinished(edit, tmp_path):
    found = graded(solution(tmp_path, edit))
    assert not found.passes_every_test and found.progress is None


@pytest.mark.matrix
def test_a_script_that_repeats_its_input_has_done_the_first_step(tmp_path):
    (tmp_path / "solver.py").write_text(
        "import sys\nopen(sys.argv[2], 'w').write(open(sys.argv[1]).read())\n"
    )
    assert graded(tmp_path).progress.done.startswith("Step 1 is done")


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("removed", "words"),
    [
        (["Maze.cpp"], "A header counts only if a .cpp file includes it"),
        ([], "main never uses the class Maze"),
    ],
)
def test_a_class_that_is_left_out_is_not_denied(removed, words, tmp_path):
    solution(tmp_path, files=UNFINISHED["unfinished_echo"]["files"])
    for name in removed:
        (tmp_path / name).unlink()
    found = graded(tmp_path)
    assert all(words in row.message for row in found.review if row.state == "missed")
    assert any(row.state == "missed" for row in found.review)
    assert any("No .cpp file includes Maze.h" in note for note in found.notes) == bool(removed)
