"""Diagnosis on the model-labelled wrong programs of the corpus. The quick tests replay recorded outputs."""

import re

import pytest

from grader.judge.diff import judge
from grader.kinds import load_lab
from grader.kinds.maze.diagnosis.shrink import MAX_RUNS
from grader.kinds.maze.formats import maze_of
from grader.kinds.maze.known_mistakes import CATALOGUE, REENTERS_DEAD_ENDS
from grader.kinds.maze.model import solve
from grader.model.runs import Run
from tests import corpus
from tests.kinds.sampling import quick_first
from tests.support import ROOT, SAMPLES, graded, graded_once, solution, table
from tools.recordings import PROGRAMS, replay

LAB = load_lab(ROOT)
FORMS = [(m, name) for m in CATALOGUE for name in m.forms if m is not REENTERS_DEAD_ENDS]


def assert_told_the_truth(program, tests):
    mistakes = [mistake for row in tests if row.diagnosis for mistake in row.diagnosis.mistakes]
    told = {mistake.kind for mistake in mistakes} - {"unknown", "missing_direction"}
    assert told == {kind.replace("endless_loop", "timeout") for kind in program["mistakes"]}
    assert all((row.diagnosis is None) == (row.verdict == "pass") for row in tests)
    for mistake in mistakes:
        if "never moves" in mistake.detail:
            assert f"never moves {program.get('never')}." in mistake.detail
        if mistake.kind == "direction_order" and "other order" not in mistake.advice:
            assert f"The order {' '.join(program['order'])} gives" in mistake.advice


def summaries(tests):
    return [(row.verdict, row.diagnosis and [m.summary for m in row.diagnosis.mistakes]) for row in tests]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_wrong_program_is_told_its_true_mistakes_and_no_other(name):
    assert_told_the_truth(PROGRAMS[name], replay(name))


@pytest.mark.matrix
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_real_program_is_told_the_same_as_its_recording(name):
    tests = graded_once(PROGRAMS[name]).tests
    assert_told_the_truth(PROGRAMS[name], tests)
    assert graded_once(PROGRAMS[name]).progress is None
    assert summaries(tests) == summaries(replay(name))


@pytest.mark.matrix
@table("wrong")
def test_the_same_on_the_courses_mazes(program, course_lab):
    assert_told_the_truth(program, graded_once(program, course_lab).tests)


@pytest.mark.matrix
@table("messy")
def test_an_untidy_program_loses_only_what_it_should(program):
    found = graded_once(program)
    assert {finding.kind for finding in found.findings} == set(program.get("findings", []))
    assert [row.id for row in found.review if row.state != "earned"] == program.get("review_lost", [])


@pytest.mark.parametrize(
    ("name", "said", "never"),
    [
        ("from_one", "never moves Left", "was open"),
        ("in_first_nostar", "was open and is tried earlier", "the lab's search goes"),
        ("in_first_nostar", "L R U D I O", "Out before Down"),
        ("out_copy", "Out as I", "you went"),
        ("j_gt_1", "never goes there", "your search visited"),
        ("le0", "even on a single corridor", "six moves"),
        ("five_dirs", "one that leads In", "start cell"),
        ("col_vs_rows", "each index with its own size", "start cell"),
        ("no_backtrack", "once it meets a dead end", "bounds"),
        ("inverted", "draw a solution for each maze that has none", "corridor"),
        ("lower_x_nosol", 'the words for that are "No Solution Exists!"', "handout"),
        ("in_first_nostar", "gives your paths", "exact output"),
        ("no_else", "as soon as one direction succeeds", "not marked"),
    ],
)
def test_the_details_are_true_too(name, said, never):
    rows = replay(f"messy/{name}")
    text = " ".join(row.diagnosis.message for row in rows if row.diagnosis)
    assert said in text and never not in text


@pytest.mark.parametrize("name", ["number_added_to_the_layer_literal", "debug_line_after_the_first_heading"])
def test_a_heading_that_is_right_is_not_called_wrong(name):
    text = " ".join(row.diagnosis.message for row in replay(f"wrong/{name}"))
    assert "Solve Maze" not in text and 'Where "Solution:"' not in text


@pytest.mark.parametrize(
    "name",
    quick_first(3, ["wrong/no_stars_and_layers_from_zero", "wrong/slide_order_and_no_stars", *PROGRAMS]),
)
def test_a_picture_shows_the_mistake_above_it_and_never_two_equal_sides(name):
    rows = replay(name)
    assert all(p.expected != p.actual for row in rows if row.difference for p in row.difference.panels)
    for row in [row for row in rows if row.difference][:1]:
        named = re.search(r"layer \d+, row \d+, column \d+ is printed", row.diagnosis.mistakes[-1].detail)
        assert not named or named[0].removesuffix(" is printed") in row.difference.message


def test_the_small_maze_takes_a_bounded_count_of_runs():
    """The program is wrong only on the fixed mazes, so no smaller one will ever do."""
    runs = [judge(case, Run("Solve Maze:"), "course", LAB.kind) for case in LAB.cases]
    tried = []

    def run_and_judge(case):
        tried.append(case)
        return judge(case, Run(case.expected), "course", LAB.kind)

    assert LAB.kind.smallest(runs, run_and_judge).input == LAB.cases[0].input
    assert len(tried) == MAX_RUNS


@pytest.mark.matrix
def test_grading_a_class_finds_the_same_small_maze_as_a_check():
    for_class, own = (graded(SAMPLES / "wrong_order", try_more_inputs=way).smallest for way in (False, True))
    assert for_class.input == own.input and len(own.input) < 30 and own.rerun and not for_class.rerun


def test_a_leak_through_exit_is_explained():
    assert "exit()" in graded_once(PROGRAMS["messy/exit0"]).findings[0].message


@pytest.mark.matrix
@pytest.mark.parametrize("style", sorted((corpus.HERE / "styles").iterdir()), ids=lambda path: path.name)
def test_the_styles_themselves_are_correct(style):
    found = graded_once({"style": style.name})
    assert {row.verdict for row in found.tests} == {"pass"} and not found.findings


@pytest.mark.parametrize(("mistake", "form"), FORMS, ids=[f"{m.title} {name}" for m, name in FORMS])
def test_what_the_audit_imitates_is_diagnosed_as_itself(mistake, form):
    outputs = (mistake.forms[form](maze_of(case), solve(maze_of(case))) for case in LAB.cases)
    runs = [
        judge(case, Run(output), "course", LAB.kind) for case, output in zip(LAB.cases, outputs, strict=True)
    ]
    told = {found.kind for row in LAB.kind.diagnose(runs, lambda _: Run("")) for found in row}
    assert told - {"unknown", "missing_direction" if "never tries" in form else ""} == {mistake.kind}


@pytest.mark.parametrize(
    "habit",
    quick_first(
        1,
        [
            [("main.cpp", 'Maze:\\n"', 'Maze:"'), ("main.cpp", 'Solution:\\n"', 'Solution:"')],
            [("Maze.cpp", '1 << "\\n"', "1")],
            [("Maze.cpp", "text << ' ' <<", "text <<"), ("Maze.cpp", '"Layer "', '"Layer"')],
            [("Maze.cpp", 'text << "\\n";', 'text << " \\r\\n\\n";')],
            [
                (
                    "main.cpp",
                    "    Maze maze",
                    'out << "Input: " << argv[1] << "\\n"'
                    ' << height << " " << width << " " << layers << "\\n"; Maze maze',
                )
            ],
            [("main.cpp", "    return 0;", 'out << "\\nNo memory leaks\\n"; std::cout << maze.toString();')],
        ],
    ),
)
def test_a_habit_that_costs_nothing_is_not_blamed_beside_a_real_mistake(habit, tmp_path):
    found = graded(solution(tmp_path, *habit, ("Maze.cpp", "_X*E", "_X_E")))
    assert_told_the_truth({"mistakes": ["visited_marks"]}, found.tests)
