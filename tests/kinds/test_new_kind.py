"""A new kind of lab is one class and one line in the registry."""

import grader
from grader.kinds import KINDS
from grader.lab.kind import Kind

LAB = 'kind = "sums"\n[[rows]]\nid = "1"\npoints = 4\ninput = "in.txt"\nexpected = "out.txt"\n'
SOLVER = "import sys\nprint({}(map(int, open(sys.argv[1]))), file=open(sys.argv[2], 'w'))\n"


def test_a_kind_that_overrides_nothing_grades_against_its_stored_keys(tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, "sums", type("SumsKind", (Kind,), {}))
    files = {"lab.toml": LAB, "fixtures/in.txt": "1\n2\n", "expected/out.txt": "3\n"}
    files |= {"right/solver.py": SOLVER.format("sum"), "wrong/solver.py": SOLVER.format("max")}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    lab = grader.load_lab(tmp_path)
    right, wrong = (grader.grade_submission(tmp_path / name, lab) for name in ("right", "wrong"))
    assert (right.score, wrong.score) == (4, 0)
    assert wrong.tests[0].difference.message == 'Line 1: expected "3", found "2".'
