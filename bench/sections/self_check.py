"""A student's round of edit and `check`, against the compiler alone."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.habits import INTERFACE
from bench.ours import Grader
from bench.sections import SEED, Plan
from bench.students import generate
from bench.table import Row
from bench.timing import run

_CLASS_SIZE = 7  # five of them are correct
_EDITS = {"one .cpp file": "*.cpp", "one header": "*.h*"}


def measure(plan: Plan) -> Iterator[Row]:
    first, unchanged = [], []
    edits: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for student in generate(min(plan.size, _CLASS_SIZE), SEED):
        if student.fault:
            continue
        # A student's cache has seen nobody else's work.
        grader, folder = Grader(plan.work), student.write(plan.work)
        first.append(grader("check", folder).seconds)
        plain = ["g++", *sorted(path.name for path in folder.glob("*.cpp")), "-o", str(grader.new_path())]
        for turn in range(plan.repeats):
            compiler = run(plain, folder).seconds
            for what, pattern in _EDITS.items():
                if files := sorted(path for path in folder.glob(pattern) if path.name != INTERFACE):
                    _edit(files[turn % len(files)])
                    edits[what].append((grader("check", folder).seconds, compiler))
            unchanged.append(grader("check", folder).seconds)

    yield Row("`check`, first time, empty cache", median(first))
    for what, pairs in edits.items():
        checks, compiles = zip(*pairs, strict=True)
        yield Row(
            f"`check` after editing {what}, as a share of `g++ *.cpp`",
            median(ours / theirs for ours, theirs in pairs),
            "x",
            at_most=1,
            detail=f"{median(checks):.2f} s against {median(compiles):.2f} s",
        )
    yield Row("`check` with nothing changed", median(unchanged), at_most=0.3)
    grader = Grader(plan.work)
    yield Row("`--help`", plan.median(lambda: grader("--help").seconds), at_most=0.15)


def _edit(path: Path) -> None:
    """Adds code, as a comment would leave the object file as it was."""
    source = path.read_bytes()
    path.write_bytes(source + f"\nstatic int {path.stem}_{path.suffix[1:]}_{len(source)} = 1;\n".encode())
