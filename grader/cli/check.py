"""`grader check`."""

import re
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from grader.classroom import FEEDBACK, RESULTS
from grader.cli import COULD_NOT
from grader.judge.score import lost_points
from grader.kinds import load_lab
from grader.lab.folder import find_lab
from grader.lab.kind import Lab
from grader.model import results
from grader.model.results import Results, Submission
from grader.pipeline import grade_submission
from grader.report.terminal import new_console, show
from grader.support.errors import InputError
from grader.support.files import refuse_to_replace, write_whole


def check(arguments: Namespace) -> int:
    lab = load_lab(find_lab(arguments.lab))
    if arguments.page:
        refuse_to_replace(arguments.page, _is_a_feedback_page, force=arguments.force)
    if arguments.save_maze:
        refuse_to_replace(
            arguments.save_maze, lambda path: _is_a_saved_maze(path, lab), force=arguments.force
        )
    return _watch(arguments, lab) if arguments.watch else _once(arguments, lab)


def _is_a_feedback_page(path: Path) -> bool:
    """One that `grade` wrote into a class's results is some student's, and not ours to replace."""
    folder = path.resolve().parent
    if folder.name == FEEDBACK and folder.with_name(RESULTS).is_file():
        return False
    with path.open("rb") as file:
        page = file.read(1 << 14)
    return page.startswith(b"<!doctype html>") and b"default-src 'none'" in page and b'class="score"' in page


def _is_a_saved_maze(path: Path, lab: Lab) -> bool:
    """Ours are tiny, and have no line end after the last digit, which an editor would add."""
    text = path.read_bytes().decode(errors="replace") if path.stat().st_size < 400 else ""
    is_a_fixture = any(text == case.input for case in lab.cases)
    return not is_a_fixture and bool(re.fullmatch(r"\d+ \d+ \d+(\n\n?[01]( [01])*)+", text))


def _once(arguments: Namespace, lab: Lab) -> int:
    submission = grade_submission(arguments.path, lab, fail_fast=arguments.fail_fast)
    if arguments.json:
        sys.stdout.buffer.write(results.encode(Results(lab=lab.config.name, submissions=(submission,))))
    else:
        show(new_console(), submission, lab.config.name)
    if arguments.page:
        from grader.report.pages import feedback_page  # Jinja is slow to load

        write_whole(arguments.page, feedback_page(submission, lab.config.name))
    print(
        _save_maze(submission, arguments.save_maze), end="", file=sys.stderr if arguments.json else sys.stdout
    )
    return COULD_NOT if submission.status in ("unreadable", "grader_error") else int(lost_points(submission))


def _save_maze(submission: Submission, path: Path | None) -> str:
    example = submission.smallest
    if example is None:
        return "\nThere is no small failing maze to save.\n" if path else ""
    if path is None:
        return "\nAdd --save-maze FILE to keep that input and debug with it.\n"
    write_whole(path, example.input.encode())
    *build, debug = example.rerun
    commands = [*build, f"{debug} {shlex.quote(str(path.resolve()))} out.txt"]
    return f"\nSaved {path}. To debug, run this among your sources:\n" + "".join(
        f"  {line}\n" for line in commands
    )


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
