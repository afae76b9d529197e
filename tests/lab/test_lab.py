import hashlib
import shutil

import pytest

from grader.kinds import load_lab, open_lab
from grader.kinds.lines.reference import reference_digest
from tests.support import ROOT, SAMPLES, check, edit, flat, graded, grader, kinds, solution, verdicts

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


def sums_lab(tmp_path, reference=REFERENCE):
    lab = tmp_path / "sums"
    (lab / "fixtures").mkdir(parents=True)
    for name, text in {
        "lab.toml": SUMS,
        "reference.py": reference,
        "fixtures/a.txt": "1 2\n3 4\n",
        "fixtures/b.txt": "5 5\n-9 1\n",
    }.items():
        (lab / name).write_text(text)
    return lab


def test_a_second_lab_with_its_own_reference_and_a_line_diff(tmp_path):
    lab = sums_lab(tmp_path)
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


def compare_by(lab, comparison):
    (lab / "lab.toml").write_text(f'comparison = "{comparison}"{SUMS}')


@pytest.mark.parametrize(
    "data",
    [
        b"caf\xe9 1\n",
        b"1\r\n2\r\n",
        b"\xef\xbb\xbf1\n",
        b"1\r2\r",
        b"1",
        b"",
        b"\0\x81",
        "1\n".encode("utf-16"),
    ],
)
def test_the_reference_gets_full_marks_whatever_bytes_it_writes(data, tmp_path):
    echo = "open(sys.argv[1], 'rb').read()"
    lab = sums_lab(tmp_path, f"import sys\nopen(sys.argv[2], 'wb').write({data!r} and {data!r} + {echo})")
    (lab / "fixtures/a.txt").write_bytes(b"")
    (lab / "fixtures/b.txt").write_bytes(b"\xe9\r\n")
    assert grader("expected", "--lab", lab).returncode == 0
    assert (lab / "expected/a.txt").read_bytes() == data
    for comparison in ("exact", "lines", "course"):
        compare_by(copy := shutil.copytree(lab, tmp_path / comparison), comparison)
        found = graded(lab / "reference.py", copy)
        assert found.score == 15 and not any(row.note for row in found.tests)


def test_exact_means_the_references_own_line_ends(tmp_path):
    lab = sums_lab(tmp_path, REFERENCE.replace('"w"', '"w", newline="\\r\\n"'))
    compare_by(lab, "exact")
    grader("expected", "--lab", lab)
    (tmp_path / "solver.py").write_text(REFERENCE)
    found = check(tmp_path / "solver.py", "--lab", lab)
    assert [row["diagnosis"]["kind"] for row in found["tests"]] == ["spacing"] * 2
    (lab / "expected/a.txt").write_bytes(b"3\n7\n")  # as git may check it out
    assert "grader expected" in grader("check", tmp_path / "solver.py", "--lab", lab).stderr
    assert grader("expected", "--lab", lab).returncode == 0


@pytest.mark.parametrize("reference", ["print(3)", "open('out.txt', 'w').write('3')", "1 / 0"])
def test_a_reference_whose_answers_go_astray_is_refused(reference, tmp_path):
    done = grader("expected", "--lab", sums_lab(tmp_path, reference))
    assert done.returncode == 2 and "fails on fixtures/a.txt" in done.stderr


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused_until_forced(lab, name):
    before = contents(lab)
    done = grader("expected", "--lab", lab)
    assert done.returncode == 2 and name in done.stderr and "--force" in done.stderr
    assert contents(lab) == before
    assert grader("expected", "--lab", lab, "--force").returncode == 0
    load_lab(lab)


@pytest.mark.parametrize(
    ("old", "new"), [("*", "_"), ("Solution:", "Checked.\nSolution:"), ("Layer", "Floor")]
)
def test_expected_keeps_a_maze_key_that_the_instructor_wrote(lab, old, new):
    edit(lab / "fixtures/lab07_in_01.txt", "0 1 1 1", "0 0 1 1")
    edit(lab / "expected/lab07_out_04.txt", old, new)
    assert_refused_until_forced(lab, "lab07_out_04.txt")


def test_expected_tells_its_own_keys_from_the_instructors_in_a_lines_lab(tmp_path):
    lab = sums_lab(tmp_path)
    (lab / "expected").mkdir()
    (lab / "expected/b.txt").write_text("ten\n")
    assert_refused_until_forced(lab, "b.txt")
    edit(lab / "fixtures/a.txt", "1 2", "2 2")
    edit(lab / "reference.py", "sum(", "max(")
    assert grader("expected", "--lab", lab).returncode == 0
    edit(lab / "fixtures/a.txt", "2 2", "8 2")
    edit(lab / "expected/a.txt", "2", "eight")
    assert_refused_until_forced(lab, "a.txt")
    (lab / "expected/made-from.txt").write_text("My notes\n")
    assert_refused_until_forced(lab, "made-from.txt")


@pytest.fixture
def released_lab(tmp_path):
    """The lab as version 0.1 left it: two hashes a row."""
    lab = sums_lab(tmp_path)
    (lab / "expected").mkdir()
    stamps = ""
    for name, answer in (("a.txt", "3\n7\n"), ("b.txt", "10\n-8\n")):
        (lab / "expected" / name).write_text(answer)
        for parts in (((lab / "fixtures" / name).read_text(), answer), (reference_digest(open_lab(lab)),)):
            stamps += f"{hashlib.sha256(repr(parts).encode()).hexdigest()} {name}\n"
    (lab / "expected/made-from.txt").write_text(stamps)
    return lab


def test_a_fixture_of_an_earlier_versions_lab_is_edited_without_force_or_loss(released_lab):
    digest = load_lab(released_lab).digest
    edit(released_lab / "fixtures/a.txt", "1 2", "2 2")
    done = grader("expected", "--lab", released_lab)
    assert done.returncode == 0 and "expected/replaced" in done.stdout
    assert (released_lab / "expected/a.txt").read_text() == "4\n7\n"
    assert (released_lab / "expected/replaced/a.txt").read_text() == "3\n7\n"
    edit(released_lab / "fixtures/a.txt", "2 2", "1 2")
    assert "replaced" not in grader("expected", "--lab", released_lab).stdout
    assert load_lab(released_lab).digest == digest


def test_an_edited_key_of_an_earlier_versions_lab_is_kept(released_lab):
    edit(released_lab / "expected/b.txt", "10", "ten")
    assert_refused_until_forced(released_lab, "b.txt")


def test_init_and_the_audit_leave_what_is_there(lab, tmp_path):
    (mine := tmp_path / "mine/expected").mkdir(parents=True)
    (mine / "lab07_out_05.txt").write_text("mine")
    assert grader("init", mine.parent).returncode == 2
    assert list(contents(mine.parent).values()) == [b"mine"]
    (lab / "lab.toml").write_text("[[rows]]".join((lab / "lab.toml").read_text().split("[[rows]]")[:2]))
    (mine / "audit_1_4x6x5.txt").write_text("mine")
    assert "audit_2_4x6x5.txt" in grader("audit", "--lab", lab, "--save", mine).stdout
    saved = contents(mine)
    grader("audit", "--lab", lab, "--save", mine)
    assert contents(mine) == saved and saved[mine / "audit_1_4x6x5.txt"] == b"mine"
