"""All that the source alone says about a submission, joined with the findings of its runs."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from grader.analysis.containers import container_uses, files_in_use
from grader.analysis.outline import Outline
from grader.analysis.syntax import parse
from grader.analysis.tampering import low_level_concerns, tampering
from grader.compiler.builder import Binary
from grader.lab.kind import Lab
from grader.model.results import Advice, Finding, ReviewRow
from grader.model.sources import Sources
from grader.model.value import Value

_MAX_PER_KIND = 8
_UNSURE = "It is unclear whether this is an STL container."
# The warning for a class that is not abstract is left out: there the pointer is usually the object's own.
_DELETES_ABSTRACT = re.compile("deleting object of abstract class|that is abstract but has non-virtual destr")
_DELETE_THROUGH_BASE = Advice(
    "interface_delete",
    "An object is deleted through a pointer to a base class whose destructor is not virtual, so its own "
    "destructor never runs. Delete it through a pointer to its own class, or make it a local variable.",
)


class SourceReview(Value, frozen=True):
    rows: tuple[ReviewRow, ...]
    findings: tuple[Finding, ...] = ()
    advice: Sequence[Advice] = ()
    concerns: Sequence[str] = ()
    outline: Outline | None = None  # None for a script, and for code that could not be read

    @property
    def tampered(self) -> bool:
        return any(finding.kind == "tampering" for finding in self.findings)


def review(binary: Binary | None, sources: Sources, lab: Lab, from_runs: Sequence[Finding]) -> SourceReview:
    if binary is None:
        return SourceReview(_rows(lab, [], "These rules are about C++, so this needs manual review."))
    root, kinds = parse(binary.lines), lab.config.deduction.kinds
    found = [f for f in (*tampering(root, binary, sources), *from_runs) if f.kind in kinds]
    try:
        return _review(Outline(root, binary.files_of, sources), binary, lab, found)
    except RecursionError:
        reason = "The code is nested too deeply to be read automatically, so it needs manual review."
        return SourceReview(_rows(lab, [], reason), _without_repeats(found), concerns=[reason])


def _review(outline: Outline, binary: Binary, lab: Lab, found: list[Finding]) -> SourceReview:
    kinds = lab.config.deduction.kinds
    everywhere = container_uses(outline)
    used = files_in_use(outline)
    uses = [use for use in everywhere if use.node.line.file in used]
    rows, advice = lab.kind.review(outline, [use.node for use in uses if use.sure])
    if not all(use.sure for use in uses):
        stricter, _ = lab.kind.review(outline, [use.node for use in uses])
        rows = [
            row if row.state == other.state else ReviewRow(row.id, "needs_person", _UNSURE, other.evidence)
            for row, other in zip(rows, stricter, strict=True)
        ]
    if _DELETES_ABSTRACT.search(binary.warnings):
        advice.insert(0, _DELETE_THROUGH_BASE)
    containers = [use.finding(outline) for use in uses if use.sure and "stl_container" in kinds]
    findings = _with_exit_explained(_without_repeats([*found, *containers]), outline)
    concerns = [finding.message for finding in findings if finding.kind == "tampering"][:1]
    if "tampering" in kinds and not concerns:
        concerns = low_level_concerns(outline, binary)
    if everywhere and not findings and "stl_container" in kinds:
        stray = (uses or everywhere)[0].finding(outline)
        concerns.append(
            f"It is unclear whether {stray.file}:{stray.line} uses the STL container `{uses[0].container}`."
            if uses
            else f"{stray.message} The program does not seem to use that file; if so, remove it."
        )
    return SourceReview(_rows(lab, rows, "This needs manual review."), findings, advice, concerns, outline)


def _rows(lab: Lab, decided: list[ReviewRow], otherwise: str) -> tuple[ReviewRow, ...]:
    by_id = {row.id: row for row in decided}
    return tuple(by_id.get(name) or ReviewRow(name, "needs_person", otherwise) for name in lab.config.review)


def _without_repeats(findings: list[Finding]) -> tuple[Finding, ...]:
    """Each kind once for a line, and a few lines for a kind."""
    by_kind: dict[str, dict[tuple[str, int], Finding]] = {}
    for finding in findings:
        by_kind.setdefault(finding.kind, {}).setdefault((finding.file, finding.line), finding)
    return tuple(finding for lines in by_kind.values() for finding in list(lines.values())[:_MAX_PER_KIND])


def _with_exit_explained(findings: tuple[Finding, ...], outline: Outline) -> tuple[Finding, ...]:
    """A student with a right destructor is baffled by a leak, unless told that it may never have run."""
    leaks = [finding for finding in findings if finding.kind == "leak"]
    if not leaks or not any(node.text == "exit" for node in outline.library_names()):
        return findings
    hint = "If the program ends with exit(), local objects are not destroyed: return from main instead."
    return tuple(replace(f, message=f"{f.message} {hint}") if f is leaks[-1] else f for f in findings)
