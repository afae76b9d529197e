"""When an export must stop: it would harm a results folder, or its scores are out of date."""

from pathlib import Path

from grader.classroom import ADJUSTMENTS, RESULTS, is_part_of_record
from grader.classroom.adjustments import digest_of_marks
from grader.classroom.record import lab, stored
from grader.kinds import load_lab
from grader.model.results import Results
from grader.support.errors import InputError


def refuse_to_touch_results(target: Path, results_file: Path) -> None:
    """The folder of `results_file` is protected, and so is any other results folder that holds `target`."""
    around = {*target.absolute().parents, *target.resolve().parents}
    others = (folder for folder in around if (folder / RESULTS).is_file() or (folder / stored.FILE).is_file())
    within = any(is_part_of_record(target, folder) for folder in (results_file.parent, *others))
    if within or target.resolve() == results_file.resolve():
        raise InputError(f"That would replace {target}, a part of the results. Name another file with --out.")


def refuse_unapplied_marks(results: Results, out: Path) -> None:
    marks = out / ADJUSTMENTS
    if marks.exists() and digest_of_marks(marks) != results.adjustments:
        raise InputError(
            f"{marks} has marks that are not in the results yet. Run `grader grade` again first."
        )


def refuse_old_results(results: Results, out: Path) -> None:
    """Someone may have put back a copy of results.json from before the latest work."""
    try:
        members = stored.load(out, results).members
    except InputError:
        return  # results can be exported without their record
    shown = {submission.id: submission for submission in results.submissions}
    for member in members:
        one = shown.get(member.student.id)
        if not member.removed and not (
            one and (one.outdated or one.fingerprint == member.current.fingerprint)
        ):
            raise InputError(
                f"The record in {out} has work of {member.student.id} that is not in these results. "
                "Run `grader grade` again first."
            )


def refuse_edited_lab(results: Results, out: Path) -> None:
    """Compares the lab with the copy that was kept at grading."""
    if not (out / lab.COPY / "lab.toml").is_file():
        return
    try:
        then = load_lab(out / lab.COPY)
        now = lab.remembered_lab(stored.load(out, results).lab, results, out)
    except InputError:
        return  # results can be exported without their record or their lab
    if now.config.name == then.config.name and (now.digest, now.config) != (then.digest, then.config):
        raise InputError(
            f"The lab in {now.folder} was edited after {out} was graded. "
            "Run `grader grade` again first, or add --force to export the scores as they are."
        )
