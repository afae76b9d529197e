"""Two spellings of one program give the same steps, and no input makes them costly."""

import time

import pytest

from grader.classroom.similarity.features import Given, steps_of
from grader.model.sources import Sources
from grader.support.errors import UnreadableError


def cpp(text, **headers):
    files = {"main.cpp": text, **{f"{name}.h": header for name, header in headers.items()}}
    return steps_of(Sources("c++", files, ("main.cpp",)))


def python(text):
    return steps_of(Sources("python", {"solver.py": text}, ("solver.py",)))


def outline(steps):
    return [(step.term, step.parent) for step in steps]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("for (int i = 0; i < n; i++) g(i);", "{ long i = 0; while (n > i) { g(i); i += 1; } }"),
        (
            "switch (c) { case A: g(); break; case B: { h(); break; } default: k(); }",
            "if (c == A) { g(); } else if (c == B) h(); else k();",
        ),
        ("cout << a << b << endl;", "std::cout << (a); std::cout << b << '\\n';"),
        ("g(this->x, (int)y, static_cast<int>(z));", "g(x, y, z);"),
        ("if (a < 0 || g(b)) h();", "if (g(b) or 0 > a) h();"),
        ("g(n);", "int u = n, v; v = u * 2; if (v > 3) u++; if (false) h(); g(n); // h();"),
        ("g(n);", "\n#if 0\nh();\n#elif defined(NO) || 1 > 2\nk();\n#else\ng(n);\n#endif\n"),
        ("g(n);", "\n#define ON 1\n#if !ON\nh();\n#endif\n#ifdef _MSC_VER\nk();\n#endif\ng(n);"),
        ("g(h(h(a, 1), b));", "\n#define H(x, y) \\\n h(x, y)\n#define G(x) g ## x\nG()(H(H(a,\n 1), b));"),
        ("g(a, b);", "\n#define CALL(f, ...) do { f(__VA_ARGS__); } while (0)\nCALL(g, a, b);"),
    ],
)
def test_spellings_of_cpp(one, other):
    assert outline(cpp(f"void f() {{ {one} }}")) == outline(cpp(f"void f() {{ {other} }}")) != []


def test_a_method_is_the_same_within_its_class_and_in_another_file():
    within = cpp("class A { int f(int x) const { return x + 1; } };")
    apart = cpp(
        '#include "a.h"\nint A::f(int x) { GIVE x + 1; }', a="#define GIVE return\nclass A { int f(int); };"
    )
    assert outline(within) == outline(apart)


def test_what_differs_in_meaning_stays_different():
    bodies = ("while (a) if (b) break;", "while (a) if (b) continue;", "g(a < b);", "g(a <= b);", "g(a[b]);")
    assert len({tuple(outline(cpp(f"void f() {{ {body} }}"))) for body in bodies}) == len(bodies)


def test_lines_are_the_students_own():
    steps = cpp("#define G(x) g(x)\n/* a\n b */\nvoid f() {\n G(\n1);\n\n h(2,\n 3);\n}")
    assert [step.lines for step in steps] == [(4, 4), (5, 5), (8, 9)]
    assert {step.block for step in steps} == {("main.cpp", 4, 10)}


def test_spellings_of_python():
    one = "def f(a):\n    if a: return g(a, 'x')\n    elif b:\n        a += 1\n    h(a)\n"
    other = (
        'import os\ndef f(a):\n\t"""Says: (\n"""\n\tif a:  # why\n\t\treturn g(a,\n "y")\n'
        "\tif False:\n\t\tk()\n\tunused = 3\n\tif b: a = a + 1\n\th(a)"
    )
    assert outline(python(one)) == outline(python(other))
    assert len(python(one)) == 6


def test_an_unclosed_bracket_spoils_only_its_own_python_function():
    assert [step.lines[0] for step in python("def f():\n    g(1\ndef h():\n    return 2\n")] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "text",
    [
        "#define A0 g();\n"
        + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(22))
        + "void f() { A22 }",
        "#define A B B\n#define B A A\n#define F(x) x\nvoid f() { A; " + "F(" * 3000,
        "void f() " + "{ if (a) " * 3000 + "g(" + "(-" * 3000 + "1" + ")" * 3001 + ";" + "}" * 3000,
        "void f() { if (" + "a || " * 8000 + "b) {" + "g();" * 8000 + "} }",
        '#include "main.cpp"\n#endif\n#else\n#if ((\n#define\n"\n/*',
    ],
    ids=["doubling macros", "endless macros", "deep", "wide", "broken directives"],
)
@pytest.mark.matrix
def test_odd_code_is_read_quickly(text):
    start = time.process_time()
    Given({}).features_beyond(cpp(text))
    assert time.process_time() - start < 5


def test_only_live_code_counts_towards_the_limit():
    code = "void f() { g(); }\n"
    assert outline(cpp(f"/* {'x' * 400_000} */\n#if 0\n{'x' * 400_000}\n#endif\n{code}")) == outline(
        cpp(code)
    )
    for read in (cpp, python):
        with pytest.raises(UnreadableError, match="300,000 characters"):
            read("x" * 400_000)
