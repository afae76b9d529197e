"""The suspects behind what the runs showed: files that were not used, memory faults and crashes."""

from msgspec.structs import replace

from grader.analysis.blocks import Blocks, quoted
from grader.analysis.openings import cpp_file_use
from grader.analysis.outline import Outline
from grader.analysis.python_openings import python_file_use
from grader.judge.rows import WROTE_TO_STDOUT
from grader.lab.kind import Lab
from grader.locate import files
from grader.locate.bounds_checks import faulty_checks
from grader.locate.causes import Cause, hides_member, suspect
from grader.locate.copies import changed_copies
from grader.locate.crashes import crash_suspects
from grader.locate.deletes import bad_delete, wrong_form
from grader.locate.leaks import leak_cause, leaked_block, outermost_leak
from grader.locate.overruns import overrun
from grader.model.results import Assessment, Diagnosis, Mistake, Row, Suspect
from grader.model.sources import Sources
from grader.run.faults import Fault
from grader.run.program import MemoryCheck

_MOST_FOR_A_FAULT = 2
_TRUE_WITHOUT_INPUT = ("hard_coded", WROTE_TO_STDOUT.kind)


def explain_runs(
    found: Assessment, memory: MemoryCheck, outline: Outline | None, sources: Sources, lab: Lab
) -> tuple[Assessment, list[Suspect]]:
    """The assessment with what the source adds to its findings and diagnoses, and the suspects."""
    if found.passes_every_test and not found.findings:
        return found, []
    blocks = Blocks(outline) if outline else None
    try:
        found, in_files = _files(found, memory, blocks, sources, lab)
        if any(mistake.kind == files.UNREAD.kind for mistake in _mistakes(found)):
            return found, in_files  # all else comes from working without an input
        found, in_memory = _memory(found, memory, blocks) if blocks else (found, [])
        explained = in_memory and any(fault.first and fault.name != "leak" for fault in memory.faults)
        stopped = [] if explained else crash_suspects(_mistakes(found), blocks)
        wrong = blocks and any(row.verdict == "wrong_output" for row in found.tests)
        return found, [*in_files, *stopped, *(changed_copies(blocks) if blocks and wrong else ()), *in_memory]
    except RecursionError:  # code that is nested too deeply gets no suspects, and keeps its score
        return found, []


def _mistakes(found: Assessment) -> list[Mistake]:
    return [mistake for row in found.tests if row.diagnosis for mistake in row.diagnosis.mistakes]


def _files(
    found: Assessment, memory: MemoryCheck, blocks: Blocks | None, sources: Sources, lab: Lab
) -> tuple[Assessment, list[Suspect]]:
    runs = memory.runs
    failed = [
        (case, run, row)
        for case, run, row in zip(lab.cases, runs, found.tests, strict=False)
        if row.diagnosis
    ]
    unread = all(run.input_unread for run in runs)
    silent = not any(run.output.strip() for run in runs)
    on_screen = [
        (case, run)
        for case, run, row in failed
        if row.diagnosis and WROTE_TO_STDOUT.kind in {m.kind for m in row.diagnosis.mistakes}
    ]
    if not failed or not (unread or silent or on_screen) or not (blocks or sources.language == "python"):
        return found, []
    use = cpp_file_use(blocks) if blocks else python_file_use(sources)
    if blocks and unread and silent and (refused := files.refused_arguments(blocks.outline)):
        return found, refused
    reading = files.wrongly_opened(use, "in") if unread or silent else []
    if unread and not reading:
        reading = files.reads_keyboard(use)
    writing = files.printed_to_screen(use, *on_screen[0]) if on_screen else []
    if silent and not writing:
        writing = files.wrongly_opened(use, "out")
    # A program may also crash before it comes to read, and a lab's answer need not depend on its input.
    ran_through = not any(run.failure for run in runs) and len({case.expected for case in lab.cases}) > 1
    if unread and (reading or ran_through):
        # With no line to blame, an empty output is as much a clue as the unread input.
        still_true = (*_TRUE_WITHOUT_INPUT, *(() if reading else ("no_output",)))
        tests = tuple(_without_input(row, still_true) for row in found.tests)
        found = replace(found, tests=tests, smallest=None)
    return found, [*reading, *writing]


def _without_input(row: Row, still_true: tuple[str, ...]) -> Row:
    if not row.diagnosis:
        return row
    kept = [mistake for mistake in row.diagnosis.mistakes if mistake.kind in still_true]
    return replace(row, diagnosis=Diagnosis.of(*kept, files.UNREAD))


def _memory(found: Assessment, memory: MemoryCheck, blocks: Blocks) -> tuple[Assessment, list[Suspect]]:
    faults = [fault for fault in memory.faults if fault.place and not fault.cause]
    leaks = list({fault.place: fault for fault in faults[::-1] if fault.name == "leak"}.values())[::-1]
    reworded = {
        leak.finding(): leak.finding(quoted(block.name))
        for leak in leaks
        if (block := leaked_block(blocks, leak))
    }
    first = next((fault for fault in faults if fault.first and fault.name != "leak"), None)
    causes = [(first, _cause(blocks, first))] if first else []
    findings = list(found.findings)
    if leaks:
        outermost = outermost_leak(blocks, leaks)
        causes.append((outermost, leak_cause(blocks, outermost)))
        # The other leaks follow from it, and a short report has room for only one.
        findings.sort(key=lambda finding: finding.kind == "leak" and finding != outermost.finding())
    suspects = []
    for fault, cause in causes:
        told = reworded.get(fault.finding(), fault.finding())
        reworded[fault.finding()] = replace(told, message=f"{told.message} {cause.detail}".strip())
        lines = {(one.file, one.line): one for one in cause.suspects[::-1]}
        suspects += [one for one in cause.suspects if one is lines[one.file, one.line]][:_MOST_FOR_A_FAULT]
    return replace(found, findings=tuple(reworded.get(f, f) for f in findings)), suspects


def _cause(blocks: Blocks, fault: Fault) -> Cause:
    if mismatch := wrong_form(blocks, fault):
        return mismatch
    if fault.kind == "bad_delete" and fault.freed:
        return bad_delete(blocks, fault)
    for local in blocks.hiding_locals()[:1]:
        return hides_member(blocks, local)
    if fault.is_overrun:
        return overrun(blocks, fault)
    if fault.kind == "bad_delete":
        return bad_delete(blocks, fault)
    message = "This line uses memory that is not the program's. Is each pointer set, and each index in range?"
    return Cause([*faulty_checks(blocks, fault.calls), suspect(blocks, fault.calls[0], message)])
