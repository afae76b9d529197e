"""A C++ submission: the ordinary build decides the rows, and the instrumented one finds memory faults."""

import re
import shlex
from collections import Counter

from msgspec.structs import replace

from grader.build.builder import Binary, Builder, Checker
from grader.build.compiler import BuildError, Compiler
from grader.build.toolchain import find_compiler
from grader.diff import judge
from grader.errors import GraderError
from grader.lab import Lab
from grader.options import Options
from grader.results import Advice, Finding, Mistake
from grader.rules import Run, Trial
from grader.run.endings import ENDLESS_RECURSION, run_of
from grader.run.memory import Locator, Report, read_report
from grader.run.proof import prove_compiler, proven_traits
from grader.run.runner import Execution, Program, Runner, budget_of
from grader.run.subject import Examination, Examined
from grader.run.temporary import tmp_library
from grader.sandbox.job import Budget
from grader.sandbox.workspace import Workspace
from grader.sources import Sources
from grader.text import excerpt

_SLOWER, _LARGER, _DEEPER = 30, 4, 12  # what instrumentation may cost in time, memory and stack
_BROKE_OFF = "The program left in a way that stops the memory checker from reporting."
_DIFFERENT = (
    "On test {} the program behaves differently under the memory checker, so its memory is not known to be "
    "sound. A variable that is used before it is set, or a missing `return`, can cause this."
)
_NO_RETURN = re.compile(r"^(.+?):(\d+):\d+: warning: .*\[-Wreturn-type\]$", re.MULTILINE)
_NUMBER = re.compile(r"-?\d[\w.+-]*")


class Compiled:
    def __init__(self, sources: Sources, lab: Lab, space: Workspace, options: Options) -> None:
        config, tool = lab.config.compiler, find_compiler(lab.config.compiler)
        self._traits = traits = proven_traits(tool, config, options.cache)
        if traits.memory_problem and not options.self_check:
            raise GraderError(traits.memory_problem)
        self._sources, self._lab, self._options, self._problem = sources, lab, options, traits.memory_problem
        self._pins = traits.version.pins(config.flags, "".join(sources.files.values()))
        self._compiler = Compiler(
            tool, replace(config, flags=self._pins + config.flags), space, options.hidden
        )
        self._builder = Builder(sources, self._compiler, traits.version, options.cache, options.spread)
        self._budget, self._runner = budget_of(lab.config.limits), Runner(space, options.hidden)
        self._statuses: dict[str, int] = {}  # how the ordinary build ended, by input
        self._ordinary = self._build_ordinary()
        self._checked = self._build_instrumented(traits.checker) if traits.checker else None
        self._preload = tmp_library(self._ordinary.objects, config, space, options.cache)
        self.binary: Binary | None = replace(
            self._ordinary, warnings=(self._checked or self._ordinary).warnings
        )

    def examine(self, examination: Examination) -> Examined:
        trials = examination(self.ask)
        if self._checked is None:
            return Examined(trials, "not_checked", notes=[self._problem])
        return self._inspect(trials, self._checked)

    def ask(self, text: str, seconds: float | None = None) -> Run:
        budget = replace(self._budget, cpu_seconds=seconds, wall_seconds=seconds) if seconds else self._budget
        execution = self._execute(self._ordinary, text, budget)
        self._statuses.setdefault(text, execution.outcome.status)
        return run_of(execution, budget, self._sources)

    def rerun(self) -> tuple[str, ...]:
        config = self._lab.config.compiler
        command = config.command or self._compiler.tool.command.rpartition("/")[2]
        folders = [*self._sources.folders(), *(self._lab.provided_in if self._sources.supplied else ())]
        search = [f"-I{folder}" for folder in folders] if folders != ["."] else []
        flags = (*config.flags, "-g", *self._pins, *search)
        return shlex.join([command, *flags, *self._sources.units, "-o", "solver"]), "gdb --args ./solver"

    def _build_ordinary(self) -> Binary:
        suspect = None
        if self._options.shortcuts:
            try:
                return self._builder.ordinary(fast=True)
            except BuildError as error:
                suspect = error.unit
        try:
            return self._builder.ordinary(fast=False, first=suspect)
        except BuildError:  # the student's only if the compiler still works
            prove_compiler(self._compiler, self._traits.version, self._options.cache)
            raise

    def _build_instrumented(self, checker: Checker) -> Binary | None:
        for fast in dict.fromkeys((self._options.shortcuts, False)):
            try:
                return self._builder.instrumented(checker, fast=fast)
            except BuildError as error:
                self._problem = f"The program builds, but not with the memory checker: {str(error)[:300]}"
        return None

    def _execute(self, binary: Binary, text: str, budget: Budget) -> Execution:
        program = replace(Program.compiled(binary, self._compiler.tool), preload=self._preload)
        return self._runner.run(program, text, budget)

    def _inspect(self, trials: list[Trial], checked: Binary) -> Examined:
        roomy = replace(
            self._budget,
            cpu_seconds=self._budget.cpu_seconds * _SLOWER,
            wall_seconds=self._budget.wall_seconds * 2,
            memory_bytes=self._budget.memory_bytes * _LARGER,
            stack_bytes=self._budget.stack_bytes * _DEEPER,
        )
        # A run that hit a limit has paid with its row, and is no memory finding.
        rows = [index for index, trial in enumerate(trials) if trial.fixed.run.failure in (None, "crash")]
        executions = self._options.spread(
            lambda index: self._execute(checked, trials[index].fixed.case.input, roomy), rows
        )
        reports = list(map(read_report, executions))
        locator = Locator(self._sources, lambda addresses: self._compiler.lines_of(checked.path, addresses))
        locator.learn(reports)
        findings: list[Finding] = []
        concerns, advice = [], self._missing_returns(checked)
        for index, execution, report in zip(rows, executions, reports, strict=True):
            trial = trials[index].fixed
            if trial.verdict == "crash":
                trials[index] = _with_cause(trial, report, locator)
            same = self._behaves_alike(trial, execution, report)
            findings += _findings(trial, execution, report, locator, same=same)
            advice += locator.advice(report)
            if not same:
                concerns.append(_DIFFERENT.format(self._lab.config.rows[index].id))
        return Examined(
            trials, "checked", findings, concerns=concerns[:1], advice=list(dict.fromkeys(advice))
        )

    def _behaves_alike(self, trial: Trial, execution: Execution, report: Report) -> bool:
        """Numbers on the screen, and text around a right answer, may be times or addresses."""
        ordinary, checked = trial.run, run_of(execution, self._budget, self._sources)
        # The checker catches a fatal signal, and leaves with a status of its own.
        died = report.ending == "died" or checked.failure == "crash"
        if died != (ordinary.failure == "crash") or execution.outcome.exceeded:
            return False
        if not died and execution.outcome.status != self._statuses[trial.case.input]:
            return False
        if _NUMBER.sub("0", checked.stdout) != _NUMBER.sub("0", ordinary.stdout):
            return False
        return checked.output == ordinary.output or (
            trial.passed and judge(trial.case, checked, self._lab.comparison, self._lab.rules).passed
        )

    def _missing_returns(self, checked: Binary) -> list[Advice]:
        message = (
            "A way through this function has no `return`. If it is taken, newer compilers stop the program."
        )
        places = (self._sources.place(file, int(line)) for file, line in _NO_RETURN.findall(checked.warnings))
        return [Advice("missing_return", message, place) for place in places if place.source][:3]


def _findings(
    trial: Trial, execution: Execution, report: Report, locator: Locator, *, same: bool
) -> list[Finding]:
    errors = locator.errors(report)
    if not report.started and not execution.output and not errors and trial.run.output:
        said = excerpt(execution.outcome.stderr.decode(errors="replace"), 200)
        raise GraderError(
            f"The memory checker did not start ({said}). Check that /proc is mounted, and retry."
        )
    # A crash that already cost the row is not charged again for the blocks that it left behind.
    if trial.verdict == "crash":
        return errors
    if report.ending == "ended" or (report.ending and same and not errors):
        return errors + locator.leaks(report)
    return errors or ([Finding("tampering", _BROKE_OFF)] if same else [])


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
