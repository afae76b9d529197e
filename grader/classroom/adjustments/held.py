"""Decides which marks count. A mark belongs to the work, maximum, test and lab that it was given for.

A mark for anything else is held, and is asked for again on a new line whose row has a number: `total (2)`.
A total also settles every doubt about the work, so it is held when a doubt arises that nobody had seen.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from grader.classroom.adjustments.file import HEADER, row_cell
from grader.classroom.adjustments.parse import Mark, MarkReader, Place, out_of_range, stamp, stamp_of
from grader.classroom.late import MAX_DAYS, first_time, lateness
from grader.classroom.record.stored import Asked, Basis, KnownLab, Record
from grader.classroom.sheet import Sheet, number
from grader.judge.score import Adjustment, maxima_of
from grader.lab.config import DEDUCTION, LATE, TOTAL
from grader.lab.deadline import LateConfig
from grader.model.results import Points, Question, Student, Submission
from grader.support.cache import digest_of
from grader.support.errors import InputError
from grader.support.text import excerpt

_MAX_PROBLEMS = 20
_UNKNOWN = "unknown"  # in place of the fingerprint of work that this record never had


class Marks:
    def __init__(
        self,
        record: Record,
        earlier: Mapping[str, Submission],
        students: Sequence[Student],
        maxima: Mapping[str, Points],
        lab: KnownLab,
        policy: LateConfig | None = None,
    ) -> None:
        """`record` and `earlier` are as the last run left them: what the instructor could see."""
        self.bases, self.asked = dict(record.marks), dict(record.asked)
        self.comments, self.meant = dict(record.comments), dict[str, str]()
        self.unseen: set[str] = set()  # students with a mark from before this folder had any work of theirs
        self._record, self._earlier, self.maxima, self._lab = record, earlier, maxima, lab
        self._kept = {member.student.id: member.current.fingerprint for member in record.members}
        self._before = {**maxima, **(maxima_of(next(iter(earlier.values()))) if earlier else {})}
        self._doubts = {member.student.id: member.doubts for member in record.members}
        self._policy, self._times = policy, {member.student.id: member.handed_in for member in record.members}
        known = {row: (most, self._before[row]) for row, most in maxima.items()}
        self.reader = MarkReader(students, known, earlier.keys(), record.meant)
        self._marks: dict[str, dict[str, list[Mark]]] = {}
        self._turns: dict[tuple[str, str], int] = {}
        self._works: dict[str, str] = {}
        self._times_now: dict[str, Sequence[str]] = {}
        self._unanswered: set[Place] = set()
        self._last_unknown: dict[tuple[str, str], int] = {}  # the last turn that this record never asked
        self._elsewhere: dict[str, set[str]] = defaultdict(set)  # the work on lines from another folder

    def read(self, sheet: Sheet | None) -> list[Mark]:
        """InputError names every line that cannot be followed."""
        self._marks = defaultdict(lambda: defaultdict(list))
        if sheet is None:
            return []
        marks, problems = self.reader.read(sheet)
        self._note_questions(sheet)
        self.meant = {mark.typed: mark.student for mark in marks}
        firsts: dict[tuple[str, str, Basis | None], Mark] = {}
        for mark in marks:
            basis, most = self._basis(mark), self.maxima[mark.row]
            first = firsts.setdefault(
                (mark.student, mark.row, basis and self._as_of_last_run(basis, mark)), mark
            )
            if abs(points := mark.adjustment.points or 0) > max(most, basis.most if basis else 0):
                problems.append((mark.line, out_of_range(f"{points:g}", mark.row, most)))
            elif first is not mark and (first.turn == mark.turn or self._basis(first) == basis):
                problems.append((mark.line, f"line {first.line} already sets {mark.row} for {mark.student}."))
            self._marks[mark.student][mark.row].append(mark)
        if problems:
            raise InputError("\n".join(sheet.problem(*found) for found in sorted(problems)[:_MAX_PROBLEMS]))
        return marks

    def applied_and_held(
        self, student: str, work: str, doubts: Sequence[str] = (), handed_in: Sequence[str] = ()
    ) -> tuple[dict[str, Adjustment], list[Question]]:
        """The student's marks that count for `work`, and a question for each row whose mark is held."""
        applied, held = {}, []
        self._works[student], self._times_now[student] = work, handed_in
        for row, marks in self._marks.get(student, {}).items():
            test, settled = self._lab.test_of(row), tuple(doubts) if row == TOTAL else ()
            now = Basis(work, self.maxima[row], self._lab.identity, test, settled, self._time(row, handed_in))
            current, stale = None, None
            for mark in sorted(marks, key=lambda mark: (mark.adjustment.points is not None, mark.turn)):
                if (basis := self._basis(mark)) is None:
                    basis = now
                    self.unseen.update([student] if work else [])
                self.bases[mark.key] = basis
                if len(marks) == 1 and self._is_borne_out(mark, handed_in):
                    basis = replace(basis, time=now.time)
                if _changes(basis, now, mark):
                    stale = mark, basis
                else:
                    current = mark
            pointless = current is None or current.adjustment.points is None
            if stale and (not current or (pointless and stale[0].adjustment.points is not None)):
                held.append(self._hold(*stale, marks, now))
            elif current:
                applied[row] = replace(current.adjustment, comment=self._comment(current, marks))
        return applied, held

    def ask(self, sheet: Sheet | None, submissions: Sequence[Submission]) -> dict[Place, Question]:
        """Gives each open question a line that was never about other work, and remembers its work."""
        questions, bare = {}, sheet is not None and sheet.column("why") is None
        for submission in submissions:
            student, work = submission.id, self._works[submission.id]
            for row, question in {
                q.row: q for q in sorted(submission.needs_person, key=lambda q: q.held)
            }.items():
                turn = self._turns.get((student, row), 1)
                while self._was_about_other_work((student, row, turn), work):
                    turn += 1
                asked = self.asked.get(key := _key((student, row, turn)), Asked(work, self.maxima[row], bare))
                self.asked[key] = replace(
                    asked, most=self.maxima[row], time=self._time(row, self._times_now[student])
                )
                questions[student, row, turn] = question
        return questions

    def new_lines(
        self, sheet: Sheet | None, questions: Mapping[Place, Question]
    ) -> Iterator[dict[str, object]]:
        """A line for each question that has none yet."""
        gone = self.outdated_lines(sheet, questions)
        listed = {place for place, line in self.reader.listed(sheet) if line.number not in gone}
        for (student, row, turn), question in questions.items():
            if (student, row, turn) not in listed:
                yield {
                    "student": student,
                    "row": row_cell(row, turn),
                    "max": self.maxima[row],
                    "why": excerpt(question.reason, 400)
                    + stamp(self._works[student], self._lab.test_of(row)),
                }

    def saved_in(self, record: Record) -> Record:
        return replace(record, marks=self.bases, asked=self.asked, meant=self.meant, comments=self.comments)

    def _time(self, row: str, handed_in: Sequence[str]) -> str | None:
        return first_time(handed_in, self._policy) if self._policy and row == LATE else None

    def _is_borne_out(self, mark: Mark, handed_in: Sequence[str]) -> bool:
        found = lateness(handed_in, self._policy) if self._policy and mark.row == LATE else None
        return found is not None and not found.doubt and found.days == mark.adjustment.points

    def outdated_lines(self, sheet: Sheet | None, questions: Mapping[Place, Question]) -> list[int]:
        """Our unanswered lines that show another maximum, or ask for days late that are known by now."""
        unsettled = {student for student, row, _ in questions if row == LATE}
        return [
            line.number
            for (student, row, _), line in self.reader.listed(sheet)
            if (self._policy and row == LATE and student not in unsettled)
            or number(line.most) not in (None, self.maxima[row])
            if stamp_of(line) and not (line.points or line.comment or any(line.cells[len(HEADER) :]))
        ]

    def _note_questions(self, sheet: Sheet) -> None:
        """The file may hold question lines that the release wrote, or a run in another results folder."""
        listed = self.reader.listed(sheet)
        self._unanswered = {place for place, line in listed if not (line.points or line.comment)}
        unknown = sorted(place for place, _ in listed if _key(place) not in self._record.asked)
        self._last_unknown = {(student, row): turn for student, row, turn in unknown}
        for place, line in listed:
            if said := stamp_of(line):
                if self._is_foreign(place, said):
                    self._elsewhere[place[0]].add(said.work)
                    self.asked[_key(place)] = Asked(said.work, said.most)
            elif line.why and (work := self._work_seen(place)) is not None:
                self.asked.setdefault(_key(place), Asked(work))

    def _is_foreign(self, place: Place, said: Basis) -> bool:
        """Whether a question line was written in another results folder."""
        asked = self._record.asked.get(_key(place))
        return asked is None or (asked.work, asked.most) != (said.work, said.most)

    def _work_seen(self, place: Place) -> str | None:
        """The work that a line is for when it is first read. None if the student was not in the last run."""
        student, row, turn = place
        if turn < self._last_unknown.get((student, row), 0):
            return f"{_UNKNOWN} {turn}"  # a later line asks again, so this one was held elsewhere
        shown = self._earlier.get(student)
        work = shown.fingerprint if shown and not shown.outdated else self._kept.get(student)
        # Lines that were copied together with one about other work may be about that work too.
        others = self._elsewhere[student] - {self._works.get(student) if work is None else work}
        return f"{_UNKNOWN} {turn}" if others else work

    def _was_about_other_work(self, place: Place, work: str) -> bool:
        return self.asked.get(_key(place), Asked(work)).work != work

    def _basis(self, mark: Mark) -> Basis | None:
        """What a line says of itself comes before what this record makes of it."""
        basis, said = self._recorded_basis(mark), mark.stamp
        if said is None:
            return basis
        basis = basis or Basis(said.work, self.maxima[mark.row], self._lab.identity)
        if abs(mark.adjustment.points or 0) <= said.most:
            basis = replace(basis, most=said.most)
        # A later line about the same work means that the mark was held for another cause, such as the lab.
        asked_again = self.asked.get(_key((mark.student, mark.row, mark.turn + 1)))
        if basis.work.startswith(_UNKNOWN) and asked_again and asked_again.work == said.work:
            return basis
        return replace(basis, work=said.work, test=said.test)

    def _as_of_last_run(self, basis: Basis, mark: Mark) -> Basis:
        """Without the doubts that have gone."""
        return replace(
            basis, doubts=tuple(d for d in self._doubts.get(mark.student, ()) if d in basis.doubts)
        )

    def _recorded_basis(self, mark: Mark) -> Basis | None:
        """An answer is for the work that its line asked about; any other line, for that of the last run."""
        lab = self._record.lab or self._lab
        test = lab.test_of(mark.row) or self._lab.test_of(mark.row)
        if basis := self.bases.get(mark.key):
            return replace(basis, test=basis.test or test)
        place = (mark.student, mark.row, mark.turn)
        if (work := self._work_seen(place)) is None:
            return None
        asked = self._record.asked.get(_key(place))
        time = self._time(mark.row, self._times.get(mark.student, ()))
        if asked and (mark.explained or (asked.bare and place not in self._unanswered)):
            work = work if mark.turn < self._last_unknown.get(place[:2], 0) else asked.work
            time = time if asked.time is None else asked.time
        shown, most = self._earlier.get(mark.student), self._before[mark.row]
        if shown and not self._record.marks and any(q.held and q.row == mark.row for q in shown.needs_person):
            work = f"{_UNKNOWN} {mark.turn}"  # it was held, and the record has since been deleted
        if abs(mark.adjustment.points or 0) > most:  # so it can only be meant for the new maximum
            most = self.maxima[mark.row]
        doubts = self._doubts.get(mark.student, ()) * (mark.row == TOTAL)
        return Basis(work, most, lab.identity, test, doubts, time)

    def _comment(self, mark: Mark, rivals: Sequence[Mark]) -> str:
        """A confirmed mark keeps the comment that it had, also when its first line is deleted."""
        same = [rival for rival in rivals if rival.adjustment.points == mark.adjustment.points]
        comment = next(filter(None, (rival.adjustment.comment for rival in (mark, *same))), "")
        if mark.key in self.comments and (comment or len(same) > 1):
            self.comments[mark.key] = comment
        return comment or self.comments.get(mark.key, "")

    def _hold(self, mark: Mark, then: Basis, rivals: Sequence[Mark], now: Basis) -> Question:
        turn = max(rival.turn for rival in rivals) + 1
        while _changes(self.bases.get(replace(mark, turn=turn).key, now), now, mark) or (
            self._was_about_other_work((mark.student, mark.row, turn), now.work)
        ):
            turn += 1
        if comment := self._comment(mark, rivals):
            self.comments[replace(mark, turn=turn).key] = comment
        self._turns[mark.student, mark.row] = turn
        points = mark.adjustment.points
        what, again = ("comment", "it") if points is None else (f"mark of {points:g}", "the points")
        why = " and ".join(_changes(then, now, mark))
        reason = (
            f"Your {what} for {mark.row} is held, as it was given {why}. To confirm or change it, "
            f'type {again} on the line "{mark.row} ({turn})" of adjustments.csv. '
            f"To remove it, delete this student's lines for {mark.row}."
        )
        return Question(mark.row, reason, held=True)


def _changes(then: Basis, now: Basis, mark: Mark) -> list[str]:
    """Why a mark that was given for `then` does not count `now`."""
    has_points, is_days = mark.adjustment.points is not None, mark.row == LATE and now.most == MAX_DAYS
    other_test = then.test != now.test and then.lab == now.lab
    waives = mark.row == DEDUCTION and mark.adjustment.points == 0
    causes = {
        "for other work": then.work != now.work,
        f"out of {then.most:g}, not {now.most:g}": then.most != now.most and has_points and not waives,
        "before the test changed": other_test and not is_days,
        "for another due time": other_test and is_days and bool(mark.adjustment.points),
        "before there was other evidence of when the work came in": (
            has_points
            and then.work == now.work
            and None not in (then.time, now.time)
            and then.time != now.time
        ),
        "in another lab": then.lab != now.lab,
        "before there was doubt about which work counts": (
            has_points and then.work == now.work and not set(now.doubts) <= set(then.doubts)
        ),
    }
    return [cause for cause, holds in causes.items() if holds]


def _key(place: Place) -> str:
    return digest_of(*place)[:20]
