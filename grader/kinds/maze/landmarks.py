"""Where the parts of a solution lie in its source: the search, its callers, and the text that it prints."""

import re
from functools import cached_property

from grader.analysis.graph_search import reachable
from grader.analysis.name_lookup import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import LOOPS, Node
from grader.kinds.maze.model import Variant
from grader.kinds.maze.rubric.maze_classes import SEARCH

_MAX_BYTES = 60_000  # of code, without comments; a solution has about 5,000
_MAX_FUNCTIONS = 100  # that one function is followed through
_SPACING = re.compile(r"\\[nrt]|\s")


def is_readable(outline: Outline) -> bool:
    """Absence proves nothing in code that was misparsed, and a huge program would take long."""
    return not outline.root.has_error and outline.root.end <= _MAX_BYTES


class Landmarks:
    def __init__(self, outline: Outline, variant: Variant) -> None:
        self.outline, self.variant = outline, variant
        self.calls = {
            function: {call: self._callees(call) for call in function.node.find("call_expression")}
            for function in outline.functions
        }
        self.recursive = [found for found in outline.functions if found in self.called_by([found])]
        named = [found for found in outline.functions if found.name == SEARCH]
        self.starters = named or self.recursive
        self.search = list(dict.fromkeys([*self.starters, *self.called_by(self.starters)]))

    def _callees(self, call: Node) -> list[Symbol]:
        """The outline knows only the calls that main leads to."""
        if call in self.outline.callees:
            return self.outline.callees[call]
        named = self.outline.definitions(call.first)
        return [found for found in named if len(found.parameters) == len(call.arguments)] or named

    def called_by(self, functions: list[Symbol]) -> list[Symbol]:
        def step(function: Symbol) -> list[Symbol]:
            return [callee for callees in self.calls.get(function, {}).values() for callee in callees]

        return reachable([callee for start in functions for callee in step(start)], step, _MAX_FUNCTIONS)

    def calls_to(self, callees: list[Symbol], callers: list[Symbol]) -> list[Node]:
        wanted = set(callees)
        made = (pair for caller in callers for pair in self.calls.get(caller, {}).items())
        return [call for call, found in made if wanted.intersection(found)]

    @cached_property
    def used(self) -> list[Symbol]:
        return [function for function in self.outline.functions if function in self.outline.uses]

    @cached_property
    def searches(self) -> list[Node]:
        """The calls that start the search."""
        return self.calls_to(self.starters, [found for found in self.used if found not in self.search])

    @cached_property
    def moves(self) -> list[Node]:
        """The calls by which the search goes on to the next cell: those of the function that makes most."""
        return max((self.calls_to(self.recursive, [found]) for found in self.recursive), key=len, default=[])

    def in_search(self, *types: str) -> list[Node]:
        return [node for function in self.search for node in function.node.find(*types)]

    @cached_property
    def has_search(self) -> bool:
        """Whether any code, used or not, could be a search. If in doubt, it could."""
        if self.recursive or self.in_search(*LOOPS, "goto_statement", "lambda_expression"):
            return True
        looping = [
            found.node for found in self.outline.functions if found.node.find(*LOOPS, "lambda_expression")
        ]
        backwards = re.findall(r"--|-=? *1\b", self.outline.root.text)  # three of the moves go back
        return bool(looping) and not self.starters and len(backwards) >= 3

    @cached_property
    def literals(self) -> dict[Node, str]:
        """The strings and characters that may reach the output file, without their spacing."""
        found = {}
        for node in sorted(self.outline.nodes, key=lambda node: node.start):
            if node.type in ("string_literal", "char_literal"):
                statement = statement_of(node)
                compared = node.parent.operator in ("==", "!=", "-") or node.parent.type == "case_statement"
                if not compared and not re.match(
                    r"(std *:: *)?(cout|cerr|clog|printf|throw)\b", statement.text
                ):
                    found[node] = _SPACING.sub("", node.text[1:-1])
        return found


def statement_of(node: Node) -> Node:
    while node.parent and not node.type.endswith(("_statement", "declaration")):
        node = node.parent
    return node
