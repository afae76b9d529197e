"""A student's source as a page shows it: coloured, with lines marked, and cut down if it is huge."""

from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup

from grader.model.results import Submission
from grader.model.sources import Sources
from grader.model.value import Value
from grader.report import feedback
from grader.support.cache import Cache, key_of

_MAX_FILES, _MAX_LINES, _MAX_CHARACTERS, _MAX_WIDTH = 30, 2000, 64_000, 240
_MAX_MARKS, _AROUND = 40, 8  # marked lines and their neighbours are shown even past those limits


class Mark(Value, frozen=True):
    label: str
    wrong: bool  # as against evidence for a reviewer, or advice


class File(Value, frozen=True):
    name: str
    length: int
    lines: dict[int, Markup]  # those that are shown, by number
    marks: dict[int, list[Mark]]


class Listing(Value, frozen=True):
    files: list[File]
    left_out: int = 0

    def anchor(self, file: str, line: int) -> str:
        """The id of a marked line, or nothing if it is not shown."""
        shown = (
            i for i, f in enumerate(self.files, 1) if f.name == file and line in f.marks and line in f.lines
        )
        return next((f"f{index}-{line}" for index in shown), "")


def listing_of(submission: Submission, sources: Sources | None, staff: bool, cache: Cache | None) -> Listing:
    """Files with marked lines come first. The lab's own files are shown only if they have some."""
    if sources is None:
        return Listing([])
    marks: dict[str, dict[int, list[Mark]]] = {}
    for file, line, mark in list(dict.fromkeys(_marks(submission, staff)))[:_MAX_MARKS]:
        marks.setdefault(file, {}).setdefault(line, []).append(mark)
    others = sorted(sources.files.keys() - marks.keys() - {*sources.supplied})
    names = [*(name for name in marks if name in sources.files), *others]
    files, lines_left, characters_left = [], _MAX_LINES, _MAX_CHARACTERS
    for name in names[:_MAX_FILES]:
        lines, marked, shown = sources.files[name].rstrip().split("\n"), marks.get(name, {}), set()
        for number, line_text in enumerate(lines, 1):
            if min(lines_left, characters_left) <= 0:
                break
            shown.add(number)
            lines_left, characters_left = lines_left - 1, characters_left - min(len(line_text), _MAX_WIDTH)
        shown |= {n for at in marked for n in range(max(1, at - _AROUND), min(len(lines), at + _AROUND) + 1)}
        html: dict[int, Markup] = {}
        for _, run in groupby(enumerate(sorted(shown)), lambda pair: pair[1] - pair[0]):
            numbers = [number for _, number in run]
            text = "\n".join(_cut(lines[number - 1]) for number in numbers)
            html.update(zip(numbers, map(Markup, _coloured(text, sources.language, cache)), strict=True))
        files.append(File(name, len(lines), html, marked))
    return Listing(files, len(names) - len(files))


def _marks(submission: Submission, staff: bool) -> Iterator[tuple[str, int, Mark]]:
    for suspect in submission.suspects:
        yield suspect.file, suspect.line, Mark("look here", True)
    for row in submission.tests:
        for mistake in row.diagnosis.mistakes if row.diagnosis else ():
            if mistake.place:
                yield mistake.place.file, mistake.place.line, Mark(mistake.kind.replace("_", " "), True)
    for finding in submission.findings:
        yield finding.file, finding.line, Mark(feedback.FINDINGS[finding.kind], True)
    for item in submission.review:
        if staff or (item.state != "earned" and not item.adjusted):
            mark = Mark(f"code review: {item.id}", item.state == "missed" and not item.adjusted)
            yield from ((place.file, place.line, mark) for place in item.evidence)
    for advice in submission.advice:
        if advice.place:
            yield advice.place.file, advice.place.line, Mark("advice", False)


def _cut(line: str) -> str:
    return line if len(line) <= _MAX_WIDTH else f"{line[:_MAX_WIDTH]} …"


def _coloured(text: str, language: str, cache: Cache | None) -> list[str]:
    key = key_of("coloured", text, language)
    if cache and (lines := cache.get(key, list[str])):
        return lines
    from grader.report.colours import coloured  # Pygments is slow to load

    lines = coloured(text, language)
    if cache:
        cache.put(key, lines)
    return lines
