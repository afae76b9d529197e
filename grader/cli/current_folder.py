"""Whether `grader check` without a path may take the current folder for one program."""

import tempfile
from pathlib import Path

from grader.classroom import RESULTS, STATE
from grader.intake import OneSubmissionError, names, open_class
from grader.intake.archives.parts import holds_work
from grader.lab.kind import Lab
from grader.support.errors import InputError

_ADVICE = "Go to the folder of the program, or name it: grader check PATH"


def current_folder(lab: Lab) -> Path:
    here = Path.cwd()
    loose = [path for path in here.iterdir() if names.suffix(path.name) in names.SOURCES and path.is_file()]
    loose = [path for path in loose if path != lab.folder / lab.config.reference]
    if not loose and (here / "lab.toml").is_file() and not (here / "src").is_dir():
        raise InputError(f"{here} is a lab folder, not a program. {_ADVICE}")
    if not loose and (here / RESULTS).is_file() and (here / STATE).is_dir():
        raise InputError(f"{here} holds a class's results, not a program. {_ADVICE}")
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        try:
            uploads = open_class(here, Path(scratch)).uploads
        except OneSubmissionError:
            return here
        except InputError:  # empty, or far too large
            uploads = ()
        programs = [upload.student for upload in uploads if any(map(holds_work, upload.parts))]
    if not programs and not loose:
        raise InputError(f"{here} holds no source files. {_ADVICE}")
    # Two loose files are more likely one student's than a class.
    if len(programs) > (2 if loose else 1):
        raise InputError(
            f"{here} seems to hold several programs ({names.listing(student.id for student in programs)}). "
            "To check one, name it: grader check PATH. To grade them as a class: grader grade . "
            "If this is one program after all: grader check ."
        )
    return here
