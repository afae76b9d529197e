"""The page of `grader similar`, in Chromium."""

import pytest

from bench import copies
from grader.report.similar import Comparison, Excerpt, Pair, Passage, similar_page, with_code
from tests.downloads import write_folder
from tests.report import test_pages
from tests.report.test_pages import MARKUP, Axe
from tests.support import ROOT, grader

browser, page, pytestmark = test_pages.browser, test_pages.page, test_pages.pytestmark


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("similar")
    original, other = (copies.read(ROOT / "tests/corpus/styles" / name) for name in ("classic", "own_stack"))
    edited = original["Maze.cpp"].replace("maze_[", "cells[").replace("height_", "rows")
    edited = edited.replace("= LEFT;", f'= LEFT; // {MARKUP}\n\tlog(1, "mine");')
    for name, files in (("ann", original), (MARKUP, original | {"Maze.cpp": edited}), ("cy", other)):
        write_folder(folder / "class" / name, files)
    assert grader("similar", "class", cwd=folder).returncode == 0
    return (folder / "similar.html").as_uri()


def test_the_closest_pair_opens_to_its_matching_code(address, page):
    page.goto(address)
    pair = page.locator("#closest li").first
    assert f"{MARKUP} and ann" in pair.inner_text()
    pair.locator("summary").click()
    search = pair.locator(".passage", has_text="= LEFT")
    left, right = search.locator("figure").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert left.locator('mark[data-line="34"]').inner_text().strip() == f"cells[h][w][l] = LEFT; // {MARKUP}"
    assert right.locator('mark[data-line="34"]').inner_text().strip() == "maze_[h][w][l] = LEFT;"
    assert left.locator('span[data-line="35"]').inner_text().strip() == 'log(1, "mine");'


@pytest.mark.matrix
@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 390)])
def test_it_fits_the_screen_and_axe_finds_nothing(address, page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 700})
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


@pytest.mark.matrix
def test_its_size_is_bounded():
    pairs = [Pair(f"a{number}", f"b{number}", 0.5) for number in range(30_000)]
    long = Excerpt("main.cpp", "c++", 1, f"{'f(1); ' * 100}\n" * 1000, frozenset(range(1000)))
    found = Comparison(
        lab="Lab",
        current=3000,
        earlier=0,
        typical=0.5,
        pairs=pairs,
        passages={pair: [Passage(long, long)] * 12 for pair in with_code(pairs)},
        names={name: "" for pair in pairs for name in (pair.a, pair.b)},
        teams=[],
        problems={},
    )
    html = similar_page(found)
    assert 1_000_000 < len(html) < 4_000_000 and b"the closest 500 of 30,000 pairs" in html
