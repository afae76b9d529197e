"""Runs the instructor's reference program, to make the answer keys."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.compiler.driver import BuildError
from grader.intake import read_sources, single
from grader.kinds.lines.made_from import MADE_FROM, MadeFrom
from grader.lab.answer_keys import Key, read_key, refuse_to_replace_key
from grader.lab.kind import Lab
from grader.lab.options import default_options
from grader.locate.build_errors import failed_build
from grader.model.runs import Run
from grader.model.sources import Sources
from grader.run import build_program
from grader.sandbox.workspace import workspace
from grader.support.errors import InputError

_REPLACED = "replaced"  # in expected/, for keys whose author is unknown


def reference_digest(lab: Lab) -> str | None:
    """None in a lab folder that was handed out without its reference program."""
    return _reference(lab).digest() if (lab.folder / lab.config.reference).exists() else None


def _reference(lab: Lab) -> Sources:
    return read_sources(single(lab.folder / lab.config.reference), ("c++", "python"), lab.provided)


def make_keys(lab: Lab, fixtures: Sequence[str], *, force: bool) -> dict[Path, bytes]:
    """What to write, in order. Raises InputError if that would replace the instructor's own work."""
    folder, rows = lab.folder / "expected", lab.config.rows
    for index, row in enumerate(rows):
        if row.expected.casefold() == MADE_FROM:
            problem = f'the expected file name "{MADE_FROM}" is already taken.'
            raise lab.bad_value(("rows", index, "expected"), problem)
    made_from = MadeFrom.read(folder / MADE_FROM)
    if not force and not made_from.is_ours():
        refuse_to_replace_key(folder / MADE_FROM)
    keys = [Key.of(run.output.encode(errors="surrogateescape")) for run in _run_reference(lab, fixtures)]
    made = list(zip(rows, fixtures, keys, strict=True))
    files = {}
    for row, fixture, key in made:
        path = folder / row.expected
        if not force and path.is_file() and (old := read_key(path)).text != key.text:
            author = made_from.author(row, fixture, old, key)
            if author == "instructor":
                refuse_to_replace_key(path)
            elif author == "unknown":
                refuse_to_replace_key(folder / _REPLACED / row.expected)
                files[folder / _REPLACED / row.expected] = old.data
        files[path] = key.data
    return files | {folder / MADE_FROM: MadeFrom.of(made, reference_digest(lab) or "").text.encode()}


def _run_reference(lab: Lab, fixtures: Sequence[str]) -> list[Run]:
    if not (path := lab.folder / lab.config.reference).exists():
        raise lab.bad_value(("reference",), f"the reference program {path} is missing.")
    sources = _reference(lab)
    options = replace(default_options(lab), allow_unchecked_memory=True, instrumented=False)
    with workspace() as space:
        try:
            runs = list(map(build_program(sources, lab, space, options).run, fixtures))
        except BuildError as error:
            found = failed_build(error, sources, lab, options)
            why = f"{found.problem}\n{found.compiler_output}"
            raise InputError(f"The reference program does not build. {why}") from error
        space.refuse_if_short_of_room()
    wrote_nothing = not any(run.output for run in runs)
    for row, run in zip(lab.config.rows, runs, strict=True):
        # Nothing may be the right answer, but not if every answer went to the screen or into another file.
        if run.reason and (
            run.failure or (wrote_nothing and (run.reason.detail or "instead of" in run.reason.summary))
        ):
            raise InputError(f"The reference program fails on fixtures/{row.input}. {run.reason.summary}")
    return runs
