"""The HTML pages, in Chromium."""

import shutil

import pytest

from tests.classroom.support import graded_samples
from tests.support import SAMPLES, grader, solution

sync_api = pytest.importorskip("playwright.sync_api")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    shutil.copytree(SAMPLES, folder / "class")
    solution(
        folder / "class" / f"{MARKUP} #1?",
        ("main.cpp", "Solution:", MARKUP),
        ("Maze.cpp", "int[layers];", f"int[layers]; new int; // {MARKUP}"),
    )
    solution(
        folder / "class/large_only", ("Maze.cpp", "cell = VISITED", "cell = width > 10 ? BLOCKED : VISITED")
    )
    shutil.copytree(
        graded_samples(tmp_path_factory.getbasetemp()) / "results/.state", folder / "results/.state"
    )
    grader("grade", "class", cwd=folder)
    return folder / "results"


@pytest.fixture
def page():
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        page, trouble = browser.new_page(), []
        page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda what: trouble.append(what))
        yield page
        browser.close()
    assert not trouble


def column(page, number):
    return [
        text.strip()
        for text in page.locator(f"#class tbody tr:visible td:nth-child({number})").all_inner_texts()
    ]


def test_the_class_report_ranks_sorts_searches_and_links(out, page):
    page.goto((out / "report.html").as_uri())
    assert page.locator("h2").first.inner_text() == "Needs manual review: 1"
    assert "correct_python" in page.locator("#waiting").inner_text()
    assert page.locator("#mistakes tr").first.inner_text().split() == ["memory", "leak", "2"]
    assert sum(map(int, page.locator("#scores .number").all_inner_texts())) == 12
    assert page.locator("#passes .number").all_inner_texts() == ["73%", "73%", "73%", "64%", "82%"]
    page.get_by_role("button", name="Score").click()
    ascending = list(map(int, column(page, 3)))
    assert ascending == sorted(ascending) and len(ascending) == 12
    page.get_by_role("button", name="Score").click()
    assert column(page, 3)[0] == "56"
    page.fill("#search", "DIRECTION")
    assert column(page, 1) == ["wrong_order"]
    page.fill("#search", "onerror")
    page.locator("#class a:visible").click()
    assert page.locator("h1").inner_text() == f"{MARKUP} #1?"
    assert page.locator("img").count() == 0 and page.inner_text("body").count(MARKUP) >= 3


def test_a_feedback_page_draws_both_paths_and_prints(out, page):
    page.goto((out / "feedback/wrong_order.html").as_uri())
    assert page.locator(".score").inner_text() == "16/56" and page.locator(".mistake").count() == 1
    expected, yours = page.locator("figure").first.locator(".grid").all_inner_texts()
    assert (expected.split()[0], yours.split()[0]) == ("RRI*", "D***")
    # A wrong cell is boxed, so that it shows without colour.
    assert page.locator("figure .w").first.evaluate("cell => getComputedStyle(cell).boxShadow") != "none"
    assert page.pdf().startswith(b"%PDF")
    others = {path.name for path in SAMPLES.iterdir()} - {"wrong_order"}
    assert not any(name in page.content() for name in others)


def test_a_large_maze_stays_small_and_fits_a_phone(out, page):
    path = out / "feedback/large_only.html"
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(path.as_uri())
    assert page.locator("figure").count() == 10 and path.stat().st_size < 120_000
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
