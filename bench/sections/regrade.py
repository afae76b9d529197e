"""A class graded again: unchanged, and after a change of points alone."""

import itertools
import re
from collections.abc import Iterator

from bench import BenchError
from bench.ours import Grader, read_results
from bench.sections import SEED, Plan
from bench.students import generate, write_class
from bench.table import Row


def measure(plan: Plan) -> Iterator[Row]:
    students, grader = generate(3 * plan.size, SEED), Grader(plan.work)
    folder, lab, out = write_class(students, plan.work / "class"), grader.init(), grader.new_path()
    new_points = itertools.count(11)

    def grade() -> float:
        return grader.grade(students, folder, "--lab", lab, out=out)

    def grade_with_new_points() -> float:
        points, rubric = next(new_points), lab / "lab.toml"
        rubric.write_text(re.sub(r"(?m)^points = \d+", f"points = {points}", rubric.read_text(), count=1))
        seconds = grade()
        if any(result["tests"][0]["max_points"] != points for result in read_results(out)["submissions"]):
            raise BenchError("The regrade did not take up the new points.")
        return seconds

    grade()
    work = f"Regrade of {len(students)} submissions"
    yield Row(f"{work}, unchanged", plan.median(grade), at_most=2)
    yield Row(f"{work}, after changing points", plan.median(grade_with_new_points), at_most=2)
