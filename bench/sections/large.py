"""The largest maze: solving it, and explaining a wrong answer to it."""

import json
from collections.abc import Iterator
from statistics import median

from bench import BenchError
from bench.mazes import LARGE_ROW, SHAPE, WALLS, large_lab, write_maze
from bench.ours import Grader
from bench.sections import Plan
from bench.students import named
from bench.table import Row


def measure(plan: Plan) -> Iterator[Row]:
    grader = Grader(plan.work)
    for kind, walls in (("random", WALLS), ("all open", 0)):
        maze, answer = write_maze(plan.work / "maze.txt", walls), grader.new_path()
        runs = [grader("solve", maze, answer) for _ in range(plan.repeats)]
        if b"\nSolution:" not in answer.read_bytes():
            raise BenchError(f"`solve` found no way through the {kind} maze.")
        work = f"`solve`, {SHAPE}, {kind}"
        yield Row(work, median(run.seconds for run in runs), at_most=3)
        yield Row(f"{work}: peak memory", max(run.peak_mb for run in runs), " MB", at_most=300)

    # This program keeps a stack of its own. A recursive one would overflow, and leave no answer to explain.
    lab, folder = large_lab(grader), named("down_before_up").write(plan.work)
    other = named("in_before_out").write(plan.work / "other")

    def check() -> float:
        grader.empty_cache()
        grader("check", other, accept=(1,))  # the compiler's one-off set-up is timed elsewhere
        done = grader("check", folder, "--lab", lab, "--page", grader.new_path(), "--json", accept=(1,))
        (submission,) = json.loads(done.output)["submissions"]
        verdict = next(test["verdict"] for test in submission["tests"] if test["id"] == LARGE_ROW)
        if verdict != "wrong_output":
            raise BenchError(f"The large maze should get a wrong answer, but the verdict is {verdict}.")
        return done.seconds

    work = f"`check --page`, wrong answer to a {SHAPE} fixture, with the build and the runs"
    yield Row(work, plan.median(check), at_most=5)
