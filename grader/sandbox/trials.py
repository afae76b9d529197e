"""Thousands of quick runs of one program, as children of a single sandboxed process: `trials.cpp`.

A trial is only a guide to what is worth an ordinary run. Nothing that it shows is held against a student.
"""

import io
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, cast

from grader.model.value import Value
from grader.sandbox import syscalls
from grader.sandbox.execute import execute
from grader.sandbox.job import Budget, Job
from grader.sandbox.workspace import Workspace, remove_folder
from grader.support.errors import GraderError
from grader.support.files import MB

LAUNCHER = Path(__file__).with_suffix(".cpp")
LAUNCHER_FLAGS = ("-std=c++17", "-O1", "-rdynamic", "-Wl,--no-as-needed", "-ldl")
LIBRARY_FLAGS = ("-shared", "-Wl,-Bsymbolic,--wrap=_Znwm,--wrap=_Znam")
_BUDGET = Budget(30, 30, 512 * MB, 8 * MB, 4 * MB, 64 * MB)

Ending = Literal["clean", "leaked", "failed"]


class Trial(Value, frozen=True):
    input: int  # an index of `Trials.inputs`
    variants: Mapping[int, int]  # by site
    trace: bool = False


class TrialResult(Value, frozen=True):
    ending: Ending
    output: str
    reached: frozenset[int]  # the sites, if the trial was traced


class Trials:
    def __init__(
        self,
        launcher: bytes,
        library: Path,
        sites: int,
        inputs: Sequence[str],
        space: Workspace,
        tools: tuple[Path, ...],
        hidden: tuple[Path, ...],
    ) -> None:
        self.inputs, self._library, self._sites = inputs, library, sites
        self._space, self._tools, self._hidden = space, tools, hidden
        files = {f"input-{index}": text.encode() for index, text in enumerate(inputs)}
        files |= {"launcher": launcher, "filter": syscalls.for_trials()}
        self._folder = space.write("trials", files)
        (self._folder / "launcher").chmod(0o755)

    def run(self, trials: Sequence[Trial]) -> list[TrialResult]:
        """Raises GraderError if they do not all finish."""
        folder = Path(tempfile.mkdtemp(dir=self._space.root))
        (folder / "plan").write_text("".join(map(self._line, trials)))
        arguments = (str(self._library), "../trials/filter", "plan", str(self._sites))
        job = Job(
            argv=(str(self._folder / "launcher"), *arguments),
            budget=_BUDGET,
            space=self._space,
            cwd=folder,
            writable=folder,
            readable=(self._folder, self._library),
            tools=self._tools,
            hidden=self._hidden,
            may_fork=True,
            runs_trials=True,
        )
        try:
            process = execute(job)
        finally:
            remove_folder(folder)
        if process.status or process.exceeded or process.flooded:
            raise GraderError("The trials did not finish.")
        report = io.BytesIO(process.stdout)
        return [_next_result(report) for _ in trials]

    def _line(self, trial: Trial) -> str:
        size = len(self.inputs[trial.input])
        steps, output_bytes = 10_000 + 500 * size, 4096 + 16 * size
        switches = " ".join(f"{site} {variant}" for site, variant in trial.variants.items())
        # Every other input guards the other side of the heap's blocks.
        limits = f"{trial.input % 2} {steps} {output_bytes}"
        return f"../trials/input-{trial.input} {limits} {trial.trace:d} {len(trial.variants)} {switches}\n"


def _next_result(report: io.BytesIO) -> TrialResult:
    ending, sites, size = report.readline().decode().split()
    reached = frozenset(site for site, mark in enumerate(report.read(int(sites))) if mark == ord("1"))
    return TrialResult(cast(Ending, ending), report.read(int(size)).decode(errors="surrogateescape"), reached)
