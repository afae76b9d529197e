"""The commands that work on a lab folder, called without the cost of starting Python."""

import contextlib
import io
from subprocess import CompletedProcess

import pytest

from grader.cli.arguments import make_parser
from grader.cli.audit import audit
from grader.cli.lab import expected, init
from grader.cli.solve import solve
from grader.kinds import load_lab
from grader.support.errors import InputError
from tests.support import ROOT

COMMANDS = {function.__name__: function for function in (audit, expected, init, solve)}


def command(name, *arguments, cwd=ROOT):
    parsed = make_parser().parse_args([name, *map(str, arguments)])
    with contextlib.chdir(cwd), contextlib.redirect_stdout(io.StringIO()) as screen:
        try:
            return CompletedProcess(name, COMMANDS[name](parsed), screen.getvalue(), "")
        except InputError as error:
            return CompletedProcess(name, 2, screen.getvalue(), str(error))


def new_lab(tmp_path):
    assert command("init", tmp_path / "lab").returncode == 0
    return tmp_path / "lab"


def refusal(lab):
    """Why nothing is graded with this lab."""
    with pytest.raises(InputError) as raised:
        load_lab(lab)
    return str(raised.value)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused_until_forced(lab, name):
    before = contents(lab)
    done = command("expected", "--lab", lab)
    assert done.returncode == 2 and name in done.stderr and "--force" in done.stderr
    assert "another place" not in done.stderr
    assert contents(lab) == before
    assert command("expected", "--lab", lab, "--force").returncode == 0
    load_lab(lab)
