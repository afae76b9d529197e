"""Where the fixed text is printed."""

import re
from collections.abc import Iterator

from grader.analysis.syntax import Node
from grader.kinds.maze.comparison import heading_pattern
from grader.kinds.maze.landmarks import Landmarks, statement_of
from grader.kinds.maze.rubric.maze_classes import TO_STRING
from grader.kinds.maze.suspects.clue import Clue, only
from grader.model.results import Mistake
from grader.support.text import squeeze


def misworded(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    for wanted, found in mistake.mixups:
        if re.fullmatch(heading_pattern(code.variant), squeeze(wanted)):
            message = "A layer's heading is made here. Look at its words and its number."
            for node in _layer_heading(code, found):
                yield Clue(
                    node, message, f'Print "{code.variant.heading(1)}" for the first layer, and so on.'
                )
        elif not wanted:
            for node in only(printing(code, found)):
                yield Clue(node, f'Look at when "{found}" is printed.', "Do not print it there.")
        elif not found and not any(wanted in node.text for node in code.outline.root.find("string_literal")):
            drawn = drawings(code.searches[0].enclosing("function_definition")) if code.searches else []
            headings = dict(
                zip(
                    (code.variant.before, code.variant.solution),
                    drawn if len(drawn) == 2 else (),
                    strict=False,
                )
            )
            if wanted in headings and statement_of(headings[wanted]).type == "expression_statement":
                yield Clue(
                    headings[wanted], "Look at what is printed before this maze.", f'Print "{wanted}".'
                )
        elif not printing(code, wanted):
            for node in only(printing(code, found)):
                yield Clue(
                    node, "Compare this text with the expected one, letter by letter.", f'Print "{wanted}".'
                )


def misworded_denial(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """Only text that stands alone in its branch can be meant as the verdict."""
    for clue in misworded(code, mistake):
        if clue.node.enclosing("if_statement") and not printing(code, code.variant.unsolvable):
            yield clue


def printing(code: Landmarks, text: str) -> list[Node]:
    """The literals that start with this text, or else those that hold it."""
    wanted = squeeze(text).removesuffix("...")
    holding = [node for node, held in code.literals.items() if wanted and wanted in held]
    return [node for node in holding if code.literals[node].startswith(wanted)] or holding


def drawings(function: Node) -> list[Node]:
    return [call for call in function.find("call_expression") if call.first.name.text == TO_STRING]


def _layer_heading(code: Landmarks, found: str) -> list[Node]:
    wanted = squeeze(code.variant.layer).partition("{}")[0]
    words = only(node for node, held in code.literals.items() if wanted.lower() in held.lower())
    for word in words:
        statement = statement_of(word)
        if code.literals[word] == wanted and len(statement.find("identifier")) < 2:
            after = statement.parent.children[statement.parent.children.index(statement) + 1 :]
            return after[:1]  # the number is added on its own
    return words or only(printing(code, re.split(r"\d", found)[0]))
