"""The C++ program around one folder: its units, all that they include, and nothing else."""

import posixpath
import re
from collections.abc import Iterable, Mapping

from grader.intake import names
from grader.intake.limits import MAX_INCLUDES, LimitError
from grader.intake.sources.includes import Finder, repair, standard_name
from grader.intake.sources.scan import Include, Live, scan
from grader.intake.sources.tree import Tree
from grader.model.sources import Sources
from grader.support.cpp import bare_code, blank

_SOURCE_FOLDERS = {"src", "source", "sources", "source files", "lib"}
_MAX_ROUNDS = 4
_CLASS = re.compile(r"(?<!enum )\bclass\s++(\w{1,60}+)[\w\s:,]{0,200}+\{")


def units_of(tree: Tree) -> list[str]:
    """A plain C file beside C++ is a stray, unless it goes with a header."""
    units = tree.having(names.UNITS)
    headers = set(map(names.stem, tree.having(names.HEADERS)))
    return [unit for unit in units if not unit.endswith(".c") or names.stem(unit) in headers] or units


def mains_of(tree: Tree) -> list[str]:
    levels = {unit: tree.scan(unit).main for unit in units_of(tree)}
    best = max(levels.values(), default=Live.NO)
    return [unit for unit, level in levels.items() if level and level == best]


def _in_src(unit: str) -> bool:
    return names.base(names.folder(unit)).lower() in _SOURCE_FOLDERS


class Program:
    """Grows from `seeds`, which share a folder. `elsewhere` are the folders of other programs."""

    def __init__(
        self, tree: Tree, provided: Mapping[str, str], seeds: list[str], elsewhere: Iterable[str] = ()
    ) -> None:
        self._tree, self._provided = tree, provided
        self._home = names.folder(seeds[0])
        self._elsewhere = {folder for folder in elsewhere if not names.within(self._home, folder)}
        self._own = tree.packed_with(seeds[0])
        self._finder = Finder(self._own, provided)
        self._links: dict[str, list[tuple[Include, str | None]]] = {}
        self._units: list[str] = []
        self._unit_with: dict[str, str] = {}
        self._unit_names: set[str] = set()
        self._header_names: set[str] = set()
        self._methods: dict[str, list[str]] = {}
        self._notes: list[str] = []
        self._includes = 0
        # Of identical copies the plainest name stays: main.cpp, not "main - Copy.cpp".
        for seed in sorted(seeds, key=lambda seed: (names.stem(seed).lower() != "main", len(seed), seed)):
            self._add_unit(seed)

    def add_partners(self) -> None:
        """Add the units that are named after an included header."""
        others = [unit for unit in self._tree.having(names.UNITS) if unit not in self._units]
        while found := [unit for unit in others if self._is_partner(unit)]:
            for unit in found:
                others.remove(unit)
                if self._tree.scan(unit).main < Live.YES:
                    self._add_unit(unit)

    def add_related(self) -> None:
        """Add the units in other folders that belong to this program, and note those that do not."""
        others = [
            unit for unit in units_of(self._tree) if names.folder(unit) != self._home and self._usable(unit)
        ]
        others.sort(key=lambda unit: (names.distance(self._home, names.folder(unit)), not _in_src(unit)))
        for _ in range(_MAX_ROUNDS):  # a unit may come to belong through a header that another brings in
            for unit in others[:]:
                if self._belongs(unit):
                    others.remove(unit)
                    self._add_unit(unit)
        if left := [unit for unit in others if unit not in self._links and not self._is_aside(unit)]:
            self._notes.append(f"Left out {names.listing(left)}: not part of the program.")

    def _unincluded_classes(self) -> list[str]:
        """Beside a program that has no class, a header with one is meant to be part of it."""
        own = [path for path in self._links if path[0] != "/" and names.base(path) not in self._provided]
        if any(_CLASS.search(blank(self._text(path), literals=True)) for path in own):
            return []
        return [
            f"No .cpp file includes {names.base(header)}, so its class {found[1]} is not part of the program."
            for header in self._tree.having(names.HEADERS)
            if header not in self._links and names.base(header) not in self._provided and self._usable(header)
            if (found := _CLASS.search(blank(self._tree.peek(header), literals=True)))
        ]

    def sources(self) -> Sources:
        root = posixpath.commonpath([names.folder(path) for path in self._links if path[0] != "/"])
        final = {path: path[1:] if path[0] == "/" else path[len(root) :].lstrip("/") for path in self._links}
        files = {final[path]: self._text(path) for path in sorted(final, key=final.__getitem__)}
        notes = [*self._notes, *self._unincluded_classes()]
        for path, links in self._links.items():
            targets = [(include, target and final[target]) for include, target in links]
            files[final[path]], repairs = repair(final[path], self._text(path), targets, files)
            notes += repairs
        units = self._compiled()
        if included := [final[unit] for unit in self._units if unit not in units]:
            notes.append(f"Not compiled separately, as another file includes it: {names.listing(included)}.")
        supplied = tuple(sorted(final[path] for path in final if path[0] == "/"))
        concerns = self._missing()
        if len(mains := [final[unit] for unit in units if self._tree.scan(unit).main == Live.YES]) > 1:
            concerns.append(f"{names.listing(sorted(mains))} each have a main function. Which is meant?")
        for twins in sorted({tuple(found) for found in self._methods.values() if len(set(found)) > 1}):
            if set(twins) <= set(units):
                listed = names.listing(final[unit] for unit in twins)
                concerns.append(f"{listed} define the same functions. Is one an old version?")
        compiled = tuple(sorted(final[unit] for unit in units))
        return Sources("c++", files, compiled, supplied, tuple(notes), tuple(concerns))

    def _text(self, path: str) -> str:
        return self._provided[path[1:]] if path[0] == "/" else self._tree.text(path)

    def _usable(self, path: str) -> bool:
        return path in self._own and self._elsewhere.isdisjoint(names.parents(path))

    def _is_aside(self, path: str) -> bool:
        return names.sidedness(names.folder(path)) > names.sidedness(self._home)

    def _is_partner(self, unit: str) -> bool:
        return names.stem(unit).casefold() in self._header_names

    def _belongs(self, unit: str) -> bool:
        folder, name = names.folder(unit), names.stem(unit).casefold()
        below = folder[len(posixpath.commonpath((folder, self._home))) :]
        if self._is_aside(unit) or names.is_backup(below):
            return False
        if name in self._unit_names or self._tree.scan(unit).methods & self._methods.keys():
            return False  # an earlier version of a unit that is nearer
        if _in_src(unit) or self._is_partner(unit):
            return True
        targets = (self._finder.find(unit, found, self._usable) for found in self._tree.scan(unit).includes)
        return any(target in self._links for target in targets)

    def _add_unit(self, unit: str) -> None:
        code = bare_code(self._text(unit))
        if (twin := self._unit_with.setdefault(code, unit)) != unit:
            if code:
                self._notes.append(f"Left out {unit}: it is a copy of {twin}.")
            return
        self._units.append(unit)
        self._unit_names.add(names.stem(unit).casefold())
        for method in self._tree.scan(unit).methods:
            self._methods.setdefault(method, []).append(unit)
        pending = [unit]
        while pending:
            path = pending.pop()
            if path in self._links:
                continue
            if path != unit:
                self._header_names.add(names.stem(path).casefold())
            found = scan(self._text(path)) if path[0] == "/" else self._tree.scan(path)
            self._includes += len(found.includes)
            if self._includes > MAX_INCLUDES:
                raise LimitError.over(f"{MAX_INCLUDES:,} #include lines")
            self._links[path] = [(one, self._finder.find(path, one, self._usable)) for one in found.includes]
            pending += [target for _, target in self._links[path] if target]
            if found.computed_include:
                pending += filter(self._usable, self._tree.having(names.HEADERS))

    def _reached(self, starts: Iterable[str]) -> set[str]:
        """The files that `starts` really include, directly or not."""
        reached: set[str] = set()
        pending = list(starts)
        while pending:
            for include, target in self._links[pending.pop()]:
                if target and include.live == Live.YES and target not in reached:
                    reached.add(target)
                    pending.append(target)
        return reached

    def _compiled(self) -> list[str]:
        included = self._reached(self._units)
        units = [unit for unit in self._units if unit not in included]
        # Files that only include each other would otherwise all be lost.
        covered = self._reached(units)
        for unit in sorted(self._units, key=lambda unit: -self._tree.scan(unit).main):
            if unit not in units and unit not in covered:
                units.append(unit)
                covered |= self._reached([unit])
        return units

    def _missing(self) -> list[str]:
        """Borrowing a header from another copy could mix two versions, so it needs manual review."""
        wanted = {
            names.base(names.tidy(include.name))
            for links in self._links.values()
            for include, target in links
            if not target and include.quoted and include.live == Live.YES and not standard_name(include.name)
        }
        anywhere = Finder(self._tree.parts if wanted else (), ())
        return [
            f"{name} is missing from the graded program, but may be in {names.listing(places)}."
            for name in sorted(wanted)
            if (places := anywhere.namesakes(name) or self._tree.having(names.ARCHIVES))
        ]
