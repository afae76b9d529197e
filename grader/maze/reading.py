"""What one output shows, taken alone. Claims about the search order need all rows: see `diagnose`."""

import re

from grader.diff import common_length, squeeze
from grader.maze import catalogue as known
from grader.maze.drawing import Section, parse
from grader.maze.formats import FIRST_HEADING, LAYER_HEADING, NO_SOLUTION, SOLUTION_HEADING, draw
from grader.maze.marks import intended_path, substitutions, usual_symbols, where_it_breaks, wrong_path_marks
from grader.maze.model import DEAD_END, EXIT, OPEN, ORDER, WALL, Maze, Shape
from grader.results import Mistake
from grader.text import excerpt

DENIAL = re.compile(
    r"\bno\b|not?\s*(solution|path|solvable)|\bnot\b|n't|cannot|unsolv|impossible", re.IGNORECASE
)


class Reading:
    def __init__(self, maze: Maze, right: Maze, output: str) -> None:
        self.maze, self.right = maze, right
        self.mistakes: list[Mistake] = []
        self.drawn: Maze | None = None  # the solved maze, with open cells and walls in the lab's characters
        self.path: list[int] | None = None
        self.complete = False  # it gets as far as an answer
        sections = parse(output, maze.shape)
        mazes = [section for section in sections if section.layers]
        closing = sections[-1].text if sections and not sections[-1].layers else []
        if mazes and (omitted := self._omitted_mark(mazes, output)):
            self.mistakes, self.complete = [omitted], True
        elif mazes:
            self._read(mazes, closing)

    def _omitted_mark(self, mazes: list[Section], output: str) -> Mistake | None:
        """One kind of cell printed as a space or not at all, which leaves no grid to read."""
        shape = self.maze.shape
        if all(section.as_maze(shape) for section in mazes):
            return None
        for mark in sorted(set(self.maze.cells + self.right.cells * self.right.solved)):
            first, second = (draw(Maze(shape, m.cells.replace(mark, " "))) for m in (self.maze, self.right))
            if all(squeeze(text) in squeeze(output) for text in (first, second)[: 1 + self.right.solved]):
                mistake = known.MISMARKED_DEAD_ENDS if mark == DEAD_END else known.WRONG_MARKS
                return mistake.seen(f"Where {mark} belongs, you print a space or nothing.")
        return None

    def _read(self, mazes: list[Section], closing: list[str]) -> None:
        shape = self.maze.shape
        first, second = mazes[0], mazes[1] if len(mazes) > 1 else None
        later = [line for section in mazes[1:] for line in section.text] + closing
        denies = any(DENIAL.search(line) for line in later)
        self.complete = denies or (second is not None and len(second.cells) >= len(first.cells))
        if (
            not self.complete
            and squeeze(SOLUTION_HEADING) in squeeze("".join(first.text))
            and EXIT in first.cells
        ):
            self.mistakes.append(Mistake("unknown", "The maze is not printed before it is solved."))
            return
        self._check_headings(first, second, closing, denies)
        echo = first.as_maze(shape)
        if echo is None:
            if self.complete or len(first.cells) >= shape.size:
                self.mistakes.append(_misshapen(first, shape))
            return
        drawn = second.as_maze(shape) if second else None
        if (symbols := self._check_echo(echo, drawn)) is None:
            return
        if drawn:
            self.drawn = Maze(shape, drawn.cells.translate({ord(seen): own for own, seen in symbols.items()}))
        has_path = self.drawn is not None and (self.drawn.solved or self.drawn.cells[0] in ORDER)
        if denies and self.right.solved:
            self.mistakes.append(
                (
                    known.BOTH_VERDICTS if has_path and self.drawn and self.drawn.solved else known.GIVES_UP
                ).seen()
            )
            self.drawn = None
        elif self.right.solved and self.drawn:
            self._check_path(self.drawn)
            if any(other.cells != self.drawn.cells and EXIT in other.cells for other in mazes[2:]):
                self.mistakes.append(known.BOTH_VERDICTS.seen())
        elif self.drawn and has_path and not denies and self._ends_a_path(self.drawn):
            self.mistakes.append(known.ILLEGAL_PATH.seen(where_it_breaks(self.maze, self.drawn)))
        elif not self.right.solved and (
            second or not closing or (not denies and _is(SOLUTION_HEADING, closing))
        ):
            self.mistakes.append(known.MISSES_UNSOLVABLE.seen())

    @staticmethod
    def _ends_a_path(drawn: Maze) -> bool:
        return drawn.cells[0] in ORDER and EXIT in drawn.cells

    def _check_headings(
        self, first: Section, second: Section | None, closing: list[str], denies: bool
    ) -> None:
        checks = (
            []
            if squeeze("".join(first.text)).endswith(squeeze(FIRST_HEADING))
            else [(FIRST_HEADING, first.text[-1:])]
        )
        for section in filter(None, (first, second)):
            numbered = enumerate(section.layers, 1)
            checks += [(LAYER_HEADING.format(n), [layer.heading]) for n, layer in numbered]
        if second and not any(map(DENIAL.search, second.text)):
            checks.append((SOLUTION_HEADING, second.text))
        elif second or denies or (closing and not self.right.solved and not _is(SOLUTION_HEADING, closing)):
            said = second.text if second else closing
            checks.append(
                (
                    NO_SOLUTION,
                    [NO_SOLUTION] if squeeze("".join(said)).startswith(squeeze(NO_SOLUTION)) else said,
                )
            )
        for wanted, lines in checks:
            if not _is(wanted, lines):
                found = f'"{excerpt(" ".join(lines), 50)}"' if any(lines) else "nothing"
                self.mistakes.append(
                    known.WRONG_HEADINGS.seen(f'Where "{wanted}" belongs, you print {found}.')
                )
                return

    def _check_echo(self, echo: Maze, drawn: Maze | None) -> dict[str, str] | None:
        """The characters that stand for open cells and walls; None if it is another maze altogether."""
        maze, plain = self.maze, {OPEN: OPEN, WALL: WALL}
        if echo == maze:
            return plain
        symbols = usual_symbols(maze, echo)
        expected = maze.cells.translate({ord(own): seen for own, seen in symbols.items()})
        odd = [cell for cell, (a, b) in enumerate(zip(expected, echo.cells, strict=True)) if a != b]
        walls = [cell == WALL for cell in maze.cells] == [
            mark == symbols.get(WALL, WALL) for mark in echo.cells
        ]
        marked = echo.cells[0] in ORDER + DEAD_END or (echo == drawn and len(odd) > 2)
        if (
            walls
            and marked
            and len(set(echo.cells) - {WALL, OPEN})
            and (drawn or not self.right.solved)
            and (odd or echo == self.right)
        ):
            self.mistakes.append(known.PRINTED_AFTER_SOLVING.seen())
            return plain
        inverted = symbols == {OPEN: WALL, WALL: OPEN} and not (drawn and drawn.cells[0] in ORDER)
        if (
            len(set(symbols.values())) == len(symbols)
            and not inverted
            and set(odd) <= {0, maze.shape.size - 1}
            and walls
        ):
            early = [
                f"The first maze already shows {excerpt(echo.cells[cell])} at {maze.shape.describe(cell)}."
                for cell in odd
            ]
            self.mistakes.append(known.WRONG_MARKS.seen(early[0] if early else substitutions(symbols)))
            return symbols
        if inverted and not odd:
            self.mistakes.append(
                known.MISREAD.seen("Open cells and walls are swapped.", "0 is open and 1 is blocked.")
            )
        else:
            cell = common_length(maze.cells, echo.cells)
            self.mistakes.append(known.MISREAD.seen(f"It first differs at {maze.shape.describe(cell)}."))
        return None

    def _check_path(self, drawn: Maze) -> None:
        self.path = intended_path(self.maze, drawn, self.right)
        if self.path:
            if detail := wrong_path_marks(self.maze, drawn, self.path):
                self.mistakes.append(known.WRONG_MARKS.seen(detail))
        elif drawn.cells[0] in ORDER:
            self.mistakes.append(known.ILLEGAL_PATH.seen(where_it_breaks(self.maze, drawn)))
        elif drawn == self.maze:
            advice = "Call find_maze_path() before the second toString(), on the same maze object."
            self.mistakes.append(Mistake("unknown", "The second maze shows no path at all.", advice=advice))


def _is(wanted: str, lines: list[str]) -> bool:
    return squeeze("".join(lines)) == squeeze(wanted)


def _misshapen(section: Section, shape: Shape) -> Mistake:
    rows = section.layers[0].rows
    sides = (len(rows), len(rows[0]), len(section.layers))
    detail = f"You draw it {'x'.join(map(str, sides))} (height x width x layers); it is {shape}."
    swapped = sides != shape.sides and sorted(sides) == sorted(shape.sides)
    return (
        known.WRONG_SIDES.seen(detail)
        if swapped
        else known.MISREAD.seen(detail if sides != shape.sides else "")
    )
