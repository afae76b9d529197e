"""One level of a folder or an archive, read as a platform's download, and the students in several such."""

from collections import defaultdict
from typing import NamedTuple

from grader.intake import names
from grader.intake.archives import parts
from grader.intake.lms import platforms
from grader.intake.lms.attempts import Claim, refuse_if_different, uploads_of
from grader.intake.lms.canvas import canvas
from grader.intake.lms.gradescope import METADATA, gradescope
from grader.intake.lms.items import Item, work_among
from grader.intake.upload import Part, Roster, Upload
from grader.model.results import Student

# On a tie the first wins; Canvas's names are the least distinctive.
_READERS = {
    "gradescope": gradescope,
    "moodle": platforms.moodle,
    "blackboard": platforms.blackboard,
    "brightspace": platforms.brightspace,
    "canvas": canvas,
}
_RESULTS = {"results.json", "grades.csv", "report.html"}
_LAB_FOLDERS = {"expected", "fixtures", "provided"}


class Download(NamedTuple):
    """A plain folder is a download without claims. `others` are the items that no claim explains."""

    name: str
    platform: str
    items: list[Item]
    claims: list[Claim]
    others: list[Item]
    skipped: list[str]
    is_cut_short: bool = False


def read_download(items: list[Item], name: str = "") -> Download:
    """By the platform that explains the most items."""
    readings = {platform: reader(items) for platform, reader in _READERS.items()}
    platform, claims = max(readings.items(), key=lambda reading: len(reading[1]))
    claimed = {claim.source for claim in claims} | {METADATA}
    unpacked = set(map(names.stem, claimed))  # folders that someone made from the students' zips
    others, skipped = [], []
    items = sorted(items, key=lambda item: not item.is_folder)
    for item in items:
        if item.name in claimed:
            continue
        if item.is_folder and item.name in unpacked:
            skipped.append(f"{item.name}: the archive of that name was graded")
        else:
            others.append(item)
    # A few names in a plain class may have Canvas's shape by chance, but hardly several files of one user.
    users = {claim.lms_id for claim in claims}
    if not claims or (platform == "canvas" and len(users) == len(claims) <= len(work_among(others))):
        return Download(name, "folder", items, [], items, [])
    claims = [claim._replace(platform=platform, download=name) for claim in claims]
    return Download(name, platform, items, claims, others, skipped)


def holds_results(item: Item) -> bool:
    return {names.base(part.name) for part in parts.glance_inside(item.parts[0])} >= _RESULTS


def _is_lab(item: Item) -> bool:
    """A student may hand in the lab's folder with their program in it."""
    inside = [one for part in item.parts for one in ([part] if part.name else parts.glance_inside(part))]
    own = (part for part in inside if part.name.partition("/")[0] not in _LAB_FOLDERS)
    return any(part.name == "lab.toml" for part in inside) and not any(map(parts.holds_work, own))


def roster_of(downloads: list[Download]) -> Roster:
    """Each student once: those whom a platform names, and those whose work lies beside them."""
    uploads, skipped = uploads_of([claim for download in downloads for claim in download.claims]), []
    copies: dict[str, dict[str, list[Part]]] = defaultdict(dict)
    for download in downloads:
        headers = {names.stem(one.name) for one in download.others if names.suffix(one.name) in names.HEADERS}
        skipped += [names.join(download.name, entry) for entry in download.skipped]
        for item in download.others:
            if reason := _why_no_student(item, download, headers):
                skipped.append(f"{names.join(download.name, item.name)}: {reason}")
                continue
            copies[item.name][download.name] = list(item.parts)
            if len(copies[item.name]) == 1:
                own = item.name if item.is_folder else names.stem(item.name)
                uploads.append(Upload(Student(own), item.parts, account=own))
    for name, found in copies.items():
        refuse_if_different(name, found)
    return Roster(downloads[-1].platform, tuple(uploads), tuple(skipped))


def _why_no_student(item: Item, download: Download, headers: set[str]) -> str:
    kind = names.suffix(item.name)
    if holds_results(item):
        return "the results of another run"
    if _is_lab(item):
        return "a lab's folder, with no program"
    if download.claims and not any(map(parts.holds_work, item.parts)):
        return f"not named as {download.platform.title()} names a student's upload"
    if item.name == "..":
        return "a path that leads outside the download"
    if item.is_folder or (item.parts[0].kind == "link" and not kind) or kind in names.ARCHIVES:
        return ""
    is_program = kind in names.SOURCES - names.HEADERS and names.stem(item.name) not in headers
    return "" if is_program else "not a folder, an archive or a program"
