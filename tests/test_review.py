"""Containers, review rows and advice on the model-labelled programs of corpus/source.toml."""

import pytest

from tests import corpus
from tests.support import graded, needs_clang, table

STATES = {"earned": "earned", "missed": "missed", "unclear": "needs_person"}


def assert_as_labelled(program, found):
    assert found.status == "graded", found.problem
    assert {row.verdict for row in found.tests} == {"pass"}
    assert {finding.kind for finding in found.findings} == (
        {"stl_container"} if program.get("container") else set()
    )
    assert not found.findings or any("// FAULT" in finding.source for finding in found.findings)
    assert {row.id: row.state for row in found.review} == {
        row: STATES[program.get(row, "earned")] for row in ("dynamic_array", "interface", "to_string")
    }
    assert all(row.evidence for row in found.review if row.state == "earned")
    assert {advice.kind for advice in found.advice} == set(program.get("advice", []))
    assert not found.suspicions


@table("source")
def test_with_gcc(program, tmp_path):
    assert_as_labelled(program, graded(corpus.write(program, tmp_path)))


@needs_clang
@pytest.mark.parametrize("program", corpus.programs("source")[::4], ids=lambda program: program["name"])
def test_with_clang(program, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "clang++")
    assert_as_labelled(program, graded(corpus.write(program, tmp_path)))
