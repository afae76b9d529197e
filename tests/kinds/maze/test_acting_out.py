"""Which failed tests the known mistakes explain completely: recorded programs, and simulated ones."""

import functools
import re

import pytest
from msgspec.structs import replace

from grader.judge.rows import explain_rows, judge_rows, with_explanations
from grader.kinds import load_lab
from grader.kinds.maze.acting_out import PRICEABLE
from grader.kinds.maze.formats import case_of, maze_of, read_maze, write_answer
from grader.kinds.maze.kind import MazeKind
from grader.kinds.maze.model import STANDARD, Variant, follow, solve
from grader.model.runs import Run
from tests.kinds.maze.simulated import FALLBACKS, KEYS, LAYOUTS, asking, cheat, denies, search
from tests.kinds.sampling import quick_first
from tests.support import ROOT
from tools.recordings import PROGRAMS, replay

LAB = load_lab(ROOT)
MAZES = [maze_of(case) for case in LAB.cases]
HEADINGS, PATH, VISITED, ORDER = "headings", "path_marks", "visited_marks", "direction_order"
# Their mistakes can be priced, but a test runs out of time, or no single table gives their marks.
PARTLY_EXPLAINED = {
    "wrong/dead_ends_reopened": "BBBBx",
    "messy/unmark": "BBBBx",
    "messy/j_gt_1": "xxxx+",
    "messy/no_else": "xBxx+",
    "messy/solution_is_before": "xxxx+",
}
# These also have a mistake that cannot be priced, which some tests do not show.
PAID_IN_PART = {
    "wrong/never_tries_out": "+Bxx+",
    "wrong/wrong_order_and_never_unsolvable": "BBBBx",
    "wrong/sizes_swapped_and_layers_from_zero": "BBxxx",
    "wrong/no_stars_and_never_unsolvable": "BBBBx",
    "wrong/digits_and_assignment_in_exit_test": "BBxxx",
    "messy/no_out_move": "+Bxx+",
    "messy/up_copy": "Bxxx+",
    "messy/from_one": "BBBx+",
    "messy/switch_break_lower": "Bxxx+",
}


def right(text, variant=STANDARD):
    return case_of(read_maze(text, variant=variant)).expected


def rewritten(program, *changes):
    """The program with regular expressions applied to what it writes."""
    return lambda text: functools.reduce(lambda out, change: re.sub(*change, out), changes, program(text))


def mark(old, new):
    return rf"(?<= )[{old}](?=\s)", new


def rows_of(program, lab=LAB, ask=asking):
    run_program = ask(program)
    judged_runs = judge_rows(lab, [run_program(case.input) for case in lab.cases], run_program, "", 1)
    return with_explanations(lab, explain_rows(lab, judged_runs, run_program), judged_runs, run_program)


def pattern(rows):
    """Passed, back for a price, or lost."""
    return "".join("+" if row.verdict == "pass" else "B" if row.explained_by else "x" for row in rows)


def kinds(rows):
    return {kind for row in rows for kind in row.explained_by}


@pytest.mark.parametrize("name", quick_first(8, sorted(PROGRAMS, key=lambda name: "_and_" not in name)))
def test_a_recorded_program_is_explained_by_its_true_mistakes_or_not_at_all(name):
    rows, true = replay(name, act_out=True), set(PROGRAMS[name]["mistakes"])
    if name in PARTLY_EXPLAINED | PAID_IN_PART:
        assert pattern(rows) == (PARTLY_EXPLAINED | PAID_IN_PART)[name]
    elif true <= set(PRICEABLE):
        assert "x" not in pattern(rows) and kinds(rows) == true
    else:
        assert not kinds(rows)
    for row in rows:
        assert not row.explained_by or {*row.explained_by} == {m.kind for m in row.diagnosis.mistakes}


@pytest.mark.parametrize(
    ("changes", "expected", "made"),
    quick_first(
        4,
        [
            ([mark("E", "F")], "BBBB+", {PATH}),
            ([("Solve Maze", "Solve maze")], "BBBBB", {HEADINGS}),
            ([mark("*", " "), mark("E", "@"), ("Layer", "Level")], "BBBBB", {VISITED, PATH, HEADINGS}),
            ([(r"(?s)^.*?\n\n", "")], "BBBBB", {"missing_maze"}),
            *(([mark("E", new)], "BBBB+", {PATH}) for new in ("X", "*", "_", "I", "7", "e", ":", " ", "é")),
            *(
                ([mark("*", new)], "BBBB+", {VISITED})
                for new in ("E", "L", "-1", "#", "**", "0", "\udcdb", "█")
            ),
            ([mark("_", " ")], "BBBBB", {PATH}),
            ([mark("_", "0"), mark("X", "1")], "BBBBB", {PATH}),
            ([mark("L", "<"), mark("R", ">"), mark("U", "↑"), mark("D", "↓")], "BBBB+", {PATH}),
            ([(r"(Solution:\nLayer 1\n) .", r"\1 S")], "BBBB+", {PATH}),
            ([(r"Layer (\d+)", r"--- Floor \1 ---")], "BBBBB", {HEADINGS}),
            ([(r"Layer (\d+)\n", r"Level \1:")], "BBBBB", {HEADINGS}),
            ([("Solution:", "Here is the way out:")], "BBBB+", {HEADINGS}),
            ([("No Solution Exists!", "The maze is unsolvable.\nBye")], "++++B", {HEADINGS}),
            ([mark("E", "F"), (r"^", "Reading...\n"), (r"\Z", "\nDone in 3 ms")], "BBBB+", {PATH}),
            ([mark("E", "F"), (" ", "")], "BBBB+", {PATH}),
            ([mark("E", "F"), ("\n", "\r\n")], "BBBB+", {PATH}),
        ],
    ),
)
def test_any_wrong_character_or_text_is_explained(changes, expected, made):
    rows = rows_of(rewritten(right, *changes))
    assert (pattern(rows), kinds(rows)) == (expected, made)


def told(rows):
    return {mistake.kind for row in rows if row.diagnosis for mistake in row.diagnosis.mistakes}


def then_the_maze(words):
    return r"(?s)\ASolve Maze:\n(.*)No Solution Exists!", rf"Solve Maze:\n\1{words}\n\1"


@pytest.mark.parametrize(
    ("changes", "expected", "made"),
    quick_first(
        4,
        [
            ([then_the_maze("No solution exists!")], "++++B", {HEADINGS}),
            ([(r" (?=\S\s)(?!\d)", ",")], "BBBBB", {PATH}),
            ([mark("_", " "), mark("X", "##")], "BBBBB", {PATH}),
            ([then_the_maze("No solution exists!\nSolution:")], "++++x", {HEADINGS, "wrong_verdict"}),
            ([then_the_maze("No Solution Exists!"), ("Solve Maze", "Maze")], "BBBBB", {HEADINGS}),
            ([("Solve Maze", "Maze"), (r"\Z", "\nBye")], "BBBBB", {HEADINGS}),
            ([(r"(?<= \S) ", ":"), ("Solve Maze", "Maze")], "BBBBB", {PATH, HEADINGS}),
        ],
    ),
)
def test_free_text_and_other_layouts_are_priced_and_named_alike(changes, expected, made):
    rows = rows_of(rewritten(right, *changes))
    assert (pattern(rows), told(rows)) == (expected, made)
    assert kinds(rows) == (made if "B" in expected else set())


def test_text_that_is_free_after_a_right_answer_is_free_after_a_priced_one():
    remark = (r"\Z", "\nNo errors on exit")
    assert pattern(rows_of(rewritten(right, remark))) == "+++++"
    assert pattern(rows_of(rewritten(right, mark("E", "F"), remark))) == "BBBB+"


def test_another_maze_in_other_marks_is_still_misread():
    rows = rows_of(rewritten(right, (r"(?s)\A(.*?) X", r"\1 _"), mark("_", " ")))
    assert pattern(rows) == "xxxxx" and PATH not in told(rows)


def test_each_test_names_only_the_mistakes_that_it_suffers_from():
    rows = rows_of(rewritten(right, mark("E", "F"), ("Exists!", "exists")))
    assert [row.explained_by for row in rows] == [(PATH,)] * 4 + [(HEADINGS,)]


def test_one_table_of_marks_must_fit_every_test():
    def by_size(text):
        return rewritten(right, mark("E", "F" if text.startswith("10") else "G"))(text)

    def only_when_large(text):
        return by_size(text) if text.startswith("10") else right(text)

    assert pattern(rows_of(by_size)) == "BBBx+"
    assert pattern(rows_of(only_when_large)) == "+++x+"


@pytest.mark.parametrize(
    "change",
    quick_first(
        2,
        [
            ((r"\Z", "\nNo solution"),),
            ((r"(?s)\A(Solve maze:\nLayer 1\n _) .", r"\1 ? ?"),),
            (("Solution:", "No path found:"),),
            ((r"(?s)(Solution:.*Layer 2\n)[^\n]*\n", r"\1"),),
            ((r"(Layer \d+\n)", r"\1 X X X X X\n"),),
        ],
    ),
)
def test_a_test_with_an_unexplained_fault_too_stays_lost(change):
    assert pattern(rows_of(rewritten(right, ("Solve Maze", "Solve maze"), change)))[:4] == "xxxx"


def floods(text):
    """Marks every cell that can be reached, which is no search for the exit."""
    maze = read_maze(text)
    reached = [0]
    for cell in reached:
        reached += [n for _, n in maze.shape.neighbours(cell) if maze.cells[n] == "_" and n not in reached]
    exit_mark = {maze.shape.size - 1: "E"} if maze.shape.size - 1 in reached else {}
    return write_answer(maze, maze.edited(dict.fromkeys(reached, "P") | exit_mark))


def echoes(text):
    maze = read_maze(text)
    return write_answer(maze, maze.edited({maze.shape.size - 1: "E"}))


def stores_only_the_path(text):
    maze = read_maze(text)
    stored = next((solve(fixed) for fixed in MAZES[:4] if fixed.shape == maze.shape), None)
    if stored is None or any(maze.cells[cell] == "X" for cell in follow(stored)):
        return search(greedy=True)(text)
    return write_answer(maze, maze.edited({cell: stored.cells[cell] for cell in follow(stored)}))


NO_SEARCH = {
    "stored answers": cheat(MAZES, "input", "whole", denies),
    "always no solution": denies,
    "an echo": echoes,
    "marks merged with open cells": rewritten(right, mark("LRUDOI*", "_"), ("No Solution Exists!", "")),
    "every open cell marked": lambda text: rewritten(echoes, (r"_(?=(?s:(?!.*Solution:)))", "P"))(text),
    "a flood": floods,
    "a stored path": stores_only_the_path,
    **{
        f"stored by {key}, {layout}, else {name}": cheat(MAZES, key, layout, FALLBACKS[name])
        for key, layout in zip(KEYS, (*LAYOUTS, LAYOUTS[1]), strict=True)
        for name in FALLBACKS
    },
}


@pytest.mark.parametrize("name", quick_first(4, NO_SEARCH))
def test_a_program_that_does_not_search_gets_nothing_back(name):
    assert (
        pattern(rows_of(rewritten(NO_SEARCH[name], ("Solve Maze", "Maze"), ("Exists!", "exists")))) == "xxxxx"
    )


@pytest.mark.parametrize("layout", quick_first(1, LAYOUTS[1::-1]))
def test_a_stored_answer_stays_lost_beside_a_search_that_works_on_small_mazes(layout):
    def small_only(text):
        return denies(text) if text.startswith("10") else right(text)

    program = cheat(MAZES[3:4], "size" if layout != "whole" else "input", layout, small_only)
    assert pattern(rows_of(rewritten(program, ("Solve Maze", "Maze"))))[:4] == "BBBx"


def test_a_search_that_shows_no_path_gets_nothing_back_for_its_solutions():
    assert pattern(rows_of(rewritten(right, mark("LRUDOI", "_")))) == "xxxx+"


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (lambda out: Run("", "Reading\n" + out), "BBBBB"),
        (lambda out: Run(*out.partition("\n\n")[::2]), "BBBBB"),
        (lambda out: Run(out.replace("No Solution Exists!", ""), out.rpartition("\n")[2]), "++++B"),
    ],
)
@pytest.mark.matrix
def test_all_or_part_of_the_answer_on_the_screen(sent, expected):
    rows = rows_of(right, ask=lambda program: lambda text: sent(program(text)))
    assert (pattern(rows), kinds(rows)) == (expected, {"wrote_to_stdout"})


@pytest.mark.parametrize("comparison", quick_first(1, ["exact", "lines", "words"]))
def test_the_labs_comparison_still_counts_spacing(comparison):
    lab = replace(LAB, config=replace(LAB.config, comparison=comparison))
    program = rewritten(right, mark("E", "F"), ("Solve Maze", "Solve maze"))
    assert pattern(rows_of(program, lab)) == "BBBBB"
    assert pattern(rows_of(rewritten(program, (" X", "X")), lab)) == "xxxxx"


DIGITS = Variant(order="DRILUO", symbols="_X_3222222", before="Maze:", unsolvable="Trapped!")


@pytest.mark.parametrize(
    ("program", "made"),
    quick_first(
        1,
        [
            (search(replace(DIGITS, order="LRUDOI")), {ORDER}),
            (search(replace(DIGITS, symbols="_X*3222222")), {VISITED}),
            (search(replace(DIGITS, symbols="-X-3222222")), {PATH}),
            (search(replace(STANDARD, order=DIGITS.order)), {VISITED, PATH, HEADINGS}),
        ],
    ),
)
def test_mistakes_are_measured_from_the_labs_variant(program, made):
    cases = tuple(case_of(replace(maze, variant=DIGITS)) for maze in MAZES)
    rows = rows_of(program, replace(LAB, kind=MazeKind(DIGITS), cases=cases))
    assert "x" not in pattern(rows) and kinds(rows) == made
