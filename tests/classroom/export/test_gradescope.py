"""The Gradescope autograder: its zip, and what it reports once it is set up."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests import downloads
from tests.support import (
    SAMPLES,
    SCORES,
    WITHOUT_LANDLOCK,
    denying,
    grader,
    needs_root,
    with_code,
)


def test_only_an_autograder_is_replaced_without_force(tmp_path):
    def export(*options):
        return grader("export", "gradescope", *options, cwd=tmp_path).returncode

    assert export() == export() == 0
    with zipfile.ZipFile(tmp_path / "autograder.zip", "a") as archive:
        archive.writestr("my notes.txt", "")
    downloads.write_zip(tmp_path / "own.zip", {"setup.sh": "", "run_autograder": ""})
    (tmp_path / "own.txt").write_text("mine")
    assert export() == export("-o", "own.zip") == export("-o", "own.txt") == 2
    assert export("--force") == 0


@needs_root
def test_a_report_without_the_setup(tmp_path):
    grader("export", "gradescope", cwd=tmp_path)
    root = tmp_path / "root"
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    report = submit(root, SAMPLES / "leak", prefix=())
    assert is_no_grade(report) and "did not finish" in report["output"]
    subprocess.run([sys.executable, "-m", "grader.classroom.export.gradescope", root], check=True)
    report = json.loads((root / "results/results.json").read_text())
    assert report["score"] == SCORES["leak"] == sum(test["score"] for test in report["tests"])


@pytest.fixture(scope="module")
def autograder():
    """Gradescope's layout, with everything readable by everyone, after setup.sh."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        grader("export", "gradescope", "-o", root / "autograder.zip")
        with zipfile.ZipFile(root / "autograder.zip") as archive:
            archive.extractall(root / "source")
        (root / "autograder.zip").unlink()
        shutil.copy(root / "source/run_autograder", root)
        subprocess.run(["bash", root / "source/setup.sh"], check=True)
        yield root


def submit(root, folder, prefix=WITHOUT_LANDLOCK):
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
    shutil.copytree(folder, root / "submission")
    subprocess.run([*prefix, "bash", root / "run_autograder"], env={"PATH": os.defpath}, cwd="/", check=True)
    return json.loads((root / "results/results.json").read_text())


def is_no_grade(report):
    (test,) = report["tests"]
    says_so = all(text.startswith("NOT GRADED") for text in (report["output"], test["name"]))
    return says_so and (test["score"], test["max_score"]) == (0, 0)


@pytest.mark.matrix
@needs_root
def test_gradescope(autograder, tmp_path):
    for name in ("correct_split", "correct_python", "leak", "does_not_compile", "wrong_order"):
        report = submit(autograder, SAMPLES / name)
        assert report["score"] == SCORES[name] == sum(test["score"] for test in report["tests"])
    assert "another order" in report["tests"][0]["output"] and report["output_format"] != "html"
    assert submit(autograder, SAMPLES / "vector", prefix=())["score"] == 44

    key, results_file = (
        autograder / "source/lab/expected/lab07_out_01.txt",
        autograder / "results/results.json",
    )
    nosy = with_code(
        tmp_path / "nosy", first=f'if (std::ifstream("{key}") || std::ofstream("{results_file}")) return 1;'
    )
    assert submit(autograder, nosy)["score"] == 56
    report = submit(autograder, with_code(tmp_path / "including", top=f'#include "{key}"'))
    assert report["score"] == 0 and "Layer" not in report["output"]

    report = submit(autograder, SAMPLES / "leak", prefix=denying("prctl:22"))
    assert is_no_grade(report) and "seccomp" in report["output"]
    shutil.rmtree(autograder / "source/venv")
    report = submit(autograder, SAMPLES / "leak")
    assert is_no_grade(report) and "did not finish" in report["output"]
