"""Who is compared, from a download, a folder or a results folder, and the code that they were all given."""

import functools
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from grader.classroom import RESULTS
from grader.classroom.record import stored
from grader.classroom.record.lab import remembered_lab
from grader.classroom.record.sources import NOT_KEPT, SourceStore
from grader.classroom.sheet import plain, plain_id
from grader.intake import OneSubmissionError, Upload, names, open_class, read_sources, single
from grader.intake.archives.spool import Spool
from grader.intake.sources.tree import Tree
from grader.kinds import open_lab
from grader.lab.folder import find_lab
from grader.lab.kind import Lab
from grader.lab.options import default_options
from grader.model.results import Student
from grader.model.sources import Sources
from grader.model.value import Value
from grader.support.errors import InputError, UnreadableError


class Entry(Value, frozen=True):
    student: Student
    term: str  # the name of an earlier term; nothing for this one
    when: tuple[int, ...]
    read: Callable[[], Sources]  # raises UnreadableError

    @property
    def id(self) -> str:
        return names.join(self.term, self.student.id)

    @property
    def team(self) -> object:
        """Those with the same team and the same files handed in one upload together."""
        if self.student.platform == "gradescope" and self.when:
            return self.term, self.when
        if self.student.platform == "moodle" and "-" in self.student.name:  # GROUP-PARTICIPANT
            return self.term, self.student.name.rpartition("-")[0]
        return self.id

    def may_be(self, other: "Entry") -> bool:
        """Whether the two may be one student. Moodle's numbers change with each assignment."""
        one, two = self.student, other.student
        if self.term != other.term and one.name and plain([one.name]) == plain([two.name]):
            return True
        accounts = {plain_id(s.id if s.platform == "moodle" else s.lms_id or s.id) for s in (one, two)}
        return len(accounts) == 1


def lab_for(path: Path, choice: Path | None) -> Lab:
    if choice is None and (path / stored.FILE).is_file():
        return remembered_lab(stored.load(path, None).lab, None, path)
    return open_lab(find_lab(choice))


def term_names(path: Path, earlier: Sequence[Path]) -> dict[Path, str]:
    """Each earlier term once, by as little of its path as tells it from the others."""
    places = {term.resolve(): term for term in earlier}
    if path.resolve() in places:
        raise InputError(f"{path} is given twice. With --also, name the work of an earlier term.")
    paths = {term: Path(os.path.abspath(term)).parts for term in places.values()}

    def name(parts: tuple[str, ...]) -> str:
        others = [other for other in paths.values() if other != parts]
        ends = (parts[-length:] for length in range(1, len(parts)))
        return "/".join(next((end for end in ends if all(o[-len(end) :] != end for o in others)), parts))

    return {term: "/".join(map(names.label, name(parts).split("/"))) for term, parts in paths.items()}


def entries_in(path: Path, term: str, lab: Lab, scratch: Path, ignore: Sequence[Path]) -> list[Entry]:
    """`ignore` may lie within `path`, and is no student's work."""
    if (path / stored.FILE).is_file():
        store = SourceStore(path, scratch, lab, default_options(lab))
        members = (member for member in stored.load(path, None).members if not member.removed)
        return [
            Entry(m.student, term, m.current.when, functools.partial(_kept, store, m.current))
            for m in members
        ]
    if (path / RESULTS).is_file() and (path / "report.html").is_file():
        raise InputError(f"The results in {path} do not keep the sources. Name the download instead.")
    uploads: Sequence[Upload]
    try:
        uploads = open_class(path, scratch, tuple(ignore)).uploads
    except OneSubmissionError:
        uploads = [single(path)]
    read = functools.partial(read_sources, languages=lab.config.languages, provided=lab.provided)
    return [Entry(upload.student, term, upload.when, functools.partial(read, upload)) for upload in uploads]


def _kept(store: SourceStore, version: stored.Version) -> Sources:
    sources, _ = store.to_show(version, version.fingerprint)
    if sources:
        return sources
    raise UnreadableError(version.problem or NOT_KEPT.problem)


def given_files(lab: Lab, starters: Sequence[Path], scratch: Path) -> dict[str, str]:
    """A starter is a source file, or a folder or an archive of them. It need not be a whole program."""
    provided = {name: text for name, text in lab.provided.items() if names.suffix(name) in names.SOURCES}
    files = {**lab.kind.handout, **provided}
    for number, starter in enumerate(starters):
        upload, spool = single(starter), Spool(str(scratch))
        try:
            tree = Tree(upload.parts[-1:], spool)
            for archive in tree.having(names.ARCHIVES):
                tree.open_archive(archive)
            found = {f"{number}/{name}": tree.text(name) for name in tree.having(names.SOURCES)}
        except UnreadableError as error:
            raise InputError(f"{starter} cannot be read. {error}") from error
        finally:
            spool.discard()
        if not found:
            raise InputError(f"{starter} holds no C++ or Python source file to ignore.")
        files |= found
    return files
