"""Which edits bring a program nearer to right, going by quick trials."""

import functools
from collections.abc import Callable, Sequence

from grader.locate.edits.edit import Edit
from grader.locate.switches import Switches
from grader.model.runs import Case, Passes, Run
from grader.sandbox.threads import parallel_map
from grader.sandbox.trials import Ending, Trial, TrialResult, Trials
from grader.support.text import common_length, squeeze

Repair = tuple[Edit, ...]  # one edit for each mistake
Nearness = tuple[float, int]  # how much of the output is right, and how well the run ended

_ENDINGS = {"failed": 0, "leaked": 1, "clean": 2}
_RIGHT: Nearness = (1, 2)
_MAX_MISTAKES = 3
_MAX_TRIALS = 6000
_MAX_PARTIAL = 25  # edits that are followed up, though they do not cure the first input
_BATCH = 500  # edits; the rarer are not tried once a batch holds a cure


class Screening:
    def __init__(self, cases: Sequence[Case], passes: Passes, threads: int) -> None:
        self._cases, self._passes, self._threads, self._left = cases, passes, threads, _MAX_TRIALS
        self._known: dict[tuple[Repair, int], Nearness] = {}
        self._nearness = functools.cache(self._judge)

    def cures(self, switches: Switches, trials: Trials) -> list[Repair]:
        """The single edits that make every trial right. What is learnt serves a later build too."""
        self._switches, self._trials = switches, trials
        return self._extend((), or_helps=False)[0]

    def cures_and_helps(self, switches: Switches, trials: Trials) -> tuple[list[Repair], list[Repair]]:
        """The repairs that make every trial right; and if none is one edit, the edits that help most."""
        self._switches, self._trials = switches, trials
        cures, first_helps = self._extend(())
        helps = first_helps
        while helps and len(helps[0]) < _MAX_MISTAKES:
            cures, helps = self._extend(helps[0])
        return cures, first_helps

    def _extend(self, base: Repair, *, or_helps: bool = True) -> tuple[list[Repair], list[Repair]]:
        everywhere, setting = range(len(self._cases)), self._switches.setting(base)
        traced = self._run([Trial(case, setting, trace=True) for case in everywhere])
        before = [self._nearness(case, result.ending, result.output) for case, result in enumerate(traced)]
        failing = [case for case in everywhere if before[case] != _RIGHT]
        if not failing:
            return [], []
        first = failing[0]
        order = sorted(everywhere, key=lambda case: case != first)
        reached = {self._switches.sites[site] for site in traced[first].reached}
        candidates = [
            (*base, edit)
            for edit in self._switches.edits
            if any(variant.site in reached for variant in edit.variants) and not any(map(edit.overlaps, base))
        ]
        for start in range(0, len(candidates), _BATCH):
            if cures := self._those_that(
                candidates[start : start + _BATCH], order, lambda _, now: now == _RIGHT
            ):
                return cures, []
        if not or_helps:
            return [], []

        def helps(case: int, now: Nearness) -> bool:
            no_worse = all(new >= old for new, old in zip(now, before[case], strict=True))
            return no_worse and (case != first or now != before[case])

        hopeful = self._those_that(candidates, [first], helps)
        hopeful.sort(key=lambda repair: -sum(self._known[repair, first]))
        helpful = self._those_that(hopeful[:_MAX_PARTIAL], order, helps)
        return [], sorted(helpful, key=lambda repair: -sum(sum(self._known[repair, case]) for case in order))

    def _those_that(
        self, repairs: list[Repair], cases: list[int], is_good: Callable[[int, Nearness], bool]
    ) -> list[Repair]:
        """Most fail on the first input, so the others are tried in ever larger groups."""
        done = 0
        while repairs and (group := cases[done : 2 * done + 1 if len(repairs) > 10 else None]):
            new = [
                (repair, case) for repair in repairs for case in group if (repair, case) not in self._known
            ]
            results = self._run(
                [Trial(case, self._switches.setting(repair)) for repair, case in new[: self._left]]
            )
            self._left -= len(results)
            for (repair, case), result in zip(new, results, strict=False):
                self._known[repair, case] = self._nearness(case, result.ending, result.output)
            known = self._known
            repairs = [r for r in repairs if all((r, c) in known and is_good(c, known[r, c]) for c in group)]
            done += len(group)
        return repairs

    def _run(self, trials: list[Trial]) -> list[TrialResult]:
        share = max(20, -(-len(trials) // self._threads))
        shares = [trials[start : start + share] for start in range(0, len(trials), share)]
        return [result for part in parallel_map(self._trials.run, shares, self._threads) for result in part]

    def _judge(self, index: int, ending: Ending, output: str) -> Nearness:
        case = self._cases[index]
        wanted = squeeze(case.expected)
        part = common_length(wanted, squeeze(output)) / (len(wanted) + 1)
        return 1 if self._passes(case, Run(output)) else part, _ENDINGS[ending]
