"""Where the fixed text is printed."""

import re
from collections.abc import Iterator

from grader.analysis.syntax import Node
from grader.kinds.maze.formats import LAYER_HEADING, NO_SOLUTION
from grader.kinds.maze.landmarks import Landmarks, statement_of
from grader.kinds.maze.suspects.clue import Clue, only
from grader.model.results import Mistake
from grader.support.text import squeeze

_LAYER_WORD = squeeze(LAYER_HEADING.format(""))


def misworded(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    for wanted, found in mistake.mixups:
        if re.fullmatch(LAYER_HEADING.format(r"\d+"), wanted):
            message = "A layer's heading is made here. Look at its words and its number."
            for node in _layer_heading(code):
                yield Clue(
                    node, message, f'Print "{LAYER_HEADING.format(1)}" for the first layer, and so on.'
                )
        elif not wanted:
            for node in only(printing(code, found)):
                yield Clue(node, f'Look at when "{found}" is printed.', "Do not print it there.")
        elif not printing(code, wanted):
            for node in only(printing(code, found)):
                yield Clue(
                    node, "Compare this text with the expected one, letter by letter.", f'Print "{wanted}".'
                )


def misworded_denial(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """Only text that stands alone in its branch can be meant as the verdict."""
    for clue in misworded(code, mistake):
        if clue.node.enclosing("if_statement") and not printing(code, NO_SOLUTION):
            yield clue


def printing(code: Landmarks, text: str) -> list[Node]:
    """The literals that hold this text."""
    wanted = squeeze(text).removesuffix("...")
    return [node for node, held in code.literals.items() if wanted and wanted in held]


def _layer_heading(code: Landmarks) -> list[Node]:
    words = only(node for node, held in code.literals.items() if _LAYER_WORD.lower() in held.lower())
    for word in words:
        statement = statement_of(word)
        if code.literals[word] == _LAYER_WORD and len(statement.find("identifier")) < 2:
            after = statement.parent.children[statement.parent.children.index(statement) + 1 :]
            return after[:1]  # the number is added on its own
    return words
