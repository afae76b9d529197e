"""`grader init` and `grader expected`."""

from argparse import Namespace
from pathlib import Path

from grader.cache import PACKAGE
from grader.errors import InputError
from grader.files import write_whole
from grader.lab import (
    STAMPS,
    Lab,
    find_lab,
    lab_files,
    load_lab,
    open_lab,
    read_fixture,
    reference_text,
    stamp,
)
from grader.text import count


def init(arguments: Namespace) -> int:
    lab, folder = load_lab(find_lab(arguments.lab)), arguments.folder
    files = {folder / "provided" / name: text.encode() for name, text in lab.provided.items()}
    files |= {folder / path.relative_to(lab.folder): path.read_bytes() for path in lab_files(lab.folder)}
    if taken := next((path for path in files if path.exists()), None):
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
    rows = lab.config.rows
    fixtures, cases = zip(*(read_fixture(lab, row) for row in rows), strict=True)
    answers = [case.expected for case in cases if case] or _run_reference(lab, fixtures)
    files = {row.expected: answer for row, answer in zip(rows, answers, strict=True)}
    if lab.config.reference:
        reference = reference_text(lab) or ""
        made = zip(rows, fixtures, answers, strict=True)
        files[STAMPS] = "".join(
            stamp(row, fixture, answer) + stamp(row, reference) for row, fixture, answer in made
        )
    (lab.folder / "expected").mkdir(exist_ok=True)
    for name, text in files.items():
        write_whole(lab.folder / "expected" / name, text.encode())
    print(f"Wrote {count(len(rows), 'answer')} to {lab.folder / 'expected'}.")
    return 0


def _run_reference(lab: Lab, fixtures: tuple[str, ...]) -> list[str]:
    from msgspec.structs import replace

    from grader.build.compiler import BuildError
    from grader.build.hints import explain
    from grader.intake import read_sources, single
    from grader.options import default_options
    from grader.run import prepare
    from grader.sandbox.workspace import workspace
    from grader.text import decode

    sources = read_sources(single(lab.folder / lab.config.reference), ("c++", "python"), lab.provided)
    with workspace() as space:
        try:
            subject = prepare(sources, lab, space, replace(default_options(lab), self_check=True))
            runs = list(map(subject.ask, fixtures))
        except BuildError as error:
            raise InputError(
                "The reference program does not build. " + "\n".join(explain(str(error)))
            ) from error
    for row, run in zip(lab.config.rows, runs, strict=True):
        if run.reason:
            raise InputError(f"The reference program fails on fixtures/{row.input}. {run.reason.summary}")
    return [decode(run.output.encode(errors="surrogateescape")) or "" for run in runs]
