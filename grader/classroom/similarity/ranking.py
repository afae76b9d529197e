"""Scores pairs by the share of the smaller program that is also in the other, with rare code counting most.

Taking the smaller one means that padding a copy with dead code does not lower its score.
"""

import heapq
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

_MAX_PAIRS, _MIN_CANDIDATES = 40_000, 12  # a class with more pairs is searched for each program's closest
_MAX_LOOKUPS = 3_000  # for one program, in that search
_MAX_HOLDERS = 200
_FEW_FEATURES = 40  # a program with less than this cannot score 1: there are only so many ways to write it


class Scored(NamedTuple):
    score: float
    a: int
    b: int


class Ranking:
    def __init__(self, programs: Sequence[Sequence[int]], current: int) -> None:
        """Each program is its distinct features. Those after the first `current` are from earlier terms."""
        self._programs, self._current = programs, current
        self._counts = Counter(chain.from_iterable(programs))
        # A pair's own two uses say nothing against it, which lets a class of two be compared.
        self._by_count = [math.log((len(programs) + 1) / max(n, 2)) for n in range(len(programs) + 1)]
        sizes = [sum(self.weights(program)) for program in programs]
        least = max(statistics.median(sizes or [0]) / 2, _FEW_FEATURES * self._by_count[0])
        self._sizes = [max(size, least) for size in sizes]

    def weights(self, features: Iterable[int]) -> Iterable[float]:
        return map(self._by_count.__getitem__, map(self._counts.__getitem__, features))

    def pairs(self) -> list[Scored]:
        """The closest first. `a` is always of this term."""
        wanted = max(_MIN_CANDIDATES, _MAX_PAIRS // max(self._current, 1))
        holders = self._holders() if len(self._programs) > wanted else None
        scores: dict[tuple[int, int], float] = {}
        for one, program in enumerate(self._programs[: self._current]):
            weights = dict(zip(program, self.weights(program), strict=True))
            others = range(len(self._programs)) if holders is None else self._closest(one, holders, wanted)
            for other in others:
                pair = min(one, other), max(one, other)
                if other != one and pair not in scores:
                    shared = sum(map(weights.get, self._programs[other], repeat(0.0)))
                    scores[pair] = round(shared / min(self._sizes[one], self._sizes[other]), 4)
        found = (Scored(score, *pair) for pair, score in scores.items() if score)
        return sorted(found, key=lambda pair: (-pair.score, pair.a, pair.b))

    def _holders(self) -> dict[int, list[int]]:
        holders = defaultdict(list)
        for index, program in enumerate(self._programs):
            for feature in program:
                if self._counts[feature] > 1:
                    holders[feature].append(index)
        return holders

    def _closest(self, one: int, holders: dict[int, list[int]], wanted: int) -> list[int]:
        """A guess from the program's rarest features, in a time that does not grow with the class."""
        votes, left = defaultdict[int, float](float), _MAX_LOOKUPS
        for sharing in sorted((holders[f] for f in self._programs[one] if f in holders), key=len):
            weight = self._by_count[len(sharing)]
            for other in sharing[:_MAX_HOLDERS]:
                votes[other] += weight
            if (left := left - min(len(sharing), _MAX_HOLDERS)) < 0:
                break
        own = self._sizes[one]
        return heapq.nlargest(
            wanted + 1, votes, key=lambda other: votes[other] / min(own, self._sizes[other])
        )
