"""The known mistakes: how diagnosis words each one, and how the audit imitates it.

A summary says what the output shows. An output never proves a cause, so advice states the lab's rule, or
says what to check. An imitation follows the variant of the maze that it is given.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, permutations

from msgspec.structs import replace

from grader.kinds.maze.direction_orders import moves_along
from grader.kinds.maze.formats import draw, write_answer
from grader.kinds.maze.model import (
    DEAD_END,
    EXIT,
    MOVE_NAMES,
    OPEN,
    ORDER,
    WALL,
    Maze,
    Shape,
    Variant,
    follow,
    solve,
)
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
    advice: str | Callable[[Variant], str] = ""  # `advised` adds it
    forms: dict[str, Imitation] = {}  # noqa: RUF012 - msgspec copies it

    def found(
        self, detail: str = "", advice: str = "", spot: Spot = (), mixups: Iterable[tuple[str, str]] = ()
    ) -> Mistake:
        return Mistake(self.kind, self.summary, detail, advice, None, spot, tuple(mixups))

    def is_among(self, mistakes: Iterable[Mistake]) -> bool:
        return any(mistake.summary == self.summary for mistake in mistakes)


def advised(mistake: Mistake, variant: Variant) -> Mistake:
    """The mistake with the catalogue's advice, unless it has its own."""
    advice = mistake.advice or next((known.advice for known in CATALOGUE if known.is_among([mistake])), "")
    return replace(mistake, advice=advice if isinstance(advice, str) else advice(variant))


def path_rule(variant: Variant) -> str:
    moves = variant.printed(ORDER)
    if len(set(moves)) == 1:
        return f"is printed as {moves[0]}"
    named = ", ".join(f"{name} {variant.printed(move)}" for move, name in MOVE_NAMES.items())
    return f"shows the move that leaves it ({' '.join(ORDER) if moves == ORDER else named})"


def _dead_end_rule(variant: Variant) -> str:
    dead_end, free = variant.printed(DEAD_END), variant.printed(OPEN)
    if not variant.shows_dead_ends:
        return f"This lab does not show dead ends: every open cell off the path is printed as {free}."
    return (
        f"{dead_end} is for the cells that the search entered and left again, and {free} for those that it "
        "never entered."
    )


def in_first_maze(shape: Shape, cell: int) -> Spot:
    return 0, *shape.locate(cell)


def in_solution(shape: Shape, cell: int) -> Spot:
    return 1, *shape.locate(cell)


def _marks(old: str, new: str) -> Imitation:
    table = str.maketrans(old, new)

    def imitate(maze: Maze, right: Maze) -> str:
        answer = write_answer(maze, right)
        return answer.replace(draw(right), draw(right.with_cells(right.cells.translate(table))))

    return imitate


def _text(**words: str) -> Imitation:
    return lambda maze, right: write_answer(replace(maze, variant=replace(maze.variant, **words)), right)


def _always_a_solution(maze: Maze, right: Maze) -> str:
    return f"{maze.variant.before}\n{draw(maze)}\n{maze.variant.solution}\n{draw(right)}"


def _sides(order: tuple[int, ...]) -> Imitation:
    def imitate(maze: Maze, right: Maze) -> str:
        misread = Maze(Shape(*(maze.shape.sides[side] for side in order)), maze.cells, maze.variant)
        return write_answer(misread, solve(misread))

    return imitate


def _without(move: str) -> Imitation:
    return lambda maze, right: write_answer(maze, solve(maze, maze.variant.order.replace(move, "")))


def _on_arrival(maze: Maze, right: Maze) -> str:
    path = follow(right)
    return write_answer(maze, right.edited(dict(zip(path[1:-1], moves_along(maze, path), strict=False))))


def _through_walls(maze: Maze, right: Maze) -> str:
    marks = solve(maze.with_cells(OPEN * maze.shape.size)).cells
    return write_answer(maze, maze.edited({cell: mark for cell, mark in enumerate(marks) if mark != OPEN}))


def reentering_never_ends(maze: Maze) -> bool:
    """Whether a search that forgets its dead ends takes hopelessly many steps."""

    def sides(cell: int) -> Iterator[int]:
        inside = dict(maze.shape.neighbours(cell))
        return (inside[move] for move in maze.variant.order if move in inside)

    trail, on_trail = [(0, sides(0))], {0}
    for _ in range(_ENDLESS_STEPS):
        if not trail or trail[-1][0] == maze.shape.size - 1:
            return False
        here, untried = trail[-1]
        there = next((cell for cell in untried if maze.cells[cell] == OPEN and cell not in on_trail), None)
        if there is None:
            on_trail.remove(here)
            trail.pop()
        else:
            on_trail.add(there)
            trail.append((there, sides(there)))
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
    lambda variant: (
        "Check that a cell stays VISITED when all six directions fail, and that it is printed as "
        f"{variant.printed(DEAD_END)}."
    ),
    {"printed as _": _marks(DEAD_END, OPEN)},
)
SOME_DEAD_ENDS_MISSING = KnownMistake(
    "visited_marks",
    "some dead ends missing",
    "Some of the dead ends that the lab's search enters are not marked in your output.",
    "Either your search never goes there (check the bounds tests), or it does not always leave a mark.",
)
SEARCHES_ON = KnownMistake(
    "visited_marks",
    "cells beyond the search marked",
    "Cells that the lab's search never enters are marked as dead ends in your output.",
    lambda variant: (
        "Check that the search stops as soon as one direction succeeds, and that only cells that it entered "
        f"are printed as {variant.printed(DEAD_END)}."
    ),
    {"every open cell starred": _marks(OPEN, DEAD_END)},
)
MISMARKED_DEAD_ENDS = KnownMistake(
    "visited_marks",
    "dead ends wrongly marked",
    "The marks off the path are wrong.",
    _dead_end_rule,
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
    lambda variant: (
        f"Each path cell {path_rule(variant)}; the exit is {variant.printed(EXIT)}, open cells "
        f"{variant.printed(OPEN)} and walls {variant.printed(WALL)}."
    ),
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
        "first heading": _text(before="Maze:"),
        "solution heading": _text(solution="Solved:"),
        "layers from 0": lambda maze, right: write_answer(maze, right).replace(
            draw(maze), draw(maze, first_layer=0)
        ),
    },
)
WRONG_UNSOLVABLE_TEXT = KnownMistake(
    "headings",
    "wrong unsolvable message",
    "You are right that there is no solution, but you say it in other words.",
    lambda variant: (
        f'In this lab the words for that are "{variant.unsolvable}". They come right after the first maze. '
        "Letter case and punctuation count."
    ),
    {"": _text(unsolvable="No solution.")},
)
WRONG_SIDES = KnownMistake(
    "maze_misread",
    "sizes read in the wrong order",
    "The three sizes are used in the wrong order.",
    "The first line holds height, width and layers, in that order. Check the loops that read and print, too.",
    {", ".join(SIDES[side] for side in order): _sides(order) for order in WRONG_SIDE_ORDERS},
)
MISREAD = KnownMistake(
    "maze_misread",
    "maze misread",
    "The first maze that you print is not the maze in the input file.",
    "Check the reading (ints, layer by layer, row by row, with blank lines between), then the indexes and "
    "the loops that print.",
    {"back to front": lambda maze, right: write_answer(maze.with_cells(maze.cells[::-1]), right)},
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
    lambda variant: (
        f'"{variant.unsolvable}" takes the place of the solution. Check what the search returns here, and '
        "what is done with that result."
    ),
    {"": _always_a_solution},
)
BOTH_VERDICTS = KnownMistake(
    "wrong_verdict",
    "both verdicts",
    "The output gives two different answers.",
    lambda variant: f'It should hold either one solution or "{variant.unsolvable}".',
    {"": lambda maze, right: write_answer(maze, right) + maze.variant.unsolvable * right.solved},
)
REVERSED_VERDICTS = KnownMistake(
    "wrong_verdict",
    "verdicts reversed",
    "You report no solution for each maze that has one, and draw a solution for each maze that has none.",
    "Check what the search returns, and the condition that tests it.",
)
NO_FIRST_MAZE = KnownMistake("missing_maze", "no first maze", "Your output does not show the unsolved maze.")
NO_SECOND_MAZE = KnownMistake(
    "missing_maze",
    "no second maze",
    "No solved maze follows the first one.",
    lambda variant: f'If there is a path, "{variant.solution}" and the solved maze come next.',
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
