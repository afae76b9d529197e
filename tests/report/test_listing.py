"""The source on a page."""

import html
import re

import pytest
from msgspec.structs import replace

from grader.model.sources import Sources
from grader.report.colours import coloured
from grader.report.pages import SubmissionPage
from tests.report.support import CONFIG, SUSPECT, failing


@pytest.mark.parametrize("language", ["c++", "python"])
def test_colours_change_no_character_and_no_line(language):
    text = "\n\n/* a\n<b> */ int x = \"\\\n&\";\f\n#if 0\n@\n#endif\n\t'''R\"(\n\ufeff\n"
    lines = coloured(text, language)
    assert [html.unescape(re.sub("</?i.*?>", "", line)) for line in lines] == text.split("\n")
    assert "<b>" not in "".join(lines) and '<i class="s">' in "".join(lines)


def test_huge_sources_are_cut_down_to_keep_their_marked_lines():
    files = {f"part{number}.h": "int x;\n" * 100 for number in range(500)}
    files["Maze.cpp"] = f"// {'long' * 100_000}\n" + "f();\n" * 99_998 + "culprit();\n" + "g();\n" * 99
    found = failing(suspects=(replace(SUSPECT, line=100_000),))
    page = SubmissionPage(found, CONFIG).draw(Sources("c++", files, ("Maze.cpp",))).decode()
    assert 'id="f1-100000" class="wrong">culprit();' in page and 'href="#f1-100000"' in page
    assert len(page) < 150_000 and "are shown" in page and "471 more files" in page
