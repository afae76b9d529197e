"""lab.toml."""

import re
import tomllib

import pytest

from grader.kinds import load_lab
from grader.lab.key_lines import line_of
from tests.lab.commands import new_lab, refusal
from tests.support import ROOT, SAMPLES, check, edit, graded, grader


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
        ("interface = 2", 'interface = "2"', "Expected a number, got text in quotes in review, interface."),
        ("interface = 2", "Total = 2", '"Total" is already taken'),
        ('"lab07_out_03.txt"', '"lab07_out_02.txt"', "expected file name"),
        ('"bad_delete"', '"bad_free"', 'Use "bad_delete", "leak", '),
        ('kind = "maze"', 'kind = "hedge"', "Use maze or lines"),
        ("kinds = [", 'allow = ["lst"]\nkinds = [', "Invalid choice 'lst' in deduction, allow number 1"),
        ('id = "04"', 'hidden = "yes"\nid = "04"', "Expected true or false"),
        ('hints = "line"', "ignore_case = true", 'needs `comparison = "words"`'),
        ('comparison = "course"', 'ignore_case = true\ncomparison = "words"', "takes no `ignore_case`"),
        ('hints = "line"', 'reference = "mine"', "takes no `reference`"),
        ('input = "lab07_in_02.txt"', 'input = "lab07_in_01.txt"\nhidden = true', "the same input file"),
        (
            '[[rows]]\nid = "02"\npoints = 10\ninput',
            '[[rows]]\nid = "02"\npoints = 10\n#',
            "missing key `input`",
        ),
        ('"lab07_out_02.txt"', '"gone.txt"', "gone.txt is missing. Run `grader expected"),
        ('id = "04"', 'zzz = "04"', "The keys there are id, points"),
        ('[[rows]]\nid = "03"', "[[rows]]", "missing key `id` in rows number 3"),
    ],
)
def test_a_fault_in_lab_toml_is_named(tmp_path, old, new, message):
    lab = new_lab(tmp_path)
    line = (lab / "lab.toml").read_text().partition(old)[0].count("\n") + 1
    edit(lab / "lab.toml", old, new)
    said = refusal(lab)
    assert message in said and "regex" not in said and re.search(rf"line {line}\b", said)


TRICKY = """\
name = '''
[limits]  # not a table
x = 1''''
"quoted.key" = "a \\" # ] ["  # [comment]
rows = [  # inline
  { id = "1", due = 1979-05-27 07:32:00 },

  { id = "2", marks = { 'a' = [
     1,
     2 ] } },
]
deduction . points = 3
[[a]]
[[a.b]]
[[a]]
[[ a . "b" ]]
[[a.b]]
x = 1
"""


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        (("limits",), None),
        (("quoted.key",), 4),
        (("rows", 0, "due"), 6),
        (("rows", 1, "absent"), 8),
        (("rows", 1, "marks", "a", 1), 10),
        (("deduction", "points"), 12),
        (("a", 1, "b", 0), 16),
        (("a", 1, "b", 1, "x"), 18),
    ],
)
def test_a_key_is_found_however_toml_lets_it_be_written(keys, line):
    assert tomllib.loads(TRICKY) and line_of(TRICKY, keys) == line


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


@pytest.mark.parametrize(
    ("allowed", "score"), [("std::Vector", 56), pytest.param("list", 44, marks=pytest.mark.matrix)]
)
def test_a_permitted_container_costs_neither_the_deduction_nor_a_review_row(tmp_path, allowed, score):
    lab = new_lab(tmp_path)
    edit(lab / "lab.toml", "kinds = [", f'allow = ["{allowed}"]\nkinds = [')
    found = graded(SAMPLES / "vector", lab)
    assert (found.score, found.needs_person) == (score, ())
    assert load_lab(lab).digest != load_lab(ROOT).digest


def test_the_digest_that_results_folders_store_keeps_its_value():
    assert load_lab(ROOT).digest == "2af01cdbf042c8fe4e00680a9515d7b94067353078d66f08236a750ccda0a4c6"
