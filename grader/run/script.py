"""A Python submission. A syntax error is its failed build."""

import shlex

from msgspec.structs import replace

from grader.compiler.driver import BuildError
from grader.compiler.toolchain import find_python
from grader.lab.config import Limits
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.model.runs import Run
from grader.model.sources import Sources
from grader.run.endings import ENDLESS_RECURSION, run_of
from grader.run.program import Program
from grader.run.runner import Command, budget_of
from grader.run.temporary import tmp_library
from grader.sandbox.job import Budget
from grader.sandbox.workspace import Workspace
from grader.support.errors import GraderError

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


class Script(Program):
    def __init__(self, sources: Sources, lab: Lab, space: Workspace, options: Options) -> None:
        folder = space.write("src", {name: text.encode() for name, text in sources.files.items()})
        super().__init__(sources, lab, space, options)
        self._command = Command.script(folder, sources.units[0], find_python())
        *python, entry = self._command.argv
        process = self._runner.run(
            replace(self._command, argv=(*python, "-c", _CHECK_SYNTAX, entry)), "", budget_of(Limits())
        ).process
        if process.status == _NOT_PYTHON or process.exceeded:
            raise BuildError(f"error in the script:\n{process.stdout.decode(errors='replace')}")
        if process.status:
            said = process.stderr.decode(errors="replace")[-200:]
            raise GraderError(f"Python does not start in the sandbox ({said}). Use a standard installation.")
        code = "".join(sources.files.values()).encode()
        preload = tmp_library(code, lab.config.compiler, space, options.cache)
        self._command = replace(self._command, preload=preload)

    def _run(self, text: str, budget: Budget) -> Run:
        run = run_of(self._runner.run(self._command, text, budget), budget, self.sources)
        if run.reason and run.reason.kind == ENDLESS_RECURSION.kind and len(text) > _PYTHON_DEPTH:
            # On an input this large, it may only be deep.
            summary = (
                "The recursion went deeper than Python allows: it is endless, or needs setrecursionlimit."
            )
            return replace(run, reason=replace(run.reason, kind="crash", summary=summary, advice=""))
        return run

    def debug_commands(self) -> tuple[str, ...]:
        return (f"python3 -m pdb {shlex.quote(self.sources.units[0])}",)
