"""Comments and literals are told from code as a compiler tells them."""

import pytest

from grader.support.cpp import bare_code, blank, without_comments


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a/* x\ny */b // c", "a b  "),
        ("a // c \\\nstill\nb", "a  \nb"),
        ("a // c \\ \nstill\nb", "a  \nb"),
        ("a/\\\n* x *\\\n/b/\\\n/ c", "a b "),
        ("ma\\\nin", "main"),
        ('f("// \\" /*", x)', 'f("", x)'),
        ('f("a\\\\", x) // "', 'f("", x)  '),
        ("f('\"', x, '\\'') // c", 'f("", x, "")  '),
        ("1'000 + 0xF'F /* ' */ + u8'a'", "1'000 + 0xF'F   + u8\"\""),
        ('R"x(a )" // \n b)x" + c', '"" + c'),
        ('PRIxPTR"(" + c', 'PRIxPTR"" + c'),
        ('#include <a//b>\n#include "c\\"\nd', '#include <a//b>\n#include "c\\"\nd'),
        ("#error don't /*\nb", '#error don""\nb'),
        ("a /*/ b", "a  "),
    ],
)
def test_what_is_code(text, code):
    assert without_comments(text, literals=True) == code


def test_blanking_moves_nothing():
    text = 'a /* b\nc */ "d" // e\nf'
    assert blank(text) == 'a     \n     "d"     \nf'
    assert blank(text, literals=True) == "a     \n" + " " * 13 + "\nf"
    assert blank(text, keep_lines=False) == 'a           "d"     \nf'


def test_a_raw_string_is_kept_as_written():
    assert bare_code('  s = R"(a // b\\\nc)"; // d\n\n') == 's = R"(a // b\\\nc)";'


@pytest.mark.parametrize("piece", ["1.", "1'", "/\\\n", "\\ ", "\\\n", "/*\\\n", '"\\\\\n', "#  ", 'R"a'])
def test_long_repeats_take_no_time(piece):
    assert len(blank(piece * 50_000)) == len(piece) * 50_000
