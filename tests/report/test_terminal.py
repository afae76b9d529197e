"""A submission in a terminal."""

import io

from msgspec.structs import replace

from grader.model import results
from grader.model.results import Diagnosis, Difference, Mistake, Panel
from grader.report.pages import class_page, feedback_page
from grader.report.terminal import new_console, show
from tests.support import ROOT

RELEASED = results.load(ROOT / "tests/release/maze/results/results.json")


def shown(submission):
    screen = io.StringIO()
    show(new_console(file=screen), submission, "Lab")
    return screen.getvalue()


def test_results_of_the_release_are_still_drawn():
    assert b"ann" in class_page(RELEASED)
    for submission in RELEASED.submissions:
        assert submission.id in shown(submission) and b"Test" in feedback_page(submission, "Lab")


def test_the_panels_say_what_to_draw():
    panels = (Panel("Aside", ("q",), ("q",), context=True), Panel("Board", ("#a",), ("#b",), solid="#"))
    ann = RELEASED.submissions[0]
    diagnosis, difference = Diagnosis.of(Mistake("other", "Wrong.")), Difference("Here.", panels=panels)
    ann = replace(ann, tests=(replace(ann.tests[0], diagnosis=diagnosis, difference=difference),))
    assert "#>b" in shown(ann) and " q" not in shown(ann)
    assert b'<i class="x">#</i><i class="v w">b</i>' in feedback_page(ann, "Lab")
