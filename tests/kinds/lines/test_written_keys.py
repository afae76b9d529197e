"""A lab with no reference program, and the comparison by words."""

import pytest

from grader.judge.diff import judge, text_difference
from grader.kinds import load_lab
from grader.model.runs import Run
from tests.kinds.lines.support import script, written_lab
from tests.lab.commands import command, contents
from tests.support import edit, graded


def test_the_starter_grades_at_once_and_expected_only_checks_it(tmp_path):
    lab = tmp_path / "lab"
    assert "expected/" in command("init", lab, "--kind", "lines").stdout
    (lab / "expected/out_01.txt").write_bytes("Sum: 3\r\nSum: 7\r\n".encode("utf-16"))
    edit(lab / "lab.toml", '"words"  ', '"exact"')
    before = contents(lab)
    done = command("expected", "--lab", lab, "--force")
    assert (done.returncode, contents(lab)) == (0, before) and "nothing was written" in done.stdout
    body = "for line in text.splitlines(): print('Sum:', sum(map(int, line.split())), file=out)"
    assert graded(script(tmp_path / "sums.py", body), lab).score == 20
    (lab / "expected/out_02.txt").unlink()
    done = command("expected", "--lab", lab)
    assert done.returncode == 2 and "out_02.txt is missing. Write the answer" in done.stderr


@pytest.mark.parametrize(
    ("output", "ignore_case", "message"),
    [
        ("Size:   2 Empty:\n\n\tfalse", "false", None),
        ("SIZE: 2\nempty: False\n", "true", None),
        (
            "Size: 2\n\nEmpty: False\n",
            "false",
            'Word 4, on line 3 of your output: expected "false", found "False".',
        ),
        (
            "size: 2 Empty: True\n",
            "true",
            'Word 4, on line 1 of your output: expected "false", found "True".',
        ),
        ("Size:2\n", "false", 'Word 1, on line 1 of your output: expected "Size:", found "Size:2".'),
        ("Size: 2\n", "false", 'Word 3, on line 1 of your output: expected "Empty:", found the end.'),
        (
            "Size: 2\nEmpty: false\nBye",
            "true",
            'Word 5, on line 3 of your output: expected the end, found "Bye".',
        ),
    ],
)
def test_words(tmp_path, output, ignore_case, message):
    top = f'comparison = "words"\nignore_case = {ignore_case}'
    lab = load_lab(written_lab(tmp_path, [("", "Size: 2\nEmpty: false\n", "")], top))
    assert judge(lab.cases[0], Run(output), lab.comparison, lab.kind).passed == (message is None)
    difference = text_difference(lab.cases[0].expected, output, lab.comparison)
    assert (difference and difference.message) == message
