"""The search for a small edit that mends a program. Only an ordinary build's word counts as proof."""

import functools
import math
from collections.abc import Callable

from msgspec.structs import replace

from grader.compiler.driver import BuildError
from grader.judge.rows import passes
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.locate.edits import small_edits
from grader.locate.edits.code import Code
from grader.locate.edits.edit import Edit, applied
from grader.locate.ranking import MOST, TESTS_PASS
from grader.locate.screening import Repair, Screening
from grader.locate.switches import Switches
from grader.locate.wording import suspect_of
from grader.model.results import MEMORY_FAULTS, Assessment, Place, Suspect
from grader.model.sources import Sources
from grader.run.compiled import Compiled
from grader.sandbox.threads import parallel_map
from grader.sandbox.trials import Trials
from grader.sandbox.workspace import workspace

_MAX_CODE, _MAX_INPUT = 40_000, 20_000  # characters
_MAX_UNSWITCHED = 2
_FIRST_BUILD, _NEAR = 800, 3  # edits, and lines


class Search:
    """`assess` grades other sources in full. Raises GraderError if the machine fails."""

    def __init__(
        self,
        sources: Sources,
        found: Assessment,
        lab: Lab,
        options: Options,
        assess: Callable[[Sources], Assessment],
    ) -> None:
        self._sources, self._found, self._lab, self._assess = sources, found, lab, assess
        self._options = replace(options, instrumented=False)
        # A bonus that the student left out would stand in the way of every cure.
        failed = {row.id for row in found.tests if row.verdict != "pass"}
        skipped = {row.id for row in lab.config.rows if row.bonus} & failed
        wanted = [case for row, case in zip(lab.config.rows, lab.cases, strict=True) if row.id not in skipped]
        self._cases = [*lab.kind.new_cases(), *sorted(wanted, key=lambda case: len(case.input))]
        self._fails, self._tests = (
            failed > skipped,
            "open " * bool(lab.withheld) + "required " * bool(skipped),
        )
        self._passes = functools.partial(passes, lab)

    def suspects(self) -> list[Suspect]:
        with workspace() as space:
            try:
                cures, helps = self._screen(Compiled(self._sources, self._lab, space, self._options))
            except (BuildError, RecursionError):  # code that the edits do not fit
                return []
        for repairs in (*cures, helps):
            tried = self._one_for_each_line(repairs)
            effect_of = self._removes if repairs is helps or not self._fails else self._cures
            effects = parallel_map(effect_of, tried, self._options.threads)
            if proven := [pair for pair in zip(tried, effects, strict=True) if pair[1]]:
                return [
                    suspect_of(self._code, e, len(repair), effect, is_first=not rank)
                    for rank, (repair, effect) in enumerate(proven)
                    for e in repair
                ]
        return []

    def _screen(self, program: Compiled) -> tuple[list[list[Repair]], list[Repair]]:
        """Groups of repairs that may cure the program, to be tried in turn; and one that may help."""
        if not program.binary or sum(len(line.text) for line in program.binary.lines) > _MAX_CODE:
            return [], []
        self._code = Code(self._sources, program.binary)
        edits = small_edits(self._code, [case.expected for case in self._cases])
        cases = [case for case in self._cases if len(case.input) < _MAX_INPUT]
        screening = Screening(cases, self._passes, self._options.threads)

        def built(some: list[Edit]) -> tuple[Switches, Trials]:
            switches = Switches(self._code, some, program.library)
            return switches, program.trials(
                switches.library, len(switches.sites), [case.input for case in cases]
            )

        # A small build of the likeliest edits cures most programs, in half the time.
        likeliest = sorted(
            edits, key=lambda edit: (self._distance(edit) > _NEAR and edit.rarity > 1, edit.rarity)
        )
        cures, helps = screening.cures(*built(likeliest[:_FIRST_BUILD])), list[Repair]()
        if not cures:
            cures, helps = screening.cures_and_helps(*built(edits))
        untried: list[Repair] = [(edit,) for edit in edits if not edit.variants]
        untried = untried[:_MAX_UNSWITCHED]
        # A help may yet pass every test in an ordinary build, which is news only if a test fails.
        may_cure = helps[:1] if self._fails else []
        return [untried, cures, may_cure] if helps else [cures, untried], helps[:1]

    def _one_for_each_line(self, repairs: list[Repair]) -> list[Repair]:
        """The likeliest. A line that other evidence points at goes before its equals."""
        by_line: dict[Place, Repair] = {}
        for repair in sorted(repairs, key=lambda r: r[-1].rarity - 1.5 * (self._distance(r[-1]) == 0)):
            by_line.setdefault(self._code.place(repair[-1].at)[0], repair)
        return list(by_line.values())[: 1 if repairs and len(repairs[0]) > 1 else MOST]

    def _distance(self, edit: Edit) -> float:
        """In lines, to the nearest line that other evidence points at."""
        file, line = self._code.line_of(edit.at)
        return min((abs(s.line - line) for s in self._found.suspects if s.file == file), default=math.inf)

    def _edited(self, repair: Repair) -> Sources:
        changes = [change for edit in repair for change in edit.changes]
        return replace(self._sources, files=applied(self._code, changes))

    def _cures(self, repair: Repair) -> str:
        """Like `_removes`, it says what the repair achieves, and is empty if that is nothing."""
        with workspace() as space:
            try:
                program = Compiled(self._edited(repair), self._lab, space, self._options)
            except BuildError:
                return ""
            runs = parallel_map(lambda case: program.run(case.input), self._cases, self._options.threads)
        right = all(map(self._passes, self._cases, runs))
        return f"all {self._tests}{TESTS_PASS}" if right else ""

    def _removes(self, repair: Repair) -> str:
        return _removed(self._found, self._assess(self._edited(repair)))


def _removed(before: Assessment, after: Assessment) -> str:
    """One of several mistakes, if it is gone and nothing has become worse."""

    def faults(found: Assessment) -> set[str]:
        mistakes = {m.summary for row in found.tests if row.diagnosis for m in row.diagnosis.mistakes}
        return mistakes | {finding.kind for finding in found.findings}

    rows = list(zip(before.tests, after.tests, strict=False))
    gone, left = faults(before) - faults(after), faults(after)
    if after.status != "graded" or not gone or left - faults(before):
        return ""
    # A crash or a missing output hides mistakes, so that one may only seem to be gone.
    if any(
        new.verdict not in ("pass", "wrong_output") or old.verdict == "pass" != new.verdict
        for old, new in rows
    ):
        return ""
    if gone <= MEMORY_FAULTS and all(old.difference == new.difference for old, new in rows):
        return "the leak is gone" if gone == {"leak"} else "the memory fault is gone"
    # An edit that passes the tests and fails new inputs fits the tests by chance.
    readable = all(old.verdict in ("pass", "wrong_output") for old, _ in rows)
    explained = all(row.diagnosis.kind != "unknown" for row in after.tests if row.diagnosis)
    return "one of the mistakes is gone" if readable and explained and not after.passes_every_test else ""
