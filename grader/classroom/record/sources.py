"""Each student's graded sources, kept as plain files under `record/sources/STUDENT/1`, `2` and so on.

A worker leaves what is new in a folder of its own. It joins the record only when the whole run is accepted.
"""

import contextlib
import hashlib
import itertools
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.classroom import RECORD
from grader.classroom.record.hand_ins import with_evidence
from grader.classroom.record.stored import HandIn, Member, Version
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
_MISSING = Assessment(status="missing", problem="Nothing was handed in.")
NOT_KEPT = Assessment(
    status="grader_error",
    problem="The results folder does not have this student's sources. Grade their download again.",
)


class Download(Value, frozen=True):
    path: Path
    name: str  # from the results folder
    latest: tuple[int, ...]  # the platform's date of its latest upload
    preferred: Collection[str]  # the students whose work in it counts, whatever came before


class SourceStore(Value, frozen=True):
    out: Path
    incoming: Path
    lab: Lab
    options: Options

    def receive(
        self, member: Member, uploads: Sequence[Upload], download: Download
    ) -> Iterator[Arrival | Assessment]:
        """Runs in a worker. Arrivals come first, so that the uploads are kept even if grading fails."""
        if member.is_missing and not uploads:
            yield _MISSING
            return
        fresh = {}
        for upload in uploads:
            read = read_upload(upload, self.lab, self.options)
            if isinstance(read, Assessment) and read.status == "grader_error":
                yield read
                return
            try:
                arrival = self._add(member, upload, read, download)
            except OSError as error:
                problem = (
                    f"The sources could not be kept ({error.strerror}). Check the disk, and grade again."
                )
                yield Assessment(status="grader_error", problem=problem)
                return
            yield arrival
            member, fresh[arrival.work] = arrival.member, read
        found = fresh.get(member.current.fingerprint) or self.assess_kept(member.current)
        yield assess_sources(found, self.lab, self.options) if isinstance(found, Sources) else found

    def assess_kept(self, version: Version) -> Assessment:
        """`NOT_KEPT` if the record lacks the version's files."""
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

    def keep(self, member: Member) -> None:
        for folder in (version.folder for version in member.versions):
            if folder and (self.incoming / folder).exists():
                (self.out / folder).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(self.incoming / folder, self.out / folder)

    def _add(self, member: Member, upload: Upload, read: Sources | Assessment, download: Download) -> Arrival:
        packed, platform = _packed(upload, download), upload.student.platform
        hand_in = HandIn(upload.handed_in, platform, packed if platform == "moodle" else upload.when)
        new = replace(
            _describe(read, upload),
            download=download.name,
            in_archive=download.path.is_file(),
            copies=(_copy(upload, download),),
            packed=packed,
            assignment=upload.assignment,
            platform=platform,
            when=upload.when,
        )
        last = member.current
        repairs = last.size > 0 and not new.problem and _digest_of_bytes(upload, last.size) == last.digest
        preferred = member.student.id in download.preferred
        arrival = add_version(member, new, preferred=preferred, repairs=repairs)
        versions = list(arrival.member.versions)
        at = max(index for index, version in enumerate(versions) if version.fingerprint == arrival.work)
        handed_in = with_evidence(versions[at].hand_ins, hand_in, preferred=preferred)
        versions[at] = replace(versions[at], handed_in=handed_in)
        if isinstance(read, Sources) and versions[at].digest and not self._sources(versions[at]):
            mode = strictest_mode([download.path, *(Path(p.file) for p in _walk(upload.parts) if p.file)])
            versions[at] = replace(versions[at], folder=self._free_folder(member))
            _write(self.incoming / versions[at].folder, read, mode)
        student = member.student if arrival.change == "aside" else member.as_in(upload.student)
        return replace(arrival, member=replace(arrival.member, student=student, versions=tuple(versions)))

    def _free_folder(self, member: Member) -> str:
        own = f"{RECORD}/sources/{page_name(member.student.id).removesuffix('.html')}"
        taken = {version.folder for version in member.versions}
        folders = (f"{own}/{number}" for number in itertools.count(1))
        return next(folder for folder in folders if folder not in taken and not (self.out / folder).exists())

    def _sources(self, version: Version) -> Sources | None:
        """None unless the kept files are just as the student wrote them. The lab's own are today's."""
        if not version.folder:
            return None
        root = self.incoming if (self.incoming / version.folder).exists() else self.out
        try:
            files = {name: (root / version.folder / name).read_bytes().decode() for name in version.files}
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


def _copy(upload: Upload, download: Download) -> str:
    """The same for as long as nobody touches or moves the files."""
    files = {part.file for part in _walk(upload.parts) if part.file and part.kind == "file"}
    own = [Path(file) for file in files if not (upload.scratch and file.startswith(upload.scratch + os.sep))]
    times = sorted(path.stat().st_mtime_ns for path in own or [download.path])
    return digest_of(download.name, times)[:16]


def _packed(upload: Upload, download: Download) -> tuple[int, ...]:
    """Copying and unzipping change the dates on disk, so only those within an archive are evidence."""
    if upload.student.platform == "moodle":
        return upload.date_in_zip
    return download.latest if upload.student.platform == "gradescope" else ()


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
