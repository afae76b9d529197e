"""The lab of a results folder: which one it is, where it is now, and a copy for when it has gone."""

import contextlib
import hashlib
import os
from pathlib import Path

from msgspec.structs import replace

from grader.classroom import RECORD
from grader.classroom.record.stored import KnownLab
from grader.judge.score import maxima, maxima_of
from grader.kinds import load_lab
from grader.lab.folder import find_lab, lab_files
from grader.lab.kind import Lab
from grader.model.results import Results
from grader.support.cache import digest_of
from grader.support.errors import InputError
from grader.support.files import strictest_mode, write_whole

COPY = f"{RECORD}/lab"
_MAX_STEPS_UP = 2  # a lab that is farther from the results is not moved with them


def remembered_lab(known: KnownLab | None, before: Results | None, out: Path) -> Lab:
    """The lab for a run that names none."""
    if known and known.folder:
        nearby = (out / known.nearby).resolve()
        if known.nearby and (nearby / "lab.toml").is_file() and _is_same(lab := load_lab(nearby), known, out):
            return lab
        folder = Path(known.folder) if Path(known.folder, "lab.toml").is_file() else out / COPY
        return load_lab(find_lab(folder))
    lab = load_lab(find_lab(None))
    # The lab that we ship is nobody's edit, so other points mean that --lab was forgotten.
    if before and lab.folder != Path.cwd() and maxima(lab.config) != maxima_of(before.submissions[0]):
        raise InputError(
            f"{out} was graded with other points than {lab.folder} has. Name its lab with --lab."
        )
    return lab


def accept_lab(lab: Lab, known: KnownLab | None, out: Path, *, switch: bool) -> KnownLab:
    """What to remember of `lab`. InputError if it is not the folder's own, unless `switch`."""
    tests = _tests(lab)
    identity = digest_of(sorted(tests.values()))[:16]
    if known and not (same := _is_same(lab, known, out)) and not switch:
        raise InputError(_another_lab(lab, known, out))
    if known and (same or _has_same_tests(lab, known)):
        identity = known.identity
    nearby = os.path.relpath(lab.folder, out.resolve())
    now = KnownLab(
        name=lab.config.name,
        fingerprint=lab.digest[:16],
        identity=identity,
        folder=str(lab.folder),
        nearby=nearby if Path(nearby).parts.count("..") <= _MAX_STEPS_UP else "",
        tests=tests,
        due=digest_of(lab.config.late.due.timestamp())[:16] if lab.config.late else "",
        files={str(path.relative_to(lab.folder)): _checksum(path) for path in lab_files(lab.folder)},
    )
    # The copy only stands in: the lab itself may come back.
    if known and is_copy(lab, out):
        return replace(now, folder=known.folder, nearby=known.nearby, files=known.files)
    return now


def other_lab_here(lab: Lab) -> list[str]:
    """A notice if the current folder holds a lab that is not the remembered one."""
    if not Path("lab.toml").is_file() or lab.folder == Path.cwd():
        return []
    with contextlib.suppress(InputError):
        here = load_lab(Path.cwd())
        if (here.digest, here.config) == (lab.digest, lab.config):
            return []
    return [
        f"The lab.toml in this folder was not used: the class is graded with the lab in {lab.folder}, "
        "which differs. To use this one, add --lab ."
    ]


def is_copy(lab: Lab, out: Path) -> bool:
    return lab.folder == (out / COPY).resolve()


def edited_in_copy(lab: Lab, known: KnownLab | None, out: Path) -> list[Path]:
    """The files of the copy that someone changed or added, and that `keep_copy` would not leave so."""
    if not known or not known.files or is_copy(lab, out):
        return []
    names = {path: str(path.relative_to(out / COPY)) for path in lab_files(out / COPY)}
    return [
        path
        for path, name in names.items()
        if path.is_file() and _checksum(path) not in (known.files.get(name), _checksum(lab.folder / name))
    ]


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.is_file() else ""


def keep_copy(lab: Lab, out: Path) -> None:
    copies = {out / COPY / path.relative_to(lab.folder): path for path in lab_files(lab.folder)}
    for copy, path in copies.items():
        data = path.read_bytes()
        if not copy.is_file() or copy.read_bytes() != data:
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_whole(copy, data, mode=strictest_mode((lab.folder, path.parent, path)))
    for stale in set(lab_files(out / COPY)) - copies.keys():
        stale.unlink()


def _tests(lab: Lab) -> dict[str, str]:
    return {
        row.id: digest_of(case.input.split(), case.expected.split())[:16]
        for row, case in zip(lab.config.rows, lab.cases, strict=True)
    }


def _has_same_tests(lab: Lab, known: KnownLab) -> bool:
    same = sorted(_tests(lab).values()) == sorted(known.tests.values())
    return same or known.fingerprint in ("", lab.digest[:16])


def _is_same(lab: Lab, known: KnownLab, out: Path) -> bool:
    """Under its own name, a lab may be edited where it is, or be moved as it is."""
    moved_along = known.nearby and lab.folder == (out / known.nearby).resolve()
    return lab.config.name == known.name and (
        str(lab.folder) == known.folder
        or is_copy(lab, out)
        or _has_same_tests(lab, known)
        or bool(moved_along and set(_tests(lab).values()) & set(known.tests.values()))
    )


def _another_lab(lab: Lab, known: KnownLab, out: Path) -> str:
    differs = "has other tests" if lab.config.name == known.name else f'is "{lab.config.name}"'
    copy = f" (there is a copy in {out / COPY})" if known.folder else ""
    return (
        f'{out} holds the grades and marks for "{known.name}", and the lab in {lab.folder} {differs}. '
        f"Name the right lab with --lab{copy}, or another results folder with --out. "
        "To regrade the whole class with this lab, add --switch-lab."
    )
