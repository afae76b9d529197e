"""lab.toml."""

import pytest

from grader.kinds import load_lab
from tests.lab.commands import new_lab, refusal
from tests.support import ROOT, SAMPLES, check, edit, grader


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "cpu_seconds = 2",
            "cpu_secnds = 2",
            "unknown key `cpu_secnds` in limits. Did you mean `cpu_seconds`?",
        ),
        ("[deduction]", "[deductions]", "Did you mean `deduction`?"),
        ("to_string = 2", "tostring = 2", "Did you mean `to_string`?"),
        ("points = 10", "points = -1", "rows number 1, points"),
        ("points = 10", "points = nan", "rows number 1, points"),
        ("points = 10", "points = 1,5", "not valid TOML"),
        ('id = "02"', 'id = "01"', '"01" is already taken'),
        ('"course"', '"loose"', "comparison"),
        ("format = 1", "format = 2", "format 2"),
        ('"lab07_in_01.txt"', '"../lab.toml"', "input"),
        ('"lab07_in_01.txt"', '"gone.txt"', "gone.txt is missing; test 01"),
        ('"lab07_out_01.txt"', '"a/b.txt"', "a name that starts with a letter or digit"),
        ('id = "02"', 'id = ""', "a name that starts with a letter or digit"),
        ("to_string = 2", '"a/b" = 2', "spaces, _ . and - for a key in review."),
    ],
)
def test_a_fault_in_lab_toml_is_named(tmp_path, old, new, message):
    lab = new_lab(tmp_path)
    edit(lab / "lab.toml", old, new)
    assert message in refusal(lab) and "regex" not in refusal(lab)


def test_a_fault_in_lab_toml_stops_a_check(lab):
    edit(lab / "lab.toml", "lab07_out_02.txt", "expected/out.txt")
    done = grader("check", SAMPLES / "leak", "--lab", lab)
    assert done.returncode == 2 and "spaces, _ . and - in rows number 2, expected." in done.stderr


def test_every_number_comes_from_lab_toml_even_as_notepad_saves_it(tmp_path):
    lab = new_lab(tmp_path)
    text = (
        (lab / "lab.toml")
        .read_text()
        .replace("points = 10\nkinds", "points = 3\nkinds")
        .replace("points = 10", "points = 0.1")
        .replace('"c++"', '"C++"')
    )
    (lab / "lab.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    found = check(SAMPLES / "leak", cwd=lab)
    assert (found["score"], found["max_score"], found["deductions"][0]["points"]) == (6, 6.5, -3)


def test_exact_comparison_and_accepted_languages(tmp_path):
    lab = new_lab(tmp_path)
    edit(lab / "lab.toml", 'comparison = "course"', 'comparison = "exact"')
    edit(lab / "lab.toml", '["c++", "python"]', '["c++"]')
    assert check(SAMPLES / "correct_split", "--lab", lab)["score"] == 56
    spaced = check(SAMPLES / "correct_header_only", "--lab", lab)
    assert [row["diagnosis"]["kind"] for row in spaced["tests"]] == ["spacing"] * 5
    assert check(SAMPLES / "correct_python", "--lab", lab)["status"] == "unreadable"


def test_a_lab_can_allow_containers(tmp_path):
    lab = new_lab(tmp_path)
    edit(lab / "lab.toml", '"stl_container", ', "")
    edit(lab / "lab.toml", "interface = 2\n", "")
    assert check(SAMPLES / "vector", "--lab", lab)["score"] == 54


def test_the_digest_that_results_folders_store_keeps_its_value():
    assert load_lab(ROOT).digest == "2af01cdbf042c8fe4e00680a9515d7b94067353078d66f08236a750ccda0a4c6"
