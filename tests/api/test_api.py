"""The Python interface, as docs/python.md shows it."""

import shutil

import pytest

import grader
from tests.support import SAMPLES, results


def test_a_submission_and_a_class(tmp_path):
    lab = grader.load_lab()
    assert grader.grade_submission(str(SAMPLES / "leak"), lab).score == 46
    shutil.copytree(SAMPLES / "correct_python", tmp_path / "class/ann")
    (ann,) = grader.grade_class(str(tmp_path / "class"), str(tmp_path / "out"), lab).submissions
    assert (ann.id, ann.score) == ("ann", 50) and results(tmp_path / "out")["ann"]["score"] == 50
    with pytest.raises(grader.InputError, match=r"holds no lab\.toml"):
        grader.load_lab(tmp_path)
