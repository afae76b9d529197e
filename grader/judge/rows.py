"""Judges the runs on the lab's inputs, and explains each that fails."""

import functools
from collections.abc import Sequence

from msgspec.structs import replace

from grader.judge.diff import judge, text_difference
from grader.lab.kind import Lab
from grader.model.results import Advice, Diagnosis, Difference, FailingInput, Mistake, Row
from grader.model.runs import Case, JudgedRun, Run, RunProgram
from grader.run.program import Program
from grader.sandbox.threads import parallel_map
from grader.support.text import squeeze

_QUICK_RUN_SECONDS = 0.25
_UNKNOWN = Mistake("unknown", "The output is not the expected one.")
_SPACING = Mistake("spacing", "Only spacing or extra text differs, but this lab's comparison counts that.")
UNFINISHED = Mistake("unfinished", "The program is not finished, so it cannot pass yet.")
WROTE_TO_STDOUT = Mistake(
    "wrote_to_stdout",
    "Your answer went to the screen, not into the output file.",
    advice="It belongs in the file named by the second argument (argv[2]).",
)


def passes(lab: Lab, case: Case, run: Run) -> bool:
    return judge(case, run, lab.comparison, lab.kind).passed


def judge_rows(
    lab: Lab, runs: list[Run], run_program: RunProgram, seed: str, threads: int
) -> list[JudgedRun]:
    judged_runs = [
        judge(case, run, lab.comparison, lab.kind) for case, run in zip(lab.cases, runs, strict=False)
    ]
    return lab.kind.fail_stored_answers(judged_runs, run_program, seed, threads)


def explain_rows(
    lab: Lab, judged_runs: list[JudgedRun], run_program: RunProgram, mistakes: Sequence[list[Mistake]] = ()
) -> tuple[Row, ...]:
    """The result of each test that ran, diagnosed unless `mistakes` are given. `score` adds the others."""
    if not mistakes and not all(judged.passed for judged in judged_runs):
        mistakes = lab.kind.diagnose(judged_runs, run_program)
    rows, told = [], set[str]()
    for index, (config, judged) in enumerate(zip(lab.config.rows, judged_runs, strict=False)):
        row = Row(config.id, judged.fixed.case.title, judged.verdict, note=judged.note)
        if not judged.passed:
            diagnosis = _diagnosis(lab, judged, mistakes[index])
            # A report explains a mistake at the first test that has it, and draws that test below the last.
            new = [mistake for mistake in diagnosis.mistakes if mistake.summary not in told]
            shown = (new or diagnosis.mistakes)[-1]
            told.update(mistake.summary for mistake in diagnosis.mistakes)
            row = replace(
                row,
                diagnosis=diagnosis,
                difference=None if shown.kind == UNFINISHED.kind else _difference(lab, judged, shown),
                note="The fixed input passed; what follows is from a new one." if judged.instead_of else "",
            )
        rows.append(row)
    return tuple(rows)


def with_explanations(
    lab: Lab, rows: Sequence[Row], judged_runs: list[JudgedRun], run_program: RunProgram
) -> tuple[Row, ...]:
    """Adds the mistakes that explain each failed test completely, whether the lab prices them or not."""
    if all(judged.passed for judged in judged_runs):
        return tuple(rows)
    told = [mistake for row in rows if row.diagnosis for mistake in row.diagnosis.mistakes]
    found = lab.kind.act_out(judged_runs, told, run_program, functools.partial(passes, lab))
    return tuple(replace(row, explained_by=kinds) for row, kinds in zip(rows, found, strict=True))


def small_failing_input(lab: Lab, judged_runs: list[JudgedRun], program: Program) -> FailingInput | None:
    if all(judged.passed for judged in judged_runs):
        return None
    return lab.kind.smallest(judged_runs, lambda case: _quick_run(lab, case, program))


def odd_input_advice(lab: Lab, program: Program, threads: int) -> list[Advice]:
    """For a program that passes every test."""
    advice = []
    for judged in parallel_map(lambda case: _quick_run(lab, case, program), lab.kind.odd_cases(), threads):
        if not judged.passed:
            difference = _difference(lab, judged, None)
            what = difference.message if difference else (judged.run.reason or _UNKNOWN).summary
            advice.append(Advice("odd_input", f"It goes wrong on an odd shape, {judged.case.title}. {what}"))
    return advice


def _quick_run(lab: Lab, case: Case, program: Program) -> JudgedRun:
    return judge(case, program.run(case.input, _QUICK_RUN_SECONDS), lab.comparison, lab.kind)


def _difference(lab: Lab, judged: JudgedRun, mistake: Mistake | None) -> Difference | None:
    if judged.verdict != "wrong_output":
        return None
    output = judged.run.output if lab.comparison == "exact" else lab.kind.as_text(judged.run.output)
    own = lab.kind.difference(replace(judged, run=replace(judged.run, output=output)), mistake)
    return own or text_difference(judged.case.expected, output, lab.comparison)


def _diagnosis(lab: Lab, judged: JudgedRun, mistakes: list[Mistake]) -> Diagnosis:
    run, expected = judged.run, judged.case.expected
    if not mistakes and judged.verdict == "no_output" and squeeze(expected) in squeeze(run.stdout):
        mistakes = [WROTE_TO_STDOUT]
    if run.reason and (judged.verdict == "crash" or not mistakes):
        mistakes = [*mistakes, run.reason]
    if not mistakes and judge(judged.case, run, "course", lab.kind).passed:
        mistakes = [_SPACING]
    return Diagnosis.of(*sorted(mistakes, key=lambda mistake: mistake.kind == "unknown") or [_UNKNOWN])
