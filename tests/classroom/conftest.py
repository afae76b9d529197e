import shutil

import pytest

from tests.classroom.support import HALF, RIGHT, SUMS, Term
from tests.downloads import write_folder


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    term = Term(tmp_path_factory.mktemp("term"))
    shutil.copytree(SUMS / "lab", term.folder / "lab")
    term.hand_in("class", ann=RIGHT, bob=HALF)
    write_folder(term.folder / "class", {"cy/note.txt": "Tomorrow."})
    term.grade("class", "--lab", "lab")
    return term.folder


@pytest.fixture
def term(first_run, tmp_path):
    return Term(shutil.copytree(first_run, tmp_path / "term"))
