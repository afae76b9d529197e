"""A Python submission. A syntax error is its failed build."""

import shlex

from msgspec.structs import replace

from grader.build.builder import Binary
from grader.build.compiler import BuildError
from grader.build.toolchain import find_python
from grader.config import Limits
from grader.errors import GraderError
from grader.lab import Lab
from grader.options import Options
from grader.rules import Run
from grader.run.endings import ENDLESS_RECURSION, run_of
from grader.run.runner import Program, Runner, budget_of
from grader.run.subject import Examination, Examined
from grader.run.temporary import tmp_library
from grader.sandbox.workspace import Workspace
from grader.sources import Sources

_PYTHON_DEPTH = 1000
_NOT_PYTHON = 3
_CHECK_SYNTAX = f"""
import sys
try:
    compile(open(sys.argv[1]).read(), sys.argv[1].removeprefix('../src/'), 'exec')
except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
    import traceback
    print(*traceback.format_exception_only(error), sep='', end='')
    sys.exit({_NOT_PYTHON})
"""


class Script:
    binary: Binary | None = None

    def __init__(self, sources: Sources, lab: Lab, space: Workspace, options: Options) -> None:
        folder = space.write("src", {name: text.encode() for name, text in sources.files.items()})
        self._sources, self._budget, self._runner = (
            sources,
            budget_of(lab.config.limits),
            Runner(space, options.hidden),
        )
        self._program = Program.script(folder, sources.units[0], find_python())
        *python, entry = self._program.argv
        outcome = self._runner.run(
            replace(self._program, argv=(*python, "-c", _CHECK_SYNTAX, entry)), "", budget_of(Limits())
        ).outcome
        if outcome.status == _NOT_PYTHON or outcome.exceeded:
            raise BuildError(f"error in the script:\n{outcome.stdout.decode(errors='replace')}")
        if outcome.status:
            said = outcome.stderr.decode(errors="replace")[-200:]
            raise GraderError(f"Python does not start in the sandbox ({said}). Use a standard installation.")
        code = "".join(sources.files.values()).encode()
        preload = tmp_library(code, lab.config.compiler, space, options.cache)
        self._program = replace(self._program, preload=preload)

    def examine(self, examination: Examination) -> Examined:
        return Examined(examination(self.ask), "not_applicable")

    def ask(self, text: str, seconds: float | None = None) -> Run:
        budget = replace(self._budget, cpu_seconds=seconds, wall_seconds=seconds) if seconds else self._budget
        run = run_of(self._runner.run(self._program, text, budget), budget, self._sources)
        if run.reason and run.reason.kind == ENDLESS_RECURSION.kind and len(text) > _PYTHON_DEPTH:
            # On an input this large, it may only be deep.
            summary = (
                "The recursion went deeper than Python allows: it is endless, or needs setrecursionlimit."
            )
            return replace(run, reason=replace(run.reason, kind="crash", summary=summary, advice=""))
        return run

    def rerun(self) -> tuple[str, ...]:
        return (f"python3 -m pdb {shlex.quote(self._sources.units[0])}",)
