import sys
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader.kinds.maze.direction_orders import ALL_ORDERS, orders_behind
from grader.kinds.maze.formats import read_maze, write_input
from grader.kinds.maze.generate import random_maze
from grader.kinds.maze.model import ORDER, STANDARD, Maze, Shape, follow, solve
from grader.kinds.maze.unseen.near_copies import near_copies
from tests.lab.commands import command
from tests.support import ROOT, grader
from tools.fixtures import fixtures

SMALL = "2 2 2\n\n0 0\n0 1\n\n1 0\n1 0\n"
SMALL_ANSWER = "Solve Maze:\nLayer 1\n _ _\n _ X\nLayer 2\n X _\n X _\n\n"
SMALL_ANSWER += "Solution:\nLayer 1\n R I\n _ X\nLayer 2\n X D\n X E\n"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
sides = st.integers(1, 4)
mazes = st.builds(
    lambda shape, seed, walls: random_maze(shape, Random(seed), walls),
    st.builds(Shape, sides, sides, sides),
    st.integers(0, 10**6),
    st.sampled_from([0.1, 0.3, 0.45]),
)


def solved(tmp_path, data):
    (tmp_path / "in.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
    done = command("solve", tmp_path / "in.txt", tmp_path / "out.txt")
    assert done.returncode == 0, done.stderr
    return (tmp_path / "out.txt").read_bytes().decode()


def by_recursion(maze):
    """The handout's search, written the way the handout has it."""
    height, width, layers = maze.shape.sides
    cells = list(maze.cells)

    def search(row, column, layer):
        cell = (layer * height + row) * width + column
        if not (0 <= row < height and 0 <= column < width and 0 <= layer < layers) or cells[cell] != "_":
            return False
        if cell == len(cells) - 1:
            cells[cell] = "E"
            return True
        for mark, (a, b, c) in zip(
            ORDER, [(0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0), (0, 0, -1), (0, 0, 1)], strict=True
        ):
            cells[cell] = mark
            if search(row + a, column + b, layer + c):
                return True
        cells[cell] = "*"
        return False

    search(0, 0, 0)
    return "".join(cells)


def test_the_handouts_examples(tmp_path):
    assert solved(tmp_path, SMALL) == SMALL_ANSWER
    assert grader("solve", tmp_path / "in.txt", "/dev/stdout").stdout == SMALL_ANSWER
    path = solved(tmp_path, (ROOT / "fixtures/lab07_in_01.txt").read_text()).partition("Solution:")[2]
    assert (
        "".join(path.split())
        == "Layer1RRI*_XXX_XXX_XXXLayer2ILLXXXXXXXXX_XXXLayer3RIX__XX__XXX_XXXLayer4XDXXXDXXXDXXXRRE"
    )


@pytest.mark.parametrize("row", ["01", "02", "03", "04", "05"])
def test_the_courses_keys(course, row, tmp_path):
    (key,) = course.glob(f"lab07_out_{row}*")
    answer = solved(tmp_path, (course / f"lab07_in_{row}.txt").read_bytes())
    assert (answer.replace("*", "_") if "without_stars" in key.name else answer).encode() == key.read_bytes()


def test_one_cell_and_corridors_longer_than_any_stack(tmp_path):
    assert solved(tmp_path, "1 1 1\n0").endswith("Solution:\nLayer 1\n E\n")
    length = 20 * sys.getrecursionlimit()
    for shape, move in ((Shape(1, length, 1), "R"), (Shape(length, 1, 1), "D"), (Shape(1, 1, length), "I")):
        assert solve(Maze(shape, "_" * length, STANDARD)).cells == move * (length - 1) + "E"


@pytest.mark.parametrize(
    "data",
    [
        SMALL.encode("utf-8-sig"),
        SMALL.encode("utf-16"),
        SMALL.replace("\n", "\r\n"),
        SMALL.replace("\n", "\r"),
        SMALL.replace(" ", "\t"),
        SMALL.replace(" ", ","),
        SMALL.replace("\n\n", "\n").rstrip(),
        "\n\n" + SMALL.replace("\n", " \n\n"),
    ],
)
def test_a_file_as_editors_save_it(data, tmp_path):
    assert solved(tmp_path, data) == SMALL_ANSWER


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL.replace("0 1\n", "0\n"), "line 4: this row has 1 value"),
        (SMALL.replace("0 1\n", "0 2\n"), 'line 4: "2" is not 0 or 1'),
        (SMALL.replace("\n0 0", "\n1 0"), "line 3: the start"),
        (SMALL[:-2] + "1\n", "line 7: the exit"),
        (SMALL[:-4], "line 6: the file ends after 3 rows"),
        (SMALL + "0 0\n", "line 8: a 2x2x2 maze has 4 rows"),
        ("1000 1000 1000\n0", "line 1: 1000x1000x1000 is past the limit"),
        ("2 0 2\n", "line 1: expected height"),
        ("9" * 5000 + " 1 1", "line 1: expected height"),
        ("", "line 1: expected height"),
        ("\0\1\2", "not a text file"),
    ],
    ids=range(11),
)
def test_a_bad_maze_is_refused_by_line_and_the_output_kept(text, message, tmp_path):
    (tmp_path / "in.txt").write_text(text)
    (tmp_path / "out.txt").write_text("earlier")
    done = command("solve", tmp_path / "in.txt", tmp_path / "out.txt")
    assert done.returncode == 2 and message in done.stderr
    assert (tmp_path / "out.txt").read_text() == "earlier"


@seeded
@given(mazes)
def test_it_is_the_handouts_search(maze):
    assert solve(maze).cells == by_recursion(maze)
    assert read_maze(write_input(maze)) == maze


@settings(seeded, max_examples=25)
@given(mazes, st.sampled_from(sorted(ALL_ORDERS)))
def test_orders_are_found_as_720_searches_would_find_them(maze, order):
    drawn = solve(maze, order)
    if drawn.solved:
        every = {other: solve(maze, other) for other in ALL_ORDERS}
        by_path, by_marks = orders_behind(maze, follow(drawn), drawn.cells)
        assert by_path == {other for other, result in every.items() if follow(result) == follow(drawn)}
        assert by_marks == {other for other, result in every.items() if result == drawn}


@seeded
@given(mazes, st.text(max_size=5))
@example(Maze(Shape(3, 3, 3), "_____XX______________X___X_", STANDARD), "")
def test_a_near_copy_has_another_answer_and_asks_no_more_than_the_fixed_maze(maze, seed):
    fixed = solve(maze)
    orders = [order for order in sorted(ALL_ORDERS)[::7] if solve(maze, order) == fixed]
    for copy in near_copies(maze, seed):
        answer = solve(copy)
        assert copy != maze and (copy.shape, answer.solved) == (maze.shape, fixed.solved)
        assert copy.cells[0] == copy.cells[-1] == "_"
        assert all(solve(copy, order) == answer for order in orders)
        if fixed.solved:
            assert set(answer.cells) - {"_"} == set(fixed.cells) - {"_"}
            assert follow(answer)[-2:] == follow(fixed)[-2:]
            assert any(a != b and "X" not in a + b for a, b in zip(fixed.cells, answer.cells, strict=True))


def test_the_fixtures_come_from_their_seeds_and_are_as_the_rubric_says():
    made = fixtures()
    for row, maze in made.items():
        assert (ROOT / f"fixtures/lab07_in_{row}.txt").read_text() == write_input(maze) + "\n"
    assert [str(maze.shape) for maze in made.values()] == ["5x5x5", "5x10x6", "10x20x10", "10x20x10"]
    assert {order for order in ALL_ORDERS if solve(made["02"], order) == solve(made["02"])} == {ORDER}
    assert set(solve(made["04"]).cells) >= set("LRUDOIE*")
    unsolvable = solve(made["05"])
    assert not unsolvable.solved and unsolvable.cells.count("*") > 9 * unsolvable.cells.count("_")
