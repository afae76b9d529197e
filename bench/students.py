"""Generates a class from a seed: who starts from which solution, and with which fault.

The proportions are those of real submissions to the lab. They are dealt from shuffled decks, not drawn one
by one, so that a small class, or the first few of a large one, has them too.
"""

import importlib
import itertools
import random
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from bench.habits import Files, personalise, with_line_ends

corpus = importlib.import_module("tests.corpus")  # by name, as the tests are not type-checked

T = TypeVar("T")
Program = dict[str, Any]
Fault = Literal["order", "output", "memory", "compile"]

HEADER_ONLY = {"correct_header_only": 3, "direction_table": 2, "flat_stdio": 1}
STYLES = HEADER_ONLY | {"if_chain": 4, "correct_split": 3, "cell_struct": 2, "own_stack": 1, "single_file": 1}
FAULTS: dict[Fault, int] = {"order": 2, "output": 2, "memory": 1, "compile": 1}

# These would measure the time limit, not the grader.
TIME_OUT = {"dead_ends_reopened", "move_counter_never_advances", "read_loop_tests_the_wrong_stream"}

COMPILE_ERRORS = (
    (r"#include <fstream>\n", ""),
    (r"(\.|->)find_maze_path\(", r"\1findMazePath("),
    (r"(argv\[1\]\));", r"\1"),
)


@dataclass(frozen=True)
class Student:
    id: str
    origin: str  # the style or the faulty program that this one was made from
    fault: Fault | None
    files: Files

    def write(self, parent: Path) -> Path:
        folder = parent / self.id
        folder.mkdir(parents=True)
        for name, text in self.files.items():
            (folder / name).write_bytes(text.encode())
        return folder


def generate(size: int, seed: int) -> list[Student]:
    """Every third student has a fault. No two are alike, within a class or across seeds."""
    dice = random.Random(seed)
    styles, faults, faulty = _deal(STYLES, dice), _deal(FAULTS, dice), faulty_programs()
    students = []
    for index in range(size):
        fault = next(faults) if index % 3 == 2 else None
        program = dice.choice(faulty[fault]) if fault else {"style": next(styles)}
        students.append(make(program, fault, seed * 1_000_000 + index))
    return students


def write_class(students: list[Student], folder: Path) -> Path:
    for student in students:
        student.write(folder)
    return folder


def named(name: str) -> Student:
    """The student who made one particular mistake of the corpus."""
    return next(
        make(program, fault, number)
        for number, (fault, programs) in enumerate(faulty_programs().items())
        for program in programs
        if program.get("name") == name
    )


def make(program: Program, fault: Fault | None, number: int) -> Student:
    dice = random.Random(number)
    with tempfile.TemporaryDirectory() as folder:
        paths = sorted(corpus.write(program, Path(folder)).iterdir())
        files = personalise({path.name: path.read_text(encoding="utf-8") for path in paths}, number, dice)
    if fault == "compile":
        old, new = dice.choice(COMPILE_ERRORS)
        files = {name: re.sub(old, new, text) for name, text in files.items()}
    return Student(str(number), program.get("name") or program["style"], fault, with_line_ends(files, dice))


def faulty_programs() -> dict[Fault, list[Program]]:
    wrong = [program for program in corpus.programs("wrong") if program["name"] not in TIME_OUT]
    return {
        "order": [program for program in wrong if "direction_order" in program["mistakes"]],
        "output": [program for program in wrong if "direction_order" not in program["mistakes"]],
        "memory": [
            program
            for program in corpus.programs("memory")
            if program["findings"] and "tampering" not in program["findings"]
        ],
        # COMPILE_ERRORS break programs that use streams.
        "compile": [{"style": style} for style in STYLES if style != "flat_stdio"],
    }


def _deal(counts: Mapping[T, int], dice: random.Random) -> Iterator[T]:
    deck = [card for card, count in counts.items() for _ in range(count)]
    return itertools.chain.from_iterable(dice.sample(deck, len(deck)) for _ in itertools.count())
