"""Ctrl-C and `kill` stop a command once, cleanly, wherever they find it."""

import contextlib
import signal
import sys
from collections.abc import Iterator

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    """After an interrupt, whatever the interrupted code raises leaves as KeyboardInterrupt."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        _handle(signal.SIG_IGN)  # a second one would cut the clearing up short
        raise KeyboardInterrupt

    def report(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type in (KeyboardInterrupt, SystemExit):  # it hit a finaliser, which cannot pass it on
            signal.signal(signal.SIGALRM, interrupt if interrupted else signal.getsignal(signal.SIGTERM))
            signal.setitimer(signal.ITIMER_REAL, 0.01)
        else:
            sys.__unraisablehook__(lost)

    sys.unraisablehook = report
    _handle(interrupt)
    try:
        yield
    except Exception as error:
        if interrupted:
            raise KeyboardInterrupt from error
        raise
    finally:
        _handle(signal.SIG_IGN)


def _handle(handler: "signal._HANDLER") -> None:
    for number in _SIGNALS:
        signal.signal(number, handler)
