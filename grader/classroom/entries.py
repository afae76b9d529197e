"""Each student's uploads are read into the record, and their work is assessed."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from grader.classroom.record.doubts import to_compare
from grader.classroom.record.sources import Download, SourceStore
from grader.classroom.record.stored import Member, Version
from grader.classroom.record.students import Pair
from grader.classroom.record.versions import Arrival, in_doubt, withdraw
from grader.classroom.workers import assess_all
from grader.intake import Roster, names
from grader.model.results import Assessment
from grader.model.value import Value

Key = TypeVar("Key")

_UNREAD = "The grader failed before it had read the latest upload. Grade that download again."
_TAKEN_OFF = (
    "A Gradescope export has this student's submission, but no longer under their name. Type the total, "
    "or take them out of the class with --remove {0}."
)
_RENAMED = (
    "Work that was graded for this student is now in the same folder under another name. Type the total, "
    "grade their own work with --prefer {0}, or take them out of the class with --remove {0}."
)


class Entry(Value, frozen=True):
    member: Member
    found: Assessment  # of the version that counts
    arrivals: Sequence[Arrival]
    others: Mapping[str, Assessment] = {}  # of other versions that matter, by fingerprint

    def assessment_of(self, work: str) -> Assessment | None:
        return self.found if work == self.member.current.fingerprint else self.others.get(work)


def download_at(path: Path, out: Path, roster: Roster, preferred: Collection[str]) -> Download:
    name = names.label(os.path.relpath(path.resolve(), out.resolve()))
    latest = max((upload.when for upload in roster.uploads), default=())
    return Download(path.resolve(), name, latest, preferred)


def assess_class(
    present: Sequence[Pair],
    store: SourceStore,
    download: Download,
    jobs: int,
    progress: Callable[[int, int], None],
) -> list[Entry]:
    def receive(index: int) -> Iterable[Arrival | Assessment]:
        return store.receive(*present[index], download)

    found: dict[int, Assessment] = {}
    arrivals: dict[int, list[Arrival]] = defaultdict(list)
    with contextlib.closing(assess_all(len(present), receive, jobs)) as work:
        for index, answer in work:
            if isinstance(answer, Arrival):
                arrivals[index].append(answer)
            else:
                found[index] = answer
                progress(len(found), len(present))
    entries = []
    for index, (member, uploads) in enumerate(present):
        member = arrivals[index][-1].member if arrivals[index] else member
        if len(arrivals[index]) < len(uploads) and member.versions:
            member = replace(member, doubt=_UNREAD)
        entries.append(Entry(member, found[index], arrivals[index]))
    entries = _with_former_members_in_doubt(entries)
    return _with_others(_without_renamed(entries, present, store, download, jobs), store, jobs)


def _with_former_members_in_doubt(entries: list[Entry]) -> list[Entry]:
    """On Gradescope, a student can be taken off a submission that is still in the export."""
    exported = {
        (version.digest, version.when)
        for entry in entries
        for version in entry.member.versions
        if version.platform == "gradescope" and any(one.work == version.fingerprint for one in entry.arrivals)
    }
    return [
        replace(entry, member=in_doubt(entry.member, _TAKEN_OFF.format(entry.member.student.id)))
        if not entry.arrivals and (entry.member.current.digest, entry.member.current.when) in exported
        else entry
        for entry in entries
    ]


def _without_renamed(
    entries: list[Entry], present: Sequence[Pair], store: SourceStore, download: Download, jobs: int
) -> list[Entry]:
    """Takes back work that was in this folder under one student's name, and is now under another's."""
    arrived = {
        version.digest
        for entry, (before, _) in zip(entries, present, strict=True)
        for version in entry.member.versions
        if version.download == download.name and version.digest != before.current.digest
        if any(arrival.work == version.fingerprint for arrival in entry.arrivals)
    }
    renamed = {
        index: withdraw(member, _RENAMED.format(member.student.id))
        for index, member in enumerate(entry.member for entry in entries)
        if (member.current.platform, member.current.download) == ("folder", download.name)
        and member.current.digest in arrived
        and all(upload.student.platform != "folder" for upload in present[index][1])
    }
    found = _assess_kept({index: member.current for index, member in renamed.items()}, store, jobs)
    return [
        replace(entry, member=renamed[index], found=found[index]) if index in renamed else entry
        for index, entry in enumerate(entries)
    ]


def _with_others(entries: list[Entry], store: SourceStore, jobs: int) -> list[Entry]:
    wanted = {
        (index, version.fingerprint): version
        for index, entry in enumerate(entries)
        for version in to_compare(entry.member, entry.found)
    }
    others: dict[int, dict[str, Assessment]] = defaultdict(dict)
    for (index, work), found in _assess_kept(wanted, store, jobs).items():
        others[index][work] = found
    return [replace(entry, others=others[index]) for index, entry in enumerate(entries)]


def _assess_kept(versions: Mapping[Key, Version], store: SourceStore, jobs: int) -> dict[Key, Assessment]:
    keys = list(versions)
    work = assess_all(len(keys), lambda index: [store.assess_kept(versions[keys[index]])], jobs)
    with contextlib.closing(work):
        return {keys[index]: found for index, found in work if isinstance(found, Assessment)}
