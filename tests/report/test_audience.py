"""Every output for students holds back what `hints` says, and staff's outputs hold back nothing."""

import json

import pytest
from msgspec.structs import replace

from grader.classroom import folder
from grader.classroom.export.gradescope.__main__ import _for_gradescope
from grader.cli import check
from grader.cli.arguments import make_parser
from grader.kinds import load_lab
from grader.pytest_plugin import rubric
from tests.report.support import RELEASED, SUSPECT, failing
from tests.support import SAMPLES, edit

FOUND = failing(suspects=(SUSPECT,))
SEEN = {"none": (False, False), "line": (True, False), "fix": (True, True)}


def seen(text):
    return SUSPECT.message in text, SUSPECT.fix in text


@pytest.fixture(params=SEEN)
def hints(request, lab):
    edit(lab / "lab.toml", 'hints = "line"', f'hints = "{request.param}"')
    return request.param


def test_check(hints, lab, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(check, "grade_submission", lambda *_, **__: FOUND)
    page = tmp_path / "page.html"
    for options in ([], ["--verbose"], ["--json", "--page", str(page)]):
        check.check(make_parser().parse_args(["check", str(SAMPLES / "leak"), "--lab", str(lab), *options]))
        assert seen(capfd.readouterr().out) == SEEN[hints]
    assert seen(page.read_text()) == SEEN[hints]


def test_grade(hints, lab, tmp_path):
    results = replace(RELEASED, submissions=(FOUND,))
    folder.publish(tmp_path, results, None, (), load_lab(lab).config, lambda _: (None, 0o666))
    assert seen((tmp_path / "feedback/ann.html").read_text()) == SEEN[hints]
    for name in ("for-staff/ann.html", "report.html", "results.json"):
        assert SUSPECT.fix in (tmp_path / name).read_text()


def test_gradescope(hints, lab):
    assert seen(json.dumps(_for_gradescope(FOUND, load_lab(lab)))) == SEEN[hints]


def test_pytest(hints, lab, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(rubric, "grade_submission", lambda *_: FOUND)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    options = [f"--submission={SAMPLES / 'leak'}", f"--submission-lab={lab}", "-k", "row_01", "-s"]
    assert pytest.main(["-p", "grader.pytest_plugin", *options]) == pytest.ExitCode.TESTS_FAILED
    assert seen(capfd.readouterr().out) == SEEN[hints]
