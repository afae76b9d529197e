"""Running one submission's independent jobs side by side."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from grader.sandbox.execute import stop_everything

T = TypeVar("T")
R = TypeVar("R")


def parallel_map(work: Callable[[T], R], items: Iterable[T], threads: int) -> list[R]:
    """Like `list(map(...))`: the results keep their order, and the first item's error is the one raised."""
    if threads < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(threads) as pool:
        try:
            return list(pool.map(work, items))
        except KeyboardInterrupt:
            stop_everything()
            raise
