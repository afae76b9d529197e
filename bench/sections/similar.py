"""`grader similar` beside compare50, on disguised copies of independent solutions; then on a large class."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path

from bench import ROOT, copies, peers
from bench.habits import INTERFACE
from bench.memory import MemoryWatch
from bench.ours import Grader
from bench.sections import Plan
from bench.students import Student, write_class
from bench.table import Row
from bench.timing import Run, run
from grader.kinds.maze.kind import MazeKind

_CHANCES = (0.3, 0.5, 0.7, 0.9, 1.0)  # of each disguise, in one class for each


def measure(plan: Plan) -> Iterator[Row]:
    grader, python = Grader(plan.work), peers.install_compare50()
    given = {**MazeKind.handout, INTERFACE: MazeKind.provided[INTERFACE]}
    handout = Student("handout", "", None, given).write(plan.work)

    def ours(folder: Path) -> Run:
        return grader("similar", folder, "--json")

    def theirs(folder: Path, *pages: Path) -> Run:
        command = [python, ROOT / "bench/peers/compare50_rank.py", folder, handout, *pages]
        return run(command, plan.work, env={"PYTHONHASHSEED": "0"})  # or its scores vary from run to run

    def precision(title: str, classes: list[list[Student]]) -> Row:
        folders = [write_class(students, grader.new_path()) for students in classes]
        own, peer = (statistics.mean(map(_precision, classes, map(tool, folders))) for tool in (ours, theirs))
        detail = f"{own:.3f} against {peer:.3f}"
        return Row(
            f"Copies, {title}: average precision against compare50's",
            own / peer,
            "x",
            at_least=1,
            detail=detail,
        )

    for title, solutions, seed in (
        ("of the solutions used in tuning", copies.TUNING, copies.TUNING_SEED),
        ("of the other solutions", copies.HELD_OUT, copies.HELD_OUT_SEED),
    ):
        yield precision(title, [copies.with_copies(solutions, len(solutions), c, seed) for c in _CHANCES])
    yield precision("rewritten freely", [copies.with_rewrites()])

    everyone = copies.TUNING + copies.HELD_OUT
    students = copies.with_copies(everyone, max(plan.size - len(everyone), 1), 0.5, copies.HELD_OUT_SEED)
    folder = write_class(students, grader.new_path())
    turns = [(ours(folder), theirs(folder, grader.new_path()), theirs(folder)) for _ in range(plan.repeats)]
    own, peer, bare = (statistics.median(one.seconds for one in runs) for runs in zip(*turns, strict=True))
    cpu = [statistics.median(one.cpu_seconds for one in runs) for runs in zip(*turns, strict=True)]
    work = f"Copies among {len(students)} submissions: time, with the page, against compare50's"
    detail = f"{own:.1f} s against {peer:.1f} s; CPU {cpu[0]:.1f} s against {cpu[1]:.1f} s"
    yield Row(f"{work} with its pages", own / peer, "x", at_most=0.5, detail=detail)
    yield Row(f"{work} ranking alone", own / bare, "x", detail=f"{bare:.1f} s; CPU {cpu[2]:.1f} s")
    yield from _large(grader, copies.with_copies(everyone, 30 * plan.size - len(everyone), 0.5, 3))


def _precision(students: list[Student], done: Run) -> float:
    pairs = json.loads(done.output)["pairs"]
    return copies.average_precision(students, ((pair["a"], pair["b"], pair["score"]) for pair in pairs))


def _large(grader: Grader, students: list[Student]) -> Iterator[Row]:
    watch = MemoryWatch()
    try:
        done = grader("similar", write_class(students, grader.new_path()), started=watch.start)
    finally:
        watch.stop()
    work, page = f"Copies among {len(students):,} submissions, one run", grader.home / "similar.html"
    detail = f"CPU {done.cpu_seconds:.0f} s; a page of {page.stat().st_size / 1024:,.0f} kB"
    yield Row(f"{work}: time", done.seconds, at_most=60, detail=detail)
    yield Row(f"{work}: peak memory", watch.peak_mb, " MB", at_most=1024)
