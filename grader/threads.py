"""Running one submission's independent jobs side by side."""

import contextlib
import importlib
from collections.abc import Callable, Iterable, Iterator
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


@contextlib.contextmanager
def importing_meanwhile(modules: tuple[str, ...]) -> Iterator[None]:
    """Imports `modules` while a compiler runs. Any sooner, it would only hold up the compiler's start."""
    import threading

    from grader.sandbox.execute import first_start

    def load() -> None:
        first_start.wait()
        for module in modules:
            importlib.import_module(module)

    thread = threading.Thread(target=load)
    thread.start()
    try:
        yield
    finally:
        first_start.set()
        thread.join()
