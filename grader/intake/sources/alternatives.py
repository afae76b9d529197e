"""What an upload holds besides the graded program, and whether that could be the one that was meant."""

from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from grader.intake import limits, names
from grader.intake.sources import cpp
from grader.intake.sources.tree import Tree
from grader.model.sources import Sources
from grader.support.cpp import bare_code
from grader.support.errors import UnreadableError

_SUFFIXES = {"c++": names.UNITS | names.HEADERS, "python": {".py"}}


def left_out(tree: Tree, home: str, origin: str, sources: Sources) -> dict[str, list[str]]:
    """The paths of each archive or copy besides the program in `home` of the archive `origin`, by name."""
    entries = cpp.mains_of(tree) if sources.language == "c++" else tree.having({".py"})
    own = set(map(names.base, sources.units))
    # A main with another name among the tests is a test, and a script with another name is a module.
    copies = {
        names.folder(entry)
        for entry in entries
        if names.base(entry) in own
        or (sources.language == "c++" and names.sidedness(names.folder(entry)) <= names.sidedness(home))
    }
    places = defaultdict(list)
    for path in tree.parts:
        if names.suffix(path) in names.ARCHIVES:
            places[path].append(path)
        elif (archive := names.enclosing_archive(path)) != origin:
            places[archive].append(path)
        elif sources.language == "c++" and names.base(path).lower() == "solver.py":
            places[path].append(path)
        else:
            place = next((parent for parent in names.parents(path) if parent in copies), "")
            if not names.within(home, place):
                places[place].append(path)
    if loose := [path for path in places.pop("", ()) if names.suffix(path) in names.SOURCES]:
        places[names.listing(sorted(loose))] = loose
    return dict(sorted(places.items()))


def with_alternatives(
    tree: Tree, places: dict[str, list[str]], sources: Sources, program: Callable[[Tree], Sources | None]
) -> Sources:
    """`sources`, with the places that hold other code, or that cannot be read at little cost."""
    programs = {}
    budget = limits.Budget(work=limits.MAX_LEFT_OUT)
    essence = bare_code if sources.language == "c++" else str.strip

    def differs(name: str, paths: list[str]) -> bool:
        try:
            # A tree of its own, so that its troubles and limits are not the graded program's.
            part = Tree((replace(tree.parts[path], name=path) for path in paths), tree.spool, budget)
            if other := program(part):
                programs[name] = other
                return not other.is_copy_of(sources)
            pieces = {essence(part.text(path)) for path in part.having(_SUFFIXES[sources.language])}
        except UnreadableError:
            return True
        return bool(part.failures or pieces - {"", *map(essence, sources.files.values())})

    listed = list(places.items())
    found = [name for name, paths in listed[: limits.MAX_ARCHIVES] if differs(name, paths)]
    unread = [name for name, _ in listed[limits.MAX_ARCHIVES :][:1]]
    return replace(sources, alternatives=(*found, *unread), other_programs=programs)
