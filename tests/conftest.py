import os
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, grader


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """One cache for the whole run, parallel workers included, and never the user's own."""
    base = tmp_path_factory.getbasetemp()
    os.environ["GRADER_CACHE"] = str(
        (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "cache"
    )
    for name in ("CXX", "GRADER_SHORTCUTS", "COLUMNS", "FORCE_COLOR"):
        os.environ.pop(name, None)
    os.environ["GRADER_EDITS"] = "off"  # the search takes seconds, so only the tests about it ask for it


@pytest.fixture
def searching(monkeypatch):
    monkeypatch.delenv("GRADER_EDITS")


@pytest.fixture(scope="session")
def course():
    folder = os.environ.get("GRADER_COURSE_FILES")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GRADER_COURSE_FILES does not name the course's own inputs and keys")
    return Path(folder)


@pytest.fixture(scope="session")
def fresh_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh") / "lab"
    assert grader("init", folder).returncode == 0
    return folder


@pytest.fixture
def lab(fresh_lab, tmp_path):
    """A copy of the lab, to edit."""
    return shutil.copytree(fresh_lab, tmp_path / "lab")


@pytest.fixture(scope="session")
def course_lab(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course_lab")
    shutil.copy(ROOT / "lab.toml", folder)
    (folder / "fixtures").mkdir()
    for maze in course.glob("lab07_in_*.txt"):
        shutil.copyfile(maze, folder / "fixtures" / maze.name)
    assert grader("expected", "--lab", folder).returncode == 0
    return folder
