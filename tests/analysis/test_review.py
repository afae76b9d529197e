"""Containers, review rows and advice on the model-labelled programs of corpus/source.toml."""

import pytest

from tests import corpus
from tests.analysis import reading
from tests.support import graded, needs_clang, solution, table, with_code

STATES = {"earned": "earned", "missed": "missed", "unclear": "needs_person"}


def assert_as_labelled(program, found):
    assert found.status == "graded", found.problem
    assert {row.verdict for row in found.tests} == {"pass"}
    assert {finding.kind for finding in found.findings} == (
        {"stl_container"} if program.get("container") else set()
    )
    assert not found.findings or any("// FAULT" in finding.source for finding in found.findings)
    assert {row.id: row.state for row in found.review} == {
        row: STATES[program.get(row, "earned")] for row in ("dynamic_array", "interface", "to_string")
    }
    assert all(row.evidence for row in found.review if row.state == "earned")
    assert {advice.kind for advice in found.advice} == set(program.get("advice", []))
    assert not found.suspicions


@table("source")
def test_with_gcc(program, tmp_path):
    assert_as_labelled(program, graded(corpus.write(program, tmp_path)))


@needs_clang
@pytest.mark.parametrize("program", corpus.programs("source")[::4], ids=lambda program: program["name"])
def test_with_clang(program, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "clang++")
    assert_as_labelled(program, graded(corpus.write(program, tmp_path)))


LEFTOVER = {
    "Student.h": "#include <ostream>\n#include <vector>\n"
    "struct Student { std::vector<int> marks; int size(); };",
    "Student.cpp": '#include "Student.h"\nint Student::size() { return marks.size(); }\n'
    "std::ostream& operator<<(std::ostream& out, Student&) { return out; }",
}


def test_a_container_in_a_leftover_file_goes_to_a_person_and_in_a_used_one_costs_points(tmp_path):
    found = graded(solution(tmp_path / "a", files=LEFTOVER))
    assert found.score == 56 and "Student.h:3" in found.needs_person[0].reason
    use = ("main.cpp", "int main(", '#include "Student.h"\nStudent someone;\nint main(')
    assert graded(solution(tmp_path / "b", use, files=LEFTOVER)).score == 46


STYLES = [{"name": folder.name, "style": folder.name} for folder in sorted(corpus.STYLE_FOLDERS[0].iterdir())]


@pytest.mark.parametrize("program", corpus.programs("source") + STYLES, ids=lambda program: program["name"])
def test_names_namespaces_and_unused_code_change_nothing(program):
    lines, files_of = reading.preprocess(program)
    changed = reading.renamed(lines, files_of, turn=len(program["name"]) % 3)
    changed = reading.with_unused_code(reading.in_a_namespace(changed))
    assert reading.verdict(changed, files_of) == reading.verdict(lines, files_of)


def test_a_container_that_the_parse_cannot_be_sure_of_costs_nothing_and_is_asked_about(tmp_path):
    policy = "#include <list>\nstruct Policy { using Store = std::list<int>; };\n"
    holder = "template <class P> struct Log { typename P::Store items; };\nclass Maze "
    found = graded(
        solution(
            tmp_path,
            ("Maze.h", "class Maze ", policy + holder),
            ("Maze.h", "int*** cells;", "int*** cells;\nLog<Policy> log;"),
        )
    )
    assert not found.findings and "It is unclear whether Maze.h:12" in found.suspicions[0]
    assert [row.id for row in found.review if row.state != "earned"] == ["interface"]
    assert found.review[1].state == "needs_person"


def test_a_low_level_call_is_asked_about_though_a_method_has_its_name(tmp_path):
    top = "#include <unistd.h>\nstruct Log { void write() {} };"
    found = graded(with_code(tmp_path, top=top, last='Log().write(); write(1, "", 0);'))
    assert "`write`" in found.suspicions[0]


def test_code_too_deep_to_follow_goes_to_manual_review():
    aliases = "using T0 = int;" + "".join(f"using T{n + 1} = T{n};" for n in range(2000))
    edits = [{"file": "Maze.h", "old": "int*** cells;", "new": f"{aliases} T2000*** cells;"}]
    rows, findings, asked = reading.verdict(*reading.preprocess({"style": "correct_split", "edits": edits}))
    assert set(rows.values()) == {"needs_person"} and not findings and asked
