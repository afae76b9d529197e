"""The answer keys in expected/."""

import shutil

import pytest

from tests.lab.commands import assert_refused_until_forced, command, new_lab, refusal
from tests.support import ROOT, SAMPLES, check, edit, grader


def test_stale_expected_files_are_refused_until_remade(tmp_path):
    lab = new_lab(tmp_path)
    edit(lab / "fixtures/lab07_in_01.txt", "0 1 1 1", "0 0 1 1")
    for name in ("check", "grade"):
        done = grader(name, SAMPLES, "--lab", lab, cwd=lab)
        assert done.returncode == 2 and "lab07_out_01.txt" in done.stderr and "grader expected" in done.stderr
    assert grader("expected", "--lab", lab).returncode == 0
    assert check(SAMPLES / "correct_split", "--lab", lab)["score"] == 56


def test_expected_rewrites_the_shipped_files_exactly_and_init_overwrites_nothing(tmp_path):
    lab = new_lab(tmp_path)
    shutil.rmtree(lab / "expected")
    command("expected", cwd=lab)
    for shipped in (ROOT / "expected").iterdir():
        assert (lab / "expected" / shipped.name).read_bytes() == shipped.read_bytes()
    assert "already there" in command("init", lab).stderr


@pytest.mark.parametrize(
    ("old", "new"), [("*", "_"), ("Solution:", "Checked.\nSolution:"), ("Layer", "Floor")]
)
def test_expected_keeps_a_maze_key_that_the_instructor_wrote(tmp_path, old, new):
    lab = new_lab(tmp_path)
    edit(lab / "fixtures/lab07_in_01.txt", "0 1 1 1", "0 0 1 1")
    edit(lab / "expected/lab07_out_04.txt", old, new)
    assert "--force" in refusal(lab)
    assert_refused_until_forced(lab, "lab07_out_04.txt")
