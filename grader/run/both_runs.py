"""What the instrumented build's run on an input says about the ordinary build's run on it."""

import re
import signal
from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from grader.model.runs import Run
from grader.model.value import Value
from grader.run.endings import ENDLESS_RECURSION
from grader.run.faults import Fault
from grader.run.memory import Locator, Report
from grader.run.runner import RawRun
from grader.sandbox.job import Budget
from grader.support.errors import GraderError
from grader.support.text import excerpt

_STACK_FULL = "The stack is full: put large arrays on the heap, and keep recursion shallow."
_ONLY_ORDINARY = (
    "It does not crash under the memory checker. Look for a variable that is used before it is set."
)
_NUMBER = re.compile(r"-?\d[\w.+-]*")


def room_for_checker(budget: Budget) -> Budget:
    """The limits, with what instrumentation may cost in time, memory and stack."""
    return replace(
        budget,
        cpu_seconds=budget.cpu_seconds * 30,
        wall_seconds=budget.wall_seconds * 2,
        memory_bytes=budget.memory_bytes * 4,
        stack_bytes=budget.stack_bytes * 12,
    )


class BothRuns(Value, frozen=True):
    ordinary: Run
    ordinary_status: int
    ordinary_passes: bool
    raw: RawRun  # this and the rest are the instrumented run's
    checked: Run
    checked_passes: bool
    report: Report

    @property
    def _crash_cost_the_row(self) -> bool:
        return self.ordinary.failure == "crash" and not self.ordinary_passes

    def behave_alike(self) -> bool:
        """Numbers on the screen, and text around a right answer, may be times or addresses."""
        ordinary, checked, process = self.ordinary, self.checked, self.raw.process
        # The checker catches a fatal signal, and leaves with a status of its own.
        died = self.report.ending == "died" or checked.failure == "crash"
        if died != (ordinary.failure == "crash") or process.exceeded:
            return False
        if not died and process.status != self.ordinary_status:
            return False
        if _NUMBER.sub("0", checked.stdout) != _NUMBER.sub("0", ordinary.stdout):
            return False
        return checked.output == ordinary.output or (self.ordinary_passes and self.checked_passes)

    def faults(self, locator: Locator) -> list[Fault]:
        report, errors = self.report, locator.errors(self.report)
        if not report.started and not self.raw.output and not errors and self.ordinary.output:
            said = excerpt(self.raw.process.stderr.decode(errors="replace"), 200)
            raise GraderError(
                f"The memory checker did not start ({said}). Check that /proc is mounted, and retry."
            )
        # A crash that cost the row is not charged again for the blocks that it left behind.
        return errors if self._crash_cost_the_row else errors + self._at_the_end(locator, errors)

    def spared_leaks(self, locator: Locator) -> list[Fault]:
        """Those that `faults` leaves out because the row is lost."""
        found = self._at_the_end(locator, locator.errors(self.report)) if self._crash_cost_the_row else []
        return [fault for fault in found if fault.kind == "leak"]

    def _at_the_end(self, locator: Locator, errors: list[Fault]) -> list[Fault]:
        report = self.report
        if report.ending == "ended":
            return locator.leaks(report, errors)
        if errors or not self.behave_alike():
            return []
        return locator.leaks(report) if report.ending else [Fault("broke-off")]

    def with_cause_of_crash(
        self, locator: Locator, stack_bytes: int, more_stack_helps: Callable[[], bool]
    ) -> Run:
        """The ordinary run. If it crashed, with the line that the instrumented run died at."""
        reason, report, fatal = self.ordinary.reason, self.report, self.report.fatal
        if not (reason and self._crash_cost_the_row):
            return self.ordinary
        stack = fatal.stack if fatal else ()
        first = next((error.stack for error in report.errors if error.stack), ())
        reason = replace(reason, place=locator.place(stack) or locator.place(first))
        if report.overflowed(stack_bytes):
            repeated = [address for address, times in Counter(stack).items() if times > 2]
            if max(Counter(stack).values(), default=0) > 5:
                reason = replace(ENDLESS_RECURSION, place=locator.place(tuple(sorted(repeated))))
            else:
                reason = replace(reason, advice=_STACK_FULL)
        elif self.ordinary_status == -signal.SIGSEGV and not report.errors:
            if more_stack_helps():
                reason = replace(reason, advice=_STACK_FULL)
            elif report.ending == "ended":
                reason = replace(reason, advice=_ONLY_ORDINARY)
        return replace(self.ordinary, reason=reason)
