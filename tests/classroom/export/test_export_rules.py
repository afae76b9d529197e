"""Which column, which student and which cells an export chooses. No program has to run for these."""

import csv
import io

import pytest

from grader.classroom.export import canvas, moodle, output
from grader.classroom.export.matching import Choices
from grader.model.results import Question, Results, Submission
from grader.support.errors import InputError

LAB = "Lab 07: 3D Maze"
ENGLISH = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
GERMAN = "ID,Name,Stand,Gruppe,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung),Feedback"


def upload(platform, name, lms_id, score, **more):
    own = {"id": f"{name}_{lms_id}", "name": name, "platform": platform, "lms_id": lms_id}
    return Submission(status="graded", score=score, max_score=56, **own, **more)


def grades(export):
    return {entry.own_id: submission.score for entry, submission in export.pairs}


def reason_for(export, who):
    return next(reason for reason, students in export.left_out.items() if who in " ".join(students))


@pytest.fixture
def to_canvas(tmp_path):
    def export(titles=f"{LAB} (7)", *, lines=('"Kim, Al",1,A,',), uploads=None, asked=None, names="Student"):
        blanks = "," * names.count(",")
        head = f"{names},ID,Section,{titles},Current Score\n    Points Possible,{blanks},,56.00\n"
        (tmp_path / "book.csv").write_text(head + "\n".join(lines))
        results = Results(lab=LAB, submissions=tuple(uploads or [upload("canvas", "kimal", "1", 50)]))
        return canvas.export(results, tmp_path / "book.csv", asked, Choices(provisional=True))

    return export


@pytest.fixture
def to_moodle(tmp_path):
    def export(people, *uploads, head=ENGLISH):
        """Each has a name and a group, and perhaps a grade, whether it may change, and a comment."""
        with (tmp_path / "sheet.csv").open("w", newline="") as file:
            file.write(head + "\r\n")
            for number, (name, group, *rest) in enumerate(people, 1):
                grade, unlocked, comment = rest or ("", "Yes", "")
                cells = [name, "Submitted", group, grade, "56.00", unlocked, "-", "-", comment]
                csv.writer(file).writerow([f"Participant {number}", *(c for c in cells if c is not None)])
        found = (one if isinstance(one, Submission) else upload("moodle", *one) for one in uploads)
        return moodle.export(Results(submissions=tuple(found)), tmp_path / "sheet.csv", Choices())

    return export


@pytest.mark.parametrize(
    ("titles", "asked", "column"),
    [
        ("Lab 03 (1),lab07:  3d MAZE (2)", None, "lab07:  3d MAZE (2)"),
        ("Lab 03 (1),Maze (2)", "maze", "Maze (2)"),
        ("Maze (1),Maze (2)", "Maze (2)", "Maze (2)"),
        ("Lab 06 (1)", "Lab 07", "Lab 07"),
    ],
)
def test_a_column_is_chosen_by_its_exact_name(titles, asked, column, to_canvas):
    export = to_canvas(titles, asked=asked)
    assert export.column == column and bool(export.remark) == (column not in titles)


@pytest.mark.parametrize(
    ("titles", "asked"),
    [
        ("Lab 03 (1),Lab 07 - Maze Solver (2)", None),
        ("Lab 07 (1)", None),
        ("Lab 7: 3D Maze (1)", None),
        ("Lab 03: 7D Maze (1)", None),
        (f"{LAB} (1),{LAB.lower()} (2)", None),
        ("Maze (1),Maze (2)", "Maze"),
        ("Lab 07 (1)", "Lab 7"),
        ("Lab 1 1 (1)", "Lab 11 (1)"),
        ("Labyrinth (1)", "Labirynth"),
        ("Lab 03 (1)", "Maze (1)"),
        *(("Lab 03 (1)", name) for name in ("Current Score", "Final Score", "ID", "section", "=1+1")),
    ],
)
def test_any_other_column_is_refused_with_the_choices(titles, asked, to_canvas):
    with pytest.raises(InputError, match="--assignment") as refusal:
        to_canvas(titles, asked=asked)
    assert all(f'"{title}"' in str(refusal.value) for title in titles.split(","))


def test_canvas_cells_that_are_not_points_stay_and_changes_are_told(to_canvas):
    cells = ["EX", "B+", "complete", "40.00", "50.00", ""]
    lines = [f"Al,{number},-A,{cell}" for number, cell in enumerate(cells, 1)]
    export = to_canvas(lines=lines, uploads=[upload("canvas", "al", str(n), 50) for n in range(1, 7)])
    assert export.text.splitlines()[2:] == ["Al,4,-A,50", "Al,5,-A,50", "Al,6,-A,50"]
    assert "other than points" in reason_for(export, "Al (1): EX")
    assert export.changes() == ["Al (4): 40.00 becomes 50"]


def test_a_repeated_gradebook_line_is_one_student(to_canvas):
    export = to_canvas(lines=['"Kim, Al",1,A,', '"Kim, Al",1,B,'])
    assert export.text.count("Kim") == 1 and not export.left_out


@pytest.mark.parametrize("other", ["Al Kim,1,A,EX", "Jo Poe,1,A,"])
def test_lines_that_share_an_id_and_differ_get_no_grade(other, to_canvas):
    export = to_canvas(lines=["Al Kim,1,A,", other])
    assert not export.pairs and "several lines" in reason_for(export, "Al Kim")


def test_a_gradebook_with_names_in_two_columns(to_canvas):
    export = to_canvas(names="LastName,FirstName", lines=["Kim,Al,1,A,"])
    assert (
        export.text
        == f"LastName,FirstName,ID,Section,{LAB} (7)\n    Points Possible,,,,56.00\nKim,Al,1,A,50\n"
    )


@pytest.mark.parametrize(
    ("name", "reason"),
    [("team_1", "by group"), ("kimal", "Submitted nothing"), ("parkal", "Submitted nothing")],
)
def test_canvas_says_why_a_groups_other_members_get_nothing(name, reason, to_canvas):
    export = to_canvas(lines=["Al Kim,1,A,", "Jo Poe,2,A,"], uploads=[upload("canvas", name, "1", 50)])
    assert grades(export) == {"1": 50} and reason in reason_for(export, "Jo Poe")


def test_mail_that_is_named_like_an_upload_needs_both_the_name_and_the_number(to_moodle):
    mail = (Submission(id=name, status="graded", score=50, max_score=56) for name in ("alkim_1", "owls_2"))
    export = to_moodle([("Al Kim", ""), ("Jo Poe", "")], *mail)
    assert grades(export) == {"1": 50} and "not in the gradebook" in reason_for(export, "owls_2")


def test_a_number_in_a_students_file_name_moves_no_grade(to_canvas):
    uploads = [upload("canvas", "kimal", "1", 50), upload("canvas", "al", "2", 40)]
    export = to_canvas(lines=["Al Kim,1,A,", "Jo Poe,2,A,"], uploads=uploads)
    assert grades(export) == {"1": 50} and "another's id" in reason_for(export, "al_2")


def test_a_held_mark_is_not_even_provisional(to_canvas):
    held = upload("canvas", "kimal", "1", 50, needs_person=(Question("total", "", held=True),))
    assert not to_canvas(uploads=[held]).pairs


TEAMS = [
    ("Al Kim", "R&D: Owls"),
    ("Jo Poe", "Foxes"),
    ("Zoë O'Ray", "R&D: Owls"),
    ("Ty Fox", "Default group"),
]


@pytest.mark.parametrize("head", [ENGLISH, GERMAN])
@pytest.mark.parametrize(
    "uploads",
    [
        [("Ramp;D Owls", "2", 10), ("Foxes", "1", 20), ("Default group", "", 30)],
        [("RD Owls-Al Kim", "1", 10), ("Foxes-Jo Poe", "2", 20), ("Default group-Ty Fox", "4", 30)],
        [("RD Owls-Al Kim", "1", 10), ("RD Owls-Zoe ORay", "3", 10), ("Foxes", "3", 20), ("Fox Ty", "4", 30)],
        [("RD Owls-Participant", "3", 10), ("Foxes-Participant", "2", 20), ("Participant", "4", 30)],
    ],
)
def test_every_way_to_name_a_teams_folder(uploads, head, to_moodle):
    export = to_moodle(TEAMS, *uploads, head=head)
    assert grades(export) == {"1": 10, "2": 20, "3": 10, "4": 30} and not export.left_out


@pytest.mark.parametrize("head", [ENGLISH.replace("Full name,", ""), GERMAN.replace("Name,", "")])
def test_blind_marking(head, to_moodle):
    people = [(None, "Owls"), (None, "Foxes"), (None, "")]
    export = to_moodle(people, ("Owls", "2", 10), ("Participant", "3", 30), head=head)
    assert grades(export) == {"1": 10, "3": 30}


@pytest.mark.parametrize("head", [ENGLISH.replace("Group,", ""), GERMAN.replace("Gruppe,", "")])
def test_a_number_or_a_name_alone_moves_no_grade(head, to_moodle):
    people = [("Al Kim", None), ("Jo Poe", None), ("Ty B. Fox", None)]
    export = to_moodle(people, ("Owls", "1", 10), ("Jo Poe", "9", 20), ("Ty Fox", "3", 30), head=head)
    assert grades(export) == {"3": 30} and "neither a group" in reason_for(export, "Owls_1")


def test_doubts_about_a_group_are_told(to_moodle):
    people = [("Al", "Owls"), ("Jo", "Owls, Foxes"), ("Ty", "Foxes"), ("Bo", "A 1 2"), ("Cy", "A 12")]
    export = to_moodle(people, ("Owls", "2", 10), ("Foxes", "3", 20), ("Foxes", "4", 30), ("A 12", "5", 40))
    assert grades(export) == {"1": 10}
    assert "In several groups" in reason_for(export, "Jo") and "Two submissions" in reason_for(export, "Ty")
    assert "fits several groups" in reason_for(export, "A 12_5")


@pytest.mark.parametrize(("head", "no"), [(ENGLISH, "No"), (GERMAN, "Nein")])
def test_moodle_cells_that_are_not_ours_come_back_unchanged(head, no, to_moodle):
    theirs = ["- see me", "=1+1", "  indented", "a\r\nb", "a\rb", 'a "b"', "x" * 200_000]
    people = [("Al", "", "", "Yes", comment) for comment in (*theirs, "")] + [("Al", "", "9", no, "")]
    uploads = [upload("moodle", "Al", str(n), 50, comments=("-2 <style>",)) for n in range(1, 10)]
    export = to_moodle(people, *uploads, head=head)
    csv.field_size_limit(1 << 20)
    comments = [row[-1] for row in csv.reader(io.StringIO(export.text, newline=""))]
    assert comments[1:] == [*theirs, "&#45;2 &lt;style&gt;"]
    assert "worksheet has one" in reason_for(export, "Al (1)") and "be changed" in reason_for(
        export, "Al (9)"
    )


@pytest.mark.parametrize("platform", [canvas, moodle])
def test_an_export_from_before_there_was_a_list_of_them(platform, to_canvas, to_moodle, tmp_path):
    export = to_canvas() if platform is canvas else to_moodle([("Al", "")], ("Al", "1", 50))
    default, elsewhere = tmp_path / "default.csv", tmp_path / "elsewhere.csv"
    for path in (default, elsewhere):
        path.write_text(export.text.replace(",50", ",49"))
    with pytest.raises(InputError, match="--force"):
        output.write(export, elsewhere, default, platform.looks_exported, force=False)
    output.write(export, default, default, platform.looks_exported, force=False)
    assert default.read_text() == export.text
    default.write_text(export.text.replace(",50", ",49"))  # now it is known to be someone's edit
    with pytest.raises(InputError, match="--force"):
        output.write(export, default, default, platform.looks_exported, force=False)


@pytest.mark.parametrize(
    ("name", "fits"),
    [("Cyrus Ng", True), ("Cy Ng", True), ("Cyrus T. Ng", True), ("Al Kim", False), ("Bo Ng", False)],
)
def test_an_id_from_another_platform_must_come_with_its_name(name, fits, to_canvas):
    uploads = [upload("gradescope", name, "9004", 40), upload("gradescope", "Jo Li", "9003", 50)]
    lines = ('"Kim, Al",9001,1,A,', '"Ng, Cyrus",9004,2,A,', '"Li, Jo",9003,3,A,')
    export = to_canvas(lines=lines, uploads=uploads, names="Student,SIS User ID")
    assert grades(export) == {"3": 50} | ({"2": 40} if fits else {})
