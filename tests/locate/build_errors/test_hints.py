"""The hint and the suspect of a program that does not build."""

import tomllib
from pathlib import Path

import pytest

from grader.compiler.driver import BuildError
from grader.locate.build_errors.source import File, Hint
from grader.locate.build_errors.trial import MAX_TRIES, Trial
from grader.model.sources import Sources
from tests.support import CLANG, COMPILERS, graded, solution

SLIPS = tomllib.loads(Path(__file__).with_name("slips.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("compiler", [*COMPILERS, CLANG])
@pytest.mark.parametrize(
    "slip",
    [pytest.param(s, id=name, marks=() if "quick" in s else pytest.mark.matrix) for name, s in SLIPS.items()],
)
def test_a_slip_gets_its_hint_and_its_line(slip, compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", compiler)
    style = slip.get("style", "correct_split")
    found = graded(solution(tmp_path, *slip.get("edits", ()), files=slip.get("files"), style=style))
    assert (found.status, found.score) == ("build_failed", 0), found.problem
    assert [row.verdict for row in found.tests] == ["not_run"] * 5
    assert slip["says"] in found.problem, (found.problem, found.compiler_output)
    assert "never" not in slip or slip["never"] not in found.problem
    assert "/src/" not in found.compiler_output and "warning" not in found.compiler_output.split("\n")[0]
    place, _, text = slip.get("at", "").partition(" ")
    assert [f"{s.file}:{s.line}" for s in found.suspects] == [place] * bool(place)
    for suspect in found.suspects:
        assert suspect.evidence == "compiler" and suspect.source[suspect.column - 1 :].startswith(text)


def failure(*lines):
    error = BuildError("".join(f"a.cpp:{line}:1: error: {message}\n" for line, message in lines))
    error.unit = "a.cpp"
    return error


def trial_that_ends_in(*errors):
    def build(sources):
        raise failure(*errors)

    return Trial(failure((2, "first"), (2, "other")), Sources("c++", {"a.cpp": "\n" * 9}, ("a.cpp",)), build)


@pytest.mark.parametrize(
    ("errors", "strict", "cures"),
    [
        ([(2, "first")], False, False),
        ([(2, "new")], False, False),
        ([(1, "new")], False, False),
        ([(2, "other")], True, True),
        ([(3, "new")], False, True),
        ([(3, "new")], True, False),
    ],
)
def test_an_edit_counts_if_the_error_is_gone_and_no_new_one_comes_before_it(errors, strict, cures):
    hint = Hint.to("", File("a.cpp", "").insert(0, ";"), strict=strict)
    assert trial_that_ends_in(*errors).cures(hint) == cures


def test_the_tries_are_bounded():
    trial, file = trial_that_ends_in((2, "other")), File("a.cpp", "")
    cures = [trial.cures(Hint.to("", file.insert(0, ";" * n))) for n in range(MAX_TRIES + 1)]
    assert cures == [True] * MAX_TRIES + [False]
