"""The late policy: its table, its days, and its way from a download to a page and a gradebook."""

import csv
import json
import re
import shutil
import zipfile

import pytest

from grader.classroom.export.gradescope.__main__ import _for_gradescope
from grader.classroom.export.gradescope.deadline import with_lateness
from grader.classroom.late import lateness
from grader.intake import open_class
from grader.intake.lms import times
from grader.kinds import load_lab
from grader.lab.config import read_config
from grader.model import results as results_file
from grader.support.errors import InputError
from tests import downloads
from tests.classroom.support import HALF, HEADER, RIGHT, SUMS, Term
from tests.downloads import Attempt
from tests.support import edit, results

DENVER = 'timezone = "America/Denver"'
ROWS = (SUMS / "lab/lab.toml").read_text()
WORKSHEET = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)


def policy(tmp_path, due, zone="", percent=10):
    (tmp_path / "lab.toml").write_text(
        f"[late]\ndue = {due}\npercent_per_day = {percent}\n{zone}\n{ROWS[ROWS.index('[[') :]}"
    )
    return read_config(tmp_path / "lab.toml").late


@pytest.fixture
def late(tmp_path):
    """A lab of 10 points that is due on 2 September 2024, and no class yet."""
    shutil.copytree(SUMS / "lab", tmp_path / "lab")
    (tmp_path / "lab/lab.toml").write_text(
        f"{ROWS}\n[late]\ndue = 2024-09-02\npercent_per_day = 10\n{DENVER}\n"
    )
    return Term(tmp_path)


def hand_in(term, platform, *attempts, options=()):
    """Each attempt is a user's id, a program and the rest of an `Attempt`."""
    files = platform(
        Attempt(f"Sample {user}", user, {"solver.py": code}, *rest) for user, code, *rest in attempts
    )
    downloads.write_zip(term.folder / "download.zip", files)
    return term.grade("download.zip", "--lab", "lab", *options)


def states(term):
    found = results(term.out).values()
    return {
        one["lms_id"] or one["id"]: (one["score"], [q["row"] for q in one["needs_person"]]) for one in found
    }


@pytest.mark.parametrize(
    ("due", "zone", "meant"),
    [
        ("2027-02-01T23:59:00-07:00", "", "2027-02-01T23:59:00-07:00"),
        ("2027-02-01 23:59:00", DENVER, "2027-02-01T23:59:00-07:00"),
        ('"2027-07-01 23:59"', 'timezone = "america/denver"', "2027-07-01T23:59:00-06:00"),
        ('"2027-02-01 23:59 -0700"', "", "2027-02-01T23:59:00-07:00"),
        ("2027-02-01", DENVER, "2027-02-01T23:59:59-07:00"),
        ('"2027-02-01"', DENVER, "2027-02-01T23:59:59-07:00"),
        ("2027-02-02T06:59:00Z", DENVER, "2027-02-01T23:59:00-07:00"),
    ],
)
def test_a_due_time_is_read_as_meant(due, zone, meant, tmp_path):
    assert policy(tmp_path, due, zone).due.isoformat() == meant


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["2027-02-01T23:59:00"], "line 2: .*which clock"),
        (["2027-02-01"], "line 2: .*which clock"),
        (['"02/01/2027"', DENVER], "line 2: .*not a date"),
        (["23:59:00", DENVER], "line 2: .*not a date"),
        (["9999-12-31", DENVER], "line 2: .*not a date"),
        (["2027-04-01T23:59:00-07:00", DENVER], "line 2: .*is then at -0600"),
        (["2027-03-14T02:30:00", DENVER], "line 2: .*skip or repeat"),
        (["2027-02-01", DENVER, 101], "line 3: "),
        (["2027-02-01", DENVER, '"10%"'], "line 3: .*a number"),
        (["2027-02-01", DENVER, "nan"], "line 3: "),
        (["2027-02-01", 'timezone = "Denver"'], 'line 4: .*"America/Denver"'),
        (["2027-02-01", 'timezone = "MST"'], "line 4: unknown time zone"),
        (["2027-02-01", 'timezone = "../x"'], "line 4: unknown time zone"),
        (["2027-02-01", 'time_zone = "UTC"'], "line 4: .*`timezone`"),
    ],
)
def test_a_bad_value_is_refused_with_its_line(typed, said, tmp_path):
    with pytest.raises(InputError, match=said):
        policy(tmp_path, *typed)


@pytest.mark.parametrize(
    ("due", "zone", "time", "days", "in_doubt"),
    [
        ("2027-02-01T23:59:00-07:00", "", "2027-02-02T06:59:00+00:00", 0, False),
        ("2027-02-01T23:59:00-07:00", "", "2027-02-02T06:59:01+00:00", 1, False),
        ("2027-02-01T23:59:00-07:00", "", "2027-02-03T06:59:00+00:00", 1, False),
        ("2027-02-01T23:59:00-07:00", "", "2027-02-03T06:59:01+00:00", 2, False),
        ("2027-02-01T23:59:00-07:00", "", "2027-02-01T23:58", 0, False),
        ("2027-02-01T23:59:00-07:00", "", "2027-02-01T23:59", 0, True),
        ("2027-02-01T23:59:00Z", "", "2027-02-01T20:00:00", 0, True),
        ("2027-02-01T23:59:00Z", "", "2027-02-01T09:00:00", 0, False),
        ("2027-02-01T23:59:00Z", "", "2027-03-01T09:00:00", 27, False),
        ("2027-02-01", DENVER, "2027-02-01T23:59", 0, False),
        ("2027-03-13", DENVER, "2027-03-15T00:30:00-06:00", 2, False),  # 23 and a half hours
        ("2027-11-06", DENVER, "2027-11-07T23:30:00-07:00", 1, False),  # 24 and a half
        ("2027-11-06T01:30:00", DENVER, "2027-11-07T01:10:00", 1, True),  # an hour that comes twice
        ("2027-02-01", DENVER, times.ON_TIME, 0, False),
        ("2027-02-01", DENVER, times.LATE, 0, True),
        ("2027-02-01", DENVER, "", 0, True),
    ],
)
def test_days_begun(due, zone, time, days, in_doubt, tmp_path):
    found = lateness([time], policy(tmp_path, due, zone))
    assert (found.days, bool(found.doubt)) == (days, in_doubt)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Tuesday, 2 February 2027, 12:05 AM", "2027-02-02T00:05"),
        ("Feb 2, 2027 1205 PM", "2027-02-02T12:05"),
        ("2027-02-02 2126", "2027-02-02T21:26"),
        *(
            (text, "")
            for text in ("mardi 2 février 2027, 10:00", "2/1/2027 10:00", "Feb 30, 2027 926 PM", "-")
        ),
    ],
)
def test_a_date_in_words_is_read_only_if_it_is_certain(text, time):
    assert times.from_words(text) == time


@pytest.mark.parametrize(
    ("platform", "time"),
    [
        (downloads.blackboard, "2024-09-03T21:26:05"),
        (downloads.brightspace, "2024-09-03T21:26"),
        (downloads.gradescope, "2024-09-03T21:26:05+00:00"),
        (downloads.canvas, times.LATE),
        (downloads.moodle, ""),
    ],
)
def test_what_each_download_says(platform, time, tmp_path):
    attempt = Attempt("Sample One", "1042", {"main.cpp": "", "Maze.h": ""}, late=True, day=3)
    downloads.write_zip(tmp_path / "download.zip", platform([attempt]))
    assert [one.handed_in for one in open_class(tmp_path / "download.zip", tmp_path).uploads] == [time]


def test_the_penalty_follows_the_marks_and_every_page_adds_up(late):
    attempts = [
        ("a", RIGHT, False, 2),
        ("b", RIGHT, False, 4),
        ("c", HALF, False, 3),
        ("d", RIGHT, False, 20),
    ]
    assert "2 days late (-2)" in hand_in(late, downloads.blackboard, *attempts, ("e", RIGHT, False, 5))
    late.marks.write_text(HEADER + "b,small,1,\nc,total,9,\ne,late,0,Ill.\n")
    assert "samplee_e: 7 -> 10 (lateness)" in late.grade()
    assert states(late) == {"a": (10, []), "b": (5.6, []), "c": (8.1, []), "d": (0, []), "e": (10, [])}
    for name, entry in results(late.out).items():
        table = (
            (late.out / f"feedback/{name}.html")
            .read_text()
            .partition('id="points"')[2]
            .partition("<tfoot")[0]
        )
        cells = re.findall(r'<td class="number">([-+]?[\d.]+)', table)
        assert sum(map(float, cells)) == pytest.approx(entry["score"])
    with (late.out / "grades.csv").open() as file:
        penalties = [(row["days_late"], row["late_penalty"]) for row in csv.DictReader(file)]
    assert penalties == [("0", "0"), ("2", "-1.4"), ("1", "-0.9"), ("18", "-10"), ("0", "0")]


@pytest.mark.matrix
def test_the_time_and_the_extension_belong_to_the_work(late):
    hand_in(late, downloads.blackboard, ("a", HALF, False, 1), ("b", HALF, False, 3), ("c", RIGHT, False, 1))
    late.marks.write_text(HEADER + "b,late,0,\n")
    hand_in(
        late, downloads.blackboard, ("a", RIGHT, False, 3), ("b", RIGHT, False, 5), ("c", RIGHT, False, 5)
    )
    assert states(late) == {"a": (9, []), "b": (7, ["late"]), "c": (10, [])}
    assert late.held() == {("sampleb_b", "late")}
    late.hand_in("mail", a=RIGHT + "\n# mailed\n")
    late.grade("mail", "--prefer", "a")
    assert states(late)["a"] == (10, ["late"])
    late.grade("mail", "--on-time")
    assert states(late)["a"] == (10, [])


def test_canvas_gives_a_line_to_fill_in_which_a_total_does_not_settle(late):
    hand_in(late, downloads.canvas, ("101", RIGHT), ("102", RIGHT, True), ("103", RIGHT, True))
    assert states(late) == {"101": (10, []), "102": (10, ["late"]), "103": (10, ["late"])}
    edit(late.marks, "_102,late,,", "_102,late,1.25,")
    late.marks.write_text(late.marks.read_text() + "103,total,5,\n")
    late.grade()
    assert states(late) == {"101": (10, []), "102": (8, []), "103": (5, ["late"])}
    edit(late.folder / "lab/lab.toml", "2024-09-02", "2024-09-03")
    assert "for another due time" in late.grade() and late.held() == {("102sample_102", "late")}


@pytest.mark.matrix
def test_moodle_from_the_worksheet_and_back_into_it(late):
    def worksheet(comment=""):
        lines = [
            f"Participant {number},{name},{status},{group},,100.00,Yes,"
            f'"Monday, {day} September 2024, 9:00 PM",-,{note}\n'
            for number, name, status, group, day, note in (
                (1, "Al_Kim", "Submitted", "Sample 7", 4, comment),
                (2, "Bo Li", "Submitted", "Sample 7", 4, ""),
                (8, "Sample 8", "Submitted", "", 2, ""),
                (9, "Sample 9", "Submitted - Extension granted until: Friday", "", 4, ""),
            )
        ]
        (late.folder / "sheet.csv").write_text(WORKSHEET + "".join(lines))

    def exported():
        late.run("export", "moodle", "sheet.csv")
        with (late.out / "moodle.csv").open() as file:
            return [(row["Grade"], row["Feedback comments"]) for row in csv.DictReader(file)]

    worksheet()
    assert "--worksheet" in hand_in(late, downloads.moodle, ("7", RIGHT), ("8", RIGHT), ("9", RIGHT))
    late.grade("download.zip", "--worksheet", "sheet.csv")
    assert states(late) == {"7": (8, []), "8": (10, []), "9": (10, ["late"])}
    full = "[10/10 scaled to 100/100]"
    assert exported() == [("80", "[2 days late, 20% off] [8/10 scaled to 80/100]")] * 2 + [("100", full)]
    with zipfile.ZipFile(late.out / "moodle-feedback.zip") as archive:
        pages = {
            name.partition("_assignsubmission_file_")[0]: archive.read(name) for name in archive.namelist()
        }
    team, own = ((late.out / f"feedback/sample{n}_{n}.html").read_bytes() for n in (7, 8))
    team = team.replace(b">8/10</span>", b">8/10</span> (in the gradebook: 8/10 scaled to 80/100)", 1)
    own = own.replace(b">10/10</span>", b">10/10</span> (in the gradebook: 10/10 scaled to 100/100)", 1)
    assert pages == {"Al Kim_1": team, "Bo Li_2": team, "Sample 8_8": own}

    worksheet('"Good. [2 days late, 20% off]"')
    late.marks.write_text(HEADER + "7,late,0,\n")
    hand_in(late, downloads.moodle, ("8", RIGHT + "\n# new\n"), options=["--worksheet", "sheet.csv"])
    assert "late" in states(late)["8"][1]  # the worksheet is older than that work
    assert exported() == [("100", f"Good. {full}"), ("100", full)]


def test_a_test_called_late_is_a_test_until_the_lab_has_a_policy(term):
    edit(term.folder / "lab/lab.toml", 'id = "negative"', 'id = "late"')
    term.marks.write_text(HEADER + "bob,late,3,\n")
    term.grade()
    assert term.scores()["bob"] == 7
    with (term.folder / "lab/lab.toml").open("a") as file:
        file.write(f"[late]\ndue = 2027-02-01\npercent_per_day = 10\n{DENVER}\n")
    assert 'line 12: the test or review name "late"' in term.refuses()


def test_a_policy_changes_no_digest(late):
    assert load_lab(late.folder / "lab").digest == load_lab(SUMS / "lab").digest


@pytest.mark.parametrize(("own_due", "score"), [("2024-09-02", 8), ("2024-09-03", 9), ("2024-09-09", 10)])
def test_gradescope_takes_the_penalty_and_knows_extensions(own_due, score, late, first_run):
    def due(day):
        return {"assignment": {"due_date": f"{day}T22:59:59.000000-07:00"}}

    metadata, lab = late.folder / "submission_metadata.json", load_lab(late.folder / "lab")
    ann = results_file.load(first_run / "results/results.json").submissions[0]
    assert with_lateness(ann, lab.config.late, metadata).needs_person[0].row == "late"
    facts = {"created_at": "2024-09-04T14:22:32.365935-07:00", "users": [due(own_due)], **due("2024-09-02")}
    metadata.write_text(json.dumps(facts))
    report = _for_gradescope(with_lateness(ann, lab.config.late, metadata), lab)
    assert report["score"] == score == sum(test["score"] for test in report["tests"])


def moodle_zip(term, dates, worksheet=None, *options):
    """Days of September 2024 at 9 PM, or a day and an hour, for the students 1, 2 and so on."""
    with zipfile.ZipFile(term.folder / "moodle.zip", "w") as archive:
        for n, date in enumerate(dates, 1):
            when = (2024, 9, *(date if isinstance(date, tuple) else (date, 21)), 0, 0)
            archive.writestr(zipfile.ZipInfo(f"Sample {n}_{n}_assignsubmission_file/solver.py", when), RIGHT)
    lines = (
        f'Participant {n},Sample {n},Submitted,,,10.00,Yes,"{day} September 2024, 9:00 PM",-,\n'
        for n, day in enumerate(worksheet or (), 1)
    )
    (term.folder / "sheet.csv").write_text(WORKSHEET + "".join(lines))
    return term.grade("moodle.zip", "--lab", "lab", *["--worksheet", "sheet.csv"] * bool(worksheet), *options)


def test_a_worksheet_corrects_the_time_of_the_same_upload_only(late):
    moodle_zip(late, [2, 3], [1, 1])  # of another assignment
    assert states(late) == {"1": (10, []), "2": (10, ["late"])}
    assert "10 -> 9 (lateness)" in moodle_zip(late, [2, 3], [2, 3])
    assert ",late," not in late.marks.read_text()
    moodle_zip(late, [5, 3], [5, 3])  # the same program again
    assert states(late) == {"1": (10, []), "2": (9, [])}


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("runs", "second"),
    [
        ([([2, 3], None, "--on-time"), ([2, 3], [2, 3])], (9, [])),
        ([([2, 3], [2, 3]), ([2, 3], None, "--on-time")], (10, ["late"])),
        ([([2, 2], [2, 5])], (10, ["late"])),  # the zip is older than the worksheet
        ([([9, 9], [2, 3])], (9, [])),  # its dates are those of the download
        ([([9, 9], [1, 1]), ([10, 10], [2, 3])], (9, [])),
        ([([(2, 3), (3, 3), (4, 3)], [1, 2, 3])], (10, [])),  # its clock is six hours ahead
    ],
)
def test_moodles_evidence_is_weighed(runs, second, late):
    for run in runs:
        moodle_zip(late, *run)
    assert (states(late)["1"], states(late)["2"]) == ((10, []), second)


def test_a_flag_that_comes_or_goes_is_asked_about(late):
    hand_in(late, downloads.canvas, ("101", RIGHT), ("102", RIGHT, True))
    edit(late.marks, "_102,late,,", "_102,late,2,")
    changed = ("101", RIGHT, True), ("102", RIGHT)
    assert "(now needs manual review: late)" in hand_in(late, downloads.canvas, *changed)
    assert late.held() == {("102sample_102", "late")}
    edit(late.marks, "_102,late (2),,", "_102,late (2),1,")
    hand_in(late, downloads.canvas, *changed)
    assert states(late) == {"101": (10, ["late"]), "102": (9, [])}
    hand_in(late, downloads.canvas, ("101", RIGHT), ("102", RIGHT), options=["--prefer", "101"])
    assert states(late) == {"101": (10, []), "102": (9, [])}


@pytest.mark.matrix
def test_a_lab_is_no_student_and_on_time_can_be_taken_back(late):
    late.hand_in(".", ann=RIGHT, bob=RIGHT)
    downloads.write_folder(late.folder, {"bob/lab.toml": "", "old/lab.toml": "", "old/provided/Maze.h": ""})
    late.grade(".", "--lab", "lab", "--on-time")
    late.grade(".", "--prefer", "bob")
    assert states(late) == {"ann": (10, []), "bob": (10, ["late"])}


@pytest.mark.matrix
def test_work_that_is_mailed_under_a_login_is_flagged(late):
    hand_in(late, downloads.gradescope, ("akim@example.edu", RIGHT), ("b", RIGHT))
    late.hand_in("mail", akim=HALF)
    late.grade("mail", "--on-time")
    assert "may be the same student" in late.state("akim")[1]


@pytest.mark.matrix
def test_a_reviewers_days_from_before_the_worksheet_count_only_if_they_agree(late):
    moodle_zip(late, [2, 3])
    (late.folder / "ta.csv").write_text(late.marks.read_text().replace(",late,,", ",late,0,"))
    moodle_zip(late, [2, 3], [2, 3])
    late.run("merge", "ta.csv")
    assert states(late) == {"1": (10, []), "2": (9, ["late"])}
    edit(late.marks, "_2,late (2),,", "_2,late (2),0,")
    late.grade()
    assert states(late) == {"1": (10, []), "2": (10, [])}


@pytest.mark.matrix
def test_a_waived_deduction_outlives_its_size(late):
    with (late.folder / "lab/lab.toml").open("a") as file:
        file.write("[deduction]\npoints = 3\n")
    hand_in(late, downloads.blackboard, ("a", RIGHT), ("b", RIGHT))
    late.marks.write_text(HEADER + "a,deduction,0,\nb,deduction,1,\n")
    late.grade()
    edit(late.folder / "lab/lab.toml", "points = 3", "points = 5")
    late.grade()
    assert late.held() == {("sampleb_b", "deduction")}
