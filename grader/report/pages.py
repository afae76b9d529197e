"""Self-contained HTML: a feedback page for each submission, and the class report."""

import functools
import hashlib
import math
import re
from collections import Counter
from itertools import zip_longest
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from grader.model.results import Panel, Results, Submission
from grader.report import feedback
from grader.report.overview import remarks
from grader.support.text import printable

_BINS = 8
_CHECKSUM = b"<!-- checksum "


@functools.cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(feedback=feedback, draw=_draw, page_name=page_name, remarks=remarks)
    return environment


def page_name(student_id: str) -> str:
    safe = re.sub(r"[^\w.-]|^[.-]", "_", student_id).encode()[:120].decode(errors="ignore")
    return (
        f"{safe}.html"
        if safe == student_id
        else f"{safe}-{hashlib.sha256(student_id.encode()).hexdigest()[:8]}.html"
    )


def is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4096)
    return b"default-src 'none'; style-src 'unsafe-inline'" in start and b"--good:" in start


def feedback_page(submission: Submission, lab_name: str) -> bytes:
    return _render("feedback.html", submission=submission, lab=lab_name)


def class_page(results: Results) -> bytes:
    submissions = results.submissions
    scores = sorted(s.score for s in submissions if s.score is not None)
    ran = [s for s in submissions if s.status == "graded"]
    passes = [
        (row, sum(s.tests[index].verdict == "pass" for s in ran))
        for index, row in enumerate(submissions[0].tests)
    ]
    return _render(
        "class.html",
        results=results,
        scores=scores,
        bins=_bins(scores, submissions[0].max_score),
        ran=len(ran),
        passes=passes,
        mistakes=Counter(fault for s in submissions for fault in feedback.faults(s)).most_common(),
    )


def _render(template: str, **values: object) -> bytes:
    page = printable(_templates().get_template(template).render(values)).encode()
    return page + _checksum(page)


def _checksum(page: bytes) -> bytes:
    return b"%s%s -->\n" % (_CHECKSUM, hashlib.sha256(page).hexdigest()[:16].encode())


def was_edited(page: bytes) -> bool:
    written, found, _ = page.partition(_CHECKSUM)
    return bool(found) and page != written + _checksum(written)


def _bins(scores: list[float], most: float) -> list[tuple[str, int]]:
    """Full marks get a bar of their own."""
    width = max(1, math.ceil(most / _BINS))
    width = width if width <= 5 else 10 * math.ceil(width / 10)
    counts = Counter(int(score // width) for score in scores if score < most)
    starts = range(0, math.ceil(most), width)
    bars = [(f"{start} to under {min(start + width, most):g}", counts[start // width]) for start in starts]
    return [(f"{most:g} (full marks)", sum(score >= most for score in scores)), *reversed(bars)]


@functools.cache
def _cell(mark: str, style: str, wrong: bool) -> str:
    return f'<i class="{style}{" w" * wrong}">{escape(mark)}</i>'


def _draw(panel: Panel, side: str) -> Markup:
    """One side of a grid. Done here because a template loop over thousands of cells is slow."""
    own, other = (panel.expected, panel.actual) if side == "expected" else (panel.actual, panel.expected)
    classes = (("x", panel.solid), ("o", panel.faint), ("p", panel.highlighted))
    styles = {mark: style for style, marks in classes for mark in marks}
    rows = (
        "".join(_cell(a, styles.get(a, "v"), a != b) for a, b in zip_longest(row, twin[: len(row)]))
        for row, twin in zip_longest(own, other[: len(own)], fillvalue="")
    )
    return Markup("<br>".join(rows))
