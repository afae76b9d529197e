"""Finding the students in a class folder or an LMS download, or taking one path as one submission."""

import contextlib
import os
import re
from math import inf
from pathlib import Path

from msgspec.structs import replace

from grader.intake import limits, names
from grader.intake.archives import listing, parts
from grader.intake.archives.spool import Spool
from grader.intake.lms import platforms
from grader.intake.lms.attempts import Claim, uploads_of
from grader.intake.lms.canvas import canvas
from grader.intake.lms.gradescope import METADATA, gradescope
from grader.intake.lms.items import Item, items_of
from grader.intake.upload import Part, Roster, Upload
from grader.model.results import Student
from grader.support.errors import InputError, UnreadableError

# On a tie the first wins; Canvas's names are the least distinctive.
_READERS = {
    "gradescope": gradescope,
    "moodle": platforms.moodle,
    "blackboard": platforms.blackboard,
    "brightspace": platforms.brightspace,
    "canvas": canvas,
}
_RESULTS = {"results.json", "grades.csv", "report.html"}
_PROJECT_FOLDER = re.compile(r"src|source|includes?|inc|headers?|lib|docs?|.*\.xcodeproj", re.IGNORECASE)
_PROJECT_FILE = re.compile(r"(main|source|solver)\.(cpp|cc|cxx|py)|cmakelists\.txt|.*\.sln", re.IGNORECASE)


def single(path: Path) -> Upload:
    part = _given(path)
    if part.kind == "folder":
        return Upload(Student(part.name), (replace(part, name=""),))
    student = Student(names.stem(part.name) if names.is_work(part.name) else part.name)
    if names.suffix(part.name) not in names.SOURCES:
        return Upload(student, (part,))
    try:
        beside = parts.inside(Part("", "folder", os.path.dirname(part.file)))
    except UnreadableError:
        beside = []
    return _lone_file(student, part, beside)


def open_class(path: Path, scratch: Path, ignore: tuple[Path, ...] = ()) -> Roster:
    given = _given(path)
    download = _Download(str(scratch), ignore)
    if given.kind != "folder" and names.suffix(given.name) in (".csv", ".xlsx", ".json", ".toml"):
        raise InputError(f"{path} is not a class. Name the download of the submissions, or their folder.")
    try:
        if given.kind == "folder":
            top = download.items([replace(given, name="")], follow=True)
        else:
            top = download.unpack(given) if names.suffix(given.name) not in names.SOURCES else []
        roster = download.recognise(top)
        if roster is None:
            # A folder may hold a class of one; an archive that does is more likely that student's own.
            level = top if given.kind == "folder" else download.unwrapped(top)
            if names.suffix(given.name) in names.SOURCES or _is_one_submission(level):
                raise InputError(f"{path} is one submission, not a class. Run: grader check {path}")
            roster = download.roster(top)
    except limits.LimitError as error:
        raise InputError(f"{path} is too large for one download. Unpack it, and grade the folder.") from error
    except UnreadableError as error:
        raise InputError(f"{path} cannot be read as a class. {error}") from error
    if not roster.uploads:
        raise InputError(f"{path} holds no submissions: expected a folder or zip for each student.")
    return replace(roster, uploads=_with_unique_ids(roster.uploads, str(scratch)))


def _given(path: Path) -> Part:
    """The user chose this path, so a link is followed."""
    if not os.path.exists(path):
        raise InputError(f"{path} does not exist.")
    name = names.base(names.tidy(os.path.abspath(path))) or "submission"
    return parts.on_disk(name, os.path.realpath(path), follow=True)


def _lone_file(student: Student, part: Part, beside: list[Part]) -> Upload:
    kept = [one for one in beside if one.kind != "folder" and names.suffix(one.name) not in names.ARCHIVES]
    return Upload(student, (*(one for one in kept if ".." not in names.steps(one.name)), part), part.name)


class _Download:
    def __init__(self, scratch: str, ignore: tuple[Path, ...]) -> None:
        self._spool = Spool(scratch)
        self._ignore = {os.path.realpath(path) for path in (*ignore, Path(scratch))}

    def items(self, found: list[Part] | tuple[Part, ...], *, follow: bool = False) -> list[Item]:
        return items_of(found, self._ignore, follow=follow)

    def unpack(self, archive: Part, work: float = inf) -> list[Item]:
        budget = limits.Budget(limits.MAX_CLASS_ENTRIES, limits.MAX_CLASS_UNPACKED, work)
        return self.items(listing.members(archive, self._spool, budget))

    def unwrapped(self, items: list[Item]) -> list[Item]:
        """What is left within folders that hold only another folder."""
        for _ in range(limits.MAX_DEPTH):
            work = [item for item in items if item.may_hold_work]
            if len(work) != 1 or not work[0].is_folder or _claims(items):
                break
            items = self.items(work[0].parts)
        return items

    def recognise(self, top: list[Item]) -> Roster | None:
        """The LMS download, or the class within a wrapper folder, if `top` is either."""
        try:
            items = self.unwrapped(top)
        except UnreadableError:
            return None
        if _claims(items):
            return self.roster(items)
        work = [item for item in items if item.may_hold_work]
        if len(work) == 1 and (inner := self._within(work[0])) and _claims(inner):
            return self.roster(inner)
        if items is not top and len(work) > 1 and not _is_one_submission(items):
            return self.roster(items)
        return None

    def roster(self, items: list[Item], *, nested: bool = False) -> Roster:
        """Everyone in `items`: in an LMS's layout, in downloads that lie among them, and on their own."""
        platform, claims = _claims(items) or ("folder", [])
        uploads, skipped, plain = uploads_of(platform, claims), [], []
        claimed = {claim.source for claim in claims}
        unpacked = set(map(names.stem, claimed))  # folders that someone made from the students' zips
        on_disk = set(claimed)
        for item in sorted(items, key=lambda item: not item.is_folder):
            if item.name in claimed or (claims and item.name == METADATA):
                continue
            if item.is_folder and item.name in unpacked:
                skipped.append(f"{item.name}: the archive of that name was graded")
            elif {names.base(part.name) for part in parts.glance_inside(item.parts[0])} >= _RESULTS:
                skipped.append(f"{item.name}: the results of another run")
            elif not nested and (inner := self._class_within(item)):
                if not item.is_folder and inner.keys() <= on_disk:
                    skipped.append(f"{item.name}: its unpacked files were graded")
                    continue
                on_disk.update(inner if item.is_folder else ())
                found = self.roster(list(inner.values()), nested=True)
                platform = found.platform
                uploads += found.uploads
                skipped += (f"{item.name}/{entry}" for entry in found.skipped)
            elif claims and not any(map(parts.holds_work, item.parts)):
                skipped.append(f"{item.name}: not named as {platform.title()} names a student's upload")
            else:
                plain.append(item)
        rest = _plain(plain)
        return Roster(platform, (*uploads, *rest.uploads), (*skipped, *rest.skipped))

    def _class_within(self, item: Item) -> dict[str, Item]:
        """The entries by name, if the item is an LMS download of several students and not one's own work."""
        inner = self._within(item)
        _, claims = _claims(inner) or ("", [])
        several = len({claim.name for claim in claims}) > 1 and 2 * len(claims) > len(inner)
        return {entry.name: entry for entry in inner} if several else {}

    def _within(self, item: Item) -> list[Item]:
        """What a folder or a zip holds, if that is quick to tell. Reading the upload reports any trouble."""
        with contextlib.suppress(UnreadableError):
            if item.is_folder:
                return self.unwrapped(self.items(item.parts))
            if names.suffix(item.name) == ".zip" and not item.parts[0].packing:
                return self.unwrapped(self.unpack(item.parts[0], work=0))
        return []


def _claims(items: list[Item]) -> tuple[str, list[Claim]] | None:
    """The platform that explains the most items."""
    readings = {platform: reader(items) for platform, reader in _READERS.items()}
    platform, claims = max(readings.items(), key=lambda reading: len(reading[1]))
    claimed = {claim.source for claim in claims}
    known = claimed | set(map(names.stem, claimed))
    others = sum(item.may_hold_work and item.name not in known for item in items)
    # A few names in a plain class may have Canvas's shape by chance, but hardly several files of one user.
    by_chance = platform == "canvas" and len({claim.lms_id for claim in claims}) == len(claims) <= others
    return (platform, claims) if claims and not by_chance else None


def _is_one_submission(items: list[Item]) -> bool:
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


def _plain(items: list[Item]) -> Roster:
    uploads, skipped = [], []
    headers = {names.stem(item.name) for item in items if names.suffix(item.name) in names.HEADERS}
    for item in sorted(items, key=lambda item: not item.is_folder):
        title, kind = names.stem(item.name), names.suffix(item.name)
        if item.name == "..":
            skipped.append("..: a path that leads outside the download")
        elif item.is_folder or (item.parts[0].kind == "link" and not kind):
            uploads.append(Upload(Student(item.name), item.parts))
        elif kind in names.ARCHIVES or (kind in names.SOURCES - names.HEADERS and title not in headers):
            uploads.append(Upload(Student(title), item.parts))
        else:
            skipped.append(f"{item.name}: not a folder, an archive or a program")
    return Roster("folder", tuple(uploads), tuple(skipped))


def _with_unique_ids(uploads: tuple[Upload, ...], scratch: str) -> tuple[Upload, ...]:
    """The first of one name keeps it. In a plain folder a later file is known by its whole name."""
    reserved = {upload.student.id for upload in uploads}
    unique: dict[str, Upload] = {}
    for upload in uploads:
        name = wanted = upload.student.id
        if name in unique and upload.student.platform == "folder":
            name = upload.parts[0].name if upload.parts[0].name.startswith(wanted) else wanted
        number = 1
        while name in unique or (name != wanted and name in reserved):
            number += 1
            name = f"{wanted}-{number}"
        unique[name] = replace(upload, student=replace(upload.student, id=name), scratch=scratch)
    return tuple(upload for _, upload in sorted(unique.items()))
