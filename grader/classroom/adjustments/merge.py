"""Adds the marks on reviewers' own sheets to `adjustments.csv`: all of them, or on a conflict none.

A sheet is usually an earlier copy of that file. So a mark that the file has or once had is not news, and a
line that does not name its work may be about work that has since been replaced.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.classroom import ADJUSTMENTS
from grader.classroom.adjustments import backups
from grader.classroom.adjustments.file import Line, open_sheet, row_cell, with_lines
from grader.classroom.adjustments.held import Marks
from grader.classroom.adjustments.parse import Mark, stamp, stamp_of
from grader.classroom.record.stored import Record
from grader.classroom.sheet import Sheet
from grader.support.errors import InputError
from grader.support.files import write_whole
from grader.support.text import count

_UNKNOWN = "0" * 16  # the fingerprint of no work, so that the mark is held
_MAX_CONFLICTS = 100


@dataclass
class _Item:
    """A line, filled in or not."""

    where: str
    line: Line
    student: str
    row: str
    turn: int
    work: str
    asked_again: bool  # its sheet has a later line for the same row
    points: float | None = None
    comment: str = ""
    number: int = 0  # its line in adjustments.csv, if it has one
    changed: bool = False

    @property
    def is_blank(self) -> bool:
        return self.points is None and not self.comment


def merge(paths: Sequence[Path], out: Path, record: Record, new_marks: Callable[[], Marks]) -> list[str]:
    """Returns what to tell the instructor."""
    target, notices, conflicts = out / ADJUSTMENTS, [], []
    sheet, reader = open_sheet(target), _Reader(record, new_marks)
    ours, earlier = _by_row(reader.own(sheet)), _by_row(reader.earlier(out))
    for path in paths:
        taken, held, gone = 0, [], []
        for item in reader.theirs(path):
            lines = ours[item.student, item.row]
            if any(_repeats(item, line) for line in lines):
                continue
            if any(_repeats(item, line) for line in earlier[item.student, item.row]):
                gone.append(str(item.line.number))
            elif rival := next((line for line in lines if _conflicts(item, line)), None):
                conflicts.append(
                    f"{item.student}, {item.row}: {rival.points:g} in {rival.where}, "
                    f"but {item.points:g} in {item.where}."
                )
            else:
                taken += 1
                held += [str(item.line.number)] * (item.work == _UNKNOWN)
                _take(item, lines)
        notices.append(_summary(path, taken, held, gone))
    if conflicts:
        advice = "Make the two lines agree, or clear the points on one, and merge again."
        heading = f"Nothing was merged, because of {count(len(conflicts), 'conflict')}. {advice}"
        raise InputError("\n  ".join([heading, *conflicts[:_MAX_CONFLICTS]]))
    if changed := [item for items in ours.values() for item in items if item.changed]:
        cells = [(item.number, reader.cells(item)) for item in changed]
        write_whole(target, with_lines(sheet, cells).encode("utf-8-sig"))
    return notices


class _Reader:
    def __init__(self, record: Record, new_marks: Callable[[], Marks]) -> None:
        self._record, self._new_marks = record, new_marks
        self._members = {member.student.id: member for member in record.members}
        self._marks = new_marks()

    def own(self, sheet: Sheet | None) -> Iterator[_Item]:
        for item, mark in self._items(sheet, self._new_marks().read(sheet)):
            basis = self._record.marks.get(mark.key) if mark else None
            item.work = item.work or (basis.work if basis else self._current(item))
            item.number = item.line.number
            yield item

    def earlier(self, out: Path) -> Iterator[_Item]:
        for sheet in filter(None, map(open_sheet, backups.copies(out).values())):
            yield from (item for item, mark in self._items(sheet, self._marks.reader.read(sheet)[0]) if mark)

    def theirs(self, path: Path) -> Iterator[_Item]:
        if not path.is_file():
            raise InputError(f"{path} is not a file. Name each reviewer's sheet, saved as CSV.")
        sheet = open_sheet(path)
        items = [item for item, _ in self._items(sheet, self._new_marks().read(sheet))]
        named: dict[str, set[str]] = defaultdict(set)  # by student, the work that questions are about
        for item in items:
            named[item.student].update(filter(None, [item.work]))
        for item in items:
            member, seen = self._members[item.student], named[item.student]
            only_work = len(member.versions) + member.added <= 1
            surely_seen = self._current(item) in seen or (only_work and not seen)
            if not item.work:
                item.work = self._current(item) if surely_seen and not item.asked_again else _UNKNOWN
            if not item.is_blank:
                yield item

    def cells(self, item: _Item) -> dict[str, object]:
        cells = {"student": item.student, "row": row_cell(item.row, item.turn)}
        said = {"points": item.points, "comment": item.comment}
        if item.work == _UNKNOWN:
            why = f"From {item.where}, which does not say what work it is for.{stamp(_UNKNOWN, '')}"
            return cells | said | {"max": self._marks.maxima[item.row], "why": why}
        asked = item.number or stamp_of(item.line)
        return cells | said | ({"max": item.line.most, "why": item.line.why} if asked else {})

    def _current(self, item: _Item) -> str:
        return self._members[item.student].current.fingerprint

    def _items(self, sheet: Sheet | None, marks: Sequence[Mark]) -> Iterator[tuple[_Item, Mark | None]]:
        by_line, listed = {mark.line: mark for mark in marks}, self._marks.reader.listed(sheet)
        last = {(student, row): turn for student, row, turn in sorted(place for place, _ in listed)}
        for (student, row, turn), line in listed:
            said, where = stamp_of(line), f"{sheet and sheet.path}, line {line.number}"
            item = _Item(
                where, line, student, row, turn, said.work if said else "", turn < last[student, row]
            )
            if mark := by_line.get(line.number):
                item.points, item.comment = mark.adjustment.points, mark.adjustment.comment
            yield item, mark


def _by_row(items: Iterator[_Item]) -> dict[tuple[str, str], list[_Item]]:
    found = defaultdict(list)
    for item in items:
        found[item.student, item.row].append(item)
    return found


def _repeats(new: _Item, old: _Item) -> bool:
    """A later turn with the same points is news: it confirms a held mark."""
    stamps = {stamp_of(new.line), stamp_of(old.line)} - {None}
    same_points = new.points in (None, old.points)
    return same_points and new.comment in old.comment and new.turn <= old.turn and len(stamps) < 2


def _are_rivals(new: _Item, old: _Item) -> bool:
    """Whether the two may be about one and the same thing."""
    first = min(new, old, key=lambda item: item.turn)
    same_work = new.work == old.work or _UNKNOWN in (new.work, old.work)
    return same_work and (new.turn == old.turn or not first.asked_again)


def _conflicts(new: _Item, old: _Item) -> bool:
    return None not in (new.points, old.points) and new.points != old.points and _are_rivals(new, old)


def _take(new: _Item, lines: list[_Item]) -> None:
    """Fills in or joins the line that is about the same work, or else adds one."""
    for old in sorted(lines, key=lambda line: line.is_blank):
        same_question = old.turn == new.turn and stamp_of(new.line) in (None, stamp_of(old.line))
        if old.work == new.work and (same_question or (not old.is_blank and _are_rivals(new, old))):
            if old.points is None and new.points is not None:
                old.points, old.where = new.points, new.where
            if new.comment not in old.comment:
                joined = new.comment if old.comment in new.comment else f"{old.comment} {new.comment}"
                old.comment = joined
            old.changed = True
            return
    if any(line.turn == new.turn for line in lines):
        new.turn = max(line.turn for line in lines) + 1
    new.changed = True
    lines.append(new)


def _summary(path: Path, taken: int, held: list[str], gone: list[str]) -> str:
    def lines(numbers: list[str]) -> str:
        return f"line{'s' * (len(numbers) > 1)} {', '.join(numbers)}"

    said = f"Merged {count(taken, 'new mark')} from {path}."
    if held:
        said += f" Held, as the student's work has changed and the sheet may be older: {lines(held)}."
    if gone:
        said += f" Not merged again, as you have since changed or deleted the mark: {lines(gone)}."
    return said
