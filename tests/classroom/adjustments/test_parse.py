"""Each line of adjustments.csv is read as typed, or refused by its number."""

import pytest

from grader.classroom.adjustments.file import open_sheet
from grader.classroom.adjustments.held import Marks
from grader.classroom.record.stored import KnownLab, Record
from grader.model.results import Student
from grader.support.errors import InputError

SHORT, FULL = "student,row,points,comment\n", "student,row,points,comment,max,why\n"
WHY = "The evidence is unclear."


def read(text, tmp_path):
    (tmp_path / "adjustments.csv").write_bytes(text.encode())
    students = [Student("ann", "Ann Lee"), Student("bob")]
    given = Marks(
        Record(marks={}), {}, students, {"01": 10, "02": 10, "total": 20}, KnownLab(name="", fingerprint="")
    )
    given.read(open_sheet(tmp_path / "adjustments.csv"))
    marks = ((s.id, *mark) for s in students for mark in given.applied_and_held(s.id, "work")[0].items())
    return [(student, row, mark.points, mark.comment) for student, row, mark in marks]


@pytest.mark.parametrize("header", [SHORT, FULL])
@pytest.mark.parametrize(
    ("typed", "comment"),
    [
        ("See lines 10, 12", None),
        ("Good, but see me, please", None),
        ("a,b", None),
        ('A 5" margin', None),
        ('"Good" is too kind', None),
        ('Say "open, then close"', None),
        (' "Quoted, after a space"', "Quoted, after a space"),
        ('"Two lines:\r\nsee 1, 2, 3\r\nAnn Lee"', "Two lines:\nsee 1, 2, 3\nAnn Lee"),
        ('"Well done\nAnn Lee, keep it up"', "Well done\nAnn Lee, keep it up"),
    ],
)
def test_a_comment_is_read_as_typed(header, typed, comment, tmp_path):
    marks = read(f"{header}ann,01,5,{typed}\nbob,02,3,\n", tmp_path)
    assert marks == [("ann", "01", 5, comment or typed), ("bob", "02", 3, "")]


@pytest.mark.parametrize("most", [10, 8])
def test_our_own_cells_are_no_part_of_the_comment(most, tmp_path):
    assert read(f"{FULL}ann,01,5,Good,{most},{WHY}\n", tmp_path) == [("ann", "01", 5, "Good")]


@pytest.mark.parametrize("header", [SHORT, FULL])
@pytest.mark.parametrize(
    "lines",
    [
        'ann,01,5,"Good\nbob,02,3,Private',
        'ann,01,5,"Good\nbob,02,3,"Private, really"',
        'ann,01,5,"Good\nbob,02,3,A 5" margin',
        'ann,01,5,"Good\nbob,02,3,Private"',
        'ann,01,5,"Good\nbbo,02,3,Private"',
        'ann,01,5,"Good\nbob,o2,3,Private"',
        'ann,01,5,"Good\nbob",02,3',
        '"ann,01,5,Good\nbob,02,3,Private"',
        'ann,01,,,10,"Why\nbob,02,3,Private"',
        "ann,01,5,Goodbob,02,3,Private",
        "ann,01,5,See lines 10,12",
        "ann,01,5,See lines 8,10",
        "ann,01,5,See lines 10,12,and tidy them up",
        f"ann,01,5,Good, but late,10,{WHY}",
        f"ann,01,,5,10,{WHY}",
        f"ann,01,,,5,10,{WHY}",
        f"ann,01,2.5,10,{WHY}",
        "ann,01,,,7",
        "ann,01,5,,Good",
        "ann,01,7,5,Good",
        "ann,5",
        "ann,01,+5,Bonus",
        "ann;01;5",
        "ann 01 5",
        ",ann,01,5",
    ],
)
def test_a_doubtful_line_is_refused_by_its_number(header, lines, tmp_path):
    with pytest.raises(InputError, match="line 3: "):
        read(f"{header}ann,02,1,\n{lines}\n", tmp_path)


def test_a_mark_above_the_header_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 1: "):
        read(f"ann,01,5,\n{SHORT}", tmp_path)
