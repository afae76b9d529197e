"""The largest mazes that the grader promises to handle, written without the grader's help."""

import random
from pathlib import Path

from bench.ours import Grader

SIDE = 100
SHAPE = f"{SIDE}x{SIDE}x{SIDE}"
LARGE_ROW = "04"
WALLS = 0.3  # few enough that most of the maze can be reached


def write_maze(path: Path, walls: float) -> Path:
    """A random maze in which the share `walls` is blocked, apart from one way to the exit."""
    dice = random.Random(0)
    steps = dice.sample([0, 1, 2] * (SIDE - 1), 3 * (SIDE - 1))
    way = {tuple(steps[:taken].count(axis) for axis in range(3)) for taken in range(len(steps) + 1)}
    with path.open("w") as file:
        file.write(f"{SIDE} {SIDE} {SIDE}")
        for layer in range(SIDE):
            file.write("\n")
            for row in range(SIDE):
                blocked = (dice.random() < walls and (layer, row, col) not in way for col in range(SIDE))
                file.write("\n" + " ".join("01"[cell] for cell in blocked))
    return path


def large_lab(grader: Grader) -> Path:
    """The lab, with one fixture replaced by a large maze."""
    lab = grader.init()
    write_maze(lab / "fixtures" / f"lab07_in_{LARGE_ROW}.txt", WALLS)
    grader("expected", "--lab", lab)
    return lab
