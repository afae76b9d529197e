"""The commands and their options. Each command names the module and the function that run it."""

import argparse
from pathlib import Path

from grader import __version__


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="grader", description="Grades the 3D Maze lab: one submission or a class."
    )
    parser.add_argument("--version", action="version", version=f"grader {__version__}")
    lab_help = (
        "the lab folder (default: on a regrade, the same lab as before; "
        "else the current folder if it has a lab.toml; else the 3D Maze lab)"
    )
    parser.add_argument("--lab", type=Path, metavar="DIR", help=lab_help)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        group: "argparse._SubParsersAction[argparse.ArgumentParser]",
        run: str,
        summary: str,
        *,
        lab: bool = True,
    ) -> argparse.ArgumentParser:
        added = group.add_parser(
            run.partition(":")[2], help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        added.set_defaults(run=run)
        if lab:
            added.add_argument("--lab", type=Path, metavar="DIR", default=argparse.SUPPRESS, help=lab_help)
        return added

    check = command(commands, "check:check", "grade one submission and explain its mistakes")
    check.epilog = "Exit status: 0 no points lost, 1 points lost, 2 could not grade."
    check.add_argument(
        "path",
        type=Path,
        nargs="?",
        metavar="PATH",
        help="a folder, an archive or a source file (default: the current folder)",
    )
    check.add_argument("-v", "--verbose", action="store_true", help="also show what does not fit on a screen")
    check.add_argument("--json", action="store_true", help="print the results as JSON")
    check.add_argument("--fail-fast", action="store_true", help="stop at the first test that fails")
    check.add_argument("--staff", action="store_true", help="also explain hidden tests, and show every fix")
    check.add_argument("--watch", action="store_true", help="grade again whenever a file is saved")
    check.add_argument("--page", "--html", type=Path, metavar="FILE", help="also write the feedback as HTML")
    check.add_argument("--save-maze", type=Path, metavar="FILE", help="save the smallest maze that fails")

    grade = command(commands, "grade:grade", "grade a class")
    grade.epilog = "The results folder keeps its class and its lab, so a later run adds to it or updates it."
    grade.add_argument(
        "path",
        type=Path,
        nargs="?",
        metavar="PATH",
        help="a folder of submissions, or an LMS download (default: regrade the class that --out keeps)",
    )
    grade.add_argument("--out", type=Path, default=Path("results"), metavar="DIR", help="default: results")
    grade.add_argument("-j", "--jobs", type=_at_least_one, metavar="N", help="default: one for each core")
    grade.add_argument(
        "--add", action="append", default=[], metavar="ID", help="add a student who has handed in nothing"
    )
    grade.add_argument(
        "--remove", action="append", default=[], metavar="ID", help="take this student out, by id or by name"
    )
    grade.add_argument(
        "--prefer",
        action="append",
        default=[],
        metavar="ID",
        help="this student's work in PATH is what counts",
    )
    grade.add_argument(
        "--worksheet", type=Path, metavar="CSV", help="take the times of a Moodle download from its worksheet"
    )
    for option, summary in (
        ("--on-time", "the work in PATH is on time, where PATH does not say when it came"),
        ("--switch-lab", "regrade the class with another lab than it was graded with"),
        ("--allow-older", "the same as --prefer for everyone in PATH, but mailed work stays"),
        ("--allow-unrelated", "add PATH even if it seems to be of another assignment"),
    ):
        grade.add_argument(option, action="store_true", help=summary)

    merge = command(commands, "grade:merge", "add reviewers' marks to adjustments.csv, and grade again")
    merge.add_argument("sheets", type=Path, nargs="+", metavar="CSV", help="their copies of adjustments.csv")
    merge.add_argument(
        "--results", "--out", type=Path, default=Path("results"), metavar="DIR", help="default: results"
    )

    export = commands.add_parser("export", help="write a gradebook, or a Gradescope autograder")
    platforms = export.add_subparsers(required=True, metavar="PLATFORM")
    canvas = command(platforms, "export:canvas", "fill in your Canvas gradebook export", lab=False)
    canvas.add_argument("--assignment", metavar="NAME", help="default: the one with the lab's name")
    moodle = command(platforms, "export:moodle", "fill in your Moodle grading worksheet", lab=False)
    for platform, name in ((canvas, "canvas"), (moodle, "moodle")):
        platform.add_argument("sheet", type=Path, metavar="CSV", help="the file that you downloaded")
        platform.add_argument(
            "--results", type=Path, default=Path("results"), metavar="DIR", help="default: results"
        )
        platform.add_argument(
            "-o", "--out", type=Path, metavar="FILE", help=f"default: {name}.csv beside the results"
        )
        platform.add_argument(
            "--provisional", action="store_true", help="include scores that need manual review"
        )
        platform.add_argument("--raw", action="store_true", help="do not scale to the assignment's maximum")
    gradescope = command(platforms, "export:gradescope", "write an autograder zip")
    gradescope.add_argument("-o", "--out", type=Path, default=Path("autograder.zip"), metavar="FILE")

    similar = command(commands, "similar:similar", "rank the pairs of submissions that share unusual code")
    similar.add_argument(
        "path", type=Path, metavar="PATH", help="a class as for `grade`, or a results folder"
    )
    for option, summary in (
        ("--also", "also compare the class with this earlier term; may be repeated"),
        ("--ignore", "starter code that everyone was given: a file, a folder or a zip; may be repeated"),
    ):
        similar.add_argument(option, type=Path, action="append", default=[], metavar="PATH", help=summary)
    similar.add_argument("--json", action="store_true", help="print the pairs as JSON")
    similar.add_argument(
        "-o", "--out", type=Path, default=Path("similar.html"), metavar="FILE", help="default: similar.html"
    )

    init = command(
        commands, "lab:init", "make a lab folder to edit, or with --lab a copy of that lab for students"
    )
    init.add_argument(
        "--kind", type=str.lower, help='start a new lab of this kind: "maze", or "lines" for any other lab'
    )
    init.add_argument("folder", type=Path, metavar="DIR")
    expected = command(commands, "lab:expected", "rewrite expected/ from fixtures/")
    audit = command(commands, "audit:audit", "list the known mistakes that the fixtures let through")
    audit.add_argument("--save", type=Path, metavar="DIR", help="write the mazes that catch them there")
    solve = command(commands, "solve:solve", "write the answer for one maze, as the lab wants it")
    solve.add_argument("input", type=Path, metavar="IN")
    solve.add_argument("output", type=Path, metavar="OUT")
    for writer in (check, grade, canvas, moodle, gradescope, similar, expected, solve):
        stale = ", and export although the lab was edited" * (writer in (canvas, moodle))
        writer.add_argument(
            "--force", action="store_true", help=f"replace files that the grader did not write{stale}"
        )
    return parser
