"""One module for each section of the benchmark. Its `measure(plan)` yields rows of the table."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SEED = 1


@dataclass(frozen=True)
class Plan:
    work: Path  # an empty folder, deleted afterwards
    size: int
    repeats: int
    sample: int

    def median(self, measure: Callable[[], float]) -> float:
        return statistics.median(measure() for _ in range(self.repeats))
