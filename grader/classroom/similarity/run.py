"""One run of `grader similar`, from the submissions to what the page shows."""

import functools
import gc
import multiprocessing
import signal
import statistics
import tempfile
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from grader.classroom.similarity.entries import Entry, entries_in, given_files, term_names
from grader.classroom.similarity.evidence import Program, passages
from grader.classroom.similarity.features import Given, steps_of
from grader.classroom.similarity.ranking import Ranking, Scored
from grader.classroom.similarity.steps import Step
from grader.lab.kind import Lab
from grader.lab.options import usable_cores
from grader.report.similar import Comparison, Pair, Passage, with_code
from grader.sandbox.signals import INTERRUPTS, die_with_parent, interrupts_held
from grader.support.errors import GraderError, InputError, UnreadableError, cause_and_cure

_NO_CODE = "It has no code beyond what everyone was given."
_job: "Callable[[int], _Summary]"  # a worker's


class _Summary(NamedTuple):
    features: Sequence[int] = ()
    steps: bytes = b""  # packed, as only the closest pairs need them again
    digest: str = ""
    problem: str = ""


def compare(path: Path, earlier: Sequence[Path], starters: Sequence[Path], lab: Lab) -> Comparison:
    terms = {path: "", **term_names(path, earlier)}
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        given = Given(given_files(lab, starters, Path(scratch)))
        entries = [
            entry
            for place, term in terms.items()
            for entry in entries_in(place, term, lab, Path(scratch), [*terms.keys() - {place}, *starters])
        ]
        if len(entries) < 2:
            raise InputError(
                f"{path} holds only one submission. Name a class, or add other work with --also."
            )
        return _compare(entries, given, lab)


def _compare(entries: Sequence[Entry], given: Given, lab: Lab) -> Comparison:
    summaries = _summarise_all(entries, given)
    uploads: dict[object, list[int]] = {}
    for index, (entry, summary) in enumerate(zip(entries, summaries, strict=True)):
        if summary.features:
            uploads.setdefault((entry.team, summary.digest), []).append(index)
    compared = [first for first, *_ in uploads.values()]
    current = sum(not entries[index].term for index in compared)
    ranking = Ranking([summaries[index].features for index in compared], current)
    scored = [Scored(score, compared[a], compared[b]) for score, a, b in ranking.pairs()]
    closest = {index: score for score, *both in reversed(scored) for index in both}
    by_id = {entry.id: index for index, entry in enumerate(entries)}

    def pair(score: float, a: int, b: int) -> Pair:
        identical = summaries[a].digest == summaries[b].digest
        return Pair(entries[a].id, entries[b].id, score, identical, entries[a].may_be(entries[b]))

    @functools.lru_cache(32)
    def program(name: str) -> Program:
        steps = msgpack.decode(summaries[by_id[name]].steps, type=list[Step])
        return Program(entries[by_id[name]].read(), steps, given, ranking)

    pairs = [pair(*one) for one in scored]
    code: dict[Pair, list[Passage]] = {
        one: list(passages(program(one.a), program(one.b))) for one in with_code(pairs)
    }
    return Comparison(
        lab=lab.config.name,
        current=current,
        earlier=len(compared) - current,
        typical=statistics.median([closest.get(index, 0.0) for index in compared[:current]] or [0.0]),
        pairs=pairs,
        passages=code,
        names={entry.id: entry.student.name for entry in entries},
        teams=[[entries[index].id for index in team] for team in uploads.values() if len(team) > 1],
        problems={
            entry.id: one.problem for entry, one in zip(entries, summaries, strict=True) if one.problem
        },
    )


def _summarise(entry: Entry, given: Given) -> _Summary:
    try:
        sources = entry.read()
        steps = steps_of(sources)
        features = array("q", dict.fromkeys(chain.from_iterable(given.features_beyond(steps))))
    except UnreadableError as error:
        return _Summary(problem=str(error))
    except RecursionError:
        return _Summary(problem="The code is nested too deeply to compare.")
    except Exception as error:  # one submission never stops a class
        return _Summary(problem=cause_and_cure(error))
    own = {name: text for name, text in sources.files.items() if name not in sources.supplied}
    return _Summary(
        features, msgpack.encode(steps), replace(sources, files=own).digest(), "" if features else _NO_CODE
    )


def _summarise_all(entries: Sequence[Entry], given: Given) -> list[_Summary]:
    """The workers are forked, so that all of them hash a feature to the same number."""
    job, workers = (
        (lambda index: _summarise(entries[index], given)),
        min(usable_cores(), 1 + len(entries) // 16),
    )
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (job,))
    try:
        with interrupts_held():
            summaries = pool.map(_work, range(len(entries)), chunksize=4)
        return list(summaries)
    except BrokenExecutor as error:
        raise GraderError(
            "A process of the comparison was killed. Free some memory and try again."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(job: Callable[[int], _Summary]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    die_with_parent(signal.SIGTERM)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, INTERRUPTS)
    gc.set_threshold(50_000)  # at the default, collecting takes as long as parsing


def _work(index: int) -> _Summary:
    return _job(index)
