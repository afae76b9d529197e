"""Copies come first, in a class of any size."""

import random
from itertools import chain

import pytest

from bench import copies
from bench.copies.disguises import DISGUISES, disguised
from grader.classroom.similarity.features import Given, steps_of
from grader.classroom.similarity.ranking import Ranking
from grader.kinds.maze.handout import HANDOUT
from grader.model.sources import Sources
from tests.downloads import write_folder
from tests.support import ROOT, graded, in_matrix

STYLES = ROOT / "tests/corpus/styles"


def scores(*programs):
    given = Given(HANDOUT)
    steps = (steps_of(Sources("c++", files, ())) for files in programs)
    features = [list(set(chain(*given.features_beyond(own)))) for own in steps]
    return {(pair.a, pair.b): pair.score for pair in Ranking(features, len(features)).pairs()}


@pytest.mark.parametrize("names", [list(DISGUISES), *in_matrix(*([name] for name in DISGUISES))], ids=str)
def test_a_disguise_does_not_hide_a_copy(names):
    original, other = copies.read(STYLES / "if_chain"), copies.read(STYLES / "own_stack")
    copy = disguised(original, names, random.Random(1))
    found = scores(original, copy, other)
    assert copy != original
    assert found[0, 1] > 0.75 and found[0, 2] < 0.4 and found[1, 2] < 0.4


def test_a_copy_that_does_not_compile_is_found_in_a_class_of_two():
    original = copies.read(STYLES / "cell_struct")
    broken = {name: text.replace(";\n", "\n", 2).replace("}\n", "\n", 1) for name, text in original.items()}
    assert scores(original, broken)[0, 1] > 0.7 > 0.4 > scores(original, copies.read(STYLES / "twoarr"))[0, 1]


def test_rare_code_counts_for_more_than_common_code():
    common, rare = range(100), range(100, 200)
    shared = [rare, rare, *[common] * 8]
    programs = [[*part, *range(1000 * n, 1000 * n + 100)] for n, part in enumerate(shared, 1)]
    first, second, *_ = Ranking(programs, 10).pairs()
    assert (first.a, first.b) == (0, 1) and first.score > 3 * second.score


def test_a_tiny_program_is_not_a_copy_of_all_that_contain_it():
    assert Ranking([range(5), range(300)], 2).pairs()[0].score < 0.2


@pytest.mark.matrix
def test_a_large_class_is_searched_and_every_copy_found():
    dice = random.Random(1)
    programs = [list({int(dice.paretovariate(0.25)) for _ in range(500)}) for _ in range(2950)]
    programs += [dice.sample(program, len(program) * 3 // 4) for program in programs[:50]]
    pairs = Ranking(programs, 3000).pairs()
    assert {(pair.a, pair.b) for pair in pairs[:50]} == {(n, 2950 + n) for n in range(50)}
    assert len(pairs) < 20 * 3000


@pytest.mark.matrix
def test_the_benchmarks_copies_are_working_programs(tmp_path):
    solutions = [STYLES / name for name in ("classic", "passedin", "own_stack")]
    for student in copies.with_copies(solutions, 3, 1, 1)[3:] + copies.with_rewrites()[-4:]:
        found = graded(write_folder(tmp_path / student.id, student.files))
        assert [test.verdict for test in found.tests] == ["pass"] * 5, student.id
