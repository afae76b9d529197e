"""What one output shows, taken alone. Claims about the search need all tests: see `search`."""

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.comparison import contradicts
from grader.kinds.maze.diagnosis.drawn_path import broken_path, intended_path, wrong_path_marks
from grader.kinds.maze.diagnosis.first_maze import (
    misprinted,
    misprinted_mark,
    misshapen,
    other_marks,
    read_first_maze,
)
from grader.kinds.maze.diagnosis.headings import denies, reads_as, wrong_headings
from grader.kinds.maze.formats import draw
from grader.kinds.maze.model import DEAD_END, EXIT, OPEN, ORDER, WALL, Maze, follow, is_legal
from grader.kinds.maze.parse import Section, parse
from grader.kinds.maze.separator import separator_in, with_spaces
from grader.model.results import Mistake
from grader.support.text import excerpt, printable, squeeze


def _ends_early(drawn: Maze) -> bool:
    return drawn.cells[0] in ORDER and drawn.cells[-1] == OPEN and drawn.cells.count(EXIT) == 1


class Reading:
    def __init__(self, maze: Maze, right: Maze, output: str) -> None:
        separator = separator_in(output, maze)
        output = with_spaces(output, separator, maze)
        self.maze, self.right, self._output = maze, right, output
        self.mistakes: list[Mistake] = []
        self.drawn: Maze | None = None  # the solved maze, with open cells and walls in the lab's characters
        self.path: list[int] | None = None
        self.unclear = False  # a solution is drawn, but its letters do not lead to the exit
        sections = parse(output, maze)
        self.mazes = mazes = [section for section in sections if section.layers]
        self._closing = sections[-1].text if sections and not sections[-1].layers else []
        self.denies = denies(
            [line for section in mazes[1:] for line in section.text] + self._closing, maze.variant
        )
        # It gets as far as an answer.
        self.complete = self.denies or (len(mazes) > 1 and len(mazes[1].cells) >= len(mazes[0].cells))
        self._read_drawings()
        if separator:
            detail = f'You print "{printable(separator)}" between the cells.'
            self.mistakes.insert(0, known.WRONG_MARKS.found(detail, "Only a space goes before each cell."))

    def _read_drawings(self) -> None:
        maze, right, mazes, output = self.maze, self.right, self.mazes, self._output
        in_shape = all(section.as_maze(maze) for section in mazes[:2])
        if not in_shape and (mistake := misprinted_mark(maze, right, output)):
            self.unclear = mistake == misprinted(maze.variant, DEAD_END, "")  # it bears on the order too
            self.mistakes, self.complete = [] if self.unclear else [mistake], True
        elif not (mazes and mazes[0].as_maze(maze)) and (mistake := other_marks(maze, output)):
            self.mistakes, self.complete = [mistake], True
        elif not mazes:
            self.mistakes = [known.NO_FIRST_MAZE.found()] if self.denies else []
            self.mistakes += [known.GIVES_UP.found()] if self.denies and right.solved else []
        elif len(mazes) == 1 and self._looks_solved(mazes[0]) and not self.denies:
            self.mistakes, self.drawn = [known.NO_FIRST_MAZE.found()], mazes[0].as_maze(maze)
            self._read_answer()
        else:
            self.mistakes = wrong_headings(mazes, self._closing, maze, solvable=right.solved)
            if self._read_mazes(mazes[0], mazes[1] if len(mazes) > 1 else None):
                self._read_answer()

    def _looks_solved(self, section: Section) -> bool:
        printed = self.maze.variant.printed
        return printed(EXIT) in section.cells and section.cells[0] in printed(ORDER)

    def shows(self, model: Maze) -> bool:
        """Whether the solution is `model`, with each mark always in one character, or dead ends in none."""
        if self.drawn is None:
            return squeeze(draw(model.with_cells(model.cells.replace(DEAD_END, " ")))) in squeeze(
                self._output
            )
        pairs = set(zip(model.cells[1:-1], self.drawn.cells[1:-1], strict=True))
        hidden = any(mark in ORDER and symbol in (OPEN, WALL) for mark, symbol in pairs)
        return len(pairs) == len(dict(pairs)) and not hidden and dict(pairs).get(OPEN, OPEN) == OPEN

    def takes_path_of(self, model: Maze) -> bool:
        """As far as the variant shows a path."""
        path = follow(model)
        return self.path == path if model.variant.shows_moves else set(self.path or ()) == set(path)

    def settle(self, model: Maze | None) -> None:
        """Tells the mistakes of an unclear drawing. It `shows` the model, if there is one."""
        if self.drawn is None:
            if model := model or (self.right if self.shows(self.right) else None):
                self.drawn, self.path = model, follow(model)
                self.mistakes.append(misprinted(self.maze.variant, DEAD_END, ""))
            return
        self.path = follow(model) if model else intended_path(self.maze, self.drawn, self.right)
        if self.path:
            self.mistakes += filter(None, [wrong_path_marks(self.maze, self.drawn, self.path)])
        else:
            self.mistakes += broken_path(self.maze, self.drawn)

    def _read_mazes(self, first: Section, second: Section | None) -> bool:
        """False if the program works on another maze, in which case its answer says nothing more."""
        shape = self.maze.shape
        unsolved, drawn = first.as_maze(self.maze), second.as_maze(self.maze) if second else None
        if unsolved is None:
            if self.complete or len(first.cells) >= shape.size:
                self.mistakes.append(misshapen(first, shape))
            return False
        mistake, symbols = read_first_maze(self.maze, unsolved, drawn)
        self.mistakes += filter(None, [mistake])
        if drawn and symbols is not None:
            own = drawn.cells.translate({ord(seen): mark for mark, seen in symbols.items()})
            if set(symbols.values()) & {DEAD_END, EXIT, *ORDER}:  # that character now has two meanings
                cells = zip(own, drawn.cells, self.right.cells, strict=True)
                own = "".join(right if printed == right else mark for mark, printed, right in cells)
            self.drawn = drawn.with_cells(own)
        return symbols is not None

    def _read_answer(self) -> None:
        self._read_solution() if self.right.solved else self._read_unsolvable()

    def _read_solution(self) -> None:
        drawn = self.drawn
        if self.denies:
            solved = drawn and drawn.cells[-1] not in (OPEN, DEAD_END)
            self.mistakes.append((known.BOTH_VERDICTS if solved else known.GIVES_UP).found())
            if not solved:
                return
        if drawn is None and len(self.mazes) == 1:
            self.mistakes.append(known.NO_SECOND_MAZE.found())
        elif drawn and drawn.printed == self.maze.printed:
            self.mistakes.append(known.NO_PATH.found())
        elif drawn and drawn.variant.shows_moves and is_legal(self.maze, follow(drawn)):
            self.settle(None)
        elif drawn and not drawn.variant.shows_moves and _ends_early(drawn):
            self.mistakes += broken_path(self.maze, drawn)
        else:
            self.unclear = True
        others = (other.as_maze(self.maze) for other in self.mazes[2:] if other.cells != self.mazes[1].cells)
        if any(other and EXIT in other.cells for other in others):
            self.mistakes.append(known.BOTH_VERDICTS.found())

    def _read_unsolvable(self) -> None:
        drawn = self.drawn
        if drawn and drawn.cells[0] in ORDER and EXIT in drawn.cells and not self.denies:
            self.mistakes += broken_path(self.maze, drawn)
        elif not self.denies or (len(self.mazes) > 1 and not self._only_adds_to_its_denial()):
            wanted = self.maze.variant.unsolvable
            said = [] if len(self.mazes) > 1 else [(wanted, excerpt(" ".join(self._closing), 50))]
            self.mistakes.append(known.MISSES_UNSOLVABLE.found(mixups=said))

    def _only_adds_to_its_denial(self) -> bool:
        """Whether the later mazes follow the verdict, as extra text that the lab's comparison forgives."""
        variant, extra = self.maze.variant, ""
        for section in self.mazes[1:]:
            extra += variant.solution if reads_as(variant.solution, section.text[-1:]) else "\0"
            extra += "".join(layer.heading + "".join(layer.rows) for layer in section.layers)
        return denies(self.mazes[1].text, variant) and not contradicts(self.maze, squeeze(extra))
