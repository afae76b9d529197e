"""A Canvas gradebook import, made from the instructor's own gradebook export."""

import re
from pathlib import Path

from grader.errors import InputError
from grader.gradebook.matching import Choices, Entry, Export, check_maximum, in_locale, match
from grader.results import Results
from grader.sheet import Sheet, as_csv, plain, read_sheet

_ACCOUNTS = ("SIS User ID", "SIS Login ID", "Integration ID")
_IDENTITY = ("Student", "ID", *_ACCOUNTS, "Root Account", "Section")
_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)\s*$", re.DOTALL)


def export(results: Results, gradebook: Path, assignment: str | None, choices: Choices) -> Export:
    sheet = read_sheet(gradebook, lambda cells, _: {"student", "id"} <= set(plain(cells)), "Student and ID")
    identity = {title: column for title in _IDENTITY if (column := sheet.column(title)) is not None}
    column = _assignment_column(sheet, assignment, results.lab)
    title = str(assignment) if column is None else sheet.header[column]
    possible = next(
        (cells for _, cells in sheet.rows if plain(cells)[identity["Student"]] == "points possible"), None
    )
    most = possible[column] if possible and column is not None else ""
    check_maximum(sheet, most, results, choices)
    entries = [
        Entry(
            cells[identity["Student"]],
            own_id,
            tuple(cells[identity[t]] for t in _ACCOUNTS if t in identity),
            cells,
        )
        for _, cells in sheet.rows
        if (own_id := cells[identity["ID"]].strip())
    ]
    pairs, left_out = match(results, entries, "canvas", choices)
    titles = [name for name in _IDENTITY if name in identity or name == "Section"]
    rows = [[*titles, title]]
    rows.append(
        [
            "    Points Possible",
            *[""] * (len(titles) - 1),
            most or in_locale(results.submissions[0].max_score, "", sheet),
        ]
    )
    for entry, submission in pairs:
        student = (entry.cells[identity[name]] if name in identity else "" for name in titles)
        rows.append([*student, in_locale(submission.score, most, sheet)])
    return Export(as_csv(rows, sheet.separator), title, len(pairs), left_out)


def _assignment_column(sheet: Sheet, asked: str | None, lab_name: str) -> int | None:
    """None for a name that the gradebook does not have, which Canvas then offers to create."""
    names = {
        column: found[1] for column, title in enumerate(sheet.header) if (found := _ASSIGNMENT.match(title))
    }
    if asked and (column := sheet.column(asked)) is not None:
        return column
    wanted = _words(asked or lab_name)
    exact = [column for column, name in names.items() if _words(name) == wanted]
    # The gradebook's name may be a short form, but "Lab 07 quiz" is not "Lab 07: 3D Maze".
    partial = [column for column, name in names.items() if _words(name) < wanted and len(_words(name)) > 1]
    if len(fitting := exact or partial) == 1:
        return fitting[0]
    fitting = fitting or [column for column, name in names.items() if asked and wanted < _words(name)]
    if asked and not fitting:
        return None
    listed = ", ".join(f'"{sheet.header[column]}"' for column in fitting or names) or "none yet"
    raise InputError(
        f"Say which assignment gets the grades, with --assignment NAME. {sheet.path} has: {listed}."
    )


def _words(name: str) -> set[str]:
    return {word.lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", name.casefold())}
