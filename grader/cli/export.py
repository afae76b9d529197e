"""`grader export`."""

from argparse import Namespace
from collections.abc import Callable

from grader import results as results_file
from grader.classroom.adjustments import digest_of_marks
from grader.errors import InputError
from grader.files import write_whole
from grader.gradebook import canvas as canvas_format
from grader.gradebook import moodle as moodle_format
from grader.gradebook.matching import Choices, Export
from grader.results import Results
from grader.text import count, printable


def canvas(arguments: Namespace) -> int:
    def fill(results: Results, choices: Choices) -> Export:
        return canvas_format.export(results, arguments.sheet, arguments.assignment, choices)

    return _export(arguments, "canvas.csv", fill)


def moodle(arguments: Namespace) -> int:
    return _export(
        arguments,
        "moodle.csv",
        lambda results, choices: moodle_format.export(results, arguments.sheet, choices),
    )


def _export(arguments: Namespace, name: str, fill: Callable[[Results, Choices], Export]) -> int:
    path = arguments.results if arguments.results.is_file() else arguments.results / "results.json"
    if not path.is_file():
        raise InputError(f"{path} is missing. Run `grader grade` first, or name its folder with --results.")
    marks, target = path.with_name("adjustments.csv"), arguments.out or path.with_name(name)
    results = results_file.load(path)
    if not results.submissions:
        raise InputError(f"{path} holds no submissions.")
    if target.exists() and any(
        own.exists() and target.samefile(own) for own in (arguments.sheet, path, marks)
    ):
        raise InputError(f"The export would replace {target}. Name another file with --out.")
    if marks.exists() and digest_of_marks(marks) != results.adjustments:
        raise InputError(
            f"{marks} has marks that are not in the results yet. Run `grader grade` again first."
        )
    export = fill(results, Choices(arguments.provisional, arguments.raw))
    write_whole(target, export.text.encode())
    print(printable(f"Wrote {count(export.written, 'grade')} to {target}, under {export.column}."))
    for reason, students in export.left_out.items():
        if students:
            print(printable(f"\nLeft out. {reason}: {len(students)}\n  " + "\n  ".join(students)))
    return 0


def gradescope(arguments: Namespace) -> int:
    from grader.gradebook.autograder import autograder_zip
    from grader.lab import find_lab, load_lab

    write_whole(arguments.out, autograder_zip(load_lab(find_lab(arguments.lab))))
    print(f"Wrote {arguments.out}. Upload it to Gradescope under Configure Autograder.")
    return 0
