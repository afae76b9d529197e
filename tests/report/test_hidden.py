"""No output for students tells of a hidden test, however hard the program tries."""

import json
import shutil
import zipfile

import msgspec
import pytest
from msgspec.structs import replace

from grader.classroom.export.gradescope.__main__ import _for_gradescope
from grader.judge.score import score
from grader.kinds import load_lab
from grader.model.results import Assessment, Student
from grader.pipeline import grade_submission
from grader.report.audience import for_student
from grader.report.pages import SubmissionPage
from tests.kinds.lines.support import script, written_lab
from tests.lab.commands import command, contents
from tests.support import SAMPLES, check, edit, flat, grader, verdicts

pytestmark = pytest.mark.usefixtures("searching")

SECRET, KEY = "zebra73911", "quagga"
HIDDEN = f'hidden = true\ntitle = "the {SECRET} case" # {SECRET}'
CHANNELS = {  # what the program does with a hidden input, by that input's first word
    "output": "out.write(text)",
    "extra": f"out.write('{KEY}\\n' + text)",
    "stderr": "sys.exit(text)",
    "stdout": "print(text)",
    "raises": "raise ValueError(text)",
    "type": "raise type(text, (Exception,), {})",
    "afterwards": f"out.write('{KEY}'); out.flush(); raise type(text, (Exception,), {{}})",
    "file": "open(text, 'w').close()",
}
CPP = """#include <fstream>
#include <stdexcept>
#include <string>
int main(int, char** argv) {
    std::ifstream in(argv[1]);
    std::string how, word;
    in >> how >> word;
    int number = how == "open" ? 0 : std::stoi(word.substr(5));
    if (how == "throws") throw std::runtime_error(word);
    if (how == "leaks") new char[number];
    if (how == "overruns") { char* cells = new char[number]; number = cells[number]; delete[] cells; }
    std::ofstream(argv[2]) << "ANSWER";
}
""".replace("ANSWER", KEY)


def hiding_lab(folder, channels, answer=KEY):
    rows = [("open", "fine", ""), *((f"{name} {SECRET}", answer, HIDDEN) for name in channels)]
    return written_lab(folder, rows, 'comparison = "course"\nhints = "fix"')


def outputs_for_students(found, lab):
    return (
        msgspec.json.encode(for_student(found, lab.config)).decode()
        + SubmissionPage(found, lab.config).draw(None).decode()
        + json.dumps(_for_gradescope(found, lab))
    )


def test_a_script_cannot_get_a_hidden_input_out(tmp_path):
    lab = load_lab(hiding_lab(tmp_path / "lab", CHANNELS))
    body = "".join(f"if text.startswith('{name}'): {code}\n" for name, code in CHANNELS.items())
    found = grade_submission(script(tmp_path / "echo.py", body + "if text == 'open': out.write('bad')"), lab)
    for row in found.tests[1:]:  # each channel does reach staff
        assert SECRET in repr(replace(row, title="")), row
    seen = outputs_for_students(found, lab)
    assert SECRET not in seen and KEY not in seen
    shown = for_student(found, lab.config)
    assert [row.points for row in shown.tests] == [row.points for row in found.tests] and shown.score == 20
    assert {row.verdict for row in shown.tests[1:]} == {"pass", "failed"}
    assert shown.tests[0].difference.message == 'Line 1: expected "fine", found "bad".'


def test_nothing_is_carried_from_a_hidden_run_to_an_open_one(tmp_path):
    lab = load_lab(hiding_lab(tmp_path / "lab", ["keeps"]))
    body = """for path in ("/tmp/grader-test-note", "note", "../note"):
    try:
        if text == "open": out.write(open(path).read())
        else: open(path, "w").write(text)
    except OSError: pass"""
    for turn in ("", "# again"):
        found = grade_submission(script(tmp_path / "keep.py", f"{body}\n{turn}"), lab)
        assert SECRET not in outputs_for_students(found, lab)


@pytest.mark.matrix
def test_no_command_shows_what_a_cpp_program_does_on_a_hidden_test(tmp_path):
    lab = hiding_lab(tmp_path / "lab", ["throws", "leaks", "overruns"])
    (lab / "expected/01.txt").write_text(KEY)
    (work := tmp_path / "class/ann").mkdir(parents=True)
    (work / "main.cpp").write_text(CPP)
    assert grader("grade", work.parent, "--lab", lab, "--out", tmp_path / "out").returncode == 0
    staff = (tmp_path / "out/for-staff/ann.html").read_text()
    assert all(told in staff for told in (SECRET, "73,911 bytes", "main.cpp:11"))
    assert "73,911" in grader("check", work, "--lab", lab, "--staff", "-v").stdout
    page = tmp_path / "page.html"
    seen = "".join(grader("check", work, "--lab", lab, o, "--page", page).stdout for o in ("-v", "--json"))
    seen += page.read_text() + (tmp_path / "out/feedback/ann.html").read_text()
    assert "20/40" in seen and "memory leak" in seen
    assert not any(told in seen for told in ("zebra", "73,911", "73911", "main.cpp:", 'class="wrong"'))


@pytest.mark.matrix
def test_suspects_take_no_text_from_a_hidden_answer(tmp_path):
    lab = load_lab(written_lab(tmp_path / "lab", [("1", "one", ""), ("2", "two zebras", "hidden = true")]))
    (tmp_path / "main.cpp").write_text(
        "#include <fstream>\nint main(int, char** argv) {\nint n;\nstd::ifstream(argv[1]) >> n;\n"
        'std::ofstream out(argv[2]);\nif (n == 1) out << "one";\nelse out << "two zebra";\n}\n'
    )
    lab = replace(lab, config=replace(lab.config, hints="fix"))
    found = grade_submission(tmp_path / "main.cpp", lab)
    assert "zebras" in found.suspects[0].fix
    assert "zebras" not in outputs_for_students(found, lab) and not for_student(found, lab.config).suspects


@pytest.mark.matrix
def test_a_maze_lab_tells_the_same_whatever_its_hidden_mazes_are(lab, tmp_path):
    for number in "345":
        edit(lab / "lab.toml", f'id = "0{number}"', f'id = "0{number}"\nhidden = true')
    other = shutil.copytree(lab, tmp_path / "other")
    shutil.copy(other / "fixtures/lab07_in_04.txt", other / "fixtures/lab07_in_03.txt")
    command("expected", "--lab", other)
    first, second = (check(SAMPLES / "wrong_order", "--lab", folder) for folder in (lab, other))
    assert first == second and "failed" in verdicts(first)


@pytest.mark.parametrize(
    "found",
    [
        Assessment(status="grader_error", problem=f"The memory checker did not start ({SECRET})."),
        Assessment(status="graded", outdated=SECRET, notes=(SECRET,), suspicions=(SECRET,)),
    ],
)
def test_a_failure_of_the_grader_tells_nothing_either(tmp_path, found):
    lab = load_lab(hiding_lab(tmp_path, ["any"]))
    scored = score(Student("ann"), found, lab)
    assert SECRET in scored.needs_person[0].reason and for_student(scored, lab.config).needs_person
    assert SECRET not in outputs_for_students(scored, lab)


def test_the_handout_lacks_the_hidden_files_and_checks_the_rest(tmp_path):
    lab, handout = hiding_lab(tmp_path / "lab", ["any"]), tmp_path / "handout"
    shutil.copy(lab / "fixtures/02.txt", lab / "fixtures/02.txt~")
    assert "without hidden test 02" in command("init", handout, "--lab", lab).stdout
    everything = repr(contents(handout))
    assert not any(told in everything for told in (SECRET, KEY, "02.txt"))
    work = script(tmp_path / "class/ann/main.py", "out.write('fine')").parent
    done = grader("check", work, "--lab", handout)
    assert done.returncode == 0 and "Hidden tests are not run here" in done.stdout
    assert "so far 10/20" in flat(done.stdout)


@pytest.mark.matrix
def test_real_grades_need_the_whole_lab(tmp_path):
    lab, handout = hiding_lab(tmp_path / "lab", ["any"]), tmp_path / "handout"
    command("init", handout, "--lab", lab)
    script(tmp_path / "class/ann/main.py", "out.write('fine')")
    for arguments in (("grade", "class"), ("export", "gradescope")):
        done = grader(*arguments, "--lab", handout, cwd=tmp_path)
        assert done.returncode == 2 and "students' copy" in done.stderr
    assert grader("export", "gradescope", "--lab", lab, cwd=tmp_path).returncode == 0
    assert SECRET.encode() in zipfile.ZipFile(tmp_path / "autograder.zip").read("lab/fixtures/02.txt")
