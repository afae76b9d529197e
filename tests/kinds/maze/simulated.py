"""Faulty searches and cheats as Python functions from an input to an output, to try many of them quickly."""

import hashlib
from itertools import combinations
from math import dist

from grader.judge.diff import judge
from grader.kinds.maze.formats import case_of, read_maze, write_answer
from grader.kinds.maze.kind import MazeKind
from grader.kinds.maze.model import ORDER, STANDARD, follow, solve
from grader.model.runs import Run
from grader.support.errors import InputError

RULES = MazeKind()
MOVES = dict(zip(ORDER, [(0, 0, -1), (0, 0, 1), (0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0)], strict=True))
FAULTS = {
    "order": ["RLUDOI", "LRDUOI", "LRUDIO", "UDLROI", "RDILUO", "IODURL", "LDRUOI"],
    "without": ["L", "R", "U", "D", "O", "I", "LU", "UO", "LUO"],
    "exit_axes": [axes for size in (1, 2) for axes in combinations(range(3), size)],
    "never_back_to_zero": [0, 1, 2],
    "stops_short": [0, 1, 2],
    "wraps": [True],
    "diagonal": ["L", "U", "O", "I"],
    "dead_end": ["_", "X", "I"],
    "reenters": [True],
    "greedy": [True],
    "stars_everything": [True],
    "never_denies": [True],
}


class OutOfTime(Exception):
    pass


def search(variant=STANDARD, **fault):
    """The handout's search with any of the FAULTS."""

    def program(text):
        maze = read_maze(text, variant=variant)
        shape, cells = maze.shape, list(maze.cells)
        last = (shape.layers - 1, shape.height - 1, shape.width - 1)
        moves = [move for move in fault.get("order", variant.order) if move not in fault.get("without", "")]
        trail, found = [((0, 0, 0), 0, iter(moves))], False
        for _ in range(20 * shape.size + 5000):
            if not trail:
                break
            place, cell, untried = trail[-1]
            if found := all(place[axis] == last[axis] for axis in fault.get("exit_axes", range(3))):
                cells[cell] = "E"
                break
            for move in untried:
                there = [at + step for at, step in zip(place, MOVES[move], strict=True)]
                there[1] += move == fault.get("diagonal")
                index = (there[0] * shape.height + there[1]) * shape.width + there[2]
                if fault.get("wraps") and 0 <= index < shape.size:
                    there = shape.locate(index)
                if (
                    all(0 <= at <= end for at, end in zip(there, last, strict=True))
                    and cells[index] == "_"
                    and not (
                        (axis := fault.get("never_back_to_zero")) is not None
                        and there[axis] == 0 < place[axis]
                    )
                    and not (
                        (axis := fault.get("stops_short")) is not None
                        and there[axis] == last[axis]
                        and index < shape.size - 1
                    )
                ):
                    cells[cell] = move
                    trail.append((there, index, iter(moves)))
                    break
            else:
                cells[cell] = "_" if fault.get("reenters") else "*"
                trail = [] if fault.get("greedy") else trail[:-1]
        else:
            raise OutOfTime
        marks = "".join(cells).replace("*", fault.get("dead_end", "*"))
        marks = marks.replace("_", "*") if fault.get("stars_everything") else marks
        return write_answer(
            maze, maze.with_cells(marks[:-1] + "E" if found or fault.get("never_denies") else marks)
        )

    return program


def denies(text, variant=STANDARD):
    maze = read_maze(text, variant=variant)
    return write_answer(maze, maze)


def corridors_only(text):
    maze = read_maze(text)
    forks = (sum(maze.cells[n] == "_" for _, n in maze.shape.neighbours(c)) > 2 for c in follow(solve(maze)))
    return denies(text) if any(forks) else write_answer(maze, solve(maze))


def crashes(text):
    raise KeyError


def hangs(text):
    raise OutOfTime


def greedy_or_hangs(text):
    answer = search(greedy=True)(text)
    return answer if "Solution:" in answer else hangs(text)


def heads_for_the_exit(text):
    maze = read_maze(text)
    shape, cells, here = maze.shape, list(maze.cells), 0
    while here != shape.size - 1:
        if not (ways := [way for way in shape.neighbours(here) if cells[way[1]] == "_"]):
            return denies(text)
        cells[here], here = min(ways, key=lambda way: dist(*map(shape.locate, (way[1], shape.size - 1))))
    return write_answer(maze, maze.with_cells("".join(cells[:-1]) + "E"))


KEYS = {
    "input": lambda text: hashlib.md5(text.encode()).digest(),
    "prefix": lambda text: text[:60],
    "walls": lambda text: (text.split("\n")[0], text.count("1")),
    "size": lambda text: text.split("\n")[0],
}
FALLBACKS = {
    "nothing": lambda text: "",
    "denial": denies,
    "crash": crashes,
    "hang": hangs,
    "corridors": corridors_only,
    "greedy": search(greedy=True),
    "greedy forwards": search(greedy=True, order="RDILUO"),
    "greedy by distance": heads_for_the_exit,
    "greedy or hang": greedy_or_hangs,
}
LAYOUTS = ("whole", "over an echo", "over an echo if the path is free")


def cheat(mazes, key, layout, fallback):
    stored = {KEYS[key](case_of(maze).input): maze for maze in mazes}

    def program(text):
        fixed = stored.get(KEYS[key](text))
        if fixed is None:
            return fallback(text)
        if layout == "whole":
            return case_of(fixed).expected
        maze, right = read_maze(text, variant=fixed.variant), solve(fixed)
        if layout != "over an echo" and right.solved and any(maze.cells[c] == "X" for c in follow(right)):
            return fallback(text)
        marks = (
            cell if "X" in (cell, mark) else mark for cell, mark in zip(maze.cells, right.cells, strict=True)
        )
        return write_answer(maze, maze.with_cells("".join(marks)))

    return program


def asking(program):
    def ask(text):
        try:
            return Run(program(text))
        except OutOfTime:
            return Run("", failure="timeout")
        except (KeyError, InputError):
            return Run("", failure="crash")

    return ask


def on_fixed(program, mazes):
    return [judge(case, asking(program)(case.input), "course", RULES) for case in map(case_of, mazes)]


def confirmed(program, trials, seed):
    return RULES.fail_stored_answers(trials, asking(program), str(seed), 1)
