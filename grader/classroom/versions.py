"""Each student's graded sources, kept as plain files under `record/sources/STUDENT/1`, `2` and so on.

A worker leaves what is new in a folder of its own. It joins the record only when the whole run is accepted.
"""

import contextlib
import hashlib
import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from grader.classroom import RECORD
from grader.classroom.record import Member, Version
from grader.intake import Upload, limits, names
from grader.intake.archives import parts
from grader.intake.upload import Part
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.model.results import Assessment
from grader.model.sources import Sources
from grader.model.value import Value
from grader.pipeline import assess_sources, read_upload
from grader.report.pages import page_name
from grader.support.cache import digest_of
from grader.support.errors import UnreadableError
from grader.support.files import MB, strictest_mode, write_whole

_MAX_HASHED = 256 * MB  # of an upload that holds no program; past this, only its files' sizes count
NOT_KEPT = Assessment(
    status="grader_error",
    problem="The results folder does not have this student's sources. Grade their download again.",
)
_MAYBE_LATER = (
    "A download holds what seems to be an earlier version of this work, so it was not graded. "
    "If that is the student's latest work, grade that download with --allow-older. "
    "If not, grade the later download again."
)

# An upload holds the last version, unseen work, or earlier work that counts again or is passed over.
Change = Literal["same", "new", "back", "older"]


class Arrival(Value, frozen=True):
    """A member after their upload was read."""

    member: Member
    change: Change


class Download(Value, frozen=True):
    path: Path
    name: str  # from the results folder
    time: int  # of an LMS's archive, whose date says how recent it is; else 0
    allow_older: bool


class Keeper(Value, frozen=True):
    out: Path
    incoming: Path
    lab: Lab
    options: Options

    def receive(self, index: int, member: Member, upload: Upload, download: Download) -> Assessment:
        """Runs in a worker. Assesses the upload, or the member's kept work if that is the later one."""
        read = read_upload(upload, self.lab)
        if isinstance(read, Assessment) and read.status == "grader_error":
            return read
        new = replace(_describe(read, upload), download=download.name, downloaded=download.time)
        known = next((version for version in reversed(member.versions) if version.is_same_as(new)), None)
        try:
            if not download.allow_older and _is_older(new, known, member):
                # A file's date alone proves nothing: copying changes it.
                certain = known and (_seen_in(known, new) or _predates(new, member.versions[-1]))
                self._leave(
                    index, Arrival(replace(member, doubt=member.doubt if certain else _MAYBE_LATER), "older")
                )
                return self.assess_kept(member)
            if known:
                downloaded = max(new.downloaded, known.downloaded)
                new = replace(new, fingerprint=known.fingerprint, folder=known.folder, downloaded=downloaded)
            if isinstance(read, Sources) and not self._sources(new):
                new = replace(new, folder=self._free_folder(member))
                mode = strictest_mode([download.path, *(Path(p.file) for p in _walk(upload.parts) if p.file)])
                _write(self.incoming / str(index), read, mode)
            others = (version for version in member.versions if version is not known)
            change: Change = "new" if not known else "same" if known is member.versions[-1] else "back"
            self._leave(index, Arrival(Member(member.as_in(upload.student), (*others, new)), change))
        except OSError as error:
            problem = f"The sources could not be kept ({error.strerror}). Check the disk, and grade again."
            return Assessment(status="grader_error", problem=problem)
        found = assess_sources(read, self.lab, self.options) if isinstance(read, Sources) else read
        return replace(found, fingerprint=new.fingerprint)

    def assess_kept(self, member: Member) -> Assessment:
        """`NOT_KEPT` if the record lacks the member's files."""
        version = member.versions[-1] if member.versions else Version(fingerprint="")
        if version.problem:
            found = Assessment(status="unreadable", problem=version.problem)
        elif not (sources := self._sources(version)):
            return NOT_KEPT
        elif sources.language not in self.lab.config.languages:
            found = Assessment(status="unreadable", problem=f"This lab does not accept {sources.language}.")
        else:
            found = assess_sources(sources, self.lab, self.options)
        return replace(found, fingerprint=version.fingerprint)

    def arrivals(self) -> dict[int, Arrival]:
        """By index, what `receive` made of each upload, if it got that far."""
        found = {}
        for log in self.incoming.glob("*.log"):
            for line in log.read_bytes().splitlines():
                with contextlib.suppress(msgspec.DecodeError):  # cut short by a kill or a full disk
                    index, arrival = msgspec.json.decode(line, type=tuple[int, Arrival])
                    found[index] = arrival
        return found

    def keep(self, index: int, member: Member) -> None:
        if (self.incoming / str(index)).exists():
            folder = self.out / member.versions[-1].folder
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.incoming / str(index), folder)

    def _leave(self, index: int, arrival: Arrival) -> None:
        """In one file for each worker, since a file for each student would slow a regrade."""
        with (self.incoming / f"{os.getpid()}.log").open("ab") as log:
            log.write(b"\n" + msgspec.json.encode((index, arrival)))

    def _free_folder(self, member: Member) -> str:
        own = f"{RECORD}/sources/{page_name(member.student.id).removesuffix('.html')}"
        taken = {version.folder for version in member.versions}
        folders = (f"{own}/{number}" for number in itertools.count(1))
        return next(folder for folder in folders if folder not in taken and not (self.out / folder).exists())

    def _sources(self, version: Version) -> Sources | None:
        """None unless the kept files are just as the student wrote them. The lab's own are today's."""
        if not version.folder:
            return None
        try:
            files = {name: (self.out / version.folder / name).read_bytes().decode() for name in version.files}
        except (OSError, UnicodeError):
            return None
        files |= {name: self.lab.provided.get(names.base(name), files[name]) for name in version.supplied}
        sources = Sources(
            version.language,
            files,
            version.units,
            version.supplied,
            version.notes,
            version.concerns,
            version.alternatives,
        )
        return sources if _own_digest(sources) == version.digest else None


def _is_older(new: Version, known: Version | None, member: Member) -> bool:
    if not member.versions or known is (current := member.versions[-1]):
        return False
    # Earlier work in the very place that held the later work was put back by hand.
    return not _seen_in(current, new) if known else _predates(new, current)


def _seen_in(version: Version, new: Version) -> bool:
    return (version.download, version.downloaded) == (new.download, new.downloaded)


def _predates(new: Version, current: Version) -> bool:
    return 0 < new.downloaded < current.downloaded


def _describe(read: Sources | Assessment, upload: Upload) -> Version:
    if isinstance(read, Assessment):
        digest = _digest_of_bytes(upload)
        return Version(fingerprint=digest, digest=digest, problem=read.problem)
    return Version(
        fingerprint=read.digest()[:16],
        digest=_own_digest(read),
        language=read.language,
        files=tuple(read.files),
        units=read.units,
        supplied=read.supplied,
        notes=read.notes,
        concerns=read.concerns,
        alternatives=read.alternatives,
    )


def _own_digest(sources: Sources) -> str:
    """A new header from the lab is no new work from the student."""
    own = {name: text for name, text in sources.files.items() if name not in sources.supplied}
    return replace(sources, files=own).digest()[:16]


def _digest_of_bytes(upload: Upload) -> str:
    """Tells one unreadable upload from another."""
    files, left = [], _MAX_HASHED
    for part in _walk(upload.parts):
        if part.kind != "folder":
            content = hashlib.sha256()
            if part.size <= left:
                left -= part.size
                with contextlib.suppress(UnreadableError):
                    for chunk in parts.chunks(part):
                        content.update(chunk)
            files.append((part.size, content.hexdigest()))
    return digest_of(sorted(files))[:16]


def _walk(found: Iterable[Part]) -> Iterator[Part]:
    def below(level: Iterable[Part]) -> Iterator[Part]:
        for part in level:
            if not any(map(names.is_litter, names.steps(part.name))):
                yield part
                yield from below(parts.glance_inside(part))

    return itertools.islice(below(found), limits.MAX_ENTRIES)


def _write(folder: Path, sources: Sources, mode: int) -> None:
    for name, text in sources.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, text.encode(), durable=False, mode=mode)
