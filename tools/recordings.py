"""What the wrong programs of the corpus write, recorded so that diagnosis is tested without a compiler.

`python -m tools.recordings [NAME ...]` records them again: all of them, or those named. Do that after
changing a program, a fixture, or the inputs that diagnosis asks for.
"""

import functools
import importlib
import json
import lzma
import sys
import tempfile
from pathlib import Path
from typing import Any

import msgspec

from grader.intake import read_sources, single
from grader.judge.rows import explain_rows, judge_rows, passes, with_explanations
from grader.kinds import load_lab
from grader.lab.options import default_options
from grader.model.results import Row
from grader.model.runs import Run, RunProgram
from grader.run import build_program
from grader.sandbox.workspace import workspace
from grader.support.cache import digest_of

corpus = importlib.import_module("tests.corpus")  # by name, so that mypy stays out of the tests

FILE = corpus.HERE / "recordings.json.xz"  # most outputs repeat, so they compress very well
PROGRAMS = {f"{t}/{entry['name']}": entry for t in ("wrong", "messy") for entry in corpus.programs(t)}
_LAB = load_lab(Path(__file__).resolve().parents[1])


def replay(name: str, *, act_out: bool = False) -> tuple[Row, ...]:
    """The program's tests, judged and diagnosed by today's code; with `act_out`, as for partial credit."""

    def recorded_run(text: str) -> Run:
        run = _recordings().get(name, {}).get(_key(name, text))
        assert run, f"This run is not recorded. Run: python -m tools.recordings {name}"
        return msgspec.convert(run, Run)

    return _diagnose(recorded_run, act_out=act_out)


def record(name: str) -> dict[str, Run]:
    with tempfile.TemporaryDirectory() as folder, workspace() as space:
        upload = single(corpus.write(PROGRAMS[name], Path(folder)))
        sources = read_sources(upload, _LAB.config.languages, _LAB.provided)
        program = build_program(sources, _LAB, space, default_options(_LAB))
        is_right = functools.partial(passes, _LAB)
        fixed = program.check_memory(program.run_rows(is_right), is_right).runs  # with each crash's cause
        runs = {_key(name, case.input): run for case, run in zip(_LAB.cases, fixed, strict=True)}

        def recording_run(text: str) -> Run:
            return runs.get(key := _key(name, text)) or runs.setdefault(key, program.run(text))

        _diagnose(recording_run, act_out=True)
    return runs


def _diagnose(run_program: RunProgram, *, act_out: bool) -> tuple[Row, ...]:
    runs = [run_program(case.input) for case in _LAB.cases]
    judged_runs = judge_rows(_LAB, runs, run_program, "recorded", 1)
    rows = explain_rows(_LAB, judged_runs, run_program)
    return with_explanations(_LAB, rows, judged_runs, run_program) if act_out else rows


def _key(name: str, text: str) -> str:
    """It covers the program's edits too, so that a changed program needs a new recording."""
    return digest_of([PROGRAMS[name].get(part) for part in ("style", "files", "edits")], text)[:10]


@functools.cache
def _recordings() -> Any:
    return json.loads(lzma.decompress(FILE.read_bytes()))


if __name__ == "__main__":
    names = sys.argv[1:] or list(PROGRAMS)
    if unknown := [name for name in names if name not in PROGRAMS]:
        sys.exit(f"There is no program {unknown[0]}. A name looks like {next(iter(PROGRAMS))}.")
    recordings = {name: record(name) if name in names else _recordings().get(name, {}) for name in PROGRAMS}
    FILE.write_bytes(lzma.compress(json.dumps(msgspec.to_builtins(recordings)).encode()))
