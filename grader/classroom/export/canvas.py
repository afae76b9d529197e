"""A Canvas gradebook import, made from the instructor's own gradebook export."""

import re
from difflib import SequenceMatcher
from pathlib import Path

from grader.classroom.export.matching import NOT_LISTED, Choices, Entry, Matcher
from grader.classroom.export.output import Export, as_text, in_locale
from grader.classroom.export.scale import scale_to
from grader.classroom.sheet import Sheet, letters, number, plain, read_sheet, words
from grader.model.results import Results
from grader.support.errors import InputError

_NAMES = ("Student", "LastName", "FirstName")
_ACCOUNTS = ("SIS User ID", "SIS Login ID", "Integration ID")
_IDENTITY = (*_NAMES, "ID", *_ACCOUNTS, "Root Account", "Section")
_ASSIGNMENT = re.compile(r"(.*)\(\d+\)\s*", re.DOTALL)
_TOTAL = re.compile(r"\b(current|final|override) (score|points|grade|status)$")
_MAYBE_IN_A_GROUP = (
    "No upload, or in a group. The download seems to be by group, and Canvas names only one member of each. "
    "After the import, check that these students have their group's grade"
)


def export(results: Results, gradebook: Path, assignment: str | None, choices: Choices) -> Export:
    sheet = _read(gradebook)
    identity = {title: column for title in _IDENTITY if (column := sheet.column(title)) is not None}
    possible = next((cells for _, cells in sheet.rows if "points possible" in plain(cells[:3])), None)
    column = _assignment_column(sheet, possible, assignment, results.lab)
    title = str(assignment) if column is None else sheet.header[column]
    most = possible[column] if possible and column is not None else ""
    scale = scale_to(sheet.path, most, results, raw=choices.raw)
    entries = [
        Entry(
            ", ".join(cells[identity[name]] for name in _NAMES if name in identity),
            own_id,
            tuple(cells[identity[name]] for name in _ACCOUNTS if name in identity),
            "" if column is None else cells[column],
            cells,
        )
        for _, cells in sheet.rows
        if (own_id := cells[identity["ID"]].strip())
    ]
    matcher = Matcher(results, entries)
    why_none = _MAYBE_IN_A_GROUP if _match(matcher) else ""
    pairs = matcher.pairs("canvas", choices, lambda _: why_none)
    titles = [name for name in _IDENTITY if name in identity or name == "Section"]
    maximum = most or in_locale(results.submissions[0].max_score, "", sheet)
    rows = [[*titles, title], ["    Points Possible", *[""] * (len(titles) - 1), maximum]]
    for entry, submission in pairs:
        student = (entry.cells[identity[name]] if name in identity else "" for name in titles)
        rows.append([*student, in_locale(scale.grade(submission), most, sheet)])
    remark = "The gradebook has no such assignment, so Canvas will offer to create it." * (column is None)
    return Export(as_text(rows, sheet), title, pairs, matcher.left_out, scale, remark)


def looks_exported(path: Path) -> bool:
    """Canvas's own file has columns of totals, and mostly some empty grades."""
    sheet = _read(path)
    graded = all(number(cells[-1]) is not None for _, cells in sheet.rows)
    return graded and set(sheet.header[:-1]) <= set(_IDENTITY)


def _read(path: Path) -> Sheet:
    def is_header(cells: list[str], _: list[str]) -> bool:
        return "id" in plain(cells) and not set(plain(_NAMES)).isdisjoint(plain(cells))

    return read_sheet(path, is_header, "Student and ID")


def _match(matcher: Matcher) -> bool:
    """Tells whether some upload is named after a group, which is to say after no student."""
    anyone = {key for entry in matcher.entries for key in _known_as(entry)}
    by_group = False
    for submission in matcher.results.submissions:
        if submission.platform != "canvas":
            matcher.give_by_any_id(submission)
        elif (line := matcher.line_of(submission.lms_id)) is None:
            matcher.left_out[NOT_LISTED].append(submission.id)
        elif submission.name in ("", "anon") or letters(submission.name) in _known_as(matcher.entries[line]):
            matcher.give(submission, [line])
        elif letters(submission.name) in anyone:
            reason = "The upload has one student's name and another's id"
            matcher.left_out[reason].append(f"{submission.id}: the id is that of {matcher.entries[line]}")
        else:
            matcher.give(submission, [line])
            by_group = by_group or not _is_renamed(submission.name, matcher.entries[line])
    return by_group


def _is_renamed(name: str, entry: Entry) -> bool:
    """Canvas joins the surname and the given name, and seldom do both change."""
    own = tuple(word for word in words(entry.name) if len(word) > 1)
    joined = "".join(words(name))
    return joined.startswith(own) or joined.endswith(own)


def _known_as(entry: Entry) -> set[str]:
    return {letters(name) for name in (entry.name, *words(entry.name))}


def _assignment_column(sheet: Sheet, possible: list[str] | None, asked: str | None, lab: str) -> int | None:
    """None for a name like none in the gradebook, which Canvas then offers to create."""
    names = {
        column: found[1]
        for column, title in enumerate(sheet.header)
        if (found := _ASSIGNMENT.fullmatch(title)) and not (possible and "read only" in possible[column])
    }
    wanted = asked or lab
    exact = [
        column for column, name in names.items() if _key(wanted) in (_key(name), _key(sheet.header[column]))
    ]
    if len(exact) == 1:
        return exact[0]
    if asked and not exact and _is_new(asked, [*names.values(), *sheet.header]):
        return None
    listed = ", ".join(f'"{sheet.header[column]}"' for column in exact or names) or "none yet"
    raise InputError(
        f'{sheet.path} has {"several assignments" if exact else "no assignment"} named "{wanted}". '
        f"Say which one gets the grades, with --assignment NAME. The choices are: {listed}."
    )


def _key(name: str) -> str:
    """A name without its letter case and spacing, except that "1 2" is not "12"."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(name.casefold().split()))


def _is_new(name: str, existing: list[str]) -> bool:
    """Not if Canvas would read it as something else, or if it may be a slip for a name that exists."""
    if _ASSIGNMENT.fullmatch(name) or _TOTAL.search(plain([name])[0]) or not name.strip()[:1].isalnum():
        return False
    ours = _terms(name)
    for other in filter(_terms, (*existing, *_NAMES, "Section")):
        theirs = _terms(other)
        same_numbers = set(filter(str.isdigit, ours)) == set(filter(str.isdigit, theirs))
        alike = same_numbers and SequenceMatcher(None, _key(name), _key(other)).ratio() > 0.7
        if alike or ours <= theirs or theirs <= ours:
            return False
    return True


def _terms(name: str) -> set[str]:
    return {word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", name.casefold())}
