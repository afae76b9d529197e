"""Narrows the models of a program down to those that also reproduce one more of its runs."""

import functools
import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import count, product
from typing import get_args

from msgspec.structs import replace

from grader.judge.rows import WROTE_TO_STDOUT
from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.acting_out.output import IN_FILE, Output, outputs_of
from grader.kinds.maze.acting_out.script import (
    UNSOLVABLE,
    Filling,
    FirstMaze,
    PathStyle,
    Script,
    characters,
)
from grader.kinds.maze.diagnosis.headings import denies, reads_as
from grader.kinds.maze.formats import maze_of
from grader.kinds.maze.model import EXIT, ORDER, Maze, solve
from grader.kinds.maze.separator import separator_in, with_spaces
from grader.model.runs import Case, Passes, Run
from grader.model.value import Value
from grader.support.text import squeeze

_SLACK = 1  # a model with one oddity more than the best is kept, since a later run may decide for it
_MAX_MODELS = 24
# Work is counted and never timed, so that a program's result does not depend on the machine's load.
_MAX_GUESSES, _MAX_CELLS_SEARCHED, _MAX_CELLS_COMPARED = 6_000, 2_000_000, 20_000_000
_MAX_EXTRA_TEXT = 100_000


class Model(Value, frozen=True):
    """One account of a program. It is open on whatever the runs so far have not shown."""

    orders: tuple[str, ...]  # all that fit, the likeliest first
    path_styles: tuple[PathStyle, ...]
    first_maze: FirstMaze
    filling: Filling
    channels: dict[bool, str]  # where the answer goes, with a solution and without
    oddities: int  # how far it is from a right program
    has_odd_text: bool = False
    separator: str | None = None  # what stands between cells; empty for mere spacing

    def script(self, maze: Maze) -> Script:
        return Script(maze, solve(maze, self.orders[0]), self.first_maze, self.path_styles[0])

    def mistakes(self, maze: Maze) -> set[str]:
        """The kinds that show on a maze whose run it has reproduced."""
        script = self.script(maze)
        kinds = script.mistakes(self.filling)
        if script.searches_otherwise:
            kinds.add((known.WRONG_ORDER if len(self.orders[0]) == len(ORDER) else known.MISSING_MOVE).kind)
        if self.separator:
            kinds.add(known.WRONG_MARKS.kind)
        if self.channels[script.result.solved] != IN_FILE:
            kinds.add(WROTE_TO_STDOUT.kind)
        return kinds


def first_models(orders: Sequence[str]) -> list[Model]:
    styles = get_args(PathStyle)
    return [Model(tuple(orders), styles, first, {}, {}, first != "unsolved") for first in get_args(FirstMaze)]


class _Guess(Value, frozen=True):
    """A model that fits the output from `start` to `place`, and the script up to `cell` of its `part`."""

    model: Model
    script: Script
    output: Output
    start: int
    place: int
    part: int = 0
    cell: int = -1  # at the text that comes before the part's cells
    has_search: bool = False  # until the output depends on the search, one guess stands for all searches


def narrowed(models: Sequence[Model], case: Case, run: Run, passes: Passes) -> list[Model]:
    """The simplest of them that reproduce the run, with what it adds to them; the very simplest first."""
    if run.failure not in (None, "crash") or len(run.output) > 4 * len(case.expected) + _MAX_EXTRA_TEXT:
        return []
    maze, turn = maze_of(case), count()
    models, run = _without_separator(models, run, maze)
    script_of = functools.cache(functools.partial(Script, maze))
    waiting = [(guess.model.oddities, next(turn), guess) for guess in _first_guesses(models, maze, run)]
    heapq.heapify(waiting)
    found: list[Model] = []
    for _ in range(min(_MAX_GUESSES, _MAX_CELLS_COMPARED // maze.shape.size) + 8 * maze.shape.layers + 100):
        if not waiting or len(found) == _MAX_MODELS or (found and waiting[0][0] > found[0].oddities + _SLACK):
            break
        guess = _advanced(heapq.heappop(waiting)[2])
        if guess and guess.part < len(guess.script.parts):
            needs_search = guess.part == guess.script.search_part and not guess.has_search
            for further in _ways_to_search(guess, script_of) if needs_search else _ways_to_fill(guess):
                heapq.heappush(waiting, (further.model.oddities, -next(turn), further))  # the latest first
        elif guess and guess.model not in found and _reproduces(guess, case, run, passes):
            found.append(guess.model)
    return found


def _without_separator(models: Sequence[Model], run: Run, maze: Maze) -> tuple[Sequence[Model], Run]:
    """The models that have this run's separator, and the run as it would be with spaces."""
    separator = separator_in(run.output.strip() or run.stdout, maze)
    if not separator and maze.shape.width == 1:  # there is no place between two cells
        return models, run
    output, stdout = (with_spaces(text, separator, maze) for text in (run.output, run.stdout))
    fitting = [replace(m, separator=separator) for m in models if m.separator in (None, separator)]
    return fitting, replace(run, output=output, stdout=stdout)


def _first_guesses(models: Sequence[Model], maze: Maze, run: Run) -> Iterator[_Guess]:
    solved = solve(maze).solved
    for model, output in product(models, outputs_of(run, maze)):
        if model.channels.get(solved, output.channel) != output.channel:
            continue
        if model.first_maze == "missing" and output.drawings > solved:
            continue  # a first maze that is wrong is not a missing one
        if model.first_maze == "solved" and solved and output.has_unsolved_maze:
            continue
        oddities = model.oddities + (solved not in model.channels and output.channel != IN_FILE)
        own = replace(model, channels=model.channels | {solved: output.channel}, oddities=oddities)
        script = own.script(maze)
        yield from (_Guess(own, script, output, start, start) for start in output.beginnings)


def _ways_to_search(
    guess: _Guess, script_of: Callable[[Maze, FirstMaze, PathStyle], Script]
) -> Iterator[_Guess]:
    model, maze = guess.model, guess.script.maze
    solved = solve(maze).solved
    choices = [(style,) for style in model.path_styles] if solved else [model.path_styles]
    for (result, orders), styles in product(reversed(_searches(maze, model.orders).items()), choices):
        if result.solved == solved:
            oddities = model.oddities + (styles[0] != model.path_styles[0])
            own = replace(model, orders=orders, path_styles=styles, oddities=oddities)
            yield replace(
                guess, model=own, script=script_of(result, model.first_maze, styles[0]), has_search=True
            )


@functools.lru_cache(32)
def _searches(maze: Maze, orders: tuple[str, ...]) -> dict[Maze, tuple[str, ...]]:
    """Each way in which these orders leave the maze, and the orders that leave it so."""
    if not solve(maze).solved and len(orders[0]) == len(ORDER):
        return {solve(maze): orders}
    results: dict[Maze, list[str]] = {}
    for order in orders[: max(1, _MAX_CELLS_SEARCHED // maze.shape.size)]:
        results.setdefault(solve(maze, order), []).append(order)
    return {result: tuple(alike) for result, alike in results.items()}


def _advanced(guess: _Guess) -> _Guess | None:
    """The guess at its next empty blank, or at the end of its script. None if the output differs first."""
    filling, parts, text = guess.model.filling, guess.script.parts, guess.output.squeezed
    table = characters(filling)
    filled = "".join(map(chr, table))
    place, part, cell = guess.place, guess.part, guess.cell
    while part < len(parts):
        blank, cells = parts[part]
        if cell < 0 and (blank not in filling or (part == guess.script.search_part and not guess.has_search)):
            break
        heading, cell = squeeze(filling[blank]) if cell < 0 else "", max(cell, 0)
        end = len(cells) - len(cells[cell:].lstrip(filled))
        piece = heading + cells[cell:end].translate(table)
        if not text.startswith(piece, place):
            return None
        place, cell = place + len(piece), end
        if end < len(cells):
            break
        part, cell = part + 1, -1
    return replace(guess, place=place, part=part, cell=cell)


def _ways_to_fill(guess: _Guess) -> Iterator[_Guess]:
    model, output, place, variant = guess.model, guess.output, guess.place, guess.script.maze.variant
    blank, cells = guess.script.parts[guess.part]
    blank = cells[guess.cell] if guess.cell >= 0 else blank
    usual = guess.script.usual(blank)
    if guess.cell >= 0:
        others = output.marks_at(place, guess.cell % guess.script.maze.shape.width)
    else:
        texts = output.texts_at(place, {*variant.symbols, *characters(model.filling).values()})
        if squeeze(usual[0]) in map(squeeze, texts):  # it is there, so only more text can be wrong
            texts = [text for text in texts if squeeze(text).startswith(squeeze(usual[0]))]
        # Other words must still give the same verdict.
        others = [text for text in texts if denies(text.split("\n"), variant) == (blank == UNSOLVABLE)]
    # However many texts are wrong, that is one oddity: each layer has its own heading.
    texts_are_odd = model.has_odd_text and guess.cell < 0
    # Wrong spacing is no wrong text, and so is left to the lab's comparison.
    for squeezed, value in {squeeze(value): value for value in (*reversed(others), *usual)}.items():
        if output.squeezed.startswith(squeezed, place):
            odd = value not in usual
            filled = replace(
                model,
                filling={**model.filling, blank: value},
                oddities=model.oddities + (odd and not texts_are_odd),
                has_odd_text=model.has_odd_text or (odd and guess.cell < 0),
            )
            yield replace(guess, model=filled)


def _reproduces(guess: _Guess, case: Case, run: Run, passes: Passes) -> bool:
    """Whether the output would pass if the script, as it is filled in, were the answer key."""
    script, output, filling = guess.script, guess.output, guess.model.filling
    if output.seam is not None and not guess.start < output.seam < guess.place:
        return False
    if script.result.solved:
        # The exit comes last, so free text after it must not pass for a part of it, nor it for free text.
        if len(filling.get(EXIT, "")) != 1 and not output.is_line_end(guess.place):
            return False
    elif output.drawings > 1 and reads_as(
        script.maze.variant.solution, filling[UNSOLVABLE].splitlines()[-1:]
    ):
        return False  # that heading announces a second answer, so the comparison has to see it
    acted = replace(case, expected=script.acted(filling))
    return script.shows_search(filling) and passes(acted, replace(run, output=output.text))
