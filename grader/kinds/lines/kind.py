"""What the stages may ask about a lab that has a reference program."""

from grader.kinds.lines.comparison import extra_text
from grader.kinds.lines.made_from import MADE_FROM, MadeFrom
from grader.kinds.lines.reference import make_keys, reference_digest
from grader.lab.answer_keys import Key
from grader.lab.config import RowConfig
from grader.lab.kind import Kind, Lab
from grader.model.runs import Case
from grader.support.text import decode


class LinesKind(Kind):
    needs_reference = True

    make_keys = staticmethod(make_keys)
    extra_text = staticmethod(extra_text)

    def case(self, lab: Lab, row: RowConfig, fixture: str, key: Key) -> Case | None:
        made_from = MadeFrom.read(lab.folder / "expected" / MADE_FROM)
        expected = made_from.exact_answer(row, key) if lab.comparison == "exact" else key.text
        if expected is None or not made_from.fit(row, fixture, key, reference_digest(lab)):
            return None
        return Case(row.input, fixture, expected)

    def as_text(self, output: str) -> str:
        return decode(output.encode(errors="surrogateescape")) or output
