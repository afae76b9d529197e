"""Joins the runs, the memory check and the source review into one assessment, still without points."""

from msgspec.structs import replace

from grader.analysis.review import SourceReview
from grader.judge.rows import (
    explain_rows,
    judge_rows,
    odd_input_advice,
    small_failing_input,
    with_explanations,
)
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.model.results import MEMORY_FAULTS, Assessment
from grader.run.program import MemoryCheck, Program
from grader.support.errors import GraderError


def assessment_of(
    program: Program, memory: MemoryCheck, review: SourceReview, lab: Lab, options: Options
) -> Assessment:
    if memory.state == "not_checked" and not options.allow_unchecked_memory and not review.tampered:
        raise GraderError(" ".join(memory.notes))
    judged_runs = judge_rows(lab, memory.runs, program.run, program.sources.digest(), options.threads)
    progress = lab.kind.progress(review.outline, judged_runs) if judged_runs else None
    so_far = [lab.kind.mistakes_so_far(review.outline, judged) for judged in judged_runs if progress]
    rows = explain_rows(lab, judged_runs, program.run, so_far)
    rows = with_explanations(lab, rows, judged_runs, program.run)
    spared = dict(memory.spared)
    rows = tuple(replace(r, leak_if_given_back=spared.get(r.id)) if r.explained_by else r for r in rows)
    smallest = None if progress else small_failing_input(lab, judged_runs, program)
    advice = [
        *memory.advice,
        *(a for a in review.advice if not progress or a.kind not in lab.kind.late_advice),
    ]
    if options.try_more_inputs:
        smallest = smallest and replace(smallest, rerun=program.debug_commands())
        if all(judged.passed for judged in judged_runs):
            advice[:0] = odd_input_advice(lab, program, options.threads)
    # The deduction is taken once, and only from the tests' points.
    memory_matters = not review.findings and not MEMORY_FAULTS.isdisjoint(lab.config.deduction.kinds)
    doubts = tuple(memory.concerns if memory_matters else ())
    has_points = any(judged.passed for judged in judged_runs)
    return Assessment(
        status="graded",
        tests=rows,
        findings=review.findings,
        memory="not_checked" if program.binary and not judged_runs else memory.state,
        containers="checked" if program.binary else "not_applicable",
        review=review.rows,
        advice=tuple(advice),
        notes=tuple(memory.notes),
        suspicions=(*(doubts if has_points else ()), *review.concerns),
        suspicions_if_given_back=() if has_points else doubts,
        smallest=smallest,
        progress=progress,
    )
