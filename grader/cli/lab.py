"""`grader init` and `grader expected`."""

import os
from argparse import Namespace
from pathlib import Path

from grader.cache import PACKAGE
from grader.errors import InputError
from grader.files import refuse_to_replace, write_whole
from grader.keys import STAMPS, Key, Stamps, read_key
from grader.lab import Lab, find_lab, lab_files, load_lab, open_lab, read_fixture, reference_text
from grader.maze.formats import is_answer
from grader.rules import Run
from grader.text import count

_REPLACED = "replaced"


def init(arguments: Namespace) -> int:
    lab, folder = load_lab(find_lab(arguments.lab)), arguments.folder
    files = {folder / "provided" / name: text.encode() for name, text in lab.provided.items()}
    files |= {folder / path.relative_to(lab.folder): path.read_bytes() for path in lab_files(lab.folder)}
    if taken := next((path for path in files if os.path.lexists(path)), None):
        raise InputError(f"{taken} is already there. Name a new folder.")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
    if lab.config.reference:
        print(f"Made {folder}, without the reference program, to hand out.")
    else:
        print(f"Made {folder}. Edit its lab.toml and fixtures/, then run: grader expected --lab {folder}")
    return 0


def expected(arguments: Namespace) -> int:
    lab = open_lab(find_lab(arguments.lab))
    if PACKAGE in lab.folder.parents or (arguments.lab is None and lab.folder != Path.cwd()):
        raise InputError(
            "There is no lab.toml here. `grader init DIR` makes a lab folder; --lab DIR names it."
        )
    rows, folder = lab.config.rows, lab.folder / "expected"
    fixtures, cases = zip(*(read_fixture(lab, row) for row in rows), strict=True)
    if lab.config.reference:
        files = _reference_files(lab, fixtures, force=arguments.force)
    else:
        files = {folder / r.expected: c.expected.encode() for r, c in zip(rows, cases, strict=True) if c}
        for path in files:
            refuse_to_replace(path, lambda old: is_answer(read_key(old).text), force=arguments.force)
    for path, data in files.items():
        path.parent.mkdir(exist_ok=True)
        write_whole(path, data)
    print(f"Wrote {count(len(rows), 'answer')} to {folder}.")
    if empty := [row.expected for row in rows if not files[folder / row.expected].strip()]:
        print(f"The reference wrote nothing for {', '.join(empty)}, so only an empty output passes there.")
    if any(path.parent != folder for path in files):
        print(f"The answers that were replaced are kept in {folder / _REPLACED}.")
    return 0


def _reference_files(lab: Lab, fixtures: tuple[str, ...], *, force: bool) -> dict[Path, bytes]:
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
    return files | {folder / STAMPS: Stamps.of(made, reference_text(lab) or "").text.encode()}


def _run_reference(lab: Lab, fixtures: tuple[str, ...]) -> list[Run]:
    from msgspec.structs import replace

    from grader.build.compiler import BuildError
    from grader.build.hints import explain
    from grader.intake import read_sources, single
    from grader.options import default_options
    from grader.run import prepare
    from grader.sandbox.workspace import workspace

    sources = read_sources(single(lab.folder / lab.config.reference), ("c++", "python"), lab.provided)
    with workspace() as space:
        try:
            subject = prepare(sources, lab, space, replace(default_options(lab), self_check=True))
            runs = list(map(subject.ask, fixtures))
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
