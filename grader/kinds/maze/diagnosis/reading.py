"""What one output shows, taken alone. Claims about the search need all tests: see `search`."""

from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.diagnosis.drawn_path import intended_path, where_it_breaks, wrong_path_marks
from grader.kinds.maze.diagnosis.first_maze import misprinted_mark, misshapen, read_first_maze
from grader.kinds.maze.diagnosis.headings import denies, reads_as, wrong_headings
from grader.kinds.maze.formats import SOLUTION_HEADING
from grader.kinds.maze.model import EXIT, ORDER, Maze
from grader.kinds.maze.parse import Section, parse
from grader.model.results import Mistake

_NO_FIRST_MAZE = Mistake("missing_maze", "The maze is not printed before it is solved.")
_NO_PATH = Mistake(
    "missing_maze",
    "The second maze shows no path at all.",
    advice="Call find_maze_path() before the second toString(), on the same maze object.",
)


class Reading:
    def __init__(self, maze: Maze, right: Maze, output: str) -> None:
        self.maze, self.right = maze, right
        self.mistakes: list[Mistake] = []
        self.drawn: Maze | None = None  # the solved maze, with open cells and walls in the lab's characters
        self.path: list[int] | None = None
        sections = parse(output, maze.shape)
        self._mazes = mazes = [section for section in sections if section.layers]
        self._closing = sections[-1].text if sections and not sections[-1].layers else []
        self._denies = denies([line for section in mazes[1:] for line in section.text] + self._closing)
        # It gets as far as an answer.
        self.complete = self._denies or (len(mazes) > 1 and len(mazes[1].cells) >= len(mazes[0].cells))
        if not mazes:
            self.mistakes = [_NO_FIRST_MAZE] if self._denies and not right.solved else []
            return
        in_shape = all(section.as_maze(maze.shape) for section in mazes[:2])
        if not in_shape and (misprinted := misprinted_mark(maze, right, output)):
            self.mistakes, self.complete = [misprinted], True
        elif len(mazes) == 1 and EXIT in mazes[0].cells and mazes[0].cells[0] in ORDER and not self._denies:
            self.mistakes = [_NO_FIRST_MAZE]
        else:
            self.mistakes = wrong_headings(mazes, self._closing, solvable=right.solved)
            if self._read_mazes(mazes[0], mazes[1] if len(mazes) > 1 else None):
                self._read_solution() if right.solved else self._read_unsolvable()

    def _read_mazes(self, first: Section, second: Section | None) -> bool:
        """False if the program works on another maze, in which case its answer says nothing more."""
        shape = self.maze.shape
        unsolved, drawn = first.as_maze(shape), second.as_maze(shape) if second else None
        if unsolved is None:
            if self.complete or len(first.cells) >= shape.size:
                self.mistakes.append(misshapen(first, shape))
            return False
        mistake, symbols = read_first_maze(self.maze, unsolved, drawn)
        self.mistakes += filter(None, [mistake])
        if drawn and symbols is not None:
            self.drawn = Maze(shape, drawn.cells.translate({ord(seen): own for own, seen in symbols.items()}))
        return symbols is not None

    def _read_solution(self) -> None:
        drawn = self.drawn
        if self._denies:
            self.mistakes.append((known.BOTH_VERDICTS if drawn and drawn.solved else known.GIVES_UP).found())
        if drawn is None or (self._denies and not drawn.solved):
            return
        self.path = intended_path(self.maze, drawn, self.right)
        if self.path:
            if detail := wrong_path_marks(self.maze, drawn, self.path):
                self.mistakes.append(known.WRONG_MARKS.found(detail))
        elif drawn.cells[0] in ORDER:
            self.mistakes.append(known.ILLEGAL_PATH.found(where_it_breaks(self.maze, drawn)))
        elif drawn == self.maze:
            self.mistakes.append(_NO_PATH)
        if any(other.cells != self._mazes[1].cells and EXIT in other.cells for other in self._mazes[2:]):
            self.mistakes.append(known.BOTH_VERDICTS.found())

    def _read_unsolvable(self) -> None:
        drawn = self.drawn
        if drawn and drawn.cells[0] in ORDER and EXIT in drawn.cells and not self._denies:
            self.mistakes.append(known.ILLEGAL_PATH.found(where_it_breaks(self.maze, drawn)))
        elif len(self._mazes) > 1 or not self._closing or reads_as(SOLUTION_HEADING, self._closing):
            self.mistakes.append(known.MISSES_UNSOLVABLE.found())
