"""Names the mistakes behind failed tests. It claims only what the outputs or an experiment show."""

from collections.abc import Sequence

from grader.judge.rows import WROTE_TO_STDOUT
from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.comparison import text_around
from grader.kinds.maze.diagnosis.experiments import narrowed_denial, reenters_dead_ends, side_order
from grader.kinds.maze.diagnosis.reading import Reading
from grader.kinds.maze.diagnosis.search import add_search_mistakes
from grader.kinds.maze.formats import draw, maze_of
from grader.kinds.maze.model import OPEN, WALL, solve
from grader.model.results import Mistake
from grader.model.runs import JudgedRun, RunProgram
from grader.support.text import squeeze

_MIN_CELLS = 30  # the answer to a smaller maze may stand in an output by chance


def diagnose(judged_runs: Sequence[JudgedRun], run_program: RunProgram) -> list[list[Mistake]]:
    pairs = [(judged, _read(judged)) for judged in judged_runs]
    fixed = [reading for judged, reading in pairs if not judged.instead_of]
    add_search_mistakes(fixed)
    failed = [judged for judged in judged_runs if not judged.passed]
    unread = [run for run, read in pairs if not (run.fixed.passed or read.drawn or run.verdict == "timeout")]
    cubes_pass = not any(len(set(maze_of(judged.case).shape.sides)) == 1 for judged in failed)
    sides = side_order(unread, run_program) if cubes_pass else None

    if not sides:
        _explain_denials(fixed, run_program)

    def mistakes(judged: JudgedRun, reading: Reading) -> list[Mistake]:
        if _replays(judged, judged_runs):
            return [known.HARD_CODED.found()]
        if judged.reason:
            return [judged.reason]
        if sides:
            return [sides]
        if judged.verdict == "timeout":
            return [known.REENTERS_DEAD_ENDS.found()] if reenters_dead_ends(judged, run_program) else []
        return reading.mistakes if reading.complete or not judged.run.failure else []

    return [
        [] if judged.passed else [known.advised(m, reading.maze.variant) for m in mistakes(judged, reading)]
        for judged, reading in pairs
    ]


def _explain_denials(readings: list[Reading], run_program: RunProgram) -> None:
    """Says more of each maze that was given up on, unless the outputs have told why."""
    if not any(known.GIVES_UP.found() in reading.mistakes for reading in readings):
        return
    replaced = [known.GIVES_UP]
    unsolvable = [reading for reading in readings if not reading.right.solved]
    if unsolvable and all(r.complete and r.denies == r.right.solved for r in readings):
        better, replaced = known.REVERSED_VERDICTS.found(), [known.GIVES_UP, known.MISSES_UNSOLVABLE]
    else:
        better = narrowed_denial(readings[0].maze.variant, run_program)
    for reading in readings:
        reading.mistakes[:] = [
            better if any(k.is_among([m]) for k in replaced) else m for m in reading.mistakes
        ]


def mistakes_in(judged: JudgedRun) -> set[str]:
    """What one run shows by itself."""
    reading = _read(judged)
    add_search_mistakes([reading])
    return set() if judged.run.failure else {mistake.summary for mistake in reading.mistakes}


def _read(judged: JudgedRun) -> Reading:
    """The output file; or the screen, if that is where the answer went."""
    maze, run = maze_of(judged.case), judged.run
    right = solve(maze)
    in_file = Reading(maze, right, judged.case.expected if judged.passed else run.output)
    has_cells = any(maze.variant.printed(OPEN) in section.cells for section in in_file.mazes)
    if judged.passed or run.failure or not run.stdout or (in_file.complete and has_cells):
        return in_file
    if run.output.strip():
        parts = squeeze(draw(maze)), squeeze(draw(right) if right.solved else maze.variant.unsolvable)
        if any(part in squeeze(run.stdout) and part not in squeeze(run.output) for part in parts):
            in_file.mistakes[:] = [WROTE_TO_STDOUT]
        return in_file
    is_right = text_around(judged.case, run.stdout) is not None
    on_screen = Reading(maze, right, judged.case.expected if is_right else run.stdout)
    if not on_screen.complete:
        return in_file
    on_screen.mistakes.insert(0, WROTE_TO_STDOUT)
    return on_screen


def _replays(judged: JudgedRun, judged_runs: Sequence[JudgedRun]) -> bool:
    """Whether the output holds the answer to another of the fixed mazes."""
    output = squeeze(judged.run.output).replace(squeeze(judged.case.expected), "\n")
    for fixed in (other.fixed.case for other in judged_runs if other.fixed.case.input != judged.case.input):
        right = solve(maze_of(fixed))
        # A search that overlooks walls draws an open room's answer by itself.
        distinctive = right.shape.size > _MIN_CELLS and WALL in right.cells
        if distinctive and squeeze(draw(right) if right.solved else fixed.expected) in output:
            return True
    return False
