"""`grader check`."""

import contextlib
import re
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from grader.classroom import GRADES, RESULTS, is_part_of_record
from grader.cli import COULD_NOT
from grader.cli.current_folder import current_folder
from grader.intake import read_sources, single
from grader.judge.score import lost_points
from grader.kinds import load_lab
from grader.lab.folder import find_lab
from grader.lab.kind import Lab
from grader.model import results
from grader.model.results import Results, Submission
from grader.model.sources import Sources
from grader.pipeline import grade_submission
from grader.report.audience import for_student
from grader.report.terminal import new_console, show_feedback, show_score
from grader.support.errors import InputError, UnreadableError
from grader.support.files import refuse_to_replace, write_whole


def check(arguments: Namespace) -> int:
    lab = load_lab(find_lab(arguments.lab))
    arguments.path = arguments.path or current_folder(lab)
    if arguments.page:
        refuse_to_replace(arguments.page, _is_a_feedback_page, force=arguments.force)
    if arguments.save_maze:
        refuse_to_replace(
            arguments.save_maze, lambda path: _is_a_saved_maze(path, lab), force=arguments.force
        )
    return _watch(arguments, lab) if arguments.watch else _once(arguments, lab)


def _is_a_feedback_page(path: Path) -> bool:
    """One that `grade` wrote into a class's results is the class's, and not ours to replace."""
    from grader.report.pages import is_our_page  # Jinja is slow to load

    classes = (
        out for out in path.resolve().parents if (out / RESULTS).is_file() and (out / GRADES).is_file()
    )
    return is_our_page(path) and not any(is_part_of_record(path, out) for out in classes)


def _is_a_saved_maze(path: Path, lab: Lab) -> bool:
    """Ours are tiny, and have no line end after the last digit, which an editor would add."""
    text = path.read_bytes().decode(errors="replace") if path.stat().st_size < 400 else ""
    is_a_fixture = any(text == case.input for case in lab.cases)
    return not is_a_fixture and bool(re.fullmatch(r"\d+ \d+ \d+(\n\n?[01]( [01])*)+", text))


def _once(arguments: Namespace, lab: Lab) -> int:
    console, name, verbose = new_console(), lab.config.name, arguments.verbose

    def visible(scored: Submission) -> Submission:
        return scored if arguments.staff else for_student(scored, lab.config)

    def on_score(scored: Submission) -> None:
        if not arguments.json:
            show_score(console, visible(scored), name, verbose=verbose)

    found = grade_submission(arguments.path, lab, fail_fast=arguments.fail_fast, on_score=on_score)
    submission = visible(found)
    if arguments.json:
        sys.stdout.buffer.write(results.encode(Results(lab=name, submissions=(submission,))))
    else:
        show_feedback(console, submission, name, verbose=verbose)
    if arguments.page:
        from grader.report.pages import SubmissionPage  # Jinja is slow to load

        sources = _graded_sources(arguments.path, submission, lab)
        write_whole(arguments.page, SubmissionPage(found, lab.config, arguments.staff).draw(sources))
    if arguments.save_maze:
        print(_save_maze(submission, arguments.save_maze), file=sys.stderr if arguments.json else sys.stdout)
    return COULD_NOT if submission.status in ("unreadable", "grader_error") else int(lost_points(submission))


def _graded_sources(path: Path, submission: Submission, lab: Lab) -> Sources | None:
    """None if they have changed since, as the marks would then be on the wrong lines."""
    if submission.fingerprint:
        with contextlib.suppress(UnreadableError, InputError):
            sources = read_sources(single(path), lab.config.languages, lab.provided)
            return sources if sources.digest().startswith(submission.fingerprint) else None
    return None


def _save_maze(submission: Submission, path: Path) -> str:
    example = submission.smallest
    if example is None:
        return "\nThere is no small failing maze to save."
    write_whole(path, example.input.encode())
    *build, debug = example.rerun
    commands = [*build, f"{debug} {shlex.quote(str(path.resolve()))} out.txt"]
    return "\n  ".join([f"\nSaved {path}. To debug, run this among your sources:", *commands])


def _watch(arguments: Namespace, lab: Lab) -> int:
    import watchfiles  # slow to load

    path = arguments.path.resolve()
    if not path.exists():
        raise InputError(f"{arguments.path} does not exist.")
    # Editors save by renaming, so a single file is watched through its folder.
    saves = watchfiles.watch(
        path if path.is_dir() else path.parent,
        recursive=path.is_dir(),
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    ours = {str(file.resolve()) for file in (arguments.page, arguments.save_maze) if file}
    for turn, changes in enumerate(saves):  # the first turn is a timeout, by when the watch has begun
        changed = {
            name for _, name in changes if not name.endswith(".partial") and not Path(name).is_dir()
        } - ours
        if turn == 0 or changed:
            print("\033[H\033[2J" * sys.stdout.isatty(), end="", flush=True)
            try:
                _once(arguments, lab)
            except InputError as error:
                print(error, file=sys.stderr)
            sys.stdout.flush()
            print("\nWatching for changes. Ctrl-C stops.", file=sys.stderr)
    return 0
