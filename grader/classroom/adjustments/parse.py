"""Reads the lines of `adjustments.csv` as marks, and names each line that cannot be followed."""

import re
from collections.abc import Collection, Mapping, Sequence

from grader.classroom.adjustments.file import Line, read_lines
from grader.classroom.record.stored import Basis
from grader.classroom.record.students import spellings
from grader.classroom.sheet import SEPARATORS, Sheet, Spellings, number, plain_id
from grader.judge.score import Adjustment
from grader.lab.config import DEDUCTION, LATE
from grader.model.results import Points, Student
from grader.model.value import Value
from grader.support.cache import digest_of
from grader.support.errors import InputError
from grader.support.text import excerpt, printable

_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_STAMP = re.compile(r"\[work ([0-9a-f]{16})(?:, test ([0-9a-f]{16}))?\]")
_SHIFTED = (
    "the cells do not fit the columns. Check their order, and put a comment in quotation marks "
    "if it holds a separator."
)

Place = tuple[str, str, int]  # the student, row and turn of a line


class Mark(Value, frozen=True):
    line: int
    student: str
    row: str
    turn: int  # 1, or the number after the row of a line that asks again
    adjustment: Adjustment
    explained: bool  # its `why` is filled in, as on a question line
    stamp: Basis | None  # what the line itself says that it is for
    typed: str  # a digest of the line, with the student named as they were typed

    @property
    def key(self) -> str:
        """To reword the comment beside the points confirms nothing."""
        points, comment = self.adjustment.points, self.adjustment.comment
        return digest_of(self.student, self.row, self.turn, comment if points is None else points)[:20]


class MarkReader:
    def __init__(
        self,
        students: Sequence[Student],
        maxima: Mapping[str, Sequence[Points]],
        shown: Collection[str],
        meant: Mapping[str, str],
    ) -> None:
        """`maxima` holds for each row of the lab every maximum that it is known to have had.

        `shown` are the ids in the last results, and `meant` is whom each line meant in that run.
        """
        self._maxima, self._meant = maxima, meant
        self._students = spellings(students)
        self._shown = spellings(student for student in students if student.id in shown)
        self._rows = Spellings((row, (f"row {row}", f"test {row}")) for row in maxima)

    def read(self, sheet: Sheet) -> tuple[list[Mark], list[tuple[int, str]]]:
        """The marks, and by line number what is wrong with the rest."""
        marks = []
        problems = [
            (line, "this mark is above the header row. Move it below.")
            for line, cells in sheet.typed.items()
            if line < sheet.header_line and self._is_a_line(sheet.separator.join(cells))
        ]
        for line in read_lines(sheet):
            try:
                self._check_layout(line, sheet)
                if line.points or line.comment:
                    marks.append(self._mark(line))
            except InputError as error:
                problems.append((line.number, str(error)))
        return marks, problems

    def listed(self, sheet: Sheet | None) -> list[tuple[Place, Line]]:
        """Each line, filled in or not."""
        return [
            ((student, row, _turn(line.row)[1]), line)
            for line in read_lines(sheet)
            for student in self._find(line)
            for row in self._rows.find(_turn(line.row)[0])
        ]

    def _find(self, line: Line) -> set[str]:
        """A name stays with the student whom it meant, also when a new student answers to it."""
        if meant := self._meant.get(_as_typed(line)):
            return {meant}
        seen = (
            self._shown.find(line.student) if (line.points or line.comment) and not stamp_of(line) else set()
        )
        return seen if len(seen) == 1 else self._students.find(line.student)

    def _mark(self, line: Line) -> Mark:
        found, (row, turn) = self._find(line), _turn(line.row)
        if not found and line.student:
            raise InputError(
                f'"{excerpt(line.student)}" is no known student. If they handed in nothing, '
                "put them in the class with `grader grade --add ID`."
            )
        if plain_id(row) == LATE and not self._rows.find(row):
            raise InputError(f"the row {LATE} needs a table [late] in lab.toml.")
        student = min(found) if len(found) == 1 else self._students.one(line.student, "student")
        row = self._rows.one(row, f"row ({', '.join(self._maxima)})")
        points, most = number(line.points), self._maxima[row]
        if points is not None and line.points.lstrip("' ").startswith("+"):
            raise InputError(
                f'"{excerpt(line.points, 20)}" may mean points to add. Type what {row} is to be.'
            )
        if line.points and (points is None or (points < 0 and row != DEDUCTION)):
            raise InputError(out_of_range(line.points, row, most[0]))
        adjustment = Adjustment(points, printable(line.comment))
        return Mark(
            line.number, student, row, turn, adjustment, bool(line.why), stamp_of(line), _as_typed(line)
        )

    def _check_layout(self, line: Line, sheet: Sheet) -> None:
        # Two stray quotation marks make one cell of all the lines between them.
        inner = (text for cell in line.cells for text in cell.splitlines()[1:])
        if "\n" in line.student + line.row + line.points or any(map(self._is_a_line, inner)):
            raise InputError(
                "a quotation mark is left open, and takes in the lines below. Close or delete it."
            )
        if number(line.comment) is not None:
            if sheet.separator == "," and line.points.lstrip("-").isdigit() and line.comment.isdigit():
                raise InputError(f'"{line.points},{line.comment}" may be one number. Write it with a point.')
            if not line.points:
                raise InputError(f'the comment is the number "{line.comment}". Move it under "points".')
        # Without points or a comment, a line is a question or a heading, unless it was cut up wrongly.
        cut_short = len(sheet.typed[line.number]) <= (sheet.column("points") or 0) or not line.row
        if line.points or line.comment or self._students.find(re.split(r"[\s,;|]", line.student)[0]):
            bare = not any(cell.strip() for cell in line.cells[1:]) and self._students.find(line.student)
            if line.shifted or (cut_short and not bare) or not self._max_is_ours(line):
                raise InputError(_SHIFTED)

    def _max_is_ours(self, line: Line) -> bool:
        """A number under `max` may also be the end of a comment such as `See lines 10,12`, or the points."""
        rows = self._rows.find(_turn(line.row)[0])
        if not line.most or not rows:
            return True
        known = any(number(line.most) in self._maxima[row] for row in rows)
        explained = len(line.why.split()) > 2
        return (known and explained) if line.comment[-1:].isdigit() else (known or explained)

    def _is_a_line(self, text: str) -> bool:
        """Whether the text reads as a line of the file, even with a slip in the student or the row."""
        cells = [cell.strip(' "') for cell in _SEPARATOR.split(text, 8)]
        rows = [index for index, cell in enumerate(cells) if self._rows.find(_turn(cell)[0])]
        if rows and any(self._students.find(cell) for i, cell in enumerate(cells) if rows != [i]):
            return True
        has_points = len(cells) > 2 and number(cells[2]) is not None
        return has_points and bool(self._students.find(cells[0]) or (1 in rows and " " not in cells[0]))


def out_of_range(typed: str, row: str, most: Points) -> str:
    return f'"{excerpt(typed, 20)}" is not a number from 0 to {most}, which {row} needs.'


def stamp(work: str, test: str) -> str:
    """Ends the `why` of a question line, so that the line says in any results folder what it is for."""
    return f" [work {work}{f', test {test}' * bool(test)}]" * bool(work)


def stamp_of(line: Line) -> Basis | None:
    found = _STAMP.findall(line.why)
    return Basis(found[-1][0], number(line.most) or 0, "", found[-1][1]) if found else None


def _as_typed(line: Line) -> str:
    row, points = plain_id(line.row), number(line.points)
    said = line.comment if points is None else points
    return digest_of(plain_id(line.student), row, said, stamp_of(line))[:20]


def _turn(typed: str) -> tuple[str, int]:
    again = re.search(r"\((\d{1,4})\)$", typed)
    return (typed[: again.start()].strip(), int(again[1])) if again else (typed, 1)
