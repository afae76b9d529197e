"""The command line. A command's module is imported only when it runs, which keeps `--help` instant."""

import importlib
import sys

from grader.cli.arguments import make_parser
from grader.cli.interrupts import interruptible
from grader.cli.streams import open_streams
from grader.support.errors import GraderError, InputError, UnreadableError, require_unix
from grader.support.text import printable

COULD_NOT = 2


def main() -> int:
    resumes = ""
    try:
        with interruptible():
            open_streams()
            arguments = make_parser().parse_args()
            require_unix()
            module, _, function = arguments.run.partition(":")
            resumes = " The same command picks up where this one left off." * (function == "grade")
            status: int = getattr(importlib.import_module(f"grader.cli.{module}"), function)(arguments)
            sys.stdout.flush()
    except KeyboardInterrupt:
        print(f"\ngrader: stopped.{resumes}", file=sys.stderr)
        return 130
    except (InputError, GraderError, UnreadableError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}."
        print(f"grader: {printable(named or str(error))}", file=sys.stderr)
        return COULD_NOT
    return status
