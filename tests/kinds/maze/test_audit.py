"""`grader audit`."""

import shutil

from tests.lab.commands import command, contents, new_lab
from tests.support import flat, grader


def test_our_fixtures_let_no_known_mistake_through():
    done = grader("audit")
    assert done.returncode == 0 and "no known mistake" in done.stdout and "0 of 719" in done.stdout


def test_the_audit_finds_the_courses_holes_and_its_mazes_close_them(course_lab, tmp_path):
    lab = shutil.copytree(course_lab, tmp_path / "lab")
    rows = (lab / "lab.toml").read_text().split("[[rows]]")
    (lab / "lab.toml").write_text("[[rows]]".join(row for row in rows if "_in_04" not in row))
    done = command("audit", "--lab", lab, "--save", lab / "fixtures")
    assert done.returncode == 1 and "wrong direction order 83 of 719" in flat(done.stdout)
    add_rows(lab)
    assert command("audit", "--lab", lab).returncode == 0


def test_the_audit_closes_every_hole_of_a_trivial_lab(tmp_path):
    (tmp_path / "fixtures").mkdir()
    (tmp_path / "fixtures/one.txt").write_text("1 1 1\n0")
    (tmp_path / "lab.toml").write_text(
        '[[rows]]\nid = "1"\npoints = 1\ninput = "one.txt"\nexpected = "one.txt"\n'
    )
    command("expected", cwd=tmp_path)
    assert "719 of 719" in command("audit", "--save", "fixtures", cwd=tmp_path).stdout
    add_rows(tmp_path)
    assert command("audit", cwd=tmp_path).returncode == 0


def add_rows(lab):
    with (lab / "lab.toml").open("a") as config:
        for maze in lab.glob("fixtures/audit_*"):
            config.write(
                f'[[rows]]\nid = "{maze.stem}"\npoints = 1\ninput = "{maze.name}"\nexpected = "{maze.name}"\n'
            )
    assert command("expected", "--lab", lab).returncode == 0


def test_init_and_the_audit_leave_what_is_there(tmp_path):
    lab = new_lab(tmp_path)
    (mine := tmp_path / "mine/expected").mkdir(parents=True)
    (mine / "lab07_out_05.txt").write_text("mine")
    assert command("init", mine.parent).returncode == 2
    assert list(contents(mine.parent).values()) == [b"mine"]
    (lab / "lab.toml").write_text("[[rows]]".join((lab / "lab.toml").read_text().split("[[rows]]")[:2]))
    (mine / "audit_1_4x6x5.txt").write_text("mine")
    assert "audit_2_4x6x5.txt" in command("audit", "--lab", lab, "--save", mine).stdout
    saved = contents(mine)
    command("audit", "--lab", lab, "--save", mine)
    assert contents(mine) == saved and saved[mine / "audit_1_4x6x5.txt"] == b"mine"
