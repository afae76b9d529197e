"""Unseen mazes stop stored answers, and do nothing else."""

import functools
import hashlib
import zlib
from itertools import product
from random import Random

import pytest

from grader.compiler.driver import BuildError
from grader.intake import read_sources, single
from grader.judge import rows
from grader.kinds import load_lab
from grader.kinds.maze.formats import case_of, maze_of
from grader.kinds.maze.generate import random_maze
from grader.kinds.maze.model import STANDARD, Maze, Shape
from grader.kinds.maze.unseen.near_copies import near_copies
from grader.lab.options import default_options
from grader.run import build_program
from grader.sandbox.workspace import workspace
from tests import corpus
from tests.kinds.maze import simulated
from tests.kinds.maze.simulated import FALLBACKS, FAULTS, KEYS, LAYOUTS, cheat, confirmed, on_fixed, search
from tests.kinds.sampling import quick_first
from tests.support import ROOT, graded, solution

SINGLE_FAULTS = [{}, *({name: value} for name, values in FAULTS.items() for value in values)]
ODD_MAZES = [
    Maze(Shape(1, 1, 1), "_", STANDARD),
    Maze(Shape(1, 3, 1), "_X_", STANDARD),
    Maze(Shape(1, 9, 1), "_" * 9, STANDARD),
    Maze(Shape(2, 3, 1), "__X___", STANDARD),
    Maze(Shape(3, 3, 3), "_" * 27, STANDARD),
    random_maze(Shape(6, 1, 5), Random(1), 0.2),
]


@pytest.fixture(scope="module", params=quick_first(1, ["ours", "the course's"]))
def mazes(request):
    folder = ROOT if request.param == "ours" else request.getfixturevalue("course_lab")
    return [maze_of(case) for case in load_lab(folder).cases]


def lost(program, mazes, seeds=range(3)):
    """The rows that pass their fixed maze and are lost for some seed."""
    trials = on_fixed(program := functools.cache(program), mazes)
    return {row for seed in seeds for row, t in enumerate(confirmed(program, trials, seed)) if t.instead_of}


def test_a_faulty_search_keeps_every_test_whose_fixed_maze_it_gets_right(mazes):
    assert [fault for fault in SINGLE_FAULTS if lost(search(**fault), mazes)] == []


def test_so_it_does_where_a_maze_has_few_copies_or_none():
    for maze in ODD_MAZES:
        assert [fault for fault in SINGLE_FAULTS if lost(search(**fault), [maze])] == []


def test_a_right_program_costs_one_extra_run_a_test(mazes):
    asked, trials = [], on_fixed(search(), mazes)
    confirmed(lambda text: asked.append(text) or search()(text), trials, 0)
    assert len(asked) == len(mazes)


@pytest.mark.parametrize("accident", [simulated.crashes, simulated.hangs])
def test_accidents_on_copies_decide_nothing(accident, mazes):
    fixed = {trial.case.input for trial in on_fixed(search(), mazes)}

    def unlucky(text):
        by_chance = text not in fixed and len(text) > 200 and zlib.crc32(text.encode()) % 2
        return (accident if by_chance else search())(text)

    assert not lost(unlucky, mazes, range(10))


@pytest.mark.parametrize("fallback", quick_first(2, dict.fromkeys(["denial", "greedy", *FALLBACKS])))
def test_stored_answers_earn_nothing(fallback, mazes):
    for seed, (key, layout) in enumerate(product(KEYS, LAYOUTS)):
        program = cheat(mazes, key, layout, FALLBACKS[fallback])
        trials = confirmed(program, on_fixed(program, mazes), seed)
        assert not any(trial.passed for trial in trials), (key, layout)
        assert {trial.reason.kind for trial in trials if trial.instead_of} == {"hard_coded"}


@pytest.mark.parametrize("fallback", ["nothing", "denial", "crash"])
def test_nor_do_they_where_a_maze_has_no_copy(fallback):
    for maze, key, layout in product(ODD_MAZES, KEYS, LAYOUTS):
        assert lost(cheat([maze], key, layout, FALLBACKS[fallback]), [maze], [0]) == {0}


@pytest.mark.parametrize(
    ("fault", "row"),
    quick_first(
        2,
        [
            ({"dead_end": "_"}, 0),
            ({"without": "O"}, 1),
            ({"order": "RDILUO"}, 3),
            ({"never_denies": True}, 4),
        ],
    ),
)
def test_a_real_solver_that_stores_one_answer_loses_just_that_test(fault, row, mazes):
    for key, layout in product(("input", "walls"), LAYOUTS[:2]):
        assert lost(cheat([mazes[row]], key, layout, search(**fault)), mazes) == {row}


def test_denying_every_maze_of_one_size_earns_nothing(mazes):
    assert lost(cheat(mazes[4:], "size", "over an echo", search(never_denies=True)), mazes) == {4}


def test_the_seed_keeps_a_copy_from_being_stored():
    for case in load_lab(ROOT).cases:
        assert len({next(near_copies(maze_of(case), str(seed))) for seed in range(20)}) > 15


@pytest.mark.parametrize(
    ("old", "score"),
    quick_first(1, [("row == height - 1 && col == width - 1 && ", 6), ("col == width - 1 && ", 16)]),
)
def test_a_comment_does_not_move_the_score_of_a_weak_test_for_the_exit(old, score, tmp_path):
    for number in range(3):
        edits = ("Maze.cpp", old, ""), ("main.cpp", "int main", f"// Version {number}\nint main")
        found = graded(solution(tmp_path / str(number), *edits))
        assert found.score == score and "hard_coded" not in repr(found)


@pytest.mark.matrix
@pytest.mark.parametrize("program", corpus.everything(), ids=lambda program: program["name"])
def test_thirty_comments_give_one_score(program, tmp_path):
    """A comment reaches the tests only as the seed, so one build and one run of each input serve all 30.

    A seed can matter only to a program that gets a near copy wrong. One that solves the first copy of each
    maze under three seeds is spared the rest.
    """
    lab = load_lab(ROOT)
    sources = read_sources(single(corpus.write(program, tmp_path)), lab.config.languages, lab.provided)
    with workspace() as space:
        try:
            built = build_program(sources, lab, space, default_options(lab))
        except BuildError:
            assert program["name"] == "does_not_compile"
            return
        run_program, results, copies_were_right = functools.cache(built.run), [], True
        runs = [run_program(case.input) for case in lab.cases]
        for number in range(30):
            seed = hashlib.sha256(f"{sources.digest()} // {number}".encode()).hexdigest()
            results.append(rows.judge_rows(lab, runs, run_program, seed, 1))
            passed = [maze_of(judged.fixed.case) for judged in results[-1] if judged.fixed.passed]
            copies = [case_of(next(near_copies(maze, seed))) for maze in passed]
            copies_were_right &= all(rows.passes(lab, case, run_program(case.input)) for case in copies)
            if copies_were_right and len(results) == 3:
                break
    assert len({tuple(judged.passed for judged in result) for result in results}) == 1
    told = {judged.reason.kind for result in results for judged in result if judged.reason}
    unfinished = ["wrong_verdict"] * ("done" in program)  # a search that is a stub never finds a path
    assert told <= {*program.get("mistakes", []), *unfinished}
