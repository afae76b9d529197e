"""A submission that is ready to run, in any language."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec.structs import replace

from grader.compiler.builder import Binary
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.model.results import Advice, CheckState, Finding
from grader.model.runs import Passes, Run
from grader.model.sources import Sources
from grader.model.value import Value
from grader.run.faults import Fault
from grader.run.runner import Runner, budget_of
from grader.sandbox.job import Budget
from grader.sandbox.threads import parallel_map
from grader.sandbox.workspace import Workspace


class MemoryCheck(Value, frozen=True):
    runs: list[Run]  # those that were checked, where a crash has gained its cause and its line
    state: CheckState
    findings: Sequence[Finding] = ()
    faults: Sequence[Fault] = ()  # the evidence behind the findings
    notes: Sequence[str] = ()
    concerns: Sequence[str] = ()
    advice: Sequence[Advice] = ()
    spared: Sequence[tuple[str, Finding]] = ()  # a row that a crash cost, and a leak that it left


class Program(ABC):
    binary: Binary | None = None  # the ordinary build of a C++ program

    def __init__(self, sources: Sources, lab: Lab, space: Workspace, options: Options) -> None:
        self.sources, self._lab, self._options = sources, lab, options
        self._budget, self._runner = budget_of(lab.config.limits), Runner(space, options.hidden)

    def run(self, text: str, seconds: float | None = None) -> Run:
        """One run on this input, with less time than the lab allows if `seconds` says so."""
        budget = replace(self._budget, cpu_seconds=seconds, wall_seconds=seconds) if seconds else self._budget
        return self._run(text, budget)

    def run_rows(self, passes: Passes) -> list[Run]:
        """A run for each row of the lab, or with `fail_fast` up to the first that fails."""
        if not self._options.fail_fast:
            return parallel_map(self.run, [case.input for case in self._lab.cases], self._options.threads)
        runs = []
        for row, case in zip(self._lab.config.rows, self._lab.cases, strict=True):
            runs.append(self.run(case.input))
            if not passes(case, runs[-1]) and not row.bonus:
                break
        return runs

    def check_memory(self, runs: list[Run], passes: Passes) -> MemoryCheck:
        """The memory faults in the runs of `run_rows`."""
        return MemoryCheck(runs, "not_applicable")

    @abstractmethod
    def debug_commands(self) -> tuple[str, ...]:
        """The commands that run the program in a debugger, without its two arguments."""

    @abstractmethod
    def _run(self, text: str, budget: Budget) -> Run: ...
