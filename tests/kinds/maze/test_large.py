"""Very large fixtures."""

import pytest

from grader.kinds.maze import model
from tests.lab.commands import command, new_lab
from tests.support import check, edit, solution


@pytest.mark.matrix
def test_a_hundred_cubed_is_solved_and_a_wrong_answer_to_it_explained(tmp_path):
    lab = new_lab(tmp_path)
    layer = "\n".join([" ".join("0" * 100), *[" ".join("1" * 98 + "00")] * 99])
    (lab / "fixtures/lab07_in_04.txt").write_text("100 100 100\n\n" + "\n\n".join([layer] * 100))
    edit(lab / "lab.toml", "stack_mb = 8", "stack_mb = 64")
    assert command("expected", "--lab", lab).returncode == 0
    swapped = solution(tmp_path / "program", ("Maze.cpp", "ELRUD", "ERLUD"))
    found = check(swapped, "--lab", lab, "--page", tmp_path / "page.html")
    assert found["tests"][3]["diagnosis"]["kind"] == "path_marks"
    assert (tmp_path / "page.html").stat().st_size < 200_000


def test_a_large_fixture_is_solved_once():
    maze = model.Maze(model.Shape(40, 40, 40), "_" * 64_000, model.STANDARD)
    first = model.solve(maze)
    for width in range(1, 200):
        model.solve(model.Maze(model.Shape(1, width, 1), "_" * width, model.STANDARD))
    assert first is model.solve(maze, model.ORDER) is model.solve(maze, order=model.ORDER)
