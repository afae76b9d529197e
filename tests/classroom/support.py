"""Classes that are graded once, for tests to copy and change."""

import contextlib
import functools
import importlib
import io
import shutil

from grader.cli.arguments import make_parser
from grader.support.errors import InputError
from tests.downloads import write_folder
from tests.support import ROOT, SAMPLES, flat, grader, results

SUMS = ROOT / "tests/release/lines"  # a lab of two tests, worth 4 and 6, that is quick to grade
RIGHT, HALF = ((SUMS / f"class/{name}/solver.py").read_text() for name in ("dee", "eli"))
WRONG = "print('Hello')\n"
HEADER = "student,row,points,comment\n"


class Term:
    def __init__(self, folder):
        self.folder, self.out, self.marks = folder, folder / "results", folder / "results/adjustments.csv"

    def grade(self, *arguments, status=0):
        return self.run("grade", *arguments, status=status)

    def run(self, *arguments, status=0):
        """`grader` within this process, which saves starting Python."""
        parsed = make_parser().parse_args(list(map(str, arguments)))
        module, _, function = parsed.run.partition(":")
        said = io.StringIO()
        with (
            contextlib.chdir(self.folder),
            contextlib.redirect_stdout(said),
            contextlib.redirect_stderr(said),
        ):
            try:
                ended = getattr(importlib.import_module(f"grader.cli.{module}"), function)(parsed)
            except InputError as error:
                ended = 2
                said.write(str(error))
        assert ended == status, said.getvalue()
        return flat(said.getvalue())

    def refuses(self, *arguments):
        before = self.files()
        said = self.grade(*arguments, status=2)
        assert self.files() == before
        return said

    def files(self):
        found = (path for path in self.folder.rglob("*") if path.is_file() and ".state" not in path.parts)
        return {path: path.read_bytes() for path in found}

    def hand_in(self, folder, **programs):
        write_folder(self.folder / folder, {f"{name}/solver.py": text for name, text in programs.items()})

    def scores(self):
        return {name: entry["score"] for name, entry in results(self.out).items()}

    def download(self, name, files):
        write_folder(self.folder / name, files)
        return self.grade(name)

    def state(self, student):
        """The score, and the reasons for manual review."""
        entry = results(self.out)[student]
        return entry["score"], " ".join(question["reason"] for question in entry["needs_person"])

    def held(self):
        return {
            (name, q["row"]) for name, s in results(self.out).items() for q in s["needs_person"] if q["held"]
        }


@functools.cache
def graded_samples(base):
    """A folder with the samples in `class/`, and their `results/`."""
    folder = base / "graded_samples"
    shutil.copytree(SAMPLES, folder / "class")
    shutil.copytree(SAMPLES / "correct_python", folder / "class/007")
    shutil.copytree(SAMPLES / "leak", folder / "class/=José")
    assert grader("grade", "class", cwd=folder).returncode == 0
    return folder
