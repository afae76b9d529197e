"""A C++ submission: the ordinary build decides the rows, and the instrumented one finds memory faults."""

import functools
import shlex
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.compiler.builder import Binary, Builder, Checker
from grader.compiler.driver import BuildError, Compiler
from grader.compiler.toolchain import find_compiler
from grader.compiler.version import Version
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.model.runs import Passes, Run
from grader.model.sources import Sources
from grader.run.both_runs import BothRuns, room_for_checker
from grader.run.endings import run_of
from grader.run.faults import findings_of
from grader.run.memory import Locator, read_report
from grader.run.program import MemoryCheck, Program
from grader.run.proof import prove_compiler, proven_compiler
from grader.run.runner import Command, RawRun
from grader.run.temporary import tmp_library
from grader.sandbox.job import Budget
from grader.sandbox.threads import parallel_map
from grader.sandbox.trials import LAUNCHER, LAUNCHER_FLAGS, LIBRARY_FLAGS, Trials
from grader.sandbox.workspace import Workspace
from grader.support.cache import key_of
from grader.support.errors import GraderError

_DIFFERENT = (
    "On test {} the program behaves differently under the memory checker, so its memory is not known to be "
    "sound. A variable that is used before it is set, a missing `return` or random output can cause this."
)


def builder_for(sources: Sources, version: Version, lab: Lab, space: Workspace, options: Options) -> Builder:
    config, tool = lab.config.compiler, find_compiler(lab.config.compiler)
    flags = version.pins(config.flags, "".join(sources.files.values())) + config.flags
    compiler = Compiler(tool, replace(config, flags=flags), space, options.hidden)
    return Builder(sources, compiler, version, options.cache, options.threads)


class Compiled(Program):
    def __init__(self, sources: Sources, lab: Lab, space: Workspace, options: Options) -> None:
        super().__init__(sources, lab, space, options)
        config, tool = lab.config.compiler, find_compiler(lab.config.compiler)
        self._proven = proven = proven_compiler(tool, config, options.cache)
        if proven.memory_problem and not options.allow_unchecked_memory:
            raise GraderError(proven.memory_problem)
        self._problem = proven.memory_problem
        self._pins = proven.version.pins(config.flags, "".join(sources.files.values()))
        self._builder = builder_for(sources, proven.version, lab, space, options)
        self._compiler = self._builder.compiler
        self._statuses: dict[str, int] = {}  # how the ordinary build ended, by input
        self._ordinary = self._build_ordinary()
        checker = proven.checker if options.instrumented else None
        self._checked = self._build_instrumented(checker) if checker else None
        self._preload = tmp_library(self._ordinary.objects, config, space, options.cache)
        self.binary = replace(self._ordinary, warnings=(self._checked or self._ordinary).warnings)

    def check_memory(self, runs: list[Run], passes: Passes) -> MemoryCheck:
        if (checked := self._checked) is None:
            return MemoryCheck(runs, "not_checked", notes=[self._problem])
        cases, roomy = self._lab.cases, room_for_checker(self._budget)
        # A run that hit a limit has lost its row, and is no memory finding.
        rows = [index for index, run in enumerate(runs) if run.failure in (None, "crash")]
        repeats = parallel_map(
            lambda row: self._execute(checked, cases[row].input, roomy), rows, self._options.threads
        )
        reports = list(map(read_report, repeats))
        locator = Locator(self.sources, lambda addresses: self._compiler.lines_of(checked.path, addresses))
        locator.learn(reports)
        runs, faults, concerns, advice = list(runs), [], [], []
        kinds, spared = self._lab.config.deduction.kinds, []
        for row, raw, report in zip(rows, repeats, reports, strict=True):
            case, run, repeat = cases[row], runs[row], run_of(raw, roomy, self.sources)
            both = BothRuns(
                run, self._statuses[case.input], passes(case, run), raw, repeat, passes(case, repeat), report
            )
            more_stack_helps = functools.partial(self._survives_with_stack, case.input, roomy.stack_bytes)
            runs[row] = both.with_cause_of_crash(locator, self._budget.stack_bytes, more_stack_helps)
            if self._lab.config.rows[row].bonus and not both.ordinary_passes:
                continue  # leaving a bonus alone must cost nothing
            faults += both.faults(locator)
            leaks = findings_of(both.spared_leaks(locator), kinds) if "leak" in kinds else []
            spared += [(self._lab.config.rows[row].id, leak) for leak in leaks[:1]]
            advice += locator.advice(report)
            if not both.behave_alike():
                concerns.append(_DIFFERENT.format(self._lab.config.rows[row].id))
        findings = findings_of(faults, kinds)
        return MemoryCheck(
            runs,
            "checked",
            findings,
            faults,
            concerns=concerns[:1],
            advice=list(dict.fromkeys(advice)),
            spared=spared,
        )

    def debug_commands(self) -> tuple[str, ...]:
        config = self._lab.config.compiler
        command = config.command or self._compiler.tool.command.rpartition("/")[2]
        folders = [*self.sources.folders(), *(self._lab.provided_in if self.sources.supplied else ())]
        search = [f"-I{folder}" for folder in folders] if folders != ["."] else []
        flags = (*config.flags, "-g", *self._pins, *search)
        return shlex.join([command, *flags, *self.sources.units, "-o", "solver"]), "gdb --args ./solver"

    def library(self, files: dict[str, str]) -> Path:
        """Other text for its files, built for `trials`."""
        version, options, checker = self._proven.version, self._options, self._proven.checker
        linker = [flag for flag in (checker.flags if checker else ()) if flag.startswith("-fuse-ld")]
        builder = Builder(
            replace(self.sources, files=files), self._compiler, version, options.cache, options.threads
        )
        return builder.library((*LIBRARY_FLAGS, *linker))

    def trials(self, library: Path, sites: int, inputs: Sequence[str]) -> Trials:
        compiler, cache = self._compiler, self._options.cache
        key = key_of("launcher", compiler.tool.identity())
        if (launcher := cache.get(key, bytes)) is None:
            cache.put(key, launcher := compiler.own_file(LAUNCHER, *LAUNCHER_FLAGS))
        return Trials(
            launcher, library, sites, inputs, compiler.space, compiler.tool.folders, self._options.hidden
        )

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
            prove_compiler(self._compiler, self._proven.version, self._options.cache)
            raise

    def _build_instrumented(self, checker: Checker) -> Binary | None:
        for fast in dict.fromkeys((self._options.shortcuts, False)):
            try:
                return self._builder.instrumented(checker, fast=fast)
            except BuildError as error:
                self._problem = f"The program builds, but not with the memory checker: {str(error)[:300]}"
        return None

    def _execute(self, binary: Binary, text: str, budget: Budget) -> RawRun:
        program = replace(Command.compiled(binary, self._compiler.tool), preload=self._preload)
        return self._runner.run(program, text, budget)

    def _survives_with_stack(self, text: str, stack_bytes: int) -> bool:
        budget = replace(self._budget, stack_bytes=stack_bytes)
        process = self._execute(self._ordinary, text, budget).process
        return process.status >= 0 and not process.exceeded

    def _run(self, text: str, budget: Budget) -> Run:
        raw = self._execute(self._ordinary, text, budget)
        self._statuses.setdefault(text, raw.process.status)
        return run_of(raw, budget, self.sources)
