"""The zip with which Moodle gives every student their feedback page in one upload."""

import io
import re
import zipfile
from pathlib import Path

from grader.classroom.export.output import Export
from grader.report import FEEDBACK
from grader.report.pages import is_for_student, page_name, with_remark_on_score
from grader.support.files import strictest_mode, write_whole

_FILE = "_assignsubmission_file_feedback.html"
_NO_PAGE = "Only the feedback page, which is missing or out of date (run `grader grade`)"


def write(export: Export, out: Path, target: Path) -> int:
    """A page for everyone who gets a grade. Returns how many there are, and notes who has none."""
    buffer, pages = io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w") as archive:
        for entry, submission in export.pairs:
            path = out / FEEDBACK / page_name(submission.id)
            if not (path.is_file() and is_for_student(page := path.read_bytes(), submission)):
                export.left_out.setdefault(_NO_PAGE, []).append(str(entry))
                continue
            if scaled := export.scale.explained(submission):
                page = with_remark_on_score(page, f"(in the gradebook: {scaled})")
            # Moodle cuts the name at each "_", and goes by the number alone.
            name = re.sub(r"[\W_]+", " ", entry.name).strip()[:40] or "Participant"
            member = zipfile.ZipInfo(f"{name}_{entry.own_id}{_FILE}")
            archive.writestr(member, page, zipfile.ZIP_DEFLATED)
            pages.append(path)
    write_whole(target, buffer.getvalue(), mode=strictest_mode([out / FEEDBACK, *pages]))
    return len(pages)


def is_ours(path: Path) -> bool:
    """A file that someone added or edited has a date, and ours have none."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False
    return all(
        one.filename.endswith(_FILE) and one.date_time == zipfile.ZipInfo().date_time for one in members
    )
