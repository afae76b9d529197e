"""The rubric's code-review rows, and the handout's unscored requirements."""

from collections.abc import Sequence

from tree_sitter import Node

from grader.analysis.outline import Outline
from grader.kinds.maze.rubric.advice import advice
from grader.kinds.maze.rubric.array import dynamic_array
from grader.kinds.maze.rubric.classes import MazeClasses, interface
from grader.kinds.maze.rubric.printing import to_string
from grader.model.results import Advice, ReviewRow


def review(
    outline: Outline, containers: Sequence[Node], provided: str
) -> tuple[list[ReviewRow], list[Advice]]:
    classes = MazeClasses(outline)
    rows = [dynamic_array(classes), interface(classes, containers), to_string(classes)]
    if classes.misparsed:  # the compiler understood what our parser did not, so absence proves nothing
        rows = [
            ReviewRow(
                row.id, "needs_person", f"Part of the code could not be parsed. {row.message}", row.evidence
            )
            if row.state == "missed"
            else row
            for row in rows
        ]
    return rows, advice(classes, provided)
