"""What the stages may ask about a lab that has only inputs and answers."""

from pathlib import Path

from grader.kinds.lines.comparison import extra_text
from grader.kinds.lines.made_from import MADE_FROM, MadeFrom
from grader.kinds.lines.reference import make_keys, reference_digest
from grader.lab.answer_keys import Key
from grader.lab.config import RowConfig
from grader.lab.kind import Kind, Lab
from grader.model.runs import Case
from grader.support.text import decode


class LinesKind(Kind):
    takes_reference = can_ignore_case = True
    starter = Path(__file__).with_name("starter")
    _origin: tuple[MadeFrom, str | None] | None = None  # read for the first row: each lab has its own Kind

    make_keys = staticmethod(make_keys)
    extra_text = staticmethod(extra_text)

    def case(self, lab: Lab, row: RowConfig, fixture: str, key: Key) -> Case | None:
        if lab.has_written_keys:
            return super().case(lab, row, fixture, key)
        made_from, reference = self._read_origin(lab)
        expected = made_from.exact_answer(row, key) if lab.comparison == "exact" else key.text
        if expected is None or not made_from.fit(row, fixture, key, reference):
            return None
        return Case(row.input, fixture, expected)

    def records_of_keys(self, lab: Lab) -> dict[Path, bytes]:
        if lab.has_written_keys:
            return {}
        return {Path("expected", MADE_FROM): self._read_origin(lab)[0].only(lab.config.rows).text.encode()}

    def _read_origin(self, lab: Lab) -> tuple[MadeFrom, str | None]:
        if self._origin is None:
            self._origin = MadeFrom.read(lab.folder / "expected" / MADE_FROM), reference_digest(lab)
        return self._origin

    def as_text(self, output: str) -> str:
        return decode(output.encode(errors="surrogateescape")) or output
