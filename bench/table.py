"""The figures as rows of a Markdown table, each judged against its target."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from bench import ROOT
from bench.peers import CHECK50_VERSION
from bench.timing import cores, run

HEADER = "| Work | Measured | Target | Result |\n|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    work: str
    value: float | None  # None: it could not be measured here
    unit: str = " s"
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        target = result = ""
        if self.at_most is not None:
            target = f"at most {self.at_most:g}{self.unit}"
        if self.at_least is not None:
            target = f"at least {self.at_least:g}{self.unit}"
        measured = "not measured"
        if self.value is not None:
            measured = f"{self.value:.{0 if self.value >= 100 else 2}f}{self.unit}"
            met = (self.at_least or 0) <= self.value <= (self.value if self.at_most is None else self.at_most)
            result = target and ("met" if met else "**missed**")
        detail = self.detail and f" ({self.detail})"
        return f"| {self.work} | {measured}{detail} | {target} | {result} |"


def machine(repeats: int) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    compiler = run(["g++", "-dumpfullversion"], ROOT).output.strip()
    valgrind = run(["sh", "-c", "valgrind --version || echo no valgrind"], ROOT).output.strip()
    return (
        f"{model[1] if model else platform.machine()}, cores used: {cores()}, {gigabytes:.0f} GB, "
        f"load {os.getloadavg()[0]:.1f} at the start; Linux {platform.release()}, "
        f"Python {platform.python_version()}, g++ {compiler}, {valgrind}, check50 {CHECK50_VERSION}. "
        f"Times are wall-clock medians; repeats: {repeats}."
    )
