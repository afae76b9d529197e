"""The one graph search of this package."""

import itertools
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reachable(starts: Iterable[T], step: Callable[[T], Iterable[T]], limit: int | None = None) -> list[T]:
    """`starts` and all that `step` leads to, the nearest first. It takes at most `limit` steps."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for item in itertools.islice(found, limit):
        fresh = [other for other in dict.fromkeys(step(item)) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found
