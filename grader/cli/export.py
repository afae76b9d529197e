"""`grader export`."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from grader.classroom import RESULTS
from grader.classroom.export import canvas as canvas_format
from grader.classroom.export import feedback_zip, guards, output
from grader.classroom.export import moodle as moodle_format
from grader.classroom.export.gradescope import autograder_zip, is_autograder_zip
from grader.classroom.export.matching import Choices
from grader.kinds import load_lab
from grader.lab.folder import find_lab
from grader.model import results as results_file
from grader.model.results import Results
from grader.support.errors import InputError
from grader.support.files import refuse_to_replace, write_whole
from grader.support.text import count, excerpt, printable


def canvas(arguments: Namespace) -> int:
    def fill(results: Results, choices: Choices) -> output.Export:
        return canvas_format.export(results, arguments.sheet, arguments.assignment, choices)

    return _export(arguments, "canvas.csv", fill, canvas_format.looks_exported)


def moodle(arguments: Namespace) -> int:
    def fill(results: Results, choices: Choices) -> output.Export:
        return moodle_format.export(results, arguments.sheet, choices)

    return _export(arguments, "moodle.csv", fill, moodle_format.looks_exported, with_pages=True)


def _export(
    arguments: Namespace,
    name: str,
    fill: Callable[[Results, Choices], output.Export],
    looks_exported: Callable[[Path], bool],
    *,
    with_pages: bool = False,
) -> int:
    if arguments.out and (arguments.out / RESULTS).is_file():
        raise InputError(
            f"{arguments.out} is a results folder, but here --out names the file to write. "
            "To export that folder's grades, name it with --results."
        )
    path = arguments.results if arguments.results.is_file() else arguments.results / RESULTS
    if not path.is_file():
        raise InputError(f"{path} is missing. Run `grader grade` first, or name its folder with --results.")
    target = arguments.out or path.with_name(name)
    results = results_file.load(path)
    if not results.submissions:
        raise InputError(f"{path} holds no submissions.")
    guards.refuse_to_touch_results(target, path)
    if target.exists() and target.samefile(arguments.sheet) and not arguments.force:
        raise InputError(f"The export would replace {target}. Name another file with --out, or add --force.")
    beside = path.with_name(name) if target.exists() and not target.is_file() else target  # /dev/stdout
    pages = beside.with_name(f"{beside.stem}-feedback.zip")
    if with_pages:
        guards.refuse_to_touch_results(pages, path)
        refuse_to_replace(pages, feedback_zip.is_ours, force=arguments.force)
    guards.refuse_unapplied_marks(results, path.parent)
    guards.refuse_old_results(results, path.parent)
    if not arguments.force:
        guards.refuse_edited_lab(results, path.parent)
    export = fill(results, Choices(arguments.provisional, arguments.raw))
    output.write(export, target, path.with_name(name), looks_exported, force=arguments.force)
    written = f"Wrote {count(len(export.pairs), 'grade')} to {target}, under {export.column}. {export.remark}"
    print(printable(written.strip()))
    if export.scale.remark:
        print(export.scale.remark)
    if with_pages:
        packed = count(feedback_zip.write(export, path.parent, pages), "feedback page")
        print(printable(f'Wrote {packed} to {pages}, for "Upload multiple feedback files in a zip".'))
    _list("Late penalties, which the platform must not take again", export.late_penalties())
    _list("Grades for students who handed in nothing", export.without_work())
    _list("Grades in the gradebook that the import will change", export.changes())
    for reason, students in export.left_out.items():
        _list(f"Left out. {reason}", students)
    return 0


def _list(title: str, lines: list[str]) -> None:
    if lines:
        print(f"\n{title}: {len(lines)}", *(excerpt(line, 300) for line in lines), sep="\n  ")


def gradescope(arguments: Namespace) -> int:
    guards.refuse_to_touch_results(arguments.out, Path("results", RESULTS))
    refuse_to_replace(arguments.out, is_autograder_zip, force=arguments.force)
    write_whole(arguments.out, autograder_zip(load_lab(find_lab(arguments.lab))))
    print(f"Wrote {arguments.out}. Upload it to Gradescope under Configure Autograder.")
    return 0
