"""Self-contained HTML: a submission's page for its student and for staff, and the class report."""

import functools
import hashlib
import html
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.lab.config import Config
from grader.model.results import Results, Submission
from grader.model.sources import Sources
from grader.model.value import Value
from grader.report import FEEDBACK, REPORT, STAFF, charts, feedback, markup, problems
from grader.report.audience import for_student
from grader.report.listing import listing_of
from grader.report.overview import remarks
from grader.support.cache import Cache, key_of
from grader.support.text import count, printable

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
    environment.globals.update(feedback=feedback, problems=problems, markup=markup, count=count)
    environment.globals.update(listing_of=listing_of, remarks=remarks, page_name=page_name)
    environment.globals.update(REPORT=REPORT, FEEDBACK=FEEDBACK, STAFF=STAFF)
    environment.filters.update(prose=markup.prose)
    return environment


def page_name(student_id: str) -> str:
    safe = re.sub(r"[^\w.-]|^[.-]", "_", student_id).encode()[:120].decode(errors="ignore")
    return (
        f"{safe}.html"
        if safe == student_id
        else f"{safe}-{hashlib.sha256(student_id.encode()).hexdigest()[:8]}.html"
    )


def is_our_page(path: Path) -> bool:
    """Every version's pages have started with these two."""
    with path.open("rb") as file:
        start = file.read(4096)
    return b"default-src 'none'; style-src 'unsafe-inline'" in start and b"--good:" in start


def is_for_student(page: bytes, submission: Submission) -> bool:
    """Whether `page` is a student's copy, and shows this score."""
    score = feedback.out_of(submission.score, submission.max_score)
    return b"<title>Staff copy: " not in page and f'"score">{score}<'.encode() in page


def with_remark_on_score(page: bytes, remark: str) -> bytes:
    start, score, rest = page.partition(b'<span class="score">')
    return start + score + rest.replace(b"</span>", f"</span> {html.escape(remark)}".encode(), 1)


class SubmissionPage(Value, frozen=True):
    """Unless it is for `staff`, it is drawn from what a student may see, and from nothing else."""

    submission: Submission
    config: Config
    staff: bool = False

    def draw(self, sources: Sources | None, cache: Cache | None = None) -> bytes:
        """`sources` are those that were graded, if they can be had. `cache` keeps their colours."""
        return render(
            "feedback.html",
            submission=self._visible(),
            lab=self.config.name,
            staff=self.staff,
            sources=sources,
            cache=cache,
            stamp=self._stamp() if sources else "",
        )

    def is_drawn_in(self, page: bytes) -> bool:
        """Whether `page` is this one, complete with its sources and untouched."""
        return self._stamp().encode() in page[:1024] and _CHECKSUM in page and not was_edited(page)

    def _visible(self) -> Submission:
        return self.submission if self.staff else for_student(self.submission, self.config)

    def _stamp(self) -> str:
        # The submission's fingerprints stand for its sources.
        return key_of("page", self._visible(), self.config.name, self.staff)


def class_page(results: Results) -> bytes:
    scores = sorted(s.score for s in results.submissions if s.score is not None)
    return render("class.html", results=results, scores=scores, charts=charts)


def render(template: str, **values: object) -> bytes:
    page = printable(_templates().get_template(template).render(values)).encode()
    return page + _checksum(page)


def _checksum(page: bytes) -> bytes:
    return b"%s%s -->\n" % (_CHECKSUM, hashlib.sha256(page).hexdigest()[:16].encode())


def was_edited(page: bytes) -> bool:
    written, found, _ = page.partition(_CHECKSUM)
    return bool(found) and page != written + _checksum(written)
