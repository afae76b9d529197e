"""Running one submission's independent jobs side by side."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Spread(Protocol):
    """Like `list(map(...))`: the results keep their order, and the first item's error is the one raised."""

    def __call__(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]: ...


def spread_over(threads: int) -> Spread:
    def spread(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        if threads < 2:
            return list(map(work, items))
        from concurrent.futures import ThreadPoolExecutor

        from grader.sandbox.execute import stop_everything

        with ThreadPoolExecutor(threads) as pool:
            try:
                return list(pool.map(work, items))
            except KeyboardInterrupt:
                stop_everything()
                raise

    return spread
