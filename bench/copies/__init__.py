"""Classes in which it is known who copied from whom, and how well a ranking of pairs finds that out."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from bench import ROOT
from bench.copies.disguises import DISGUISES, disguised
from bench.habits import INTERFACE, Files
from bench.students import Student

_SOLUTIONS = sorted(
    [
        *(ROOT / "tests/corpus/styles").iterdir(),
        *(ROOT / "submissions" / name for name in ("correct_header_only", "correct_split")),
    ],
    key=lambda folder: folder.name,
)
# The method was tuned on the first half with the first seed, and on nothing else.
TUNING, HELD_OUT = _SOLUTIONS[::2], _SOLUTIONS[1::2]
TUNING_SEED, HELD_OUT_SEED = 1, 2


def read(folder: Path) -> Files:
    files = {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.rglob("*.*"))}
    return {INTERFACE: (ROOT / "grader/kinds/maze" / INTERFACE).read_text(encoding="utf-8")} | files


def with_copies(solutions: Sequence[Path], copies: int, chance: float, seed: int) -> list[Student]:
    """The solutions, and copies of each in turn. A copy has each disguise with this `chance`."""
    dice = random.Random(seed)
    students = [Student(folder.name, folder.name, None, read(folder)) for folder in solutions]
    for number in range(copies):
        source = students[number % len(solutions)]
        chosen = [name for name in DISGUISES if dice.random() < chance]
        files = disguised(source.files, chosen, dice)
        students.append(Student(f"{source.id}-{number}", source.origin, None, files))
    return students


def with_rewrites() -> list[Student]:
    """Every solution, and the copies that a model rewrote as a whole, after the method was fixed."""
    rewrites = sorted(Path(__file__).with_name("rewritten").iterdir())
    copies = [Student(f"{folder.name}-copy", folder.name, None, read(folder)) for folder in rewrites]
    return with_copies(_SOLUTIONS, 0, 0, 0) + copies


def average_precision(students: Sequence[Student], pairs: Iterable[tuple[str, str, float]]) -> float:
    """Two students with one origin are a true pair. One that is not ranked counts as 0, and a tie as lost."""
    origin = {student.id: student.origin for student in students}
    true = sum(one.origin == other.origin for i, one in enumerate(students) for other in students[:i])
    ranked = sorted((-score, origin[a] == origin[b]) for a, b, score in pairs)
    ranks = [rank for rank, (_, is_true) in enumerate(ranked, 1) if is_true]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / true
