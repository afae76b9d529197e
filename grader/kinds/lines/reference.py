"""Runs the instructor's reference program, to make the answer keys."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.compiler.driver import BuildError
from grader.compiler.hints import explain
from grader.intake import read_sources, single
from grader.kinds.lines.stamps import STAMPS, Stamps
from grader.lab.keys import Key, read_key
from grader.lab.kind import Lab
from grader.lab.options import default_options
from grader.model.runs import Run
from grader.model.sources import Sources
from grader.run import build_program
from grader.sandbox.workspace import workspace
from grader.support.errors import InputError
from grader.support.files import refuse_to_replace

_REPLACED = "replaced"  # in expected/, for keys whose author is unknown


def reference_digest(lab: Lab) -> str | None:
    """None in a lab folder that was handed out without its reference program."""
    return _reference(lab).digest() if (lab.folder / lab.config.reference).exists() else None


def _reference(lab: Lab) -> Sources:
    return read_sources(single(lab.folder / lab.config.reference), ("c++", "python"), lab.provided)


def make_keys(lab: Lab, fixtures: Sequence[str], *, force: bool) -> dict[Path, bytes]:
    """What to write, in order. Raises InputError if that would replace the instructor's own work."""
    folder, rows = lab.folder / "expected", lab.config.rows
    if any(row.expected.casefold() == STAMPS for row in rows):
        raise InputError(f'{lab.folder / "lab.toml"}: the expected file name "{STAMPS}" is already taken.')
    refuse_to_replace(folder / STAMPS, lambda path: Stamps.read(path).are_ours(), force=force)
    keys = [Key.of(run.output.encode(errors="surrogateescape")) for run in _run_reference(lab, fixtures)]
    stamps, made = Stamps.read(folder / STAMPS), list(zip(rows, fixtures, keys, strict=True))
    files = {}
    for row, fixture, key in made:
        path = folder / row.expected
        if not force and path.is_file() and (old := read_key(path)).text != key.text:
            author = stamps.author(row, fixture, old, key)
            if author == "instructor":
                refuse_to_replace(path, lambda _: False, force=force)
            elif author == "unknown":
                refuse_to_replace(folder / _REPLACED / row.expected, lambda _: False, force=force)
                files[folder / _REPLACED / row.expected] = old.data
        files[path] = key.data
    return files | {folder / STAMPS: Stamps.of(made, reference_digest(lab) or "").text.encode()}


def _run_reference(lab: Lab, fixtures: Sequence[str]) -> list[Run]:
    sources = _reference(lab)
    with workspace() as space:
        try:
            program = build_program(
                sources, lab, space, replace(default_options(lab), allow_unchecked_memory=True)
            )
            runs = list(map(program.run, fixtures))
        except BuildError as error:
            raise InputError(
                "The reference program does not build. " + "\n".join(explain(str(error)))
            ) from error
        space.refuse_if_short_of_room()
    wrote_nothing = not any(run.output for run in runs)
    for row, run in zip(lab.config.rows, runs, strict=True):
        # Nothing may be the right answer, but not if every answer went to the screen or into another file.
        if run.reason and (
            run.failure or (wrote_nothing and (run.reason.detail or "instead of" in run.reason.summary))
        ):
            raise InputError(f"The reference program fails on fixtures/{row.input}. {run.reason.summary}")
    return runs
