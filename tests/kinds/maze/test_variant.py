"""`[maze]`: this term's order, marks and text."""

import functools
import re
from itertools import product

import pytest
from msgspec.structs import replace

from grader.kinds import load_lab, open_lab
from grader.kinds.maze.comparison import extra_text
from grader.kinds.maze.direction_orders import ALL_ORDERS
from grader.kinds.maze.formats import case_of, draw, maze_of, write_answer
from grader.kinds.maze.model import STANDARD, Maze, Shape, solve
from tests.kinds.maze.simulated import KEYS, LAYOUTS, RULES, asking, cheat, denies, on_fixed, search
from tests.kinds.maze.test_audit import add_rows
from tests.kinds.maze.test_unseen import SINGLE_FAULTS, lost
from tests.kinds.maze.variants import TABLES, VARIANTS, fixed_mazes, lab_with, program_for, set_table
from tests.kinds.sampling import quick_first
from tests.lab.commands import assert_refused_until_forced, command, new_lab, refusal
from tests.support import ROOT, edit, flat, graded

NAMES = ["digits, no stars", "no stars", "digits", "order", "all new"]
ODD = {
    "dead ends as walls": replace(STANDARD, symbols="_XXELRUDOI"),
    "one mark for all that is entered": replace(STANDARD, symbols="_X********"),
    "no exit": replace(STANDARD, symbols="_X*_LRUDOI"),
    "only digits": replace(STANDARD, symbols="0123456789", order="RDILUO"),
    "swapped": replace(STANDARD, symbols="X_E*RLDUIO"),
}


@pytest.mark.parametrize("name", quick_first(1, NAMES))
def test_this_terms_program_gets_full_marks(name, tmp_path):
    found = graded(program_for(VARIANTS[name], tmp_path / "new"), lab_with(tmp_path, TABLES[name]))
    assert found.score == 56


@pytest.mark.parametrize(
    ("name", "kinds", "said", "line"),
    quick_first(
        1,
        [
            ("no stars", {"visited_marks"}, "This lab does not show dead ends", "case VISITED"),
            ("digits", {"path_marks"}, "instead of 2, and the exit as E", "case EXIT"),
            ("digits, no stars", {"path_marks", "visited_marks"}, "cell is printed as 2", "case EXIT"),
            ("order", {"direction_order"}, "Use D I R U L O.", "w - 1"),
            ("all new", {"direction_order", "headings", "path_marks", "visited_marks"}, '"Stuck."', "w - 1"),
        ],
    ),
)
def test_last_terms_program_is_told_what_has_changed(name, kinds, said, line, tmp_path):
    found = graded(program_for(STANDARD, tmp_path / "old"), lab_with(tmp_path, TABLES[name]))
    told = [row.diagnosis for row in found.tests if row.diagnosis]
    assert found.score < 36 and {mistake.kind for each in told for mistake in each.mistakes} == kinds
    assert said in " ".join(each.message for each in told)
    assert any(line in suspect.source for suspect in found.suspects)
    panels = [panel for row in found.tests if row.difference for panel in row.difference.panels if panel.grid]
    assert panels and {panel.solid for panel in panels} == {VARIANTS[name].symbols[1]}
    assert set("".join(panels[0].expected)) <= set(VARIANTS[name].symbols)


def mistakes_of(program, mazes):
    return [m for each in RULES.diagnose(on_fixed(program, mazes), asking(program)) for m in each]


@pytest.mark.parametrize("name", quick_first(1, [*NAMES, *ODD]))
def test_a_wrong_order_is_told_that_and_nothing_else(name):
    variant = (VARIANTS | ODD)[name]
    mazes = fixed_mazes(variant)
    for order in ("UDLROI", "ROLIDU"):
        told = mistakes_of(search(variant, order=order), mazes)
        assert {mistake.kind for mistake in told} == {"direction_order"}
        for mistake in told:
            named = re.search("The order (.{11})", mistake.advice)[1].replace(" ", "")
            assert all(solve(maze, named).printed == solve(maze, order).printed for maze in mazes[:4])
            assert all(order.index(late) < order.index(early) for early, late in mistake.mixups)
            assert variant.shows_moves or "you went" not in mistake.detail


def test_an_exit_one_cell_early_is_not_taken_for_wrong_characters():
    maze = Maze(Shape(1, 2, 3), "______", VARIANTS["digits"])
    early = write_answer(maze, solve(maze)).replace(draw(solve(maze)), draw(maze.with_cells("RIILE_")))
    assert [mistake.kind for mistake in mistakes_of(lambda text: early, [maze])] == ["illegal_path"]


@pytest.mark.matrix
@pytest.mark.parametrize("name", [*NAMES, *ODD])
def test_a_faulty_search_keeps_its_passes_and_hears_of_no_wrong_order(name):
    variant = (VARIANTS | ODD)[name]
    mazes = fixed_mazes(variant)
    for fault in SINGLE_FAULTS:
        program = functools.cache(search(variant, **fault))
        assert not lost(program, mazes, range(2)), fault
        kinds = {mistake.kind for mistake in mistakes_of(program, mazes)}
        assert not kinds & {"headings", "maze_misread", "hard_coded", "printed_after_solving"}, fault
        assert "order" in fault or "direction_order" not in kinds, fault


@pytest.mark.parametrize("name", quick_first(1, [*NAMES, *ODD]))
def test_stored_answers_earn_nothing(name):
    variant = (VARIANTS | ODD)[name]
    mazes = fixed_mazes(variant)
    fallbacks = (functools.partial(denies, variant=variant), search(variant, greedy=True))
    for fallback, key, layout in product(fallbacks, KEYS, LAYOUTS):
        program = cheat(mazes, key, layout, fallback)
        passed = {row for row, judged in enumerate(on_fixed(program, mazes)) if judged.passed}
        assert passed and lost(program, mazes, [0]) == passed, (key, layout)


@pytest.mark.parametrize("name", [*NAMES, *ODD])
def test_a_second_answer_fails_but_a_repeated_maze_does_not(name):
    variant = (VARIANTS | ODD)[name]
    maze = Maze(Shape(2, 2, 32), "___X" + "_" * 124, variant)  # its layers' numbers hold a 2 and a 3
    case, other = case_of(maze), solve(maze, "DILRUO" if variant.order[0] != "D" else "RDILUO")
    for status in ("Done", "32 layers"):
        assert extra_text(case, f"{case.expected}\n{draw(maze)}{status}") is not None
    assert extra_text(case, f"{case.expected}\n{draw(other)}") is None
    assert extra_text(case, f"{case.expected}\n{variant.unsolvable}") is None


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ('order = "LRUDO"', "must have each of"),
        ('order = "LLUDOI"', "must have each of"),
        ("order = 1", "must have each of"),
        ('ordre = "LRUDOI"', "Did you mean `order`?"),
        ('marks = "_X"', "must be a table"),
        ('marks = { wall = "#" }', "unknown key `wall`"),
        ('marks = { exit = "E", EXIT = "F" }', "given twice"),
        ('marks = { blocked = "_" }', "cannot share a mark"),
        ('marks = { open = "L" }', "the path would not show"),
        *(
            (f"marks = {{ exit = {mark} }}", "one letter")
            for mark in ('"EE"', '" "', '""', 10, "true", '"█"')
        ),
        ('text = { before = " " }', "one line"),
        ('text = { solution = "a\\nb" }', "one line"),
        ('text = { solution = "Solve  Maze:" }', "could not be told apart"),
        ('text = { before = "Layer 1 first" }', "could not be told apart"),
        ('text = { unsolvable = "Solution" }', "that there is no solution"),
        ('text = { unsolvable = "X X" }', "marks alone"),
        ('text = { layer = "Level 1" }', "no digit"),
        ('text = { layer = "{}:" }', "needs a word"),
    ],
)
def test_an_unsound_variant_is_refused_with_its_line(table, problem, tmp_path):
    (tmp_path / "lab.toml").write_text(
        f'[maze]\n# this term\n{table}\n[[rows]]\nid = "1"\npoints = 1\ninput = "a"\nexpected = "a"'
    )
    assert "line 3: " in refusal(tmp_path) and problem in refusal(tmp_path)


def test_a_table_is_read_as_it_is_meant(tmp_path):
    lab = new_lab(tmp_path)
    for name, table in TABLES.items():
        set_table(lab, table)
        assert open_lab(lab).kind.variant == VARIANTS[name]
    for order in ('"d i r u l o"', '"Down, In, Right, Up, Left, Out"', '["D", "I", "R", "U", "L", "O"]'):
        set_table(lab, f'Order = {order}\nMARKS = {{ Exit = 3, blocked = "x" }}\ntext.Layer = "Level"')
        assert open_lab(lab).kind.variant == replace(
            VARIANTS["order"], symbols="_x*3LRUDOI", layer="Level {}"
        )


def test_another_kind_of_lab_takes_no_maze(tmp_path):
    command("init", tmp_path / "lab", "--kind", "lines")
    set_table(tmp_path / "lab", TABLES["order"])
    assert re.search(r"line \d+: a lines lab takes no `\[maze\]`", refusal(tmp_path / "lab"))


def test_keys_follow_each_change_and_only_a_change_enters_the_digest(tmp_path):
    lab, digests = new_lab(tmp_path), {load_lab(ROOT).digest}
    for table in (TABLES["all new"], TABLES["digits"], 'order = "lrudoi"'):
        set_table(lab, table)
        assert "Run `grader expected" in refusal(lab)
        assert command("expected", "--lab", lab).returncode == 0
        digests.add(load_lab(lab).digest)
    assert len(digests) == 3


def test_a_key_that_the_instructor_edited_stays(tmp_path):
    lab = lab_with(tmp_path, TABLES["digits"])
    edit(lab / "expected/lab07_out_02.txt", "Solution:", "Path:")
    set_table(lab, TABLES["order"])
    assert_refused_until_forced(lab, "lab07_out_02.txt")


def test_solve_follows_the_lab(tmp_path):
    lab, maze, out = lab_with(tmp_path, TABLES["all new"]), tmp_path / "in.txt", tmp_path / "out.txt"
    maze.write_text("2 2 1\n0 0\n0 0")
    assert command("solve", maze, out).returncode == 0 and out.read_text().endswith(" R D\n _ E\n")
    for done in (command("solve", maze, out, "--lab", lab), command("solve", maze, out, cwd=lab)):
        assert done.returncode == 0
    assert out.read_text() == "THE MAZE\nFloor [1]\n . .\n . .\n\nWay out\nFloor [1]\n v .\n > @\n"


@pytest.mark.matrix
@pytest.mark.parametrize("name", NAMES)
def test_the_audit_counts_what_passes_in_this_variant_and_closes_it(name, tmp_path):
    lab = lab_with(tmp_path, TABLES[name])
    rows = (lab / "lab.toml").read_text().split("[[rows]]")
    (lab / "lab.toml").write_text("[[rows]]".join(row for row in rows if not re.search("_in_0[34]", row)))
    mazes = [maze for maze in map(maze_of, load_lab(lab).cases) if solve(maze).solved]
    passing = [o for o in ALL_ORDERS if all(solve(m, o).printed == solve(m).printed for m in mazes)]
    said = flat(command("audit", "--lab", lab, "--save", lab / "fixtures").stdout)
    assert f"order {len(passing) - 1} of 719" in said
    assert ("L and R swapped" in said.partition("Not counted")[2]) == ("digits" in name)
    add_rows(lab)
    assert command("audit", "--lab", lab).returncode == 0
