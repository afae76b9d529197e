"""The HTML pages, in Chromium."""

import shutil

import pytest

from tests.classroom.support import graded_samples
from tests.support import SAMPLES, grader, solution

sync_api = pytest.importorskip("playwright.sync_api")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
Axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe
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
    shutil.copytree(SAMPLES / "leak", folder / "class/Zoë Løke 16")
    shutil.copytree(
        graded_samples(tmp_path_factory.getbasetemp()) / "results/.state", folder / "results/.state"
    )
    grader("grade", "class", cwd=folder)
    return folder / "results"


@pytest.fixture(scope="module")
def browser():
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(), []
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda what: trouble.append(what))
    yield page
    page.close()
    assert not trouble


def column(page, number):
    return [
        text.strip()
        for text in page.locator(f"#class tbody tr:visible td:nth-child({number})").all_inner_texts()
    ]


def test_the_class_report_ranks_sorts_searches_and_links(out, page):
    page.goto((out / "report.html").as_uri())
    assert page.locator("h2").first.inner_text() == "Needs manual review: 1"
    commonest = page.locator("#mistakes button").first.inner_text().splitlines()
    assert commonest == ["memory leak", "3", "Memory that the program asked for is never given back."]
    assert sum(map(int, page.locator("#scores .number").all_inner_texts())) == 13
    assert page.locator("#passes .number").all_inner_texts() == ["75%", "75%", "75%", "67%", "83%"]
    page.locator("#class").get_by_role("button", name="Score").click()
    ascending = list(map(int, column(page, 3)))
    assert ascending == sorted(ascending) and len(ascending) == 13
    page.locator("#class").get_by_role("button", name="Score").click()
    assert column(page, 3)[0] == "56"
    for words, found in (
        ("DIRECTION", "wrong_order"),
        ("loke zoe", "Zoë Løke 16"),
        ("16", "Zoë Løke 16"),
        ("score:16", "wrong_order"),
        ("onerror", f"{MARKUP} #1?"),
    ):
        page.fill("#search", words)
        assert column(page, 1) == [found] and page.inner_text("#count") == "1 of 13"
    for link in (0, 1):
        page.locator("#class a:visible").nth(link).click()
        assert page.locator("h1").inner_text() == f"{MARKUP} #1?"
        assert page.locator("img").count() == 0 and page.inner_text("body").count(MARKUP) >= 3
        assert "`" not in page.inner_text("body")
        page.go_back()
        assert page.input_value("#search") == "onerror" and len(column(page, 1)) == 1


@pytest.mark.matrix
def test_a_click_on_a_chart_lists_its_students_also_after_back_and_in_print(out, page):
    page.goto((out / "report.html").as_uri())
    page.locator("#scores button").first.click()
    assert column(page, 1) == ["correct_header_only", "correct_split"]
    page.locator("#passes button").last.click()
    assert column(page, 1) == ["endless_recursion", "misses_unsolvable"]
    page.get_by_role("button", name="out of bounds").click()
    page.locator("#class a:visible").first.click()
    page.go_back()
    page.emulate_media(media="print")
    assert column(page, 1) == ["out_of_bounds"] and page.inner_text("#listed") == "Mistake: out of bounds"
    page.emulate_media(media="screen")
    page.click("#clear")
    assert page.inner_text("#listed") == "Everyone" and page.inner_text("#count") == "13 of 13"


@pytest.mark.matrix
def test_a_reviewer_reaches_the_code_and_its_evidence(out, page):
    page.goto((out / "report.html").as_uri())
    page.locator("#waiting a").click()
    assert "dynamic_array" in page.inner_text("#questions") and "import sys" in page.inner_text("#code")
    page.goto((out / "for-staff/correct_split.html").as_uri())
    page.locator("#evidence a").first.click()
    assert "code review: dynamic_array" in page.inner_text(":target")
    page.get_by_role("link", name="The student's page").click()
    assert page.locator(".source b").count() == 0


def test_a_feedback_page_draws_both_paths_marks_the_source_and_prints(out, page):
    page.goto((out / "feedback/wrong_order.html").as_uri())
    assert page.locator(".score").inner_text() == "16/56" and page.locator(".mistake").count() == 1
    expected, yours = map(str.split, page.locator("figure").first.locator(".grid").all_inner_texts())
    assert ("".join(expected[:10]), "".join(yours[:10])) == ("Expected12341RRI*", "Yours12341D***")
    assert all(figure.locator(".w").count() for figure in page.locator("figure").all())
    assert page.pdf().startswith(b"%PDF")
    others = {path.name for path in SAMPLES.iterdir()} - {"wrong_order"}
    assert not any(name in page.content() for name in others)
    # High contrast takes colours and shadows away, and a wrong cell must still be boxed.
    page.emulate_media(forced_colors="active")
    assert page.locator("figure .w").first.evaluate("cell => getComputedStyle(cell).outlineStyle") == "solid"
    page.goto((out / "feedback/leak.html").as_uri())
    page.locator(".finding a").first.click()
    assert "new int**[height];" in page.inner_text(":target") and "memory leak" in page.inner_text(":target")


def test_a_large_maze_stays_small_and_everything_fits_a_phone(out, page):
    page.set_viewport_size({"width": 390, "height": 700})
    for name in ("report.html", "for-staff/vector.html", "feedback/large_only.html"):
        page.goto((out / name).as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    edges = page.locator(".grid").evaluate_all("grids => grids.map(g => g.getBoundingClientRect().right)")
    assert len(edges) >= 10 and max(edges) <= 390 and (out / name).stat().st_size < 120_000


@pytest.mark.matrix
@pytest.mark.parametrize("width", [390, 1100])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(out, page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 700})
    for name in ("report", "for-staff/vector", "feedback/wrong_order", "feedback/does_not_compile"):
        page.goto((out / f"{name}.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (scheme == "light")
