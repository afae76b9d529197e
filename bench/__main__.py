"""Runs the chosen sections. The table goes to stdout, and progress to stderr."""

import argparse
import compileall
import shutil
import sys
import tempfile
from pathlib import Path

from bench import ROOT, BenchError, sections
from bench.sections import against_peers, commands, large, regrade, scale, self_check, similar, suspects
from bench.table import HEADER, machine
from bench.timing import pinned

SECTIONS = {
    "class": against_peers.measure,
    "check": self_check.measure,
    "suspects": suspects.measure,
    "regrade": regrade.measure,
    "scale": scale.measure,
    "large": large.measure,
    "commands": commands.measure,
    "similar": similar.measure,
}


def main() -> None:
    arguments = _arguments()
    compileall.compile_dir(ROOT / "grader", quiet=1)  # as pip does on installing
    with tempfile.TemporaryDirectory(prefix="bench-") as temporary, pinned(arguments.cores):
        lines = [machine(arguments.repeats), "", HEADER]
        try:
            for name in arguments.sections or [name for name in SECTIONS if name != "scale"]:
                print(f"Measuring: {name}", file=sys.stderr)
                work = Path(temporary, name)
                work.mkdir()
                plan = sections.Plan(work, arguments.size, arguments.repeats, arguments.sample)
                lines += map(str, SECTIONS[name](plan))
                shutil.rmtree(work)
        finally:  # a late failure should not cost the minutes of figures before it
            print("\n".join(lines))


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description="Times the grader and its peers.")
    parser.add_argument("sections", nargs="*", help=f"{', '.join(SECTIONS)} (default: all but scale)")
    for name, default, meaning in (
        (
            "size",
            100,
            "submissions in a class; regrade takes 3 times as many, scale and similar up to 30",
        ),
        ("repeats", 3, "runs behind each median"),
        ("sample", 12, "submissions that the two valgrind peers grade"),
        ("cores", 2, "cores that every tool may use"),
    ):
        parser.add_argument(f"--{name}", type=_positive, default=default, help=f"{meaning} ({default})")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is called {', '.join(sorted(unknown))}")
    return arguments


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench: {error}")
