"""A class ten times as large: time per submission, memory and the report. The large run is not repeated."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright

from bench.memory import MemoryWatch
from bench.ours import Grader
from bench.sections import SEED, Plan
from bench.students import generate, write_class
from bench.table import Row


def measure(plan: Plan) -> Iterator[Row]:
    grader = Grader(plan.work)

    def grade(size: int, out: Path) -> tuple[float, float]:
        """Milliseconds per submission, and megabytes. Both sizes are watched, so both pay for it."""
        students, watch = generate(size, SEED), MemoryWatch()
        folder = write_class(students, grader.new_path())
        # Warm, or the cost of starting would flatter the larger class.
        grader.warm_cache(plan.size)
        try:
            seconds = grader.grade(students, folder, out=out, started=watch.start)
        finally:
            watch.stop()
        return 1000 * seconds / size, watch.peak_mb

    small, large, out = 3 * plan.size, 30 * plan.size, grader.new_path()
    base = plan.median(lambda: grade(small, grader.new_path())[0])
    each, megabytes = grade(large, out)
    work, report = f"{large:,} submissions, one run", out / "report.html"
    yield Row(
        f"{work}: time for each, against that at {small}",
        each / base,
        "x",
        at_most=1.1,
        detail=f"{each:.0f} ms against {base:.0f} ms",
    )
    yield Row(f"{work}: peak memory of the grader's own processes", megabytes, " MB", at_most=300)
    seconds = _time_to_open(report, plan)
    detail = f"{report.stat().st_size / 1024:,.0f} kB" + ("; Chromium did not start" * (seconds is None))
    yield Row(f"{work}: opening the report in Chromium", seconds, at_most=1, detail=detail)


def _time_to_open(report: Path, plan: Plan) -> float | None:
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except BrowserError:
            return None

        def open_once() -> float:
            with browser.new_page() as page:
                start = time.perf_counter()
                page.goto(report.as_uri())
                page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
                return time.perf_counter() - start

        return plan.median(open_once)
