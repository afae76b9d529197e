"""Finding the students in a class folder or an LMS download, or taking one path as one submission."""

import os
from pathlib import Path

from msgspec.structs import replace

from grader.intake import limits, names
from grader.intake.archives import parts
from grader.intake.archives.errors import ArchiveError
from grader.intake.lms.download import read_download
from grader.intake.lms.search import Search, is_one_submission
from grader.intake.upload import Part, Roster, Upload
from grader.model.results import Student
from grader.support.errors import InputError, UnreadableError


class OneSubmissionError(InputError):
    """The path that was given as a class is one submission."""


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
    kept = [one for one in beside if one.kind != "folder" and names.suffix(one.name) not in names.ARCHIVES]
    return Upload(student, (*(one for one in kept if ".." not in names.steps(one.name)), part), part.name)


def open_class(path: Path, scratch: Path, ignore: tuple[Path, ...] = ()) -> Roster:
    given = _given(path)
    if given.kind != "folder" and names.suffix(given.name) in (".csv", ".xlsx", ".json", ".toml"):
        raise InputError(f"{path} is not a class. Name the download of the submissions, or their folder.")
    search = Search(str(scratch), ignore)
    try:
        if given.kind == "folder":
            top = search.items([replace(given, name="")], follow=True)
        else:
            top = search.unpack(given) if names.suffix(given.name) not in names.SOURCES else []
        if (download := search.recognise(top)) is None:
            # A folder may hold a class of one; an archive that does is more likely that student's own.
            level = top if given.kind == "folder" else search.unwrapped(top)
            if names.suffix(given.name) in names.SOURCES or is_one_submission(level):
                raise OneSubmissionError(f"{path} is one submission, not a class. Run: grader check {path}")
        roster = search.roster(download or read_download(top))
    except limits.LimitError as error:
        raise InputError(f"{path} is too large for one download. Unpack it, and grade the folder.") from error
    except ArchiveError as error:
        advice = "Download it again, or unpack it yourself and grade the folder."
        raise InputError(f"{path} cannot be read as a class. {error.cause} {advice}") from error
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
