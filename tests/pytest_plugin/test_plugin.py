"""`pytest --submission`."""

import os
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

from tests.support import SAMPLES


def run_pytest(folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    command = [sys.executable, "-m", "pytest", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_pytest_runs_each_row_as_a_test(tmp_path):
    (tmp_path / "test_other.py").write_text("def test_other(): assert False")
    done = run_pytest(tmp_path, "--submission", SAMPLES / "wrong_order", "--junitxml=report.xml")
    assert "4 failed, 5 passed" in done.stdout
    cases = {case.get("name"): case for case in ElementTree.parse(tmp_path / "report.xml").iter("testcase")}
    assert "The order L D R U O I" in cases["row_02"].find("failure").text
    assert "5 passed, 4 skipped" in run_pytest(tmp_path, "--submission", SAMPLES / "correct_python").stdout
    done = run_pytest(tmp_path, "--submission", SAMPLES / "leak", "-k", "deduction")
    assert "Memory leak" in done.stdout and "1 failed, 8 deselected" in done.stdout


def test_without_its_option_the_plugin_loads_nothing(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    ours = {name for name in sys.modules if name.startswith('grader')}\n"
        "    assert ours == {'grader', 'grader.pytest_plugin'}\n"
    )
    assert "1 passed" in run_pytest(tmp_path).stdout
