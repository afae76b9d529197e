"""Joins the runs, the memory check and the source review into one assessment, still without points."""

from grader.analysis.review import SourceReview
from grader.judge.rows import explain_rows, judge_rows, try_more_inputs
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
    rows = explain_rows(lab, judged_runs, program.run)
    smallest, advice = (
        try_more_inputs(lab, judged_runs, program, options.threads) if options.try_more_inputs else (None, [])
    )
    # The deduction is taken once, and only from the tests' points.
    memory_matters = (
        not review.findings
        and any(judged.passed for judged in judged_runs)
        and not MEMORY_FAULTS.isdisjoint(lab.config.deduction.kinds)
    )
    return Assessment(
        status="graded",
        tests=rows,
        findings=review.findings,
        memory=memory.state,
        containers="checked" if program.binary else "not_applicable",
        review=review.rows,
        advice=(*advice, *memory.advice, *review.advice),
        notes=tuple(memory.notes),
        suspicions=(*(memory.concerns if memory_matters else ()), *review.concerns),
        smallest=smallest,
        progress=lab.kind.progress(review.outline, judged_runs),
    )
