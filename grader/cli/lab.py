"""`grader init` and `grader expected`."""

import os
from argparse import Namespace
from pathlib import Path

from grader.intake.names import listing
from grader.kinds import KINDS, load_lab, open_lab
from grader.lab.folder import find_lab, read_fixture, shipped_lab
from grader.lab.handout import handout_files
from grader.lab.kind import Lab
from grader.pipeline import assess_reference
from grader.support.cache import PACKAGE
from grader.support.errors import InputError
from grader.support.files import write_whole
from grader.support.text import count, printable


def init(arguments: Namespace) -> int:
    source = _starter(arguments) if arguments.kind else find_lab(arguments.lab)
    lab, folder = load_lab(source), arguments.folder
    files = {folder / name: data for name, data in handout_files(lab).items()}
    if taken := next((path for path in files if os.path.lexists(path)), None):
        raise InputError(f"{taken} is already there. Name a new folder.")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
    left_out = ["the reference program"] * bool(lab.config.reference)
    left_out += [f"hidden test {row.id}" for row in lab.config.rows if row.hidden]
    if left_out:
        print(f"Made {folder}, without {listing(left_out, most=8)}, to hand out.")
    elif not arguments.kind and source != shipped_lab():
        print(f"Made {folder}, a copy of {source} with every test and its answer.")
    elif lab.has_written_keys:
        print(
            f"Made {folder}. Put your inputs in fixtures/ and their answers in expected/, and edit lab.toml."
        )
    else:
        print(f"Made {folder}. Edit its lab.toml and fixtures/, then run: grader expected --lab {folder}")
    return 0


def _starter(arguments: Namespace) -> Path:
    if arguments.lab:
        raise InputError("--kind starts a new lab, and --lab copies one. Give only one of them.")
    if arguments.kind not in KINDS:
        raise InputError(f"There is no kind {arguments.kind!r}. Use {' or '.join(KINDS)}.")
    return KINDS[arguments.kind].starter or shipped_lab()


def expected(arguments: Namespace) -> int:
    lab = open_lab(find_lab(arguments.lab))
    if PACKAGE in lab.folder.parents or (arguments.lab is None and lab.folder != Path.cwd()):
        raise InputError(
            "There is no lab.toml here. `grader init DIR` makes a lab folder; --lab DIR names it."
        )
    rows, folder = lab.config.rows, lab.folder / "expected"
    if lab.has_written_keys:
        empty = [
            row.expected
            for row, case in zip(rows, load_lab(lab.folder).cases, strict=True)
            if not case.expected.strip()
        ]
        print(
            f"This lab names no `reference`, so nothing was written. Each test has your answer in {folder}."
        )
        if empty:
            print(f"There is nothing in {', '.join(empty)}, so only an empty output passes there.")
        return 0
    files = lab.kind.make_keys(lab, [read_fixture(lab, row) for row in rows], force=arguments.force)
    for path, data in files.items():
        path.parent.mkdir(exist_ok=True)
        write_whole(path, data)
    print(f"Wrote {count(len(rows), 'answer')} to {folder}.")
    if empty := [row.expected for row in rows if not files[folder / row.expected].strip()]:
        print(f"The reference wrote nothing for {', '.join(empty)}, so only an empty output passes there.")
    if kept := next((path.parent for path in files if path.parent != folder), None):
        print(f"The answers that were replaced are kept in {kept}.")
    if lab.config.reference:
        _warn_of_reference(load_lab(lab.folder))
    return 0


def _warn_of_reference(lab: Lab) -> None:
    found = assess_reference(lab)
    warnings = [*(finding.message for finding in found.findings), *found.suspicions]
    if failed := [row.id for row in found.tests if row.verdict != "pass"]:
        warnings.append(f"Run again, it gives another answer for test {listing(failed)}.")
    if found.memory == "not_checked":
        warnings.append(f"Its memory could not be checked. {found.problem or ' '.join(found.notes)}")
    if warnings:
        print("Warning: check the reference program.", *map(printable, dict.fromkeys(warnings)), sep="\n  ")
