"""A lab whose answers come from a reference program."""

import hashlib
import shutil

import pytest

from grader.kinds import load_lab, open_lab
from grader.kinds.lines.reference import reference_digest
from tests.kinds.sampling import quick_first
from tests.lab.commands import assert_refused_until_forced, command, refusal
from tests.support import check, edit, graded, grader, kinds, verdicts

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
    assert command("expected", "--lab", lab).returncode == 0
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
    assert "grader expected" in refusal(lab)
    (lab / "reference.py").unlink()  # as it is handed to students
    assert check(tmp_path / "class/right", "--lab", lab)["score"] == 15
    edit(lab / "fixtures/a.txt", "1 2", "2 2")
    assert "grader expected" in refusal(lab)


def compare_by(lab, comparison):
    (lab / "lab.toml").write_text(f'comparison = "{comparison}"{SUMS}')


@pytest.mark.parametrize(
    "data",
    quick_first(
        2,
        [
            b"caf\xe9 1\n",
            b"",
            b"1\r\n2\r\n",
            b"\xef\xbb\xbf1\n",
            b"1\r2\r",
            b"1",
            b"\0\x81",
            "1\n".encode("utf-16"),
        ],
    ),
)
def test_the_reference_gets_full_marks_whatever_bytes_it_writes(data, tmp_path):
    echo = "open(sys.argv[1], 'rb').read()"
    lab = sums_lab(tmp_path, f"import sys\nopen(sys.argv[2], 'wb').write({data!r} and {data!r} + {echo})")
    (lab / "fixtures/a.txt").write_bytes(b"")
    (lab / "fixtures/b.txt").write_bytes(b"\xe9\r\n")
    assert command("expected", "--lab", lab).returncode == 0
    assert (lab / "expected/a.txt").read_bytes() == data
    for comparison in ("exact", "lines", "course"):
        compare_by(copy := shutil.copytree(lab, tmp_path / comparison), comparison)
        found = graded(lab / "reference.py", copy)
        assert found.score == 15 and not any(row.note for row in found.tests)


def test_exact_means_the_references_own_line_ends(tmp_path):
    lab = sums_lab(tmp_path, REFERENCE.replace('"w"', '"w", newline="\\r\\n"'))
    compare_by(lab, "exact")
    command("expected", "--lab", lab)
    (tmp_path / "solver.py").write_text(REFERENCE)
    found = check(tmp_path / "solver.py", "--lab", lab)
    assert [row["diagnosis"]["kind"] for row in found["tests"]] == ["spacing"] * 2
    (lab / "expected/a.txt").write_bytes(b"3\n7\n")  # as git may check it out
    assert "grader expected" in refusal(lab)
    assert command("expected", "--lab", lab).returncode == 0


@pytest.mark.parametrize("reference", ["print(3)", "open('out.txt', 'w').write('3')", "1 / 0"])
def test_a_reference_whose_answers_go_astray_is_refused(reference, tmp_path):
    done = command("expected", "--lab", sums_lab(tmp_path, reference))
    assert done.returncode == 2 and "fails on fixtures/a.txt" in done.stderr


def test_expected_tells_its_own_keys_from_the_instructors_in_a_lines_lab(tmp_path):
    lab = sums_lab(tmp_path)
    (lab / "expected").mkdir()
    (lab / "expected/b.txt").write_text("ten\n")
    assert_refused_until_forced(lab, "b.txt")
    edit(lab / "fixtures/a.txt", "1 2", "2 2")
    edit(lab / "reference.py", "sum(", "max(")
    assert command("expected", "--lab", lab).returncode == 0
    edit(lab / "fixtures/a.txt", "2 2", "8 2")
    edit(lab / "expected/a.txt", "2", "eight")
    assert_refused_until_forced(lab, "a.txt")
    (lab / "expected/made-from.txt").write_text("My notes\n")
    assert_refused_until_forced(lab, "made-from.txt")


@pytest.fixture
def released_lab(tmp_path):
    """The lab as version 0.1 left it: two hashes for each test."""
    lab = sums_lab(tmp_path)
    (lab / "expected").mkdir()
    made_from = ""
    for name, answer in (("a.txt", "3\n7\n"), ("b.txt", "10\n-8\n")):
        (lab / "expected" / name).write_text(answer)
        for parts in (((lab / "fixtures" / name).read_text(), answer), (reference_digest(open_lab(lab)),)):
            made_from += f"{hashlib.sha256(repr(parts).encode()).hexdigest()} {name}\n"
    (lab / "expected/made-from.txt").write_text(made_from)
    return lab


def test_a_fixture_of_an_earlier_versions_lab_is_edited_without_force_or_loss(released_lab):
    digest = load_lab(released_lab).digest
    edit(released_lab / "fixtures/a.txt", "1 2", "2 2")
    done = command("expected", "--lab", released_lab)
    assert done.returncode == 0 and "expected/replaced" in done.stdout
    assert (released_lab / "expected/a.txt").read_text() == "4\n7\n"
    assert (released_lab / "expected/replaced/a.txt").read_text() == "3\n7\n"
    edit(released_lab / "fixtures/a.txt", "2 2", "1 2")
    assert "replaced" not in command("expected", "--lab", released_lab).stdout
    assert load_lab(released_lab).digest == digest


def test_an_edited_key_of_an_earlier_versions_lab_is_kept(released_lab):
    edit(released_lab / "expected/b.txt", "10", "ten")
    assert_refused_until_forced(released_lab, "b.txt")


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("value", "warning"),
    [
        ("(a + b)", ""),
        ("*new int(a + b)", "Memory leak"),
        ("((&a)[a < 0] ? a + b : b + a + (b == 99))", "Out of bounds"),
    ],
)
def test_expected_warns_of_a_memory_fault_in_the_reference(tmp_path, value, warning):
    lab = sums_lab(tmp_path)
    (lab / "main.cpp").write_text(ADDER.replace("(a + b)", value))
    edit(lab / "lab.toml", "reference.py", "main.cpp")
    edit(lab / "lab.toml", "[review]", "hidden = true\n[deduction]\nkinds = []\n[review]")
    done = command("expected", "--lab", lab)
    assert done.returncode == 0 and warning in done.stdout and ("main.cpp:5" in done.stdout) == bool(warning)
    assert ("Warning" in done.stdout) == bool(warning)


def test_expected_warns_of_a_reference_whose_answers_change(tmp_path):
    lab = sums_lab(tmp_path, "import os, sys\nopen(sys.argv[2], 'w').write(os.urandom(8).hex())")
    assert "another answer for test small and negative" in command("expected", "--lab", lab).stdout


def test_a_handout_has_no_hash_of_a_hidden_answer_and_the_reference_is_read_once(tmp_path, monkeypatch):
    lab = sums_lab(tmp_path)
    edit(lab / "lab.toml", "[review]", "hidden = true\n[review]")
    command("expected", "--lab", lab)
    command("init", tmp_path / "handout", "--lab", lab)
    made_from = (tmp_path / "handout/expected/made-from.txt").read_text()
    assert "a.txt" in made_from and "b.txt" not in made_from
    assert len(load_lab(tmp_path / "handout").cases) == 1
    assert "reference.py is missing" in command("expected", "--lab", tmp_path / "handout").stderr
    reads = []
    monkeypatch.setattr("grader.kinds.lines.kind.reference_digest", reads.append)
    assert len(load_lab(lab).cases) == 2 and len(reads) == 1
