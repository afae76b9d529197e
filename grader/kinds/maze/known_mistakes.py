"""The known mistakes: how diagnosis words each one, and how the audit imitates it.

A summary says what the output shows. An output never proves a cause, so advice states the lab's rule, or
says what to check.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise, permutations

from grader.kinds.maze.direction_orders import moves_along
from grader.kinds.maze.formats import FIRST_HEADING, NO_SOLUTION, SOLUTION_HEADING, draw, write_answer
from grader.kinds.maze.model import DEAD_END, EXIT, MOVE_NAMES, OPEN, ORDER, WALL, Maze, Shape, follow, solve
from grader.model.results import Mistake
from grader.model.value import Value

# From a maze and its right answer, what a program with the mistake writes.
Imitation = Callable[[Maze, Maze], str]
Spot = tuple[int, ...]

SIDES = ("height", "width", "layers")
WRONG_SIDE_ORDERS = list(permutations(range(3)))[1:]
_ENDLESS_STEPS = 30_000


class KnownMistake(Value, frozen=True):
    kind: str
    title: str  # for the instructor
    summary: str  # for the student
    advice: str = ""
    forms: dict[str, Imitation] = {}  # noqa: RUF012 - msgspec copies it

    def found(
        self, detail: str = "", advice: str = "", spot: Spot = (), mixups: Iterable[tuple[str, str]] = ()
    ) -> Mistake:
        return Mistake(self.kind, self.summary, detail, advice or self.advice, None, spot, tuple(mixups))

    def is_among(self, mistakes: Iterable[Mistake]) -> bool:
        return any(mistake.summary == self.summary for mistake in mistakes)


def in_first_maze(shape: Shape, cell: int) -> Spot:
    return 0, *shape.locate(cell)


def in_solution(shape: Shape, cell: int) -> Spot:
    return 1, *shape.locate(cell)


def _marks(old: str, new: str) -> Imitation:
    table = str.maketrans(old, new)

    def imitate(maze: Maze, right: Maze) -> str:
        answer = write_answer(maze, right)
        return answer.replace(draw(right), draw(Maze(maze.shape, right.cells.translate(table))))

    return imitate


def _text(old: str, new: str) -> Imitation:
    return lambda maze, right: write_answer(maze, right).replace(old, new)


def _sides(order: tuple[int, ...]) -> Imitation:
    def imitate(maze: Maze, right: Maze) -> str:
        misread = Maze(Shape(*(maze.shape.sides[side] for side in order)), maze.cells)
        return write_answer(misread, solve(misread))

    return imitate


def _without(move: str) -> Imitation:
    return lambda maze, right: write_answer(maze, solve(maze, ORDER.replace(move, "")))


def _on_arrival(maze: Maze, right: Maze) -> str:
    path = follow(right)
    return write_answer(maze, right.edited(dict(zip(path[1:-1], moves_along(maze, path), strict=False))))


def _through_walls(maze: Maze, right: Maze) -> str:
    marks = solve(Maze(maze.shape, OPEN * maze.shape.size)).cells
    return write_answer(maze, maze.edited({cell: mark for cell, mark in enumerate(marks) if mark != OPEN}))


def reentering_never_ends(maze: Maze) -> bool:
    """Whether a search that forgets its dead ends takes hopelessly many steps."""
    trail, on_trail = [(0, maze.shape.neighbours(0))], {0}
    for _ in range(_ENDLESS_STEPS):
        if not trail or trail[-1][0] == maze.shape.size - 1:
            return False
        here, untried = trail[-1]
        there = next((cell for _, cell in untried if maze.cells[cell] == OPEN and cell not in on_trail), None)
        if there is None:
            on_trail.remove(here)
            trail.pop()
        else:
            on_trail.add(there)
            trail.append((there, maze.shape.neighbours(there)))
    return True


WRONG_ORDER = KnownMistake(  # its 719 forms come from `direction_orders`, without a search each
    "direction_order",
    "wrong direction order",
    "You reach the exit, but your search tries the six directions in another order.",
)
UNMARKED_DEAD_ENDS = KnownMistake(
    "visited_marks",
    "dead ends not marked",
    "Your output marks no dead ends.",
    f"Check that a cell stays VISITED when all six directions fail, and that it is printed as {DEAD_END}.",
    {"printed as _": _marks(DEAD_END, OPEN)},
)
SOME_DEAD_ENDS_MISSING = KnownMistake(
    "visited_marks",
    "some dead ends missing",
    f"Some of the dead ends that the lab's search enters have no {DEAD_END} in your output.",
    "Either your search never goes there (check the bounds tests), or it does not always leave a mark.",
)
SEARCHES_ON = KnownMistake(
    "visited_marks",
    "cells beyond the search marked",
    f"Cells that the lab's search never enters have a {DEAD_END} in your output.",
    f"Check that the search stops as soon as one direction succeeds, and that only cells that it entered are "
    f"printed as {DEAD_END}.",
    {"every open cell starred": _marks(OPEN, DEAD_END)},
)
MISMARKED_DEAD_ENDS = KnownMistake(
    "visited_marks",
    "dead ends wrongly marked",
    "The marks off the path are wrong.",
    f"{DEAD_END} is for the cells that the search entered and left again, and {OPEN} for those that it never "
    "entered.",
    {"printed as walls": _marks(DEAD_END, WALL), "left with an arrow": _marks(DEAD_END, "I")},
)
REENTERS_DEAD_ENDS = KnownMistake(
    "visited_marks",
    "dead ends entered again and again",
    "Your search finishes a maze without loops, but runs out of time on this one, which has many.",
    "Check that it cannot enter a dead end twice: a dead end stays VISITED, and only OPEN cells are entered.",
    {"": lambda maze, right: "" if reentering_never_ends(maze) else write_answer(maze, right)},
)
WRONG_MARKS = KnownMistake(
    "path_marks",
    "wrong characters",
    "Cells are printed with the wrong characters.",
    f"Each path cell shows the move that leaves it ({' '.join(ORDER)}); the exit is {EXIT}, open cells "
    f"{OPEN} and walls {WALL}.",
    {
        **{f"{a} and {b} swapped": _marks(a + b, b + a) for a, b in ("LR", "UD", "OI")},
        **{f"{a} printed as {b}": _marks(a, b) for a, b in pairwise(ORDER + ORDER[0])},
        "digits, as in an earlier term": _marks(ORDER + "E", "2222223"),
        "no E": _marks("E", OPEN),
        "the move that enters a cell": _on_arrival,
    },
)
WRONG_HEADINGS = KnownMistake(
    "headings",
    "wrong fixed text",
    "The text around the mazes is not the expected one.",
    "Letter case and punctuation count; spacing does not.",
    {
        "first heading": _text(FIRST_HEADING, "Maze:"),
        "solution heading": _text(SOLUTION_HEADING, "Solved:"),
        "layers from 0": lambda maze, right: write_answer(maze, right).replace(
            draw(maze), draw(maze, first_layer=0)
        ),
    },
)
WRONG_UNSOLVABLE_TEXT = KnownMistake(
    "headings",
    "wrong unsolvable message",
    f'You are right that there is no solution, but the words for that are "{NO_SOLUTION}".',
    "They come right after the first maze. Letter case and punctuation count.",
    {"": _text(NO_SOLUTION, "No solution.")},
)
WRONG_SIDES = KnownMistake(
    "maze_misread",
    "sizes read in the wrong order",
    "The three sizes are used in the wrong order.",
    "The first line holds height, width and layers, in that order.",
    {", ".join(SIDES[side] for side in order): _sides(order) for order in WRONG_SIDE_ORDERS},
)
MISREAD = KnownMistake(
    "maze_misread",
    "maze misread",
    "The first maze that you print is not the maze in the input file.",
    "Check the reading (ints, layer by layer, row by row, with blank lines between), then the indexes and "
    "the loops that print.",
    {"back to front": lambda maze, right: write_answer(Maze(maze.shape, maze.cells[::-1]), right)},
)
PRINTED_AFTER_SOLVING = KnownMistake(
    "printed_after_solving",
    "solved maze printed twice",
    "The first maze is printed after the search has marked it.",
    "The first maze is the text that toString() gives before find_maze_path() has run.",
    {"": lambda maze, right: write_answer(right, right)},
)
ILLEGAL_PATH = KnownMistake(
    "illegal_path",
    "illegal path",
    "Your path cannot be walked from the start to the exit.",
    "A path moves one step at a time, into open cells only, and stops at the last cell of the last layer.",
    {"through walls": _through_walls},
)
GIVES_UP = KnownMistake(
    "wrong_verdict",
    "no solution claimed for a solvable maze",
    "You report that there is no solution, but there is one.",
    "",  # `experiments.narrowed_denial` finds out what to check
    {f"never tries {name}": _without(move) for move, name in MOVE_NAMES.items()},
)
MISSING_MOVE = KnownMistake(  # imitated by the forms above
    "missing_direction",
    "a direction never tried",
    "Your path is legal, but the search leaves out a direction.",
)
MISSES_UNSOLVABLE = KnownMistake(
    "wrong_verdict",
    "unsolvable maze not reported",
    "This maze has no solution, but your output does not say just that.",
    f'"{NO_SOLUTION}" takes the place of the solution. Check what the search returns here, and what is done '
    "with that result.",
    {"": lambda maze, right: f"{FIRST_HEADING}\n{draw(maze)}\n{SOLUTION_HEADING}\n{draw(right)}"},
)
BOTH_VERDICTS = KnownMistake(
    "wrong_verdict",
    "both verdicts",
    "The output gives two different answers.",
    f'It should hold either one solution or "{NO_SOLUTION}".',
    {"": lambda maze, right: write_answer(maze, right) + NO_SOLUTION * right.solved},
)
REVERSED_VERDICTS = KnownMistake(
    "wrong_verdict",
    "verdicts reversed",
    "You report no solution for each maze that has one, and draw a solution for each maze that has none.",
    "Check what the search returns, and the condition that tests it.",
)
NO_FIRST_MAZE = KnownMistake("missing_maze", "no first maze", "The maze is not printed before it is solved.")
NO_SECOND_MAZE = KnownMistake(
    "missing_maze",
    "no second maze",
    "No solved maze follows the first one.",
    f'If there is a path, "{SOLUTION_HEADING}" and the solved maze come next.',
)
NO_PATH = KnownMistake(
    "missing_maze",
    "no path drawn",
    "The second maze is the same as the first: it shows no path.",
    "Check that its text is made after the search, from the same maze, and that the search leaves its marks.",
)
NEVER_SOLVES = KnownMistake(
    "wrong_verdict",
    "never draws a solution",
    "Your program draws no solution even for the easiest new mazes, so this one right answer earns nothing.",
)
HARD_CODED = KnownMistake(
    "hard_coded",
    "hard-coded answers",
    "The program replays a stored answer instead of solving the maze that it is given.",
    "Each test also runs slightly changed copies of its maze, and one of them has to come out right.",
)

CATALOGUE = [value for value in list(globals().values()) if isinstance(value, KnownMistake)]
