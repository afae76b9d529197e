"""A fixed size never earns `dynamic_array` by travelling together with sizes from the input."""

import pytest

from tests.analysis.support import edited, verdict

# THIRD becomes `layers`, or a fixed size.
TOGETHER = {
    "list": "int s[] = {height, width, THIRD}; Maze maze(s[0], s[1], s[2]);",
    "one_element_used": "int s[] = {height, width, THIRD}; Maze maze(height, width, s[2]);",
    "assigned": "int s[2] = {0, 0}; s[0] = width; s[1] = THIRD; Maze maze(height, s[0], s[1]);",
    "partly_read": "int s[2] = {0, THIRD}; in >> s[0]; Maze maze(height, s[0], s[1]);",
    "by_a_reference": "int s[2] = {width}; int& last = s[1]; last = THIRD; Maze maze(height, s[0], s[1]);",
    "on_the_heap": "int* s = new int[3]{height, width, THIRD}; Maze maze(s[0], s[1], s[2]);",
    "by_a_pointer": "int s[2]; int* p = s; *p++ = width; *p = THIRD; Maze maze(height, s[0], s[1]);",
    "unpacked": "int s[] = {height, width, THIRD}; auto [a, b, c] = s; Maze maze(a, b, c);",
    "made_tuple": "auto [a, b, c] = std::make_tuple(height, width, THIRD); Maze maze(a, b, c);",
    "pair": "std::pair<int, int> p(width, THIRD); Maze maze(height, width, p.second);",
    "members": "std::pair<int,int> p; p.first = width; p.second = THIRD; Maze maze(height, width, p.second);",
    "two_objects": "struct Size { int n; }; Size a{width}, b{THIRD}; Maze maze(height, width, b.n);",
    "reused_variable": "int n = width; int b = n; n = THIRD; Maze maze(height, b, n);",
}
ALL_FROM_THE_INPUT = {
    "read_in_a_loop": "int s[3] = {0, 0, -1}; for (int& n : s) in >> n; Maze maze(s[0], s[1], s[2]);",
    "in_a_vector": "std::vector<int> s(3); in >> s[0] >> s[1] >> s[2]; Maze maze(s[0], s[1], s[2]);",
    "allocated": "int* s = new int[3]; in >> s[0] >> s[1] >> s[2]; Maze maze(s[0], s[1], s[2]);",
    "padded": "int s[] = {height + 2, width, layers}; s[1] += 2; Maze maze(s[0], s[1], s[2]);",
    "overwritten": "int a = 9, b = 9, c = 9; in >> a >> b >> c; Maze maze(a, b, c);",
    "at_least": "int least = 4; Maze maze(std::max({height, least}), std::max({width, least}), layers);",
    "placeholder": "Maze maze(5, 5, 5); maze = Maze(height, width, layers);",
}
NESTED = """template <class T> struct Row {
    T* items = nullptr;
    Row(int count = 0) { grow(count); }
    void grow(int count) { items = new T[count]; }
    T& operator[](int at) const { return items[at]; }
};
class Maze """


def state(*edits):
    return verdict(*edited(*edits))[0]["dynamic_array"]


def state_with(statements):
    constants = "enum { MOST = 100 }; const int most = 10 * 10;"
    return state(("main.cpp", "Maze maze(height, width, layers);", constants + statements))


@pytest.mark.parametrize("form", TOGETHER)
def test_a_fixed_size_among_the_others_goes_to_manual_review(form):
    assert state_with(TOGETHER[form].replace("THIRD", "layers")) == "earned"
    assert state_with(TOGETHER[form].replace("THIRD", "100")) == "needs_person"


@pytest.mark.parametrize("name", ["MOST", "most"])
def test_the_fixed_size_may_have_a_name(name):
    assert state_with(TOGETHER["list"].replace("THIRD", name)) == "needs_person"


@pytest.mark.parametrize("form", ALL_FROM_THE_INPUT)
def test_other_numbers_on_the_way_do_no_harm(form):
    assert state_with(ALL_FROM_THE_INPUT[form]) == "earned"


@pytest.mark.parametrize("fixed", ["", "height", "width", "layers"])
def test_one_allocation_for_all_levels_needs_input_for_each(fixed):
    height, width, layers = ("100" if size == fixed else size for size in ("height", "width", "layers"))
    assert state(
        ("Maze.h", "class Maze ", NESTED),
        ("Maze.h", "int*** cells", "Row<Row<Row<int>>> cells"),
        ("Maze.cpp", "cells = new int**[height]", f"cells.grow({height})"),
        ("Maze.cpp", "cells[row] = new int*[width]", f"cells[row].grow({width})"),
        ("Maze.cpp", "cells[row][col] = new int[layers]", f"cells[row][col].grow({layers})"),
        ("main.cpp", "in >> height >> width >> layers;", "in >> height >> width >> layers >> std::ws;"),
    ) == ("needs_person" if fixed else "earned")
