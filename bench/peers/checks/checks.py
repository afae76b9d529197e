# mypy: disable-error-code="import-not-found, untyped-decorator"
"""The lab as check50 checks. Only check50 imports this file, in its own environment."""

import os
import shlex
from pathlib import Path

import check50
import check50.c

LAB = Path(os.environ["BENCH_LAB"])


@check50.check()
def compiles() -> None:
    """compiles"""
    sources = sorted(path.name for path in Path().glob("*.cpp"))
    check50.c.compile(*sources, exe_name="maze", cc="g++", std="c++17", ggdb=False, g=True, lm=False)


def _solves(row: str) -> None:
    answer, maze = Path("out.txt"), LAB / "fixtures" / f"lab07_in_{row}.txt"
    answer.touch()
    check50.c.valgrind(f"./maze {shlex.quote(str(maze))} {answer}").exit(0, timeout=20)
    expected = LAB / "expected" / f"lab07_out_{row}.txt"
    if b"".join(answer.read_bytes().split()) != b"".join(expected.read_bytes().split()):
        raise check50.Failure("the output is not the expected one")


@check50.check(compiles)
def maze_01() -> None:
    """solves maze 01"""
    _solves("01")


@check50.check(compiles)
def maze_02() -> None:
    """solves maze 02"""
    _solves("02")


@check50.check(compiles)
def maze_03() -> None:
    """solves maze 03"""
    _solves("03")


@check50.check(compiles)
def maze_04() -> None:
    """solves maze 04"""
    _solves("04")


@check50.check(compiles)
def maze_05() -> None:
    """solves maze 05"""
    _solves("05")
