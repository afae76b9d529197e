"""`grader similar`."""

from argparse import Namespace

from grader.classroom import RESULTS
from grader.classroom.export.guards import refuse_to_touch_results
from grader.classroom.similarity.entries import lab_for
from grader.classroom.similarity.run import compare
from grader.report.similar import Comparison, as_json, is_similar_page, similar_page
from grader.support.errors import InputError
from grader.support.files import refuse_to_replace, write_whole
from grader.support.text import count, excerpt, printable

_SHOWN = 10


def similar(arguments: Namespace) -> int:
    path, out = arguments.path, arguments.out
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"{out} cannot be written. With --out, name a file in a folder that exists.")
    refuse_to_touch_results(out, path / RESULTS)
    refuse_to_replace(out, is_similar_page, force=arguments.force)
    found = compare(path, arguments.also, arguments.ignore, lab_for(path, arguments.lab))
    write_whole(out, similar_page(found), mode=0o600)  # it names students, and holds their code
    if arguments.json:
        print(as_json(found).decode())
    else:
        _summary(found)
        print(printable(f"\nOpen {out} to read the code side by side. A score is no proof of copying."))
    return 0


def _summary(found: Comparison) -> None:
    earlier = f" with each other, and with {found.earlier:,} of earlier terms" * bool(found.earlier)
    print(f"Compared {count(found.current, 'submission')}{earlier}.")
    others = [pair for pair in found.pairs if not pair.same_student]
    print("\nThe closest pairs:" if others else "No two students share any code.")
    for pair in others[:_SHOWN]:
        remark = " (identical files)" * pair.identical
        print(f"  {pair.score:4.0%}  {excerpt(pair.a)} and {excerpt(pair.b)}{remark}")
    for number, noun, remark in (
        (len(found.pairs) - len(others), "pair", "that may be one student's own work"),
        (len(found.teams), "team", "with one shared upload"),
        (len(found.problems), "submission", "that could not be compared"),
    ):
        if number:
            print(f"Listed apart: {count(number, noun)} {remark}.")
