"""Names the mistakes behind failed rows. It claims only what the outputs or an experiment show."""

from collections.abc import Sequence

from grader.diff import squeeze
from grader.lines import WROTE_TO_STDOUT
from grader.maze import catalogue as known
from grader.maze.cases import maze_of, searched
from grader.maze.comparison import text_around
from grader.maze.diagnosis.experiments import reenters_dead_ends, side_order
from grader.maze.diagnosis.reading import Reading
from grader.maze.diagnosis.search_habits import add_search_mistakes
from grader.maze.formats import draw
from grader.maze.model import OPEN, WALL
from grader.results import Mistake
from grader.rules import Ask, Trial

_TELLING_LENGTH = 30  # the answer to a smaller maze may stand in an output by chance


def diagnose(trials: Sequence[Trial], ask: Ask) -> list[list[Mistake]]:
    pairs = [(trial, _read(trial)) for trial in trials]
    add_search_mistakes([reading for trial, reading in pairs if not trial.instead_of])
    failed = [trial for trial in trials if not trial.passed]
    unread = [t for t, r in pairs if not t.fixed.passed and not r.drawn and t.verdict != "timeout"]
    cubes_pass = not any(len(set(maze_of(trial.case).shape.sides)) == 1 for trial in failed)
    sides = side_order(unread, ask) if cubes_pass else None

    def mistakes(trial: Trial, reading: Reading) -> list[Mistake]:
        if _replays(trial, trials):
            return [known.HARD_CODED.seen()]
        if trial.reason:
            return [trial.reason]
        if sides:
            return [sides]
        if trial.verdict == "timeout":
            return [known.REENTERS_DEAD_ENDS.seen()] if reenters_dead_ends(trial, ask) else []
        return reading.mistakes if reading.complete or not trial.run.failure else []

    return [[] if trial.passed else mistakes(trial, reading) for trial, reading in pairs]


def mistakes_in(trial: Trial) -> set[str]:
    """What one run shows by itself."""
    reading = _read(trial)
    add_search_mistakes([reading])
    return set() if trial.run.failure else {mistake.summary for mistake in reading.mistakes}


def _read(trial: Trial) -> Reading:
    """The output file; or the screen, if that is where the answer went."""
    maze, run = maze_of(trial.case), trial.run
    right = searched(maze)
    in_file = Reading(maze, right, trial.case.expected if trial.passed else run.output)
    if trial.passed or run.failure or not run.stdout or (in_file.complete and OPEN in run.output):
        return in_file
    if run.output.strip():
        parts = (
            squeeze(draw(maze)),
            squeeze(trial.case.expected.partition("\n\n")[2]).partition(":")[2 * right.solved],
        )
        if any(part in squeeze(run.stdout) and part not in squeeze(run.output) for part in parts):
            in_file.mistakes[:] = [WROTE_TO_STDOUT]
        return in_file
    is_right = text_around(trial.case, run.stdout) is not None
    on_screen = Reading(maze, right, trial.case.expected if is_right else run.stdout)
    if not on_screen.complete:
        return in_file
    on_screen.mistakes.insert(0, WROTE_TO_STDOUT)
    return on_screen


def _replays(trial: Trial, trials: Sequence[Trial]) -> bool:
    """Whether the output holds the answer to another of the fixed mazes."""
    output = squeeze(trial.run.output).replace(squeeze(trial.case.expected), "\n")
    for fixed in (other.fixed.case for other in trials if other.fixed.case.input != trial.case.input):
        right = searched(maze_of(fixed))
        # A search that overlooks walls draws an open room's answer by itself.
        telling = right.shape.size > _TELLING_LENGTH and WALL in right.cells
        if telling and squeeze(draw(right) if right.solved else fixed.expected) in output:
            return True
    return False
