"""The benchmark's class is fair: repeatable, varied, and faulty in the right measure."""

import re
import subprocess
from collections import Counter

import pytest

from bench.students import FAULTS, HEADER_ONLY, TIME_OUT, generate
from bench.table import Row


@pytest.fixture(scope="module")
def students():
    return generate(150, seed=1)


def test_a_seed_always_gives_the_same_class(students):
    assert generate(30, seed=1) == students[:30]


def test_no_two_source_files_are_alike_after_preprocessing(students, tmp_path):
    for student in students[:40] + generate(20, seed=2):
        for file in student.write(tmp_path).iterdir():
            # Without the standard headers, which leaves only the student's own code to differ.
            file.write_text(re.sub(r"#include <.*", "", file.read_text()))
    units = [
        b"".join(subprocess.check_output(["g++", "-E", "-P", source]).split())
        for source in tmp_path.glob("*/*.cpp")
    ]
    assert len(set(units)) == len(units) > 60


def test_a_third_have_a_fault_and_none_waits_for_a_timeout(students):
    faults = Counter(student.fault for student in students if student.fault)
    assert faults.total() == len(students) // 3
    assert set(faults) == set(FAULTS)
    assert not any(s.origin in TIME_OUT or s.origin.startswith(("tamper", "clean")) for s in students)


def test_the_layouts_vary(students):
    correct = [student for student in students if not student.fault]
    assert 0.25 < sum(student.origin in HEADER_ONLY for student in correct) / len(correct) < 0.42
    assert {sum(name.endswith(".cpp") for name in student.files) for student in correct} == {1, 2, 3}
    sources = [text for student in correct for name, text in student.files.items() if name.endswith(".cpp")]
    assert {re.search(r"#include (.)", text)[1] for text in sources} == {"<", '"'}
    assert 0.5 < sum("crtdbg" in text for text in sources) / len(correct) < 0.8


@pytest.mark.parametrize(
    ("row", "result"),
    [
        (Row("work", 2, at_most=2), "met"),
        (Row("work", 2.1, at_most=2), "**missed**"),
        (Row("work", 2.1, at_least=2), "met"),
        (Row("work", 1.9, at_least=2), "**missed**"),
        (Row("work", None, at_least=2), ""),
        (Row("work", 1), ""),
    ],
)
def test_a_figure_is_judged_against_its_target(row, result):
    assert str(row).split("|")[-2].strip() == result
