"""Each student's graded sources, kept as plain files under `record/sources/STUDENT/1`, `2` and so on.

A worker leaves what is new in a folder of its own. It joins the record only when the whole run is accepted.
"""

import contextlib
import hashlib
import itertools
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.classroom import RECORD
from grader.classroom.record.stored import Member, Version
from grader.classroom.record.versions import Arrival, add_version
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


class Download(Value, frozen=True):
    path: Path
    name: str  # from the results folder
    time: int  # of an LMS's archive, whose date says how recent it is; else 0
    allow_older: bool


class SourceStore(Value, frozen=True):
    out: Path
    incoming: Path
    lab: Lab
    options: Options

    def receive(
        self, index: int, member: Member, upload: Upload, download: Download
    ) -> Iterator[Arrival | Assessment]:
        """Runs in a worker. The arrival comes first, so that the upload is kept even if grading it fails."""
        read = read_upload(upload, self.lab, self.options)
        if isinstance(read, Assessment) and read.status == "grader_error":
            yield read
            return
        dates = (part.member.date_time[:5] for part in _walk(upload.parts) if part.member)
        new = replace(
            _describe(read, upload),
            download=download.name,
            downloaded=download.time,
            packed=max(dates, default=()) if download.time else (),
            assignment=upload.assignment,
            platform=upload.student.platform,
            when=upload.when,
        )
        last = member.current
        repairs = last.size > 0 and not new.problem and _digest_of_bytes(upload, last.size) == last.digest
        arrival = add_version(member, new, allow_older=download.allow_older, repairs=repairs)
        if arrival.change == "older":
            yield arrival
            yield self.assess_kept(member)
            return
        *others, new = arrival.member.versions
        if isinstance(read, Sources) and not self._sources(new):
            mode = strictest_mode([download.path, *(Path(p.file) for p in _walk(upload.parts) if p.file)])
            try:
                new = replace(new, folder=self._free_folder(member))
                _write(self.incoming / str(index), read, mode)
            except OSError as error:
                problem = (
                    f"The sources could not be kept ({error.strerror}). Check the disk, and grade again."
                )
                yield Assessment(status="grader_error", problem=problem)
                return
        member = replace(arrival.member, student=member.as_in(upload.student), versions=(*others, new))
        yield replace(arrival, member=member)
        yield assess_sources(read, self.lab, self.options) if isinstance(read, Sources) else read

    def assess_kept(self, member: Member) -> Assessment:
        """`NOT_KEPT` if the record lacks the member's files."""
        version = member.current
        if version.problem:
            return Assessment(status="unreadable", problem=version.problem)
        if not (sources := self._sources(version)):
            return NOT_KEPT
        if sources.language not in self.lab.config.languages:
            return Assessment(status="unreadable", problem=f"This lab does not accept {sources.language}.")
        return assess_sources(sources, self.lab, self.options)

    def to_show(self, version: Version, fingerprint: str) -> tuple[Sources | None, int]:
        """The kept sources if they are the work with this fingerprint, and the mode for a copy of them."""
        mode = strictest_mode(self.out / version.folder / name for name in version.files)
        return self._sources(version) if version.fingerprint == fingerprint else None, mode

    def keep(self, index: int, member: Member) -> None:
        if (self.incoming / str(index)).exists():
            folder = self.out / member.current.folder
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.incoming / str(index), folder)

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


def _describe(read: Sources | Assessment, upload: Upload) -> Version:
    if isinstance(read, Assessment):
        size = max((part.size for part in _walk(upload.parts) if part.kind != "folder"), default=0)
        digest = _digest_of_bytes(upload, size)
        return Version(fingerprint=digest, digest=digest, problem=read.problem, size=size)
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


def _digest_of_bytes(upload: Upload, most: int) -> str:
    """Of the first `most` bytes of each file. It tells one unreadable upload from another."""
    files, left = [], _MAX_HASHED
    for part in _walk(upload.parts):
        if part.kind != "folder":
            content, wanted = hashlib.sha256(), most
            if part.size <= left:
                left -= part.size
                with contextlib.suppress(UnreadableError):
                    for chunk in parts.chunks(part):
                        content.update(chunk[: max(wanted, 0)])
                        wanted -= len(chunk)
            files.append((min(part.size, most), content.hexdigest()))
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
