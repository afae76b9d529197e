"""Roughly in which order things run: as they are written, with a function's body in place of each call."""

import itertools
from collections import defaultdict
from collections.abc import Iterable

from grader.analysis.name_lookup import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import CONTROL, Node

_MAX_MOMENTS = 32  # how many runs of one function are told apart

Moment = tuple[Node, ...]  # the calls that lead from `main` to a node, and then the node


class RunOrder:
    def __init__(self, outline: Outline) -> None:
        self._names = outline.names
        self._entered: dict[Symbol, list[Moment]] = {}
        self._calls: dict[Symbol, list[Node]] = defaultdict(list)
        for call, functions in outline.callees.items():
            for function in functions:
                self._calls[function].append(call)

    def moments(self, node: Node) -> list[Moment]:
        function = self._names.scope(node).nearest("function")
        if function.kind != "function":
            return [()]  # the first value of a global or a member comes before all else
        if function not in self._entered:
            self._entered[function] = []  # a recursion adds nothing
            found = (moment for call in self._calls[function] for moment in self.moments(call))
            self._entered[function] = list(itertools.islice(found, _MAX_MOMENTS)) or [()]
        return [(*calls, node) for calls in self._entered[function]]

    def lasts_until(self, writes: Iterable[Node], overwrites: Iterable[Node], uses: Iterable[Node]) -> bool:
        """Whether one of `writes` comes before one of `uses`, and no overwrite is sure to run between."""
        written, overwritten, used = map(self._some_moments, (writes, overwrites, uses))
        for use in used:
            sure = [_time(moment) for moment in overwritten if _runs_with(moment, use)]
            since = max((time for time in sure if time < _time(use)), default=[])
            if any(since <= _time(moment) <= _time(use) for moment in written):
                return True
        return False

    def _some_moments(self, nodes: Iterable[Node]) -> list[Moment]:
        return [moment for node in itertools.islice(nodes, _MAX_MOMENTS) for moment in self.moments(node)]


def _time(moment: Moment) -> list[int]:
    return [node.end for node in moment]


def _runs_with(moment: Moment, other: Moment) -> bool:
    """Whether each condition or loop around one moment is also around the other."""
    around = (node.enclosing(*CONTROL, "conditional_expression", "catch_clause") for node in moment)
    return all(any(map(control.contains, other)) for control in around if control)
