"""Which file an #include means, as the student's own computer saw it, and rewriting it for ours.

A file that the lab provides has the path "/NAME" until the program is given its root.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from grader.intake import names
from grader.intake.sources.scan import Include

_STANDARD = re.compile(
    r"c?(assert|ctype|errno|float|inttypes|limits|locale|math|signal|stdarg|stdbool|stddef|stdint|stdio|stdlib"
    r"|string|time|wchar)(\.h)?|(io|i|o|f|s)stream|(unordered_)?(map|set)|(forward_)?list|algorithm|array"
    r"|bitset|chrono|deque|exception|filesystem|functional|iomanip|ios|iterator|memory(\.h)?|new|numeric"
    r"|optional|queue|random|regex|stack|stdexcept|string_view|tuple|utility|vector|unistd\.h|(sys|bits)/.*"
)


def standard_name(written: str) -> str | None:
    """The proper spelling, if this is a header that comes with the compiler."""
    name = written.lower().replace("\\", "/")
    return name if _STANDARD.fullmatch(name) else None


def _loosely(name: str) -> str:
    """What is left of a name whatever an upload did to it."""
    for _ in range(3):
        name = names.without_copy_mark(name)
    return re.sub(r"[^\w.]|_", "", name.casefold())


class Finder:
    """Looks among `paths`; those that `usable` rejects are found only by their exact path."""

    def __init__(self, paths: Collection[str], provided: Iterable[str]) -> None:
        self._paths = paths
        self._provided = {name.casefold(): "/" + name for name in provided}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[_loosely(names.base(path))].append(path)

    def find(self, source: str, include: Include, usable: Callable[[str], bool]) -> str | None:
        written = names.safe(names.label(include.name).replace("\\", "/").strip())
        here, name = names.folder(source), names.base(written)
        beside = posixpath.normpath(names.join(here, written) or ".")
        if include.quoted and beside in self._paths:
            return beside
        if standard_name(written) and (not include.quoted or "/" in written or "." not in written):
            return None
        found = [path for path in self.namesakes(name) if path != source and usable(path)]
        if not include.quoted or standard_name(written):
            found = [path for path in found if f"/{path}".casefold().endswith(f"/{written}".casefold())]
        if not found:
            return self._provided.get(name.casefold())
        return min(
            found,
            key=lambda path: (
                path.casefold() != beside.casefold(),
                names.base(path).casefold() != name.casefold(),
                "/" in written and not f"/{path}".casefold().endswith("/" + written.casefold().lstrip("./")),
                names.sidedness(names.folder(path)),
                names.is_backup(names.folder(path)),
                names.distance(here, names.folder(path)),
                names.base(path) != name,
                path,
            ),
        )

    def namesakes(self, name: str) -> list[str]:
        return self._by_name.get(_loosely(name), [])


def repair(
    path: str, text: str, links: Iterable[tuple[Include, str | None]], files: Mapping[str, str]
) -> tuple[str, list[str]]:
    """The text with each #include leading to its target in `files`, and a note for each that changed."""
    searched = {names.folder(file) for file in files if names.suffix(file) in names.HEADERS}
    pieces, notes, position, line = [], [], 0, 1
    for include, target in links:
        old = text[include.start : include.end]
        if target is None:
            new = old[0] + (standard_name(include.name) or include.name) + old[-1]
        elif include.quoted and _compiler_finds(include.name, path, searched, files) == {target}:
            new = old
        else:
            new = '"' + posixpath.relpath("/" + target, "/" + names.folder(path)) + '"'
        if new != old:
            line += text.count("\n", position, include.start)
            pieces += [text[position : include.start], new]
            position = include.end
            notes.append(f"{path}:{line}: #include {names.label(old)} was read as {new}.")
    return "".join([*pieces, text[position:]]), notes


def _compiler_finds(written: str, source: str, searched: set[str], files: Mapping[str, str]) -> set[str]:
    if written.startswith("/") or "/../" in re.sub(r"^(\.\.?/)+", "", written):
        return set()  # it passes through folders that may no longer exist
    for folders in ({names.folder(source)}, searched):
        if found := {posixpath.normpath(names.join(folder, written)) for folder in folders} & files.keys():
            return found
    return set()
