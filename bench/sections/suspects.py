"""How often `check` points at the faulty line, and how long the search takes.

The programs in bench/mistakes/ were written and labelled by a model that had not seen the grader.
"""

import json
import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from bench import ROOT
from bench.ours import Grader
from bench.sections import Plan
from bench.table import Row

_SET = ROOT / "bench" / "mistakes"


def measure(plan: Plan) -> Iterator[Row]:
    grader = Grader(plan.work)
    silent = grader.init()
    settings = silent / "lab.toml"
    settings.write_text(settings.read_text().replace('hints = "line"', 'hints = "none"'))

    def check(folder: Path, *options: str | Path) -> tuple[float, list[dict[str, Any]]]:
        done = grader("check", folder, "--json", *options, accept=(0, 1))
        return done.seconds, json.loads(done.output)["submissions"][0]["suspects"]

    solutions = sorted((_SET / "solutions").iterdir())
    accused = sum(bool(check(solution)[1]) for solution in solutions)
    hits, seconds = [], []
    for program in tomllib.loads((_SET / "mistakes.toml").read_text())["program"][: plan.size]:
        folder = _written(program, plan.work)
        check(folder, "--lab", silent)  # the score is then in the cache
        start_up, _ = check(folder, "--lab", silent)
        total, suspects = check(folder)
        seconds.append(total - start_up)
        hits.append([s["file"] == program["file"] and s["line"] in program["lines"] for s in suspects])

    def share(work: str, count: int, at_most: float | None = None, at_least: float | None = None) -> Row:
        return Row(work, 100 * count / len(hits), "%", at_most, at_least, f"{count} of {len(hits)}")

    yield share("The first suspect is the true line", sum(h[:1] == [True] for h in hits), at_least=75)
    yield share("One of the suspects is the true line", sum(map(any, hits)), at_least=85)
    yield share("All of the suspects are wrong lines", sum(bool(h) and not any(h) for h in hits), at_most=5)
    yield Row("Correct programs with a suspect", accused, "", at_most=0, detail=f"of {len(solutions)}")
    yield Row("The search for suspects", median(seconds), at_most=1.5, detail=f"longest {max(seconds):.1f} s")


def _written(program: dict[str, Any], work: Path) -> Path:
    folder = Path(shutil.copytree(_SET / "solutions" / program["solution"], work / program["name"]))
    text = (folder / program["file"]).read_bytes().decode()
    for old, new in program["edits"]:
        text = text.replace(old, new)
    (folder / program["file"]).write_bytes(text.encode())
    return folder
