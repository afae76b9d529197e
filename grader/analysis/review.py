"""All that the source alone says about a submission, joined with the findings of its runs."""

from collections.abc import Sequence

from grader.analysis.blocks import Blocks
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
_DELETE_THROUGH_BASE = (
    "This pointer's class has no virtual destructor, so a delete through it does not run the object's own "
    "destructor. Use a pointer to the object's own class, or make the object a local variable."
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
    everywhere = container_uses(outline, lab.config.deduction.allow)
    used = files_in_use(outline)
    uses = [use for use in everywhere if use.node.line.file in used]
    rows, advice = lab.kind.review(outline, [use.node for use in uses if use.sure])
    if not all(use.sure for use in uses):
        stricter, _ = lab.kind.review(outline, [use.node for use in uses])
        rows = [
            row if row.state == other.state else ReviewRow(row.id, "needs_person", _UNSURE, other.evidence)
            for row, other in zip(rows, stricter, strict=True)
        ]
    for node, _, _ in Blocks(outline).deletes_through_base()[:1]:
        advice.insert(0, Advice("interface_delete", _DELETE_THROUGH_BASE, outline.place(node)))
    containers = [use.finding(outline) for use in uses if use.sure and "stl_container" in kinds]
    findings = _without_repeats([*found, *containers])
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
