"""From one upload to the one program in it.

Whatever the bytes, the result is `Sources` or an `UnreadableError`. Only a fault of this machine, such as a
full temporary folder, is a `GraderError`.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.intake import names
from grader.intake.archives.spool import Spool
from grader.intake.limits import MAX_PATH_BYTES, LimitError
from grader.intake.sources import alternatives, copies, cpp, python
from grader.intake.sources.tree import Tree
from grader.intake.upload import Upload
from grader.model.results import Language
from grader.model.sources import Sources
from grader.support.errors import UnreadableError

_TITLES = {"c++": "C++", "python": "Python"}
_EXAMPLES = {"c++": ".cpp and .h files", "python": "solver.py"}
_MAX_NOTES = 20


def read_sources(upload: Upload, languages: tuple[Language, ...], provided: Mapping[str, str]) -> Sources:
    if upload.problem:
        raise UnreadableError(upload.problem)
    spool = Spool(upload.scratch)
    try:
        tree = Tree(upload.parts, spool)
        if upload.student.platform == "canvas":
            copies.restore_names(tree)
        if upload.entry:
            sources = _named_program(tree, names.safe(upload.entry), provided)
        else:
            sources = _chosen_program(tree, languages, provided)
    finally:
        spool.discard()
    _check(sources, languages)
    notes = [*upload.notes, *tree.notes, *sources.notes]
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"There are {len(notes) - _MAX_NOTES:,} more notes like these."]
    unopened = (f"Part of the upload was not read. {failure}" for failure in tree.failures)
    concerns = (*upload.concerns, *sources.concerns, *unopened, *copies.newest_passed_over(upload, tree))
    return replace(sources, notes=tuple(notes), concerns=concerns[:_MAX_NOTES])


def _named_program(tree: Tree, entry: str, provided: Mapping[str, str]) -> Sources:
    if entry not in tree.parts or names.suffix(entry) in names.HEADERS:
        raise UnreadableError(f"{entry} is not a program. Name the file that holds main, or its folder.")
    if names.suffix(entry) == ".py":
        return python.program(tree, [entry])
    program = cpp.Program(tree, provided, [entry])
    program.add_partners()
    return program.sources()


def _chosen_program(tree: Tree, languages: tuple[Language, ...], provided: Mapping[str, str]) -> Sources:
    def whole_program(other: Tree) -> Sources | None:
        return _found_program(other, languages, provided)[1] if _unpack(other, languages) else None

    if not _unpack(tree, languages) and tree.failures:
        raise tree.failures[0]
    home, sources = _found_program(tree, languages, provided)
    origin = names.enclosing_archive(names.join(home, "file"))
    places = alternatives.left_out(tree, home, origin, sources)
    apart = [
        name
        for name, paths in places.items()
        if names.suffix(paths[0]) in names.ARCHIVES
        or (names.enclosing_archive(paths[0]) != origin and any(map(names.is_work, paths)))
    ]
    if apart:
        graded = f"the files in {origin}" if origin else "the loose source files"
        tree.notes.append(f"Graded {graded}, and used nothing from {names.listing(apart)}.")
    return alternatives.with_alternatives(tree, places, sources, whole_program)


def _solvers(tree: Tree, languages: tuple[Language, ...]) -> list[str]:
    return python.solvers_of(tree) if "python" in languages else []


def _unpack(tree: Tree, languages: tuple[Language, ...]) -> bool:
    """Opens each archive that has no program beside it, and tells whether there is a program."""
    while True:
        settled = set(map(names.enclosing_archive, cpp.mains_of(tree) + _solvers(tree, languages)))
        wanted = [
            path for path in tree.having(names.ARCHIVES) if names.enclosing_archive(path) not in settled
        ]
        if not wanted:
            return bool(settled)
        for path in wanted:
            tree.open_archive(path)


def _found_program(
    tree: Tree, languages: tuple[Language, ...], provided: Mapping[str, str]
) -> tuple[str, Sources]:
    """The program's folder, and the program."""
    mains, units, solvers = cpp.mains_of(tree), cpp.units_of(tree), _solvers(tree, languages)
    if tree.having({".py"}) and ("c++" not in languages or not units or (solvers and not mains)):
        entries = python.entries_of(tree)
        return copies.choose(entries, lambda home: python.program(tree, _those_in(home, entries)))
    if not units:
        raise _nothing_to_grade(tree, languages)
    if solvers:
        tree.notes.append(f"Graded the C++ program, and left out {names.listing(solvers)}.")

    def build(home: str) -> Sources:
        program = cpp.Program(tree, provided, _those_in(home, units), map(names.folder, mains))
        program.add_related()
        return program.sources()

    if not mains:
        for unit in units:
            tree.text(unit)  # an unreadable file explains a missing main better than the linker can
        written = [unit for unit in units if tree.text(unit).strip()] or units
        home = min(map(names.folder, written), key=copies.rank)
        return home, build(home)
    home, sources = copies.choose(mains, build)
    for unit in units:
        if copies.rank(names.folder(unit)) <= copies.rank(home):
            tree.text(unit)  # it may be the real program
    with_arguments = [main for main in mains if tree.scan(main).main_takes_arguments]
    if not _those_in(home, with_arguments) and (rivals := with_arguments + tree.having(names.ARCHIVES)):
        concern = f"The graded main takes no arguments. Is the real program in {names.listing(rivals)}?"
        sources = replace(sources, concerns=(*sources.concerns, concern))
    return home, sources


def _those_in(folder: str, paths: list[str]) -> list[str]:
    return [path for path in paths if names.folder(path) == folder]


def _nothing_to_grade(tree: Tree, languages: tuple[Language, ...]) -> UnreadableError:
    advice = f"Hand in your {' or '.join(_EXAMPLES[language] for language in languages)}."
    if not tree.parts:
        return UnreadableError(f"The upload is empty. {advice}")
    if links := [path for path, part in tree.parts.items() if part.kind == "link"]:
        return UnreadableError(
            f"There is no program, and links are not followed: {names.listing(links)}. {advice}"
        )
    found = names.listing(sorted(map(names.base, tree.parts)), most=6)
    return UnreadableError(f"The upload holds no program's source code, only {found}. {advice}")


def _check(sources: Sources, languages: tuple[Language, ...]) -> None:
    if sources.language not in languages:
        accepted = " or ".join(_TITLES[language] for language in languages)
        raise UnreadableError(
            f"{names.listing(sources.units)} is {_TITLES[sources.language]}, which this lab does not accept. "
            f"Hand in a program in {accepted}."
        )
    if not any(sources.files[unit].strip() for unit in sources.units):
        raise UnreadableError(
            f"{names.listing(sources.units)} is empty. Save your work and hand it in again."
        )
    for path in sources.files:
        if len(path.encode()) > MAX_PATH_BYTES or any(len(step.encode()) > 255 for step in names.steps(path)):
            raise LimitError.over(f"255 bytes in a file's name and {MAX_PATH_BYTES} in its path")
        if any(parent in sources.files for parent in names.parents(path)):
            raise UnreadableError(f"A file and a folder have the same name in {path}. Rename one of them.")
