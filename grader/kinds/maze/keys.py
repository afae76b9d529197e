"""Which files in `expected/` the solver wrote, also under a `[maze]` that has changed since."""

from pathlib import Path

import msgspec

from grader.kinds.maze.formats import is_answer
from grader.kinds.maze.model import MARKS, ORDER, STANDARD, Variant
from grader.lab.answer_keys import read_key, refuse_to_replace_key

_RECORD = "made-for.json"  # each variant that keys were made for; a lab that never had one has no record


def with_record(folder: Path, keys: dict[Path, bytes], variant: Variant, *, force: bool) -> dict[Path, bytes]:
    """The files to write. Raises InputError rather than replace the instructor's own."""
    record = folder / _RECORD
    recorded = _recorded(record)
    variants = list(dict.fromkeys([STANDARD, *recorded, variant]))
    for path in keys:
        if not force and path.is_file() and not any(is_answer(read_key(path).text, v) for v in variants):
            refuse_to_replace_key(path)
    # The record comes first, so that it covers the keys even if writing them is interrupted.
    return keys if variant == STANDARD else {record: msgspec.json.encode(variants[1:]) + b"\n"} | keys


def _recorded(record: Path) -> list[Variant]:
    try:
        found = msgspec.json.decode(read_key(record).text, type=list[Variant]) if record.is_file() else []
    except (msgspec.DecodeError, UnicodeError):  # then the keys count as the instructor's
        return []
    return [v for v in found if sorted(v.order) == sorted(ORDER) and len(v.symbols) == len(MARKS)]
