"""What the review does beyond its three rows: doubts, unused files, and advice from the compiler."""

import pytest

from tests.analysis.support import edited, reviewed, verdict
from tests.support import graded, needs_clang, solution

LEFTOVER = {
    "Student.h": "#include <ostream>\n#include <vector>\n"
    "struct Student { std::vector<int> marks; int size(); };",
    "Student.cpp": '#include "Student.h"\nint Student::size() { return marks.size(); }\n'
    "std::ostream& operator<<(std::ostream& out, Student&) { return out; }",
}


def test_a_container_in_an_unused_file_goes_to_manual_review_and_in_a_used_one_costs_points(tmp_path):
    found = graded(solution(tmp_path / "a", files=LEFTOVER))
    assert found.score == 56 and "Student.h:3" in found.needs_person[0].reason
    use = ("main.cpp", "int main(", '#include "Student.h"\nStudent someone;\nint main(')
    assert graded(solution(tmp_path / "b", use, files=LEFTOVER)).score == 46


def test_a_container_that_the_parse_cannot_be_sure_of_costs_nothing_and_is_asked_about():
    policy = "#include <list>\nstruct Policy { using Store = std::list<int>; };\n"
    holder = "template <class P> struct Log { typename P::Store items; };\nclass Maze "
    member = ("Maze.h", "int*** cells;", "int*** cells;\nLog<Policy> log;")
    found = reviewed(*edited(("Maze.h", "class Maze ", policy + holder), member))
    assert not found.findings and "It is unclear whether Maze.h:12" in found.concerns[0]
    assert [row.id for row in found.rows if row.state != "earned"] == ["interface"]
    assert found.rows[1].state == "needs_person"


def test_a_low_level_call_is_asked_about_though_a_method_has_its_name():
    calls = 'struct Log { void write() {} }; Log().write(); write(1, "", 0); return 0;'
    assert "`write`" in reviewed(*edited(("main.cpp", "return 0;", calls))).concerns[0]


def test_a_checkers_name_in_a_raw_string_is_only_text():
    note = 'const char* note = R"(say "__lsan_disable" or "asm(")"; return 0;'
    assert verdict(*edited(("main.cpp", "return 0;", note)))[1:] == (set(), False)


def test_code_too_deep_to_follow_goes_to_manual_review():
    aliases = "using T0 = int;" + "".join(f"using T{n + 1} = T{n};" for n in range(2000))
    rows, findings, asked = verdict(*edited(("Maze.h", "int*** cells;", f"{aliases} T2000*** cells;")))
    assert set(rows.values()) == {"needs_person"} and not findings and asked


@pytest.mark.parametrize(
    "compiler", ["g++", pytest.param("clang++", marks=[needs_clang, pytest.mark.matrix])]
)
@pytest.mark.parametrize(("pointer", "advised"), [("Maze", False), ("MazeInterface", True)])
def test_only_a_delete_through_the_base_gets_advice(pointer, advised, compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", compiler)
    last = f"{pointer}* spare = new Maze(1, 1, 1); delete spare; return 0;"
    found = graded(solution(tmp_path, ("main.cpp", "return 0;", last)))
    assert found.status == "graded"
    assert ("interface_delete" in {advice.kind for advice in found.advice}) == advised
