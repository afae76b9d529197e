"""Puts the lab's inputs to a program, and turns the judged runs into the rubric's rows."""

from msgspec.structs import replace

from grader.diff import judge
from grader.lab import Lab
from grader.options import Options
from grader.results import Advice, Diagnosis, Difference, Example, Mistake, Row
from grader.rules import Ask, Case, Trial
from grader.run.subject import Subject
from grader.sources import Sources
from grader.threads import Spread

_ATTEMPT_SECONDS = 0.25
_UNKNOWN = Mistake("unknown", "The output is not the expected one.")
_SPACING = Mistake("spacing", "Only spacing or extra text differs, but this lab's comparison counts that.")


def sit(lab: Lab, ask: Ask, seed: str, options: Options) -> list[Trial]:
    def attempt(case: Case) -> Trial:
        return judge(case, ask(case.input), lab.comparison, lab.rules)

    trials = []
    for trial in map(attempt, lab.cases) if options.fail_fast else options.spread(attempt, lab.cases):
        trials.append(trial)
        if options.fail_fast and not trial.passed:
            break
    return lab.rules.confirm(trials, ask, seed, options.spread)


def rows(lab: Lab, trials: list[Trial], subject: Subject, sources: Sources) -> tuple[Row, ...]:
    """One for each trial: `score` adds those that were not run."""
    failed = not all(trial.passed for trial in trials)
    mistakes = lab.rules.diagnose(trials, subject.ask) if failed else None
    made = []
    for index, (config, trial) in enumerate(zip(lab.config.rows, trials, strict=False)):
        row = Row(config.id, trial.fixed.case.title, trial.verdict, note=trial.note)
        if mistakes and not trial.passed:
            row = replace(
                row,
                diagnosis=_diagnosis(lab, trial, mistakes[index]),
                difference=_difference(lab, trial),
                note="The fixed input passed; what follows is from a new one." if trial.instead_of else "",
            )
        made.append(row)
    return tuple(made)


def _difference(lab: Lab, trial: Trial) -> Difference | None:
    if trial.verdict != "wrong_output":
        return None
    output = trial.run.output if lab.comparison == "exact" else lab.rules.as_text(trial.run.output)
    return lab.rules.difference(replace(trial, run=replace(trial.run, output=output)))


def _diagnosis(lab: Lab, trial: Trial, mistakes: list[Mistake]) -> Diagnosis:
    reason = trial.run.reason
    if reason and (trial.verdict == "crash" or not mistakes):
        mistakes = [*mistakes, reason]
    if not mistakes and judge(trial.case, trial.run, "course", lab.rules).passed:
        mistakes = [_SPACING]
    return Diagnosis.of(*sorted(mistakes, key=lambda mistake: mistake.kind == "unknown") or [_UNKNOWN])


def explore(
    lab: Lab, trials: list[Trial], subject: Subject, spread: Spread
) -> tuple[Example | None, list[Advice]]:
    """For a wrong program, a tiny input that shows it; for a right one, advice from odd inputs."""

    def attempt(case: Case) -> Trial:
        return judge(case, subject.ask(case.input, _ATTEMPT_SECONDS), lab.comparison, lab.rules)

    if not all(trial.passed for trial in trials):
        example = lab.rules.smallest(trials, attempt)
        return example and replace(example, rerun=subject.rerun()), []
    advice = []
    for trial in spread(attempt, lab.rules.odd_cases()):
        if not trial.passed:
            difference = _difference(lab, trial)
            what = difference.message if difference else (trial.run.reason or _UNKNOWN).summary
            advice.append(Advice("odd_input", f"It goes wrong on an odd shape, {trial.case.title}. {what}"))
    return None, advice
