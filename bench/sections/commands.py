"""The remaining commands, each on a small input and a large one. They have no targets."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench import ROOT, BenchError
from bench.mazes import SHAPE, large_lab
from bench.ours import Grader, read_results
from bench.sections import SEED, Plan
from bench.students import generate, write_class
from bench.table import Row

_GRADED = 12
# For each platform: the head of its sheet, and one student's line.
_SHEETS = {
    "canvas": (
        "Student,ID,Section,Lab 07: 3D Maze (1)\n    Points Possible,,,{most}\n",
        "Student {id},{id},1,\n",
    ),
    "moodle": (
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n",
        "Participant {id},Student {id},,{most},-,\n",
    ),
}


def measure(plan: Plan) -> Iterator[Row]:
    grader = Grader(plan.work)

    def timed(work: str, *arguments: str | Path, writes: bool = False) -> Row:
        def once() -> float:
            grader.empty_cache()
            target = [grader.new_path()] if writes else []
            # `audit` ends with 1 when it finds a gap in the fixtures.
            return grader(*arguments, *target, accept=(0, 1) if "audit" in arguments else (0,)).seconds

        return Row(work, plan.median(once))

    yield timed("`solve`, 4x4x4", "solve", ROOT / "fixtures" / "lab07_in_01.txt", writes=True)
    for which, lab in (("the lab", grader.init()), (f"with a {SHAPE} fixture", large_lab(grader))):
        yield timed(f"`init`, {which}", "--lab", lab, "init", writes=True)
        yield timed(f"`expected`, {which}", "--lab", lab, "expected")
        yield timed(f"`audit`, {which}", "--lab", lab, "audit")
        yield timed(f"`export gradescope`, {which}", "--lab", lab, "export", "gradescope", "-o", writes=True)

    students, out = generate(min(plan.size, _GRADED), SEED), grader.new_path()
    grader.grade(students, write_class(students, plan.work / "class"), out=out)
    for size in (plan.size, 30 * plan.size):
        folder = _gradebooks(read_results(out), size, grader.new_path())
        for platform in _SHEETS:
            export = ("export", platform, folder / f"{platform}.in", "--results", folder, "--provisional")
            yield timed(f"`export {platform}`, {size:,} students", *export)
            if len((folder / f"{platform}.csv").read_bytes().splitlines()) <= size:
                raise BenchError(f"`export {platform}` left students out.")


def _gradebooks(results: dict[str, Any], size: int, folder: Path) -> Path:
    """Results and sheets for `size` students. Copies of a few real results save grading them all."""
    graded, ids = results["submissions"], [str(number + 1) for number in range(size)]
    copies = [graded[index % len(graded)] | {"id": name} for index, name in enumerate(ids)]
    folder.mkdir()
    (folder / "results.json").write_text(json.dumps(results | {"submissions": copies}))
    most = graded[0]["max_score"]
    for platform, (head, line) in _SHEETS.items():
        lines = "".join(line.format(id=name, most=most) for name in ids)
        (folder / f"{platform}.in").write_text(head.format(most=most) + lines)
    return folder
