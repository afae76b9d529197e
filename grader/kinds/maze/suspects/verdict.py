"""Where the search is started, and what is done with its result."""

from collections.abc import Iterator

from grader.analysis.syntax import Node
from grader.kinds.maze.landmarks import Landmarks, statement_of
from grader.kinds.maze.rubric.maze_classes import SEARCH, TO_STRING
from grader.kinds.maze.suspects.clue import Clue, bare, only
from grader.kinds.maze.suspects.text import drawings, printing
from grader.model.results import Mistake

_CHOICES = ("if_statement", "conditional_expression", "switch_statement")


def _choose(code: Landmarks) -> str:
    solution, denial = code.variant.solution, code.variant.unsolvable
    return f'Print "{solution}" and the maze if the search returns true, and otherwise "{denial}".'


def searched_twice(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    wrappers = [found for found in code.starters if found not in code.recursive]
    for calls in (code.searches, code.calls_to(code.recursive, wrappers)):
        if len(calls) == 2 and len({call.text for call in calls}) == 1:
            call = next(filter(_is_dropped, calls), calls[1])
            message = "The search is started twice, and this is one of the calls. What does the second find?"
            yield Clue(call, message, "Search once, and keep the result in a variable.")


def never_searched(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    if code.recursive and not any(function in code.outline.uses for function in code.recursive):
        wrappers = [found for found in code.starters if found in code.outline.uses]
        for node in only(found.node for found in wrappers):
            yield Clue(
                node, "Look at what this function does to start the search.", "Call the recursive function."
            )
        for node in only(printing(code, code.variant.solution)) if not wrappers else ():
            yield Clue(node, "Nothing has run the search when this is printed.", f"Call {SEARCH}() first.")


def ignored(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """A result that is dropped, by a function that has no other way to learn it."""
    wrappers = [found for found in code.starters if found not in code.recursive]
    for call in only(code.calls_to(code.recursive, wrappers)):
        returns = call.enclosing("function_definition").find("return_statement")
        if len(returns) == 1 and returns[0].first.type in ("true", "false"):
            message = "Look at what this function returns, and at what becomes of the search's result."
            yield Clue(returns[0], message, "Return the result of the search.")
    for call in only(filter(_is_dropped, code.searches)) if len(code.searches) == 1 else ():
        choices = [c for c in call.enclosing("function_definition").find(*_CHOICES) if c.start > call.start]
        if not any(
            choice.part("condition").find("call_expression", "field_expression") for choice in choices
        ):
            yield Clue(
                call,
                "The search returns whether it found a path. Look at what becomes of that.",
                _choose(code),
            )


def reversed_test(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    for denial in only(printing(code, code.variant.unsolvable)):
        choice = denial.enclosing(*_CHOICES)
        test = bare(choice.part("condition"))
        compared = f"{test.operator} {test.last.type}"
        negated = test.operator in ("!", "not") or compared in ("== false", "!= true")
        is_plain = negated or not test.operator or compared in ("== true", "!= false")
        if choice and is_plain and negated != choice.part("consequence").contains(denial):
            yield Clue(
                choice, "Look at which branch runs when the search succeeds.", "Reverse the condition."
            )


def always_a_denial(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    for denial in only(printing(code, code.variant.unsolvable)):
        for solution in only(printing(code, code.variant.solution)):
            if _always_runs(denial, after=solution):
                yield Clue(denial, "Look at when this line runs.", _choose(code))


def always_a_solution(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    denials = printing(code, code.variant.unsolvable)
    for solution in only(printing(code, code.variant.solution)):
        if denials and _always_runs(solution, after=denials[0]):
            yield Clue(
                solution, "Look at whether this line also runs when there is no solution.", _choose(code)
            )
        elif (
            not denials
            and len(code.searches) == 1
            and not (code.searches[0].enclosing(*_CHOICES).part("alternative"))
        ):
            yield Clue(code.searches[0], "Look at what is printed when this search fails.", _choose(code))


def searched_too_early(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    for call in code.searches[:1]:
        function = call.enclosing("function_definition")
        for heading in only(node for node in printing(code, code.variant.before) if function.contains(node)):
            drawn = [text for text in drawings(function) if text.start < call.start]
            fix = f"Take the first maze's text from {TO_STRING}() before the search."
            if not drawn and call.start < heading.start:
                yield Clue(call, "The search changes the maze. Look at what is printed after this line.", fix)
            for late in [text for text in drawings(function) if text.start > call.start][:1] if drawn else ():
                yield Clue(late, "Look at whether the search has already run when this text is made.", fix)


def stale_solution(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """The text under the heading was made before the search ran."""
    for call in only(code.searches):
        function = call.enclosing("function_definition")
        drawn = drawings(function)
        if drawn and drawn[-1].start < call.start:
            for heading in only(
                node for node in printing(code, code.variant.solution) if function.contains(node)
            ):
                fix = f"Call {TO_STRING}() again after the search."
                yield Clue(heading, "Look at when the text of the maze that is printed here was made.", fix)


def _is_dropped(call: Node) -> bool:
    """Whether the result goes nowhere, or into a variable that is never read."""
    if call.parent.type == "init_declarator":
        names = call.enclosing("function_definition").find("identifier")
        return sum(name.text == call.parent.first.text for name in names) == 1
    return call.parent.type == "expression_statement"


def _always_runs(literal: Node, *, after: Node) -> bool:
    """Whether it is printed under no condition, even once the other verdict's branch has run."""
    branch = statement_of(after).parent
    leaves = branch.find("return_statement") or "exit" in branch.text
    same = literal.enclosing("function_definition").contains(after)
    is_chosen = after.enclosing(*_CHOICES)
    return bool(
        same
        and not literal.enclosing(*_CHOICES)
        and not (is_chosen and leaves and after.start < literal.start)
    )
