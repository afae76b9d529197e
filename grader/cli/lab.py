"""`grader init` and `grader expected`."""

import os
from argparse import Namespace
from pathlib import Path

from grader.kinds import load_lab, open_lab
from grader.lab.folder import find_lab, lab_files, read_fixture
from grader.support.cache import PACKAGE
from grader.support.errors import InputError
from grader.support.files import write_whole
from grader.support.text import count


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
    files = lab.kind.make_keys(lab, [read_fixture(lab, row) for row in rows], force=arguments.force)
    for path, data in files.items():
        path.parent.mkdir(exist_ok=True)
        write_whole(path, data)
    print(f"Wrote {count(len(rows), 'answer')} to {folder}.")
    if empty := [row.expected for row in rows if not files[folder / row.expected].strip()]:
        print(f"The reference wrote nothing for {', '.join(empty)}, so only an empty output passes there.")
    if kept := next((path.parent for path in files if path.parent != folder), None):
        print(f"The answers that were replaced are kept in {kept}.")
    return 0
