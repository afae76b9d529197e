"""A C++ submission: the ordinary build decides the rows, and the instrumented one the memory findings.

The shortcut for the common case: if the instrumented build draws no warning and passes everything, quickly
and undisturbed, with uninitialised memory both zero and not, the ordinary build is never made.
"""

import contextlib
import shlex
from collections import Counter

from msgspec.structs import replace

from grader.build.builder import Binary, Builder
from grader.build.compiler import BuildError, Compiler
from grader.build.toolchain import find_compiler
from grader.errors import GraderError
from grader.lab import Lab
from grader.options import Options
from grader.results import Finding, Mistake
from grader.rules import Run, Trial
from grader.run.endings import ENDLESS_RECURSION, run_of
from grader.run.memory import Locator, Report, read_report
from grader.run.proof import proven_traits
from grader.run.runner import Execution, Program, Runner, budget_of
from grader.run.subject import Examination, Examined
from grader.sandbox.job import Budget
from grader.sandbox.workspace import Workspace
from grader.sources import Sources
from grader.text import excerpt

_HASTE = 8  # the shortcut gives up after this fraction of the time limit
_SLOWER, _LARGER, _DEEPER = 30, 4, 12  # what instrumentation may cost in time, memory and stack
_BROKE_OFF = "The program left in a way that stops the memory checker from reporting."


class _Disturbed(Exception):
    pass


class Compiled:
    def __init__(self, sources: Sources, lab: Lab, space: Workspace, options: Options) -> None:
        config, tool = lab.config.compiler, find_compiler(lab.config.compiler)
        traits = proven_traits(tool, config, options.cache)
        if traits.memory_problem and not options.self_check:
            raise GraderError(traits.memory_problem)
        self._sources, self._options, self._problem = sources, options, traits.memory_problem
        self._fixed, self._provided_in = {case.input for case in lab.cases}, lab.provided_in
        self._compiler = Compiler(tool, config, space, options.hidden)
        self._builder = Builder(sources, self._compiler, traits, options.cache, options.spread)
        self._budget, self._runner = budget_of(lab.config.limits), Runner(space, options.hidden)
        self._undisturbed: dict[str, tuple[Execution, Report]] = {}
        self._ordinary: Binary | None = None
        self._checked = None if self._problem else self._build_instrumented()
        self.binary: Binary | None = self._checked or self._ordinary_build()
        optimised = any(flag.startswith("-O") and flag != "-O0" for flag in config.flags)
        self._shortcut = (
            options.shortcuts and not optimised and bool(self._checked and not self._checked.warnings)
        )

    def examine(self, examination: Examination) -> Examined:
        if (trials := self._by_shortcut(examination)) is None:
            self._ordinary_build()  # now, and not in each of the examination's threads
            trials = examination(self.ask)
        if self._checked is None:
            return Examined(trials, "not_checked", notes=[self._problem])
        return self._inspect(trials, self._checked)

    def ask(self, text: str, seconds: float | None = None) -> Run:
        budget = self._within(seconds) if seconds else self._budget
        return run_of(self._execute(self._ordinary_build(), text, budget), budget, self._sources)

    def glance(self, text: str, seconds: float) -> Run:
        if not (self._shortcut and self._checked):
            return self.ask(text, seconds)
        try:
            return self._ask_instrumented(text)
        except _Disturbed:
            return Run("")

    def rerun(self) -> tuple[str, ...]:
        config = self._compiler.config
        command = config.command or self._compiler.tool.command.rpartition("/")[2]
        folders = [*self._sources.folders(), *(self._provided_in if self._sources.supplied else ())]
        search = [f"-I{folder}" for folder in folders] if folders != ["."] else []
        build = [command, *config.flags, "-g", *search, *self._sources.units, "-o", "solver"]
        return shlex.join(build), "gdb --args ./solver"

    def _ordinary_build(self, suspect: str | None = None) -> Binary:
        """Raises BuildError. `suspect` is a file that a fast build has failed on."""
        if self._ordinary is None and self._options.shortcuts and not suspect:
            with contextlib.suppress(BuildError):
                self._ordinary = self._builder.build(instrumented=False, fast=True)
        if self._ordinary is None:
            self._ordinary = self._builder.build(instrumented=False, fast=False, first=suspect)
        return self._ordinary

    def _build_instrumented(self) -> Binary | None:
        try:
            return self._builder.build(instrumented=True, fast=self._options.shortcuts)
        except BuildError as error:
            self._ordinary_build(error.unit)
        try:
            return self._builder.build(instrumented=True, fast=False)
        except BuildError as error:
            self._problem = f"The program builds, but not with the memory checker: {str(error)[:300]}"
            return None

    def _within(self, seconds: float) -> Budget:
        return replace(self._budget, cpu_seconds=seconds, wall_seconds=seconds)

    def _execute(self, binary: Binary, text: str, budget: Budget) -> Execution:
        program = Program.compiled(binary, self._compiler.tool)
        return self._runner.run(program, text, budget, dirty=text not in self._fixed)

    def _by_shortcut(self, examination: Examination) -> list[Trial] | None:
        try:
            trials = examination(self._ask_instrumented) if self._shortcut else None
        except _Disturbed:
            trials = None
        self._shortcut = bool(trials and all(trial.passed for trial in trials))
        return trials if self._shortcut else None

    def _ask_instrumented(self, text: str) -> Run:
        assert self._checked
        budget = self._within(min(self._budget.cpu_seconds, self._budget.wall_seconds) / _HASTE)
        execution = self._execute(self._checked, text, budget)
        report = read_report(execution)
        if execution.outcome.exceeded or not report.undisturbed:
            raise _Disturbed
        self._undisturbed[text] = execution, report
        return run_of(execution, budget, self._sources)

    def _observe(self, checked: Binary, text: str) -> tuple[Execution, Report]:
        """An instrumented run with room to spare."""
        if text in self._undisturbed:
            return self._undisturbed[text]
        budget = replace(
            self._budget,
            cpu_seconds=self._budget.cpu_seconds * _SLOWER,
            wall_seconds=self._budget.wall_seconds * 2,
            memory_bytes=self._budget.memory_bytes * _LARGER,
            stack_bytes=self._budget.stack_bytes * _DEEPER,
        )
        execution = self._execute(checked, text, budget)
        return execution, read_report(execution)

    def _inspect(self, trials: list[Trial], checked: Binary) -> Examined:
        locator = Locator(self._sources, lambda addresses: self._compiler.lines_of(checked.path, addresses))
        # A run that hit a limit has paid with its row, and is no memory finding.
        observed = {
            index: self._observe(checked, trial.fixed.case.input)
            for index, trial in enumerate(trials)
            if trial.fixed.run.failure in (None, "crash")
        }
        locator.learn(report for _, report in observed.values())
        findings: list[Finding] = []
        concerns: list[str] = []
        for index, (execution, report) in observed.items():
            trial = trials[index].fixed
            if trial.verdict == "crash":
                trials[index] = _with_cause(trial, report, locator)
            if (found := _findings(trial, execution, report, locator)) is None:
                concerns = [
                    "The program behaves differently under the memory checker, which could not finish."
                ]
            findings += found or []
        return Examined(trials, "checked", findings, concerns=concerns)


def _findings(trial: Trial, execution: Execution, report: Report, locator: Locator) -> list[Finding] | None:
    """None if the instrumented run says nothing about the ordinary one."""
    errors, same_output = locator.errors(report), execution.output == trial.run.output
    if not report.started and not execution.output and not errors and trial.run.output:
        said = excerpt(execution.outcome.stderr.decode(errors="replace"), 200)
        raise GraderError(
            f"The memory checker did not start ({said}). Check that /proc is mounted, and retry."
        )
    # A crash that already cost the row is not charged again for the blocks that it left behind.
    if report.ending == "ended" and trial.verdict != "crash":
        return errors + locator.leaks(report)
    if errors or trial.verdict == "crash":
        return errors
    if same_output and not execution.outcome.exceeded:
        return locator.leaks(report) if report.ending else [Finding("tampering", _BROKE_OFF)]
    return None


def _with_cause(trial: Trial, report: Report, locator: Locator) -> Trial:
    """The crash, with the line that the instrumented run died at."""
    reason, fatal = trial.run.reason, report.fatal
    assert reason
    stack = fatal.stacks[0] if fatal and fatal.stacks else ()
    if fatal and fatal.name == "stack-overflow" and stack and Counter(stack).most_common(1)[0][1] > 5:
        repeated = [address for address, times in Counter(stack).items() if times > 2]
        reason = replace(ENDLESS_RECURSION, place=locator.place(tuple(sorted(repeated))))
    elif "segmentation" in reason.summary and (
        not report.errors or (fatal and fatal.name == "stack-overflow")
    ):
        advice = "It looks as if the stack is full: put large arrays on the heap, and keep recursion shallow."
        reason = Mistake("crash", reason.summary, advice=advice, place=locator.place(stack))
    else:
        first = next((error.stacks[0] for error in report.errors if error.stacks), ())
        reason = replace(reason, place=locator.place(stack) or locator.place(first))
    return replace(trial, run=replace(trial.run, reason=reason))
