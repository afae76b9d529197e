"""The suspects that grading has already brought to light, and that cost no further run."""

from msgspec.structs import replace

from grader.analysis.outline import Outline
from grader.lab.kind import Lab
from grader.locate.ranking import likeliest
from grader.locate.runs import explain_runs
from grader.locate.warnings import warning_suspects
from grader.model.results import Assessment
from grader.run.program import MemoryCheck, Program


def with_evident_suspects(
    found: Assessment, program: Program, memory: MemoryCheck, outline: Outline | None, lab: Lab
) -> Assessment:
    warnings = program.binary.warnings if program.binary else ""
    found, from_runs = explain_runs(found, memory, outline, program.sources, lab)
    suspects = [
        *(warning_suspects(outline, warnings, fails=not found.passes_every_test) if outline else ()),
        *from_runs,
        *(lab.kind.suspects(outline, found) if outline else ()),
    ]
    return replace(found, suspects=likeliest(suspects))
