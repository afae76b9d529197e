"""Choosing among several copies: of a program in different folders, and of a file uploaded twice."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from grader.intake import names
from grader.intake.limits import MAX_PROGRAMS, LimitError
from grader.intake.sources.tree import Tree
from grader.intake.upload import Upload
from grader.model.sources import Sources
from grader.support.errors import UnreadableError


def choose(entries: list[str], build: Callable[[str], Sources]) -> tuple[str, Sources]:
    """The shallowest folder of `entries`, and its program. A different one beside it is not guessed away."""
    home, *others = sorted(set(map(names.folder, entries)), key=lambda folder: (rank(folder), folder))
    if len(others) >= MAX_PROGRAMS:
        raise LimitError.over(f"{MAX_PROGRAMS} programs")
    sources = build(home)
    for other in others:
        if not _gives_way(other, home) and not build(other).is_copy_of(sources):
            rivals = [entry for entry in entries if names.folder(entry) in (home, other)]
            raise UnreadableError(
                f"The upload holds two different programs: {names.listing(rivals)}. "
                "Hand in only the one to be graded."
            )
    if left := [entry for entry in entries if names.folder(entry) != home]:
        place = f"in {home}" if home else "at the top of the upload"
        note = f"Graded the program {place}, and left out {names.listing(left)}."
        sources = replace(sources, notes=(note, *sources.notes))
    return home, sources


def rank(folder: str) -> tuple[int, int]:
    return names.sidedness(folder), len(names.steps(folder))


def _gives_way(other: str, home: str) -> bool:
    if names.within(other, home) or names.sidedness(other) > names.sidedness(home):
        return True
    shared = len(posixpath.commonpath((home, other)))
    ours, theirs = home[shared:].lstrip("/"), other[shared:].lstrip("/")
    if names.suffix(names.steps(ours)[0]) in names.ARCHIVES:
        return False  # depth within two archives says only how each was made
    return rank(other) > rank(home) and (theirs.endswith("/" + ours) or names.is_backup(theirs))


def restore_names(tree: Tree) -> None:
    """Undo Canvas's renaming of files uploaded again, and keep the newest of each. Parts are oldest first."""
    included = {
        names.base(names.tidy(include.name)).casefold()
        for path in tree.having(names.UNITS | names.HEADERS)
        for include in tree.scan(path).includes
    }
    versions = defaultdict(list)
    for path in tree.parts:
        versions[_own_name(path, included)].append(path)
    for name, paths in versions.items():
        if paths == [name] or (name not in paths and _are_unrelated(tree, paths)):
            continue
        *older, newest = paths
        tree.parts[name] = [tree.parts.pop(path) for path in paths][-1]
        if older:
            tree.notes.append(f"Used {newest}, the latest upload of {name}, and not {names.listing(older)}.")
        elif names.suffix(name) in names.SOURCES:
            tree.notes.append(f"Read {newest} as {name}: Canvas renames a file that is uploaded again.")


def newest_passed_over(upload: Upload, tree: Tree) -> list[str]:
    """Canvas does not tell attempts apart, so an archive beside loose files may be the later one, or not."""
    work = [part.name for part in upload.parts if names.is_work(part.name)]
    packed = [names.suffix(name) in names.ARCHIVES for name in work]
    if upload.student.platform != "canvas" or len(set(packed)) < 2:
        return []
    loose_were_graded = any("/" not in path for path in tree.having(names.ARCHIVES))
    if packed[-1] != loose_were_graded:
        return []
    return [f"{names.label(work[-1])} was uploaded last, but the other files were graded. Which are meant?"]


def _own_name(path: str, included: set[str]) -> str:
    if "/" in path:
        return path
    once = names.without_copy_mark(path)
    twice = names.without_copy_mark(once)
    return next((name for name in (path, once, twice) if name.casefold() in included), once)


def _are_unrelated(tree: Tree, paths: Iterable[str]) -> bool:
    """part-1.cpp and part-2.cpp are two files, where Maze-1.cpp and Maze-2.cpp are one."""
    units = [path for path in paths if names.suffix(path) in names.UNITS]
    if len(units) < 2 or all(tree.scan(unit).main for unit in units):
        return False
    lines = [
        {line.strip() for line in tree.peek(unit).split("\n") if len(line.strip()) > 1 and line[0] != "#"}
        for unit in units
    ]
    return 2 * len(set.intersection(*lines)) < min(map(len, lines))
