"""All that the source alone says about a submission, joined with the findings of its runs."""

from collections.abc import Sequence

from grader.build.builder import Binary
from grader.lab import Lab
from grader.results import Advice, Finding, ReviewRow, Value
from grader.review.containers import as_findings, container_uses
from grader.review.outline import Outline
from grader.review.syntax import Code, last_name
from grader.review.tampering import low_level_concerns, tampering
from grader.sources import Sources

_MAX_PER_KIND = 8
_BASE_DELETE = Advice(
    "interface_delete",
    "An object is deleted through a pointer to a base class whose destructor is not virtual, so its own "
    "destructor never runs. Delete it through a pointer to its own class, or make it a local variable.",
)
_EXIT_SKIPS = (
    "exit() skips the destructors of local objects, so what they hold leaks. Return from main instead."
)


class Facts(Value, frozen=True):
    rows: tuple[ReviewRow, ...]
    findings: tuple[Finding, ...] = ()
    advice: Sequence[Advice] = ()
    concerns: Sequence[str] = ()

    @property
    def tampered(self) -> bool:
        return any(finding.kind == "tampering" for finding in self.findings)


def review(binary: Binary | None, sources: Sources, lab: Lab, from_runs: Sequence[Finding]) -> Facts:
    if binary is None:
        return Facts(_rows(lab, [], "These rules are about C++, so a person marks this row."))
    code = Code(binary.lines, sources)
    outline, uses = Outline(code), container_uses(code, binary.objects)
    rows, advice = lab.rules.review(outline, [node for node, _ in uses])
    if "non-virtual-dtor" in binary.warnings:
        advice.insert(0, _BASE_DELETE)
    kinds = lab.config.deduction.kinds
    found = [*tampering(code, binary.objects), *from_runs, *as_findings(code, uses)]
    findings = _folded([finding for finding in found if finding.kind in kinds])
    if any(finding.kind == "leak" for finding in findings):
        callees = (call.child_by_field_name("function") for call in code.all("call_expression"))
        if leaving := [callee for callee in callees if callee and last_name(callee) == "exit"]:
            advice.insert(0, Advice("exit", _EXIT_SKIPS, code.place(leaving[-1])))
    concerns = [finding.message for finding in findings if finding.kind == "tampering"][:1]
    if "tampering" in kinds:
        concerns = concerns or low_level_concerns(outline)
    return Facts(_rows(lab, rows, "A person marks this row."), findings, advice, concerns)


def _rows(lab: Lab, decided: list[ReviewRow], otherwise: str) -> tuple[ReviewRow, ...]:
    by_id = {row.id: row for row in decided}
    return tuple(by_id.get(name) or ReviewRow(name, "needs_person", otherwise) for name in lab.config.review)


def _folded(findings: list[Finding]) -> tuple[Finding, ...]:
    """Each kind once for a line, and a few lines for a kind."""
    by_kind: dict[str, dict[tuple[str, int], Finding]] = {}
    for finding in findings:
        by_kind.setdefault(finding.kind, {}).setdefault((finding.file, finding.line), finding)
    return tuple(finding for lines in by_kind.values() for finding in list(lines.values())[:_MAX_PER_KIND])
