"""Containers, review rows and advice on the model-labelled programs of corpus/source.toml."""

import pytest

from tests import corpus
from tests.analysis.support import SOURCE, preprocess, reviewed
from tests.support import graded, graded_once, needs_clang, table

STATES = {"earned": "earned", "missed": "missed", "unclear": "needs_person"}


def assert_as_labelled(program, rows, findings, advice):
    assert {finding.kind for finding in findings} == (
        {"stl_container"} if program.get("container") else set()
    )
    assert not findings or any("// FAULT" in finding.source for finding in findings)
    assert {row.id: row.state for row in rows} == {
        row: STATES[program.get(row, "earned")] for row in ("dynamic_array", "interface", "to_string")
    }
    assert all(row.evidence for row in rows if row.state == "earned")
    assert {each.kind for each in advice} == set(program.get("advice", []))


def assert_graded_as_labelled(program, found):
    assert found.status == "graded", found.problem
    assert {row.verdict for row in found.tests} == {"pass"}
    assert_as_labelled(program, found.review, found.findings, found.advice)
    assert not found.suspicions


@table("source")
def test_from_the_preprocessor_alone(program):
    found = reviewed(*preprocess(program))
    assert_as_labelled(program, found.rows, found.findings, found.advice)
    assert not found.concerns


@pytest.mark.matrix
@table("source")
def test_with_gcc(program):
    assert_graded_as_labelled(program, graded_once(program))


@pytest.mark.matrix
@needs_clang
@pytest.mark.parametrize("program", SOURCE[::8], ids=lambda program: program["name"])
def test_with_clang(program, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "clang++")
    assert_graded_as_labelled(program, graded(corpus.write(program, tmp_path)))
