"""Looking through wrapper folders and zips for a class, and for the downloads that it is made of."""

import contextlib
import io
import os
import re
from collections.abc import Iterable
from math import inf
from pathlib import Path

from grader.intake import limits, names
from grader.intake.archives import listing, parts, zips
from grader.intake.archives.errors import ArchiveError, damaged
from grader.intake.archives.spool import Spool
from grader.intake.lms.attempts import Claim
from grader.intake.lms.download import Download, holds_results, read_download, roster_of
from grader.intake.lms.items import Item, items_of, work_among
from grader.intake.upload import Part, Roster
from grader.support.errors import UnreadableError

_PROJECT_FOLDER = re.compile(r"src|source|includes?|inc|headers?|lib|docs?|.*\.xcodeproj", re.IGNORECASE)
_PROJECT_FILE = re.compile(r"(main|source|solver)\.(cpp|cc|cxx|py)|cmakelists\.txt|.*\.sln", re.IGNORECASE)


class Search:
    def __init__(self, scratch: str, ignore: tuple[Path, ...]) -> None:
        self._spool = Spool(scratch)
        self._ignore = {os.path.realpath(path) for path in (*ignore, Path(scratch))}

    def items(self, found: Iterable[Part], *, follow: bool = False) -> list[Item]:
        return items_of(found, self._ignore, follow=follow)

    def unpack(self, archive: Part, work: float = inf) -> list[Item]:
        budget = limits.Budget(limits.MAX_CLASS_ENTRIES, limits.MAX_CLASS_UNPACKED, work)
        members = listing.members(archive, self._spool, budget)
        if _is_cut_short(archive, members):
            raise damaged(archive.name)
        return self.items(members)

    def unwrapped(self, items: list[Item]) -> list[Item]:
        """What is left within folders that hold only another folder."""
        for _ in range(limits.MAX_DEPTH):
            work = work_among(items)
            if len(work) != 1 or not work[0].is_folder or read_download(items).claims:
                break
            items = self.items(work[0].parts)
        return items

    def recognise(self, top: list[Item]) -> Download | None:
        """The LMS download, or the class within a wrapper folder, if `top` is either."""
        try:
            items = self.unwrapped(top)
        except UnreadableError:
            return None
        download = self._read(items)
        is_wrapped_class = items is not top and len(work_among(items)) > 1 and not is_one_submission(items)
        return download if download.claims or is_wrapped_class else None

    def roster(self, top: Download) -> Roster:
        """Everyone in `top`: in an LMS's layout, in downloads that lie among them, and on their own."""
        found = self._downloads_among(top.others)
        # Files that a platform named for just one student may be someone's own upload.
        alone = len(work_among(top.items)) == 1
        sure = [top, *(one for _, one in found if alone or len({(c.lms_id, c.name) for c in one.claims}) > 1)]
        known = {_trace(claim) for download in sure for claim in download.claims}
        downloads, taken = [], set()
        on_disk = {claim.source for claim in top.claims}
        for item, inner in found:  # folders first
            if _trace(inner.claims[0]) not in known:
                continue
            if inner.is_cut_short:
                raise damaged(item.name)
            entries = {claim.source for claim in inner.claims} | {other.name for other in inner.others}
            # Moodle's names stay the same when a student hands in again.
            same = entries <= on_disk and (inner.platform != "moodle" or names.stem(item.name) in taken)
            taken.add(item.name)
            on_disk.update(entries if item.is_folder else ())
            if same and not item.is_folder:
                top.skipped.append(f"{item.name}: its unpacked files were graded")
            else:
                downloads.append(inner)
        top = top._replace(others=[item for item in top.others if item.name not in taken])
        return roster_of([top, *downloads])

    def _downloads_among(self, items: list[Item]) -> list[tuple[Item, Download]]:
        # A zip within an archive must be copied out to be listed, which is too slow for a whole class's.
        packed = [item.parts[0].size for item in items if not item.is_folder and item.parts[0].is_packed]
        copy = len(packed) <= limits.MAX_ARCHIVES and sum(packed) <= limits.MAX_UNPACKED
        found = []
        for item in items:
            with contextlib.suppress(UnreadableError):  # reading a student's upload reports its trouble
                inner = self._as_download(item, copy=copy)
                if len(inner.claims) > len(work_among(inner.others)) and not holds_results(item):
                    found.append((item, inner))
        return found

    def _as_download(self, item: Item, *, copy: bool) -> Download:
        if item.is_folder:
            return self._read(self.unwrapped(self.items(item.parts)), item.name)
        try:
            return read_download(self._in_zip(item, copy=copy), item.name)
        except ArchiveError:
            # A zip that is cut short has no index, but it starts with the name of its first file.
            start = io.BytesIO(next(parts.chunks(item.parts[0]), b""))
            first = self.items([Part(zips.name_at(start, 0), "skipped")])
            return read_download(first, item.name)._replace(is_cut_short=True)

    def _read(self, items: list[Item], name: str = "") -> Download:
        """Reads what the zip holds, if `items` are a zip of no platform's naming and no other work."""
        download, work = read_download(items, name), work_among(items)
        if download.claims or len(work) != 1:
            return download
        try:
            inner = self._in_zip(work[0])
        except UnreadableError:
            return download
        return read_download(inner, name)

    def _in_zip(self, item: Item, *, copy: bool = False) -> list[Item]:
        """LimitError if listing it takes any unpacking, apart from the `copy` of a zip within an archive."""
        if item.is_folder or names.suffix(item.name) != ".zip":
            return []
        part = item.parts[0]
        return self.unwrapped(self.unpack(part, work=part.size if copy and part.is_packed else 0))


def _is_cut_short(archive: Part, members: list[Part]) -> bool:
    """A zip that has lost its end may be read by the index of a student's zip within it."""
    if not any(part.member for part in members):
        return False
    first = zips.name_at(io.BytesIO(next(parts.chunks(archive), b"")), 0)
    listed = (part for part in members if part.member is None or part.member.header_offset == 0)
    return bool(first) and not any(part.member or part.name == first for part in listed)


def _trace(claim: Claim) -> tuple[str, str]:
    """What ties a claim to another download. Canvas's shape can come by chance, so its id must match too."""
    return claim.platform, claim.lms_id if claim.platform == "canvas" else ""


def is_one_submission(items: list[Item]) -> bool:
    files = [item.name for item in items if not item.is_folder]
    own = [item for item in items if item.is_folder and _PROJECT_FOLDER.fullmatch(item.name)]
    others = [
        item
        for item in items
        if (item.is_folder or names.suffix(item.name) in names.ARCHIVES)
        and not (item in own or names.sidedness(item.name))
    ]
    headers = {names.stem(name) for name in files if names.suffix(name) in names.HEADERS}
    mains = [name for name in files if names.suffix(name) in names.UNITS and names.stem(name) not in headers]
    named = any(map(_PROJECT_FILE.fullmatch, files))
    if not others:
        return named or bool(own) or (bool(headers) and len(mains) <= 2)
    solution = any(names.suffix(name) == ".sln" for name in files)
    if not (solution or (named and (headers or own)) or (headers and len(mains) == 1) or len(own) > 1):
        return False
    # Backups, data folders and one old zip may lie beside a program, but a class has more.
    return (
        sum(not names.is_backup(item.name) and any(map(parts.holds_work, item.parts)) for item in others) <= 1
    )
