"""The rubric's code-review rows, and the handout's unscored requirements."""

from collections.abc import Sequence

from grader.analysis.outline import Outline
from grader.analysis.syntax import NAMES, Node
from grader.kinds.maze.rubric.advice import advice
from grader.kinds.maze.rubric.dynamic_array import dynamic_array
from grader.kinds.maze.rubric.interface import interface
from grader.kinds.maze.rubric.maze_classes import MazeClasses
from grader.kinds.maze.rubric.to_string import to_string
from grader.model.results import Advice, ReviewRow


def review(outline: Outline, containers: Sequence[Node], header: str) -> tuple[list[ReviewRow], list[Advice]]:
    classes, rows = MazeClasses(outline), []
    verdicts = {
        "dynamic_array": dynamic_array(classes),
        "interface": interface(classes, containers),
        "to_string": to_string(classes),
    }
    # The compiler understood what our parser did not, so absence proves nothing.
    misparsed = any(map(_could_hide_evidence, outline.root.find("ERROR")))
    for name, (state, message, evidence) in verdicts.items():
        if state == "missed" and (absent := _absent(classes)) and (name != "interface" or not classes.mazes):
            message, evidence = absent, classes.declaration
        if misparsed and state == "missed":
            state, message = "needs_person", f"Part of the code could not be parsed. {message}"
        rows.append(ReviewRow(name, state, message, tuple(dict.fromkeys(map(outline.place, evidence)))))
    return rows, advice(classes, header)


def _absent(classes: MazeClasses) -> str:
    """Only code that runs is reviewed, so nothing can be said of a class that the program leaves out."""
    if not classes.mazes:
        return "The compiled files use no maze class. A header counts only if a .cpp file includes it."
    if not any(maze in classes.outline.uses for maze in classes.mazes):
        return f"main never uses the class {classes.mazes[0].name}, so its code does not count yet."
    return ""


def _could_hide_evidence(error: Node) -> bool:
    statement = error if error.parent.type == "compound_statement" else error.parent
    return (
        not error.enclosing("compound_statement")
        or error.has_word("new", "{", "}")
        or bool(statement.find("new_expression"))
        or any(name.text == "toString" for name in statement.find(*NAMES))
    )
