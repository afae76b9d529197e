"""No credit without solving: a passed row must also hold on a maze that nobody could know."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from grader.diff import squeeze
from grader.maze.cases import case_of, maze_of, searched
from grader.maze.drawing import parse
from grader.maze.formats import FIRST_HEADING, NO_SOLUTION, SOLUTION_HEADING, draw
from grader.maze.generate import carve, scatter, unseen
from grader.maze.model import EXIT, ORDER, Maze, follow, is_legal
from grader.rules import Ask, Case, Run, Trial, verdict_of
from grader.threads import Spread

# One pass is enough. A stored answer fails every draw; a solver that met bad luck does not.
DRAWS = 6
_MAX_TIMEOUTS = 2
_SAYS_UNSOLVABLE = re.compile("nosolution", re.IGNORECASE)


def contradicts(case: Case, extra: str) -> bool:
    """`extra` has no spacing, and a line feed where the expected output stood."""
    right = searched(maze_of(case))
    if right.solved:
        extra = extra.replace(squeeze(draw(right)), "\n")
        if _SAYS_UNSOLVABLE.search(extra):
            return True
    drawings = re.finditer(r"(Solution:)?((?:Layer\d+(?:[_X*RUDOIE]|L(?!ayer))+)+)", extra)
    unmarked = squeeze(draw(maze_of(case)))
    for heading, drawing in (match.groups() for match in drawings):
        is_solution = EXIT in drawing and not set(ORDER).isdisjoint(drawing.replace("Layer", ""))
        if is_solution or (heading and (drawing != unmarked or not right.solved)):
            return True
    return False


def confirm(trials: Sequence[Trial], ask: Ask, seed: str, spread: Spread) -> list[Trial]:
    confirmed = spread(lambda index: _confirm(trials[index], ask, f"{seed}/{index}"), range(len(trials)))
    solvable = [trial for trial in confirmed if searched(maze_of(trial.fixed.case)).solved]
    denials = [trial for trial in confirmed if trial.passed and trial not in solvable]
    if not denials or any(trial.passed for trial in solvable):
        return confirmed
    proof = _ever_draws([trial.fixed for trial in solvable or denials], ask, seed)
    if proof is None:
        return confirmed
    return [
        Trial(proof.case, proof.run, "wrong_output", instead_of=t) if t in denials else t for t in confirmed
    ]


def _draws(trial: Trial, seed: str, *, solvable: bool) -> Iterator[Case]:
    right = searched(maze_of(trial.case))
    return (case_of(unseen(right, f"{seed}/{draw}", solvable=solvable)) for draw in range(DRAWS))


def _confirm(trial: Trial, ask: Ask, seed: str) -> Trial:
    if not trial.passed:
        return trial
    failures: list[Trial] = []
    for case in _draws(trial, seed, solvable=searched(maze_of(trial.case)).solved):
        run = ask(case.input)
        verdict = verdict_of(run, right=_is_acceptable(case, run.output))
        if verdict == "pass":
            return trial
        failures.append(Trial(case, run, verdict, instead_of=trial))
        if sum(failure.verdict == "timeout" for failure in failures) == _MAX_TIMEOUTS:
            break
    return failures[0]


def _is_acceptable(case: Case, output: str) -> bool:
    """The maze as given, then any legal path or the right verdict."""
    if output == case.expected:
        return True
    maze = maze_of(case)
    _, echoed, answer = squeeze(output).partition(squeeze(FIRST_HEADING + draw(maze)))
    if not searched(maze).solved:
        return bool(echoed) and answer.startswith(squeeze(NO_SOLUTION))
    layers = re.split(r"Layer\d+", answer)
    area = maze.shape.height * maze.shape.width
    drawn = Maze(maze.shape, "".join(layer[:area] for layer in layers[1 : maze.shape.layers + 1]))
    whole = layers[0] == SOLUTION_HEADING and len(drawn.cells) == maze.shape.size
    return whole and is_legal(maze, follow(drawn))


def _ever_draws(trials: list[Trial], ask: Ask, seed: str) -> Trial | None:
    """None if the program draws a solution, however wrong, for some new maze; else one run that did not."""
    failures: list[Trial] = []
    for cases in zip(*(_chances(trial, seed) for trial in trials), strict=False):
        for case in cases:
            run = ask(case.input)
            if _draws_a_solution(case, run, trials):
                return None
            failures.append(Trial(case, run, verdict_of(run, right=False)))
        if sum(failure.verdict == "timeout" for failure in failures) >= _MAX_TIMEOUTS:
            break
    return failures[0]


def _chances(trial: Trial, seed: str) -> Iterator[Case]:
    """Solvable mazes. A half-broken search gets through the easy ones for certain, and not by luck."""
    shape, rng = maze_of(trial.case).shape, Random(seed)
    yield case_of(carve(shape, rng, "", side_cells=0))
    yield from _draws(trial, seed, solvable=True)
    for _ in range(2):
        if searched(roomy := scatter(shape, rng, walls=0.05)).solved:
            yield case_of(roomy)


def _draws_a_solution(case: Case, run: Run, trials: list[Trial]) -> bool:
    sections = parse(run.output, maze_of(case).shape)
    mazes = [section for section in sections if section.layers]
    if len(mazes) < 2 or replays(case, run, trials):
        return False
    denies = _SAYS_UNSOLVABLE.search(squeeze(run.output))
    return not denies or EXIT in mazes[1].cells


def replays(case: Case, run: Run, trials: Sequence[Trial]) -> bool:
    """Whether the output holds the answer to another of the fixed mazes."""
    output = squeeze(run.output).replace(squeeze(case.expected), "\n")
    for fixed in (trial.fixed.case for trial in trials if trial.fixed.case.input != case.input):
        right = searched(maze_of(fixed))
        if squeeze(draw(right) if right.solved else fixed.expected) in output:
            return True
    return False
