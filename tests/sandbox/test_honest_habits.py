"""What honest programs do works in the sandbox."""

import os
import shutil

import pytest

from tests.support import SAMPLES, edit, graded, with_code

HEADERS = "".join(f"#include <{name}>\n" for name in ("cstdio", "filesystem", "sys/resource.h", "unistd.h"))
ROUND_TRIP = 'std::ofstream(name) << "x"; if (std::ifstream(name).get() != 120 || remove(&name[0])) return 1;'


@pytest.mark.parametrize(
    "habit",
    [
        'FILE* f = tmpfile(); fputs("x", f); rewind(f); if (fgetc(f) != 120) return 1; fclose(f);',
        f'char name[] = "/tmp/mazeXXXXXX"; if (close(mkstemp(name))) return 1; {ROUND_TRIP}',
        f"std::string name = tmpnam(nullptr); {ROUND_TRIP}",
        f'char top[] = "/tmp/mazeXXXXXX"; auto name = std::string(mkdtemp(top)) + "/x"; {ROUND_TRIP}',
        f'std::string name = std::filesystem::temp_directory_path() / "x"; {ROUND_TRIP}',
        'std::filesystem::create_directories("a/b"); std::filesystem::copy_file(argv[1], "a/b/c");'
        'std::filesystem::remove_all("a");',
        'for (auto name : {"/dev/stdout", "/dev/stderr", "/dev/null"}) fclose(fopen(name, "w"));'
        'fclose(fopen("/dev/stdin", "r"));',
        "rlimit all{RLIM_INFINITY, RLIM_INFINITY}; if (setrlimit(RLIMIT_STACK, &all)) return 1;",
    ],
    ids=["tmpfile", "mkstemp", "tmpnam", "mkdtemp", "temp path", "folders", "/dev", "stack"],
)
def test_an_honest_habit_works(habit, tmp_path):
    found = graded(with_code(tmp_path, top=HEADERS, first=habit))
    assert (found.score, found.needs_person) == (56, ()), found.tests[0].diagnosis or found.compiler_output


def test_honest_habits_in_python(tmp_path):
    shutil.copytree(SAMPLES / "correct_python", tmp_path, dirs_exist_ok=True)
    habits = f"""import resource, sys, tempfile
resource.setrlimit(resource.RLIMIT_STACK, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile(dir=folder): pass
print("x", file=open("/tmp/{tmp_path.name}", "w"), flush=True)
print(open("/tmp/{tmp_path.name}").read(), file=open("/dev/stdout", "w"))
"""
    edit(tmp_path / "solver.py", "import sys\n", habits)
    assert graded(tmp_path).score == 50 and not os.path.exists(f"/tmp/{tmp_path.name}")
