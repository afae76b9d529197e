"""One level of a class download, the same whether it is on disk or in an archive."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from grader.intake import names
from grader.intake.archives import parts
from grader.intake.upload import Part


class Item(NamedTuple):
    """A file, which is its own only part, or a folder, whose parts are named relative to it."""

    name: str
    is_folder: bool
    parts: tuple[Part, ...]

    def under(self, name: str) -> tuple[Part, ...]:
        """The parts, as if the item were called `name`."""
        if self.is_folder:
            return tuple(replace(part, name=names.join(name, part.name)) for part in self.parts)
        return (replace(self.parts[0], name=name or self.name),)


def work_among(items: list[Item]) -> list[Item]:
    """Those that may hold a student's work."""
    return [item for item in items if item.is_folder or names.is_work(item.name)]


def items_of(found: Iterable[Part], ignore: Collection[str] = (), *, follow: bool = False) -> list[Item]:
    """The top level of `found`, sorted, without litter and without the real paths in `ignore`."""
    items = []
    folders: dict[tuple[str, str], list[Part]] = defaultdict(list)
    for outer in found:
        on_disk = outer.kind == "folder" and outer.file and not outer.name
        for part in parts.inside(outer, follow=follow) if on_disk else [outer]:
            first, _, rest = part.name.partition("/")
            if not first or names.is_litter(first) or (on_disk and _is_ignored(part, ignore)):
                continue
            if rest or part.kind == "folder":
                # Two folders on disk stay two, even if their names read alike once cleaned.
                folders[first, "" if rest else part.file].append(replace(part, name=rest))
            else:
                items.append(Item(first, False, (part,)))
    items += [Item(name, True, tuple(inner)) for (name, _), inner in folders.items()]
    return sorted(items, key=lambda item: item.name)


def _is_ignored(part: Part, ignore: Collection[str]) -> bool:
    """Also true of a folder that was only made to hold an ignored one."""
    if part.file in ignore:
        return True
    return (
        part.kind == "folder"
        and any(path.startswith(part.file + os.sep) for path in ignore)
        and not items_of([replace(part, name="")], ignore)
    )
