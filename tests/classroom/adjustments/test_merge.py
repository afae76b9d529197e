"""Several reviewers' sheets become one."""

import pytest

from tests.classroom.support import HALF, HEADER, RIGHT
from tests.support import edit, results


def sheet(term, name, text, *, answer=""):
    """A copy of today's adjustments.csv, with more lines, and perhaps an answer to cy's question."""
    copy = term.marks.read_text().replace("cy,total,,", f"cy,total,{answer},")
    (term.folder / name).write_text(copy + text)


def test_sheets_merge_with_nothing_lost_and_only_once(term):
    sheet(term, "a.csv", "bob,negative,2.5,Close.\n", answer="1")
    (term.folder / "b.csv").write_text(
        "Student;Row;Points;Comment\nBOB;negative;2,5;Mind the sign, please.\nann;small;3;\n"
    )
    term.run("merge", "a.csv", "b.csv")
    assert term.scores() == {"ann": 9, "bob": 6.5, "cy": 1} and term.marks.read_text().count("cy,total") == 1
    assert results(term.out)["bob"]["comments"] == ["negative: Close. Mind the sign, please."]
    edit(term.marks, "ann,small,3,", "ann,small,2,")
    before = term.marks.read_bytes()
    assert "changed or deleted the mark: line 3" in term.run("merge", "b.csv", "a.csv")
    assert term.marks.read_bytes() == before


def test_conflicts_and_bad_lines_are_named_and_change_nothing(term):
    sheet(term, "a.csv", "ann,small,1,\n", answer="1")
    sheet(term, "b.csv", "bob,small,1,\n", answer="2")
    sheet(term, "c.csv", "bob,small,5,\n")
    term.marks.write_text(term.marks.read_text() + "ann,small,3,\n")
    before = term.files()
    said = term.run("merge", "a.csv", "b.csv", status=2)
    assert "3 in results/adjustments.csv, line 3, but 1 in a.csv, line 3" in said
    assert "cy, total: 1 in a.csv, line 2, but 2 in b.csv, line 2" in said
    assert "c.csv, line 3" in term.run("merge", "c.csv", status=2)
    assert "not a file" in term.run("merge", "d.csv", status=2) and term.files() == before


@pytest.mark.matrix
@pytest.mark.parametrize("bare", [False, True])
def test_marks_for_replaced_work_are_held_until_someone_confirms_them(bare, term):
    term.marks.write_text(term.marks.read_text() + "ann,small,1,\n")
    term.grade()
    sheet(term, "a.csv", "bob,small,1,\n", answer="0")
    term.hand_in("class", ann=HALF, bob=RIGHT, cy=RIGHT)
    if bare:
        term.marks.write_text(HEADER + "ann,small,1,\n")
    term.grade("class")
    for _ in range(2):
        before = term.marks.read_bytes()
        term.run("merge", "a.csv")
        assert term.held() == {("ann", "small"), ("bob", "small"), ("cy", "total")}
    assert term.marks.read_bytes() == before
    (term.folder / "b.csv").write_text(term.marks.read_text().replace("bob,small (2),,", "bob,small (2),1,"))
    term.run("merge", "a.csv", "b.csv")
    assert term.scores()["bob"] == 7 and term.held() == {("ann", "small"), ("cy", "total")}


def test_an_answer_beside_an_old_maximum_is_held_and_an_open_question_shows_the_new_one(term):
    sheet(term, "ta.csv", "", answer="5")
    edit(term.folder / "lab/lab.toml", "points = 6", "points = 16")
    term.grade()
    assert [line.split(",")[4] for line in term.marks.read_text().splitlines()[1:]] == ["20"]
    term.run("merge", "ta.csv")
    assert term.held() == {("cy", "total")}
    edit(term.marks, "cy,total (3),,", "cy,total (3),5,")
    term.grade()
    assert term.state("cy") == (5, "")
