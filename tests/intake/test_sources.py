"""Finding the program within one upload, and repairing it."""

import os
import subprocess
from pathlib import Path

import pytest

from grader.intake import read_sources, single
from grader.intake.sources.scan import Live, scan
from grader.support.errors import InputError, UnreadableError
from tests.downloads import (
    MESSES,
    OTHER_PROGRAM,
    PROGRAM,
    RAR,
    raw_zip,
    tarred,
    under,
    write_folder,
    write_zip,
    zipped,
)

BOTH = ("c++", "python")
PROVIDED = {"MazeInterface.h": "#pragma once\nstruct MazeInterface {};\n"}
MAIN = "int main(int argc, char** argv) {}\n"
SCRIPT = "import sys\nprint(sys.argv)\n"


@pytest.fixture
def read(tmp_path):
    return lambda files, languages=BOTH: read_sources(
        single(write_folder(tmp_path / "upload", files)), languages, PROVIDED
    )


@pytest.fixture
def builds(tmp_path):
    def build(sources):
        root = write_folder(tmp_path / "build", sources.files)
        folders = {os.path.dirname(path) or "." for path in sources.files if path not in sources.units}
        command = ["g++", *(f"-iquote{folder}" for folder in folders), "-x", "c++", *sources.units]
        return subprocess.run(command, cwd=root, timeout=120).returncode == 0

    return build


@pytest.mark.parametrize("mess", MESSES)
def test_a_mess_gives_the_clean_sources_as_a_folder_and_as_a_zip(mess, read, tmp_path):
    files = MESSES[mess](PROGRAM)
    sources = read(files)
    assert (sources.files, sources.units, sources.concerns) == (PROGRAM, ("Maze.cpp", "main.cpp"), ())
    assert read_sources(single(write_zip(tmp_path / "a.zip", files)), BOTH, {}).digest() == sources.digest()


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        (under("week1/", OTHER_PROGRAM), "week1/main.cpp"),
        ({"old.zip": b"not even a zip"}, "old.zip"),
        ({"main - Copy.cpp": PROGRAM["main.cpp"]}, "main - Copy.cpp"),
        ({"Maze (1).cpp": PROGRAM["Maze.cpp"]}, "Maze (1).cpp"),
        ({"v1/Maze.cpp": OTHER_PROGRAM["Maze.cpp"]}, "v1/Maze.cpp"),
        ({"backup/Maze2.cpp": OTHER_PROGRAM["Maze.cpp"]}, "backup/Maze2.cpp"),
        ({"v1/Maze2.cpp": OTHER_PROGRAM["Maze.cpp"]}, "v1/Maze2.cpp"),
        ({"notes/scratch.cpp": "not C++"}, "notes/scratch.cpp"),
        ({"solver.py": SCRIPT}, "solver.py"),
    ],
)
def test_what_is_left_out_is_noted(extra, named, read):
    sources = read({**PROGRAM, **extra})
    assert sources.files == PROGRAM
    assert named in " ".join(sources.notes)


SLIP = {**PROGRAM, "Maze.cpp": PROGRAM["Maze.cpp"].replace(";", "")}


@pytest.mark.parametrize(
    ("files", "graded", "alternatives"),
    [
        ({**SLIP, "lab.zip": zipped(PROGRAM)}, SLIP, ("lab.zip",)),
        ({"all.zip": zipped({**SLIP, "lab.tgz": tarred(PROGRAM)})}, SLIP, ("all.zip/lab.tgz",)),
        ({**SLIP, "lab.zip": zipped({"in.zip": zipped(PROGRAM)})}, SLIP, ("lab.zip",)),
        ({**SLIP, "lab.rar": RAR}, SLIP, ("lab.rar",)),
        ({**SLIP, "fix.zip": zipped({"Maze.cpp": PROGRAM["Maze.cpp"]})}, SLIP, ("fix.zip",)),
        ({**SLIP, **under("final/", PROGRAM)}, SLIP, ("final",)),
        ({**SLIP, "solver.py": SCRIPT}, SLIP, ("solver.py",)),
        ({**SLIP, **under("Debug/", PROGRAM)}, SLIP, ("Debug",)),
        ({**PROGRAM, "x.cpp": "?", "lab.zip": zipped(PROGRAM)}, {**PROGRAM, "x.cpp": "?"}, ("lab.zip",)),
        ({"Maze.cpp": PROGRAM["Maze.cpp"], "lab.zip": zipped(SLIP)}, SLIP, ("Maze.cpp",)),
        ({"lab.py": SCRIPT, "lab.zip": zipped({"lab.py": "sys.argv"})}, {"lab.py": SCRIPT}, ("lab.zip",)),
        ({**PROGRAM, "lab.zip": zipped(under("lab/", PROGRAM))}, PROGRAM, ()),
        ({**PROGRAM, "lab.zip": raw_zip({**PROGRAM, "a.pdb": bytes(20 << 20)})}, PROGRAM, ()),
        ({**PROGRAM, **under("copy/", PROGRAM)}, PROGRAM, ()),
        ({**PROGRAM, "mazes.zip": zipped({"in.txt": "1"})}, PROGRAM, ()),
        ({**PROGRAM, "tests/try.cpp": MAIN}, PROGRAM, ()),
        ({"main.cpp": "", "lab.zip": zipped(PROGRAM)}, PROGRAM, ()),
    ],
)
def test_other_code_that_was_left_out_is_named(files, graded, alternatives, read):
    sources = read(files)
    assert (sources.files, sources.alternatives) == (graded, alternatives)
    assert sources.notes


@pytest.mark.parametrize("loose", ["Maze.h", "Maze.cpp", "src/Maze.cpp"])
def test_a_program_is_never_a_mix_of_an_archive_and_loose_files(loose, read):
    name = loose.rpartition("/")[2]
    packed = {other: text for other, text in PROGRAM.items() if other != name}
    sources = read({loose: PROGRAM[name], "lab.zip": zipped(packed)})
    assert (sources.files, sources.alternatives) == (packed, (loose,))
    assert f"Graded the files in lab.zip, and used nothing from {loose}." in sources.notes


@pytest.mark.parametrize(
    "old",
    [
        lambda: zipped({**PROGRAM, "../x.h": ""}),
        lambda: raw_zip(PROGRAM, size=1000 << 20),
        lambda: zipped({**under("one/", PROGRAM), **under("two/", OTHER_PROGRAM)}),
        lambda: tarred({**PROGRAM, "big.bin": bytes(20 << 20)}),  # the same program, but too slow to tell
    ],
)
def test_a_troublesome_old_archive_costs_a_good_upload_nothing(old, read):
    sources = read({**PROGRAM, "old.zip": old()})
    assert (sources.files, sources.concerns, sources.alternatives) == (PROGRAM, (), ("old.zip",))


def test_files_that_nothing_includes_are_dropped(read):
    extra = {"Unused.h": "#include <vector>\n", "in.txt": "1", "make_maze.py": SCRIPT, "hello.c": MAIN}
    sources = read({**PROGRAM, **extra, "._main.cpp": b"\0\5"})
    assert (sources.files, sources.notes) == (PROGRAM, ())


@pytest.mark.parametrize("beside", ["tests/", "backup/src/", "old/v1/", "build/"])
def test_src_wins_over_a_side_folder(beside, read):
    assert read({**under("src/", PROGRAM), **under(beside, OTHER_PROGRAM)}).files == PROGRAM


@pytest.mark.parametrize(
    "files",
    [
        {**under("one/", PROGRAM), **under("two/", OTHER_PROGRAM)},
        {**under("one/", PROGRAM), **under("two/two/", OTHER_PROGRAM)},
        {"one.zip": zipped(PROGRAM), "two.zip": zipped(under("old/lab/", OTHER_PROGRAM))},
        {"one.zip": zipped(PROGRAM), "two.zip": zipped({"inner.zip": zipped(OTHER_PROGRAM)})},
        {"one/solver.py": SCRIPT, "two/solver.py": SCRIPT * 2},
        {"one.py": SCRIPT, "two.py": SCRIPT * 2},
    ],
)
def test_two_programs_are_named_and_not_guessed(files, read):
    with pytest.raises(UnreadableError, match=r"one.* and two"):
        read(files)


def test_two_mains_in_one_folder_go_to_a_person(read):
    sources = read({**PROGRAM, "try.cpp": MAIN})
    assert sources.units == ("Maze.cpp", "main.cpp", "try.cpp")
    assert "main.cpp and try.cpp" in sources.concerns[0]


def test_two_versions_of_a_unit_go_to_a_person(read):
    assert "Maze.cpp and Maze2.cpp" in read({**PROGRAM, "Maze2.cpp": OTHER_PROGRAM["Maze.cpp"]}).concerns[0]


@pytest.mark.parametrize(
    "start",
    [
        "// 迷路の機能".encode("shift_jis"),
        "// 迷宫求解".encode("gbk"),
        "// příliš žluťoučký".encode("iso8859_2"),
        b"// \x81\x8d\x8f\x90\x9d\x85",
        b"\xef\xbb\xbf// caf\xe9",
    ],
)
def test_a_comment_in_any_code_page_leaves_the_code_alone(start, read, builds):
    sources = read({"main.cpp": start + b"\r\n" + MAIN.encode() + b"\x1a"})
    assert sources.files["main.cpp"].partition("\n")[2] == MAIN
    assert builds(sources)


def test_a_doubtful_choice_goes_to_a_person(read):
    assert "lab/main.cpp" in read({"hello.cpp": "int main() {}\n", **under("lab/", PROGRAM)}).concerns[0]


def test_copies_that_differ_only_in_comments_are_one_program(read):
    signed = {name: f"// Name: Sam\n{text}" for name, text in PROGRAM.items()}
    assert read({**under("Lab7/", PROGRAM), **under("Submit/", signed)}).files == PROGRAM
    assert read({**PROGRAM, "main - Copy.cpp": signed["main.cpp"]}).files == PROGRAM


def test_a_header_is_not_borrowed_from_another_copy(read):
    sources = read({"main.cpp": PROGRAM["main.cpp"], **under("v1/", PROGRAM)})
    assert list(sources.files) == ["main.cpp"]
    assert "v1/Maze.h" in sources.concerns[0]


@pytest.mark.parametrize("rest", [{"Maze.h": PROGRAM["Maze.h"]}, {"inc/Maze.h": PROGRAM["Maze.h"]}])
def test_units_without_a_main_are_returned(rest, read):
    assert read({"Maze.cpp": PROGRAM["Maze.cpp"], **rest}).units == ("Maze.cpp",)


@pytest.mark.parametrize(
    ("text", "main"),
    [
        ("int\nmain (int c, char *(v[])) // why\n{}", Live.YES),
        ("auto main() -> int try {} catch (...) {}", Live.YES),
        ("char q = '\"'; int n = 1'000; int main() {}", Live.YES),
        ("#if 0\n#if 1\n#endif\n#else\nint main() {}\n#endif", Live.YES),
        ("#ifndef TESTING\nint main() {}\n#endif", Live.YES),
        ("#define GO\n#ifdef GO\nint main() {}\n#endif", Live.YES),
        ("#ifdef TESTING\nint main() {}\n#endif", Live.DOUBTFUL),
        ("struct App { int main() { return 0; } };", Live.DOUBTFUL),
        ("// int main() {}\n/* int main() {} */", Live.NO),
        ("// continued \\\nint main() {}", Live.NO),
        ('auto a = "int main() {}", b = R"x(\n)" int main() {}\n)x";', Live.NO),
        ("#if 0 // off\n#ifdef A\n#else\nint main() {}\n#endif\n#endif", Live.NO),
        ("#if 1\n#else\nint main() {}\n#endif", Live.NO),
        ("int main(); int domain() {} int App::main() {}", Live.NO),
    ],
)
def test_what_counts_as_main(text, main):
    assert scan(text).main == main


@pytest.mark.parametrize(
    ("line", "units"),
    [
        ('#include "Maze.cpp"', ("main.cpp",)),
        ('  #  include"maze.CPP"', ("main.cpp",)),
        ('// #include "Maze.cpp"', ("Maze.cpp", "main.cpp")),
        ('#if 0\n#include "Maze.cpp"\n#endif', ("Maze.cpp", "main.cpp")),
        ('#ifdef _MSC_VER\n#include "Maze.cpp"\n#endif', ("Maze.cpp", "main.cpp")),
    ],
)
def test_an_included_cpp_is_no_unit(line, units, read):
    assert read({**PROGRAM, "main.cpp": f"{line}\n{PROGRAM['main.cpp']}"}).units == units


@pytest.mark.parametrize(
    "written",
    [
        '"maze.H"',
        '"include/Maze.h"',
        '"..\\Lab\\Maze.h"',
        '"C:\\Users\\a\\Maze.h"',
        '"../Lab/Maze.h"',
        "<Maze.h>",
    ],
)
def test_an_include_is_repaired_in_its_line(written, read):
    sources = read(under("Lab/", {**PROGRAM, "main.cpp": PROGRAM["main.cpp"].replace('"Maze.h"', written)}))
    assert sources.files == PROGRAM
    assert sources.notes == (f'main.cpp:1: #include {written} was read as "Maze.h".',)


def test_standard_headers_keep_their_meaning(read):
    main = '#include <String.h>\n#include <IOStream>\n#include "stack"\n#include "/etc/hosts"\n' + MAIN
    sources = read({"main.cpp": main, "String.h": ""})
    assert sources.files == {"main.cpp": main.replace("String", "string").replace("IOStream", "iostream")}


def test_a_project_layout_needs_no_repair(read, builds):
    files = {
        "app/main.cc": PROGRAM["main.cpp"],
        "include/Maze.h": '#include "MazeInterface.h"\n#include "more.tpp"\n' + PROGRAM["Maze.h"],
        "include/more.tpp": "// templates\n",
        "src/Maze.CPP": PROGRAM["Maze.cpp"],
    }
    sources = read(under("lab/", files))
    assert sources.files == {**files, **PROVIDED}
    assert (sources.supplied, sources.notes) == (("MazeInterface.h",), ())
    assert builds(sources)


def test_awkward_names_are_made_safe_and_still_build(read, builds):
    files = {
        "-o.cpp": '#include "@Ann\'s.h"\n#include "mazeinterface.h"\n' + MAIN,
        "@Ann's.h": "",
        'a"\n.cpp': "",
    }
    sources = read({**files, os.fsdecode(b"\xe9.cpp"): "int x;\n"})
    assert sorted(sources.files) == ["MazeInterface.h", "_.cpp", "_Ann_s.h", "_o.cpp", "a_ .cpp"]
    assert builds(sources)


@pytest.mark.parametrize("name", ["MazeInterface.h", "mazeinterface.h", "MazeInterface (1).h"])
def test_the_students_own_interface_wins(name, read):
    sources = read({"main.cpp": '#include "MazeInterface.h"\n' + MAIN, name: "// mine\n"})
    assert (sources.files[name], sources.supplied) == ("// mine\n", ())


def test_a_macro_may_name_any_header(read):
    assert "Maze.h" in read({"main.cpp": '#define H "Maze.h"\n#include H\n' + MAIN, "Maze.h": ""}).files


def test_a_lone_file_gets_only_the_siblings_that_it_needs(tmp_path):
    write_folder(tmp_path, {**PROGRAM, "lab6.cpp": MAIN, "junk.cpp": "?", "x.zip": zipped(OTHER_PROGRAM)})
    upload = single(tmp_path / "main.cpp")
    sources = read_sources(upload, BOTH, PROVIDED)
    assert (upload.student.id, sources.files, sources.notes, sources.concerns) == ("main", PROGRAM, (), ())


def test_single_names_the_student(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path / "lab.7", {"v1.2.tar.gz": b""}))
    assert [single(Path(name)).student.id for name in (".", "v1.2.tar.gz")] == ["lab.7", "v1.2"]
    with pytest.raises(InputError, match="does not exist"):
        single(tmp_path / "absent")


@pytest.mark.parametrize(
    ("files", "entry", "kept"),
    [
        ({"a/solver.py": SCRIPT + "import grid", "a/grid.py": "", "a/gen.py": SCRIPT}, "solver.py", 2),
        ({"lab.py": "print(1)"}, "lab.py", 1),
        ({"run.py": SCRIPT + "from pkg.a import b", "pkg/a.py": "", "test_a.py": SCRIPT}, "run.py", 2),
        ({"main.py": SCRIPT + "import solver", "solver.py": "def solve(): ..."}, "main.py", 2),
        ({"solver.py": SCRIPT, "MazeInterface.h": "", "old.zip": zipped(PROGRAM)}, "solver.py", 1),
    ],
)
def test_python_entry_and_modules(files, entry, kept, read):
    sources = read(files)
    assert (sources.language, sources.units, len(sources.files)) == ("python", (entry,), kept)


@pytest.mark.parametrize(("files", "accepted"), [({"solver.py": SCRIPT}, "c++"), (PROGRAM, "python")])
def test_a_language_that_the_lab_does_not_accept(files, accepted, read):
    with pytest.raises(UnreadableError, match="does not accept"):
        read(files, (accepted,))
