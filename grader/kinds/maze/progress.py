"""How far an unfinished program has come in the handout's steps.

Outputs alone cannot tell unfinished work from a bug, so the source must show that a part is not written.
"""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from grader.analysis.name_lookup import CONSTRUCTOR
from grader.analysis.outline import Outline
from grader.judge.rows import UNFINISHED, WROTE_TO_STDOUT
from grader.kinds.maze import known_mistakes as known
from grader.kinds.maze.diagnosis.first_maze import misshapen, read_first_maze
from grader.kinds.maze.diagnosis.headings import wrong_headings
from grader.kinds.maze.diagnosis.reading import Reading
from grader.kinds.maze.formats import maze_of
from grader.kinds.maze.landmarks import Landmarks, is_readable
from grader.kinds.maze.model import DEAD_END, EXIT, OPEN, ORDER, WALL, Variant, solve
from grader.kinds.maze.parse import Section, parse
from grader.kinds.maze.rubric.maze_classes import INTERFACE, SEARCH, SET_VALUE, TO_STRING, MazeClasses
from grader.model.results import Mistake, Progress
from grader.model.runs import JudgedRun
from grader.support.text import squeeze

_DONE = {
    1: "it opens its two files",
    2: f"it has a class that derives from {INTERFACE}",
    3: "the class allocates its array",
    4: "it prints the first maze correctly",
    5: "its search tells which mazes have a solution",
}


def _task(step: int, variant: Variant) -> str:
    dead_ends = f" and a dead end as {variant.printed(DEAD_END)}" * variant.shows_dead_ends
    return {
        1: "Read the file named by argv[1], and write what you read to the file named by argv[2].",
        2: f"Write a class that derives from {INTERFACE}, with stubs for its functions, and use it in main.",
        3: "Give the class a constructor that allocates the 3-D array, and a destructor that deletes it.",
        4: f'Fill the array with {SET_VALUE}(), write {TO_STRING}(), and print "{variant.before}" and the '
        "maze.",
        5: f"Write the search: {SEARCH}(), and the recursive function that it starts.",
        6: f"Mark the path, so that each of its cells {known.path_rule(variant)}. Print the exit as "
        f'{variant.printed(EXIT)}{dead_ends}, and put that maze under "{variant.solution}".',
    }[step]


def _call_the_search(variant: Variant) -> str:
    return (
        f"Step 5: Your search is written, but main does not call it. Call {SEARCH}(), and print "
        f'"{variant.solution}" and the solved maze, or "{variant.unsolvable}".'
    )


def progress(outline: Outline | None, judged_runs: Sequence[JudgedRun], variant: Variant) -> Progress | None:
    runs = [judged.fixed for judged in judged_runs]
    if any(judged.passed and solve(maze_of(judged.case)).solved for judged in runs):
        return None
    if outline is None:
        echoes = all(map(_echoes, runs))
        return (
            Progress("Step 1 is done: it repeats the input.", "Step 4: Print the maze.") if echoes else None
        )
    if not is_readable(outline):
        return None
    readings = [Reading(maze_of(run.case), solve(maze_of(run.case)), _written(run)) for run in runs]
    dead_end = set(variant.printed(DEAD_END)) - set(variant.printed(ORDER))
    if any(set(maze.cells) - set(r.mazes[0].cells) - dead_end for r in readings for maze in r.mazes[1:2]):
        return None  # something drew a path
    marks, classes = Landmarks(outline, variant), MazeClasses(outline)
    builders = [*classes.methods(CONSTRUCTOR), *marks.called_by(classes.methods(CONSTRUCTOR))]
    done = {
        1: _opens_both_files(outline),
        2: any(found in outline.uses for found in classes.derived),
        3: any(f.node.find("new_expression") or re.search("alloc|make_", f.node.text) for f in builders),
        4: all(_first_maze(run) and not _in_first_maze(run) for run in runs),
    }
    if not marks.has_search:
        exit_mark = set(variant.printed(EXIT)) - set(variant.printed(OPEN))
        if any(exit_mark.intersection(maze.cells) for reading in readings for maze in reading.mazes):
            return None
        if any(judged.run.failure for judged in runs):
            return replace(
                _told(done, variant), next="Get your program to run to its end, before the next step."
            )
        if done[1] and any(map(_in_first_maze, runs)):
            return replace(_told(done, variant), next="Step 4: Get the first maze right.")
        return _told(done, variant)
    if not done[4] or any(judged.run.failure for judged in runs):
        return None
    if not any(reading.complete for reading in readings) and not marks.searches:
        verdict = f"(?i)solution|path|{re.escape(squeeze(variant.solution))}"
        says_more = any(re.search(verdict, text) for text in marks.literals.values())
        return None if says_more else replace(_told(done, variant), next=_call_the_search(variant))
    verdicts = {(reading.right.solved, reading.denies) for reading in readings}
    if verdicts == {(True, False), (False, True)} and not _has_letters(outline, variant):
        return _told({**done, 5: True}, variant)
    return None


def mistakes_so_far(outline: Outline | None, judged: JudgedRun) -> list[Mistake]:
    """Nothing, where the way that the run ended is the thing to tell."""
    if judged.reason:
        return [replace(judged.reason, kind=UNFINISHED.kind)]
    if judged.run.failure or (judged.verdict == "no_output" and outline and not _opens_both_files(outline)):
        return []
    variant = maze_of(judged.case).variant
    return [known.advised(mistake, variant) for mistake in _in_first_maze(judged)] or [UNFINISHED]


def _told(done: dict[int, bool], variant: Variant) -> Progress:
    steps = [step for step in done if done[step]]
    following = max(steps) + 1 if done[1] else 1
    skipped = [step for step in done if step < following and not done[step]]
    also = f" {_steps(skipped)} still to do too." if skipped else ""
    said = f"{_steps(steps)} done: {_DONE[steps[-1]]}." if steps else "No step is done yet."
    return Progress(said, f"Step {following}: {_task(following, variant)}{also}")


def _steps(steps: list[int]) -> str:
    *others, last = map(str, steps)
    return f"Steps {', '.join(others)} and {last} are" if others else f"Step {last} is"


def _written(judged: JudgedRun) -> str:
    return judged.run.output if judged.run.output.strip() else judged.run.stdout


def _echoes(judged: JudgedRun) -> bool:
    """Whether the output has the input's cells as they stand there, and nothing of an answer."""
    written = _written(judged)
    cells = "".join(judged.case.input.split()[3:])
    answer = f"(?i)sol[uv]|{re.escape(maze_of(judged.case).variant.before)}"
    return cells in "".join(written.split()) and not re.search(answer, written)


def _first_maze(judged: JudgedRun) -> Section | None:
    if _echoes(judged):
        return None
    maze = maze_of(judged.case)
    plain = set(maze.variant.printed(OPEN + WALL))
    drawn = (section for section in parse(_written(judged), maze) if section.layers)
    return next((s for s in drawn if s.layers[0].heading or plain & set(s.cells)), None)


def _in_first_maze(judged: JudgedRun) -> list[Mistake]:
    if (section := _first_maze(judged)) is None:
        return []
    maze = maze_of(judged.case)
    first = section.as_maze(maze)
    cells = read_first_maze(maze, first, None)[0] if first else misshapen(section, maze.shape)
    on_screen = None if judged.run.output.strip() else WROTE_TO_STDOUT
    return list(filter(None, [on_screen, *wrong_headings([section], [], maze, solvable=True), cells]))


def _opens_both_files(outline: Outline) -> bool:
    """Whether main's second parameter is indexed by 1 and by 2, other than to print it; or is passed on."""
    for main in (main for main in outline.main if main.parameters[1:] and main.parameters[1].name):
        uses = re.findall(rf"(<< *)?\b{re.escape(main.parameters[1].name)}\b *(?:\[ *(\w+))?", main.body.text)
        indexes = {index for printed, index in uses if not printed}
        return indexes >= {"1", "2"} or not all(map(str.isdigit, indexes))
    return False


def _has_letters(outline: Outline, variant: Variant) -> bool:
    """Whether the source holds the moves' letters, alone or in a table."""
    texts = (node.text[1:-1] for node in outline.root.find("string_literal", "char_literal"))
    letters = {letter for text in texts if not re.search("[a-z]{3}", text) for letter in text}
    moves = set(variant.printed(ORDER))
    # A digit may be printed as a number, and last term's letters are an attempt too.
    return any(map(str.isdigit, moves)) or len(letters & (moves | set(ORDER))) >= min(2, len(moves))
