import shutil

import pytest

from tests.support import ROOT, SAMPLES, check, edit, flat, grader, kinds, solution, verdicts

SUMS = """
kind = "lines"
name = "Sums"
reference = "reference.py"
[[rows]]
id = "small"
points = 2.5
input = "a.txt"
expected = "a.txt"
[[rows]]
id = "negative"
points = 12.5
input = "b.txt"
expected = "b.txt"
[review]
style = 1
"""
REFERENCE = """import sys
with open(sys.argv[2], "w") as out:
    for line in open(sys.argv[1]):
        print(sum(map(int, line.split())), file=out)
"""
ADDER = """#include <fstream>
int main(int, char** argv) {
    std::ifstream in(argv[1]);
    std::ofstream out(argv[2]);
    for (int a, b; in >> a >> b;) out << (a + b) << " \\r\\n";
}
"""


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
        ('"lab07_in_01.txt"', '"gone.txt"', "gone.txt is missing"),
    ],
)
def test_a_fault_in_lab_toml_is_named(lab, old, new, message):
    edit(lab / "lab.toml", old, new)
    done = grader("check", SAMPLES / "leak", "--lab", lab)
    assert done.returncode == 2 and message in done.stderr


def test_every_number_comes_from_lab_toml_even_as_notepad_saves_it(lab):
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


def test_stale_expected_files_are_refused_until_remade(lab):
    edit(lab / "fixtures/lab07_in_01.txt", "0 1 1 1", "0 0 1 1")
    for command in ("check", "grade"):
        done = grader(command, SAMPLES, "--lab", lab, cwd=lab)
        assert done.returncode == 2 and "lab07_out_01.txt" in done.stderr and "grader expected" in done.stderr
    assert grader("expected", "--lab", lab).returncode == 0
    assert check(SAMPLES / "correct_split", "--lab", lab)["score"] == 56


def test_expected_rewrites_the_shipped_files_exactly_and_init_overwrites_nothing(lab):
    shutil.rmtree(lab / "expected")
    grader("expected", cwd=lab)
    for shipped in (ROOT / "expected").iterdir():
        assert (lab / "expected" / shipped.name).read_bytes() == shipped.read_bytes()
    assert "already there" in grader("init", lab).stderr


def test_exact_comparison_and_accepted_languages(lab):
    edit(lab / "lab.toml", 'comparison = "course"', 'comparison = "exact"')
    edit(lab / "lab.toml", '["c++", "python"]', '["c++"]')
    assert check(SAMPLES / "correct_split", "--lab", lab)["score"] == 56
    spaced = check(SAMPLES / "correct_header_only", "--lab", lab)
    assert [row["diagnosis"]["kind"] for row in spaced["tests"]] == ["spacing"] * 5
    assert check(SAMPLES / "correct_python", "--lab", lab)["status"] == "unreadable"


def test_a_lab_can_allow_containers(lab, tmp_path):
    edit(lab / "lab.toml", '"stl_container", ', "")
    edit(lab / "lab.toml", "interface = 2\n", "")
    assert check(SAMPLES / "vector", "--lab", lab)["score"] == 54


def test_our_fixtures_let_no_known_mistake_through():
    done = grader("audit")
    assert done.returncode == 0 and "no known mistake" in done.stdout and "0 of 719" in done.stdout


def test_the_audit_finds_the_courses_holes_and_its_mazes_close_them(course_lab, tmp_path):
    lab = shutil.copytree(course_lab, tmp_path / "lab")
    rows = (lab / "lab.toml").read_text().split("[[rows]]")
    (lab / "lab.toml").write_text("[[rows]]".join(row for row in rows if "_in_04" not in row))
    done = grader("audit", "--lab", lab, "--save", lab / "fixtures")
    assert done.returncode == 1 and "wrong direction order 83 of 719" in flat(done.stdout)
    add_rows(lab)
    assert grader("audit", "--lab", lab).returncode == 0


def test_the_audit_closes_every_hole_of_a_trivial_lab(tmp_path):
    (tmp_path / "fixtures").mkdir()
    (tmp_path / "fixtures/one.txt").write_text("1 1 1\n0")
    (tmp_path / "lab.toml").write_text(
        '[[rows]]\nid = "1"\npoints = 1\ninput = "one.txt"\nexpected = "one.txt"\n'
    )
    grader("expected", cwd=tmp_path)
    assert "719 of 719" in grader("audit", "--save", "fixtures", cwd=tmp_path).stdout
    add_rows(tmp_path)
    assert grader("audit", cwd=tmp_path).returncode == 0


def add_rows(lab):
    with (lab / "lab.toml").open("a") as config:
        for maze in lab.glob("fixtures/audit_*"):
            config.write(
                f'[[rows]]\nid = "{maze.stem}"\npoints = 1\ninput = "{maze.name}"\nexpected = "{maze.name}"\n'
            )
    assert grader("expected", "--lab", lab).returncode == 0


def test_a_second_lab_with_its_own_reference_and_a_line_diff(tmp_path):
    lab = tmp_path / "sums"
    (lab / "fixtures").mkdir(parents=True)
    for name, text in {
        "lab.toml": SUMS,
        "reference.py": REFERENCE,
        "fixtures/a.txt": "1 2\n3 4\n",
        "fixtures/b.txt": "5 5\n-9 1\n",
    }.items():
        (lab / name).write_text(text)
    assert grader("expected", "--lab", lab).returncode == 0
    assert (lab / "expected/b.txt").read_text() == "10\n-8\n"
    programs = {"right": ADDER, "leaky": ADDER.replace("(a + b)", "*new unsigned(a + b)")}
    for name, source in programs.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "main.cpp").write_text(source)
    right, leaky = (check(tmp_path / "class" / name, "--lab", lab) for name in programs)
    assert (right["score"], right["review"][0]["state"]) == (15, "needs_person")
    assert (verdicts(leaky), kinds(leaky), leaky["score"]) == (["pass", "wrong_output"], {"leak"}, 0)
    assert (
        'Line 2: expected "-8", found "4294967288"'
        in grader("check", tmp_path / "class/leaky", "--lab", lab).stdout
    )
    assert grader("grade", tmp_path / "class", "--lab", lab, "--out", tmp_path / "out").returncode == 0
    assert "4294967288" in (tmp_path / "out/feedback/leaky.html").read_text()

    edit(lab / "reference.py", "sum(", "max(")
    assert "grader expected" in grader("check", tmp_path / "class/right", "--lab", lab).stderr
    (lab / "reference.py").unlink()  # as it is handed to students
    assert check(tmp_path / "class/right", "--lab", lab)["score"] == 15
    edit(lab / "fixtures/a.txt", "1 2", "2 2")
    assert "grader expected" in grader("check", tmp_path / "class/right", "--lab", lab).stderr


def test_a_hundred_cubed_is_solved_and_a_wrong_answer_to_it_explained(lab, tmp_path):
    layer = "\n".join([" ".join("0" * 100), *[" ".join("1" * 98 + "00")] * 99])
    (lab / "fixtures/lab07_in_04.txt").write_text("100 100 100\n\n" + "\n\n".join([layer] * 100))
    edit(lab / "lab.toml", "stack_mb = 8", "stack_mb = 64")
    assert grader("expected", "--lab", lab).returncode == 0
    swapped = solution(tmp_path / "program", ("Maze.cpp", "ELRUD", "ERLUD"))
    found = check(swapped, "--lab", lab, "--page", tmp_path / "page.html")
    assert found["tests"][3]["diagnosis"]["kind"] == "path_marks"
    assert (tmp_path / "page.html").stat().st_size < 200_000
