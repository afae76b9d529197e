"""Names the mistakes behind failed rows, from their outputs and from a few experiments on the program."""

from collections.abc import Sequence

from grader.diff import squeeze, text_around
from grader.lines import WROTE_TO_STDOUT
from grader.maze import catalogue as known
from grader.maze.cases import case_of, maze_of, searched
from grader.maze.generate import unseen
from grader.maze.model import ORDER
from grader.maze.reading import Reading
from grader.maze.search_habits import add_search_mistakes
from grader.maze.unseen import replays
from grader.results import Mistake
from grader.rules import Ask, Trial


def diagnose(trials: Sequence[Trial], ask: Ask, source: str) -> list[list[Mistake]]:
    readings = [_read(trial) for trial in trials]
    add_search_mistakes([r for r, trial in zip(readings, trials, strict=True) if not trial.instead_of])
    stored = _holds_an_answer(source, trials) or any(
        replays(t.case, t.run, trials) for t in trials if not t.passed
    )
    sides = _side_order(trials, ask)
    found: list[list[Mistake]] = []
    for trial, reading in zip(trials, readings, strict=True):
        maze = maze_of(trial.case)
        if trial.passed:
            found.append([])
        elif stored and (trial.instead_of or replays(trial.case, trial.run, trials) or not reading.path):
            found.append([known.HARD_CODED.seen()])
        elif trial.instead_of and searched(maze).solved != searched(maze_of(trial.fixed.case)).solved:
            found.append([known.NEVER_SOLVES.seen()])
        elif sides and len(set(maze.shape.sides)) > 1:
            found.append([sides])
        elif trial.verdict == "timeout":
            found.append([known.REENTERS_DEAD_ENDS.seen()] if _reenters_dead_ends(trial, ask) else [])
        else:
            found.append(reading.mistakes if reading.complete or not trial.run.failure else [])
    return found


def _read(trial: Trial) -> Reading:
    maze, run = maze_of(trial.case), trial.run
    reading = Reading(maze, searched(maze), trial.case.expected if trial.passed else run.output)
    if (
        not trial.passed
        and not run.failure
        and not reading.drawn
        and len(squeeze(run.stdout)) >= maze.shape.size
    ):
        on_screen = Reading(maze, searched(maze), run.stdout)
        has_maze = squeeze(run.output).count("X") + squeeze(run.output).count("_") >= maze.shape.size // 2
        if not has_maze and (on_screen.complete or maze.rows()[0] in squeeze(run.stdout)):
            if run.output.strip() or not on_screen.complete:  # split between the two, it cannot be read whole
                on_screen = Reading(maze, searched(maze), "")
            elif text_around(trial.case, run.stdout) is not None:
                on_screen = Reading(maze, searched(maze), trial.case.expected)
            on_screen.mistakes.insert(0, WROTE_TO_STDOUT)
            return on_screen
    if (
        not trial.passed
        and not reading.complete
        and squeeze(trial.case.expected) in squeeze(run.output + run.stdout)
    ) or (
        not trial.passed
        and not reading.complete
        and _ending(trial) in squeeze(run.stdout)
        and run.output.strip()
    ):
        reading.mistakes[:] = [WROTE_TO_STDOUT]
    return reading


def _ending(trial: Trial) -> str:
    return squeeze(trial.case.expected.partition("\n\n")[2])


def _holds_an_answer(source: str, trials: Sequence[Trial]) -> bool:
    """Whether the source spells out the solved rows of a maze that the program gets right, and no other."""
    text = squeeze(source)
    for trial in trials:
        rows = [row for row in searched(maze_of(trial.fixed.case)).rows() if not set(ORDER).isdisjoint(row)]
        if trial.instead_of and len(rows) > 3 and all(row in text for row in rows):
            return True
    return False


def _side_order(trials: Sequence[Trial], ask: Ask) -> Mistake | None:
    """If the program is right once the first line is rearranged, that is the order it reads the sizes in."""
    cubes = [trial for trial in trials if len(set(maze_of(trial.case).shape.sides)) == 1]
    uneven = [trial for trial in trials if len(set(maze_of(trial.case).shape.sides)) == 3]
    if (
        not uneven
        or uneven[0].fixed.passed
        or uneven[0].verdict == "timeout"
        or not all(t.passed for t in cubes)
    ):
        return None
    case = uneven[0].case
    sides, body = maze_of(case).shape.sides, case.input.partition("\n")[2]
    if (
        uneven[0].verdict == "wrong_output"
        and Reading(maze_of(case), searched(maze_of(case)), uneven[0].run.output).drawn
    ):
        return None
    for order in known.WRONG_SIDE_ORDERS:
        run = ask(" ".join(str(sides[side]) for side in order) + "\n" + body)
        if text_around(case, run.output) is not None:
            return known.WRONG_SIDES.seen(
                f"You read them as {', '.join(known.SIDES[side] for side in order)}."
            )
        if run.failure == "timeout":
            break
    return None


def _reenters_dead_ends(trial: Trial, ask: Ask) -> bool:
    """Forgetting dead ends is hopeless in this maze, and the program does finish its like without loops."""
    maze = maze_of(trial.case)
    if not known.reentering_explodes(maze):
        return False
    right = searched(maze)
    return ask(case_of(unseen(right, "no loops", solvable=right.solved)).input).failure is None


def mistakes_in(trial: Trial) -> set[str]:
    """What one run shows by itself."""
    reading = _read(trial)
    add_search_mistakes([reading])
    return {mistake.summary for mistake in reading.mistakes} if not trial.run.failure else set()
