"""From one upload to the one program in it.

Whatever the bytes, the result is `Sources` or an `UnreadableError`. Only a fault of this machine, such as a
full temporary folder, is a `GraderError`.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.errors import UnreadableError
from grader.intake import copies, cpp, names, python
from grader.intake.archives import Spool
from grader.intake.limits import MAX_PATH_BYTES, LimitError
from grader.intake.tree import Tree
from grader.intake.upload import Upload
from grader.results import Language
from grader.sources import Sources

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
            sources = _found_program(tree, languages, provided)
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


def _found_program(tree: Tree, languages: tuple[Language, ...], provided: Mapping[str, str]) -> Sources:
    def solvers() -> list[str]:
        return python.solvers_of(tree) if "python" in languages else []

    # An archive beside a program is an old version, and stays shut.
    while packed := tree.having(names.ARCHIVES):
        settled = set(map(names.enclosing_archive, cpp.mains_of(tree) + solvers()))
        wanted = [path for path in packed if names.enclosing_archive(path) not in settled]
        if not wanted:
            break
        for path in wanted:
            tree.open_archive(path)
    mains, units, scripts = cpp.mains_of(tree), cpp.units_of(tree), tree.having({".py"})
    if tree.failures and not (mains or solvers()):
        raise tree.failures[0]
    if unopened := tree.having(names.ARCHIVES):
        tree.notes.append(f"Graded the source files, and left {names.listing(unopened)} unopened.")
    if scripts and ("c++" not in languages or not units or (solvers() and not mains)):
        entries = python.entries_of(tree)
        return copies.choose(entries, lambda home: python.program(tree, _those_in(home, entries)))[1]
    if not units:
        raise _nothing_to_grade(tree, languages)
    if solvers():
        tree.notes.append(f"Graded the C++ program, and left out {names.listing(solvers())}.")
    return _cpp_program(tree, mains, units, provided)


def _cpp_program(tree: Tree, mains: list[str], units: list[str], provided: Mapping[str, str]) -> Sources:
    def build(home: str) -> Sources:
        program = cpp.Program(tree, provided, _those_in(home, units), map(names.folder, mains))
        program.add_related()
        return program.sources()

    if not mains:
        for unit in units:
            tree.text(unit)  # an unreadable file explains a missing main better than the linker can
        return build(min(map(names.folder, units), key=copies.rank))
    home, sources = copies.choose(mains, build)
    for unit in units:
        if copies.rank(names.folder(unit)) <= copies.rank(home):
            tree.text(unit)  # it may be the real program
    with_arguments = [main for main in mains if tree.scan(main).main_takes_arguments]
    if not _those_in(home, with_arguments) and (rivals := with_arguments + tree.having(names.ARCHIVES)):
        concern = f"The graded main takes no arguments. Is the real program in {names.listing(rivals)}?"
        return replace(sources, concerns=(*sources.concerns, concern))
    return sources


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
        steps = names.steps(path)
        if len(path.encode()) > MAX_PATH_BYTES or any(len(step.encode()) > 255 for step in steps):
            raise LimitError.over(f"255 bytes in a file's name and {MAX_PATH_BYTES} in its path")
        if any(names.join(*steps[:depth]) in sources.files for depth in range(1, len(steps))):
            raise UnreadableError(f"A file and a folder have the same name in {path}. Rename one of them.")
