"""The command line. A command's module is imported only when it runs, which keeps `--help` instant."""

import gc
import importlib
import os
import signal
import sys

from grader.cli.arguments import make_parser
from grader.errors import GraderError, InputError, UnreadableError
from grader.text import printable

COULD_NOT = 2


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    arguments = make_parser().parse_args()
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    module, _, function = arguments.run.partition(":")
    try:
        status: int = getattr(importlib.import_module(f"grader.cli.{module}"), function)(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        resumes = " The same command picks up where this one left off." * (function == "grade")
        print(f"\ngrader: stopped.{resumes}", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, GraderError, UnreadableError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}."
        print(f"grader: {printable(named or str(error))}", file=sys.stderr)
        return COULD_NOT
    gc.freeze()  # spares the interpreter a last collection
    return status
