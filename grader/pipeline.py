"""The whole way of one submission: intake, compile, run, analyse, judge, locate.

The way ends in an `Assessment`, which has no points and no name, and so can be cached. Whatever goes wrong
ends up in it too, so one submission never stops a class. `judge.score` then gives the points.
"""

import contextlib
import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from grader.analysis.review import review
from grader.compiler.driver import BuildError
from grader.compiler.toolchain import find_compiler, find_python
from grader.intake import Upload, read_sources, single
from grader.intake.names import listing
from grader.judge.assessment import assessment_of
from grader.judge.rows import passes
from grader.judge.score import score
from grader.lab.folder import without_hidden
from grader.lab.kind import Lab
from grader.lab.options import Options, default_options, usable_cores
from grader.locate.build_errors import failed_build
from grader.locate.evident import with_evident_suspects
from grader.locate.ranking import is_worth_searching, likeliest, with_verified
from grader.model.results import MEMORY_FAULTS, Assessment, FindingKind, Student, Submission, Suspect
from grader.model.sources import Sources
from grader.run import build_program, tool_name
from grader.sandbox.features import missing_support
from grader.sandbox.workspace import Workspace, workspace
from grader.support.cache import key_of
from grader.support.errors import UnreadableError, cause_and_cure


def assess(upload: Upload, lab: Lab, options: Options) -> Assessment:
    sources = read_upload(upload, lab, options)  # intake
    return assess_sources(sources, lab, options) if isinstance(sources, Sources) else sources


def _stages(sources: Sources, lab: Lab, space: Workspace, options: Options) -> Assessment:
    try:
        program = build_program(sources, lab, space, options)  # compile
    except BuildError as error:
        return failed_build(error, sources, lab, options)
    is_right = functools.partial(passes, lab)
    memory = program.check_memory(program.run_rows(is_right), is_right)  # run
    source_review = review(program.binary, sources, lab, memory.findings)  # analyse
    found = assessment_of(program, memory, source_review, lab, options)  # judge
    with contextlib.suppress(Exception):  # a hint is never worth a score
        found = with_evident_suspects(found, program, memory, source_review.outline, lab)  # locate
    return found


def read_upload(upload: Upload, lab: Lab, options: Options) -> Sources | Assessment:
    """The program in the upload, or the assessment that says why there is none."""
    try:
        sources = read_sources(upload, lab.config.languages, lab.provided)
    except UnreadableError as error:
        return Assessment(status="unreadable", problem=str(error))
    except Exception as error:
        return Assessment(status="grader_error", problem=cause_and_cure(error))
    return _without_worse_alternatives(sources, lab, options) if sources.other_programs else sources


def _without_worse_alternatives(sources: Sources, lab: Lab, options: Options) -> Sources:
    """An old version in the upload raises no doubt if it would score no more."""
    graded = _assessed(sources, lab, options)
    if _is_sound(graded) or (points := score(Student(""), graded, lab).score) is None:
        return sources

    def may_be_better(name: str) -> bool:
        other = sources.other_programs.get(name)
        theirs = score(Student(""), _assessed(other, lab, options), lab).score if other else None
        return theirs is None or theirs > points

    return replace(sources, alternatives=tuple(filter(may_be_better, sources.alternatives)))


def _is_sound(found: Assessment) -> bool:
    return found.passes_every_test and not found.findings


def assess_sources(sources: Sources, lab: Lab, options: Options) -> Assessment:
    return _with_hints(sources, _with_open_part(sources, lab, options), lab, options)


def _with_open_part(sources: Sources, lab: Lab, options: Options) -> Assessment:
    """Students are told only what a second assessment finds, in which no hidden test is run."""
    part = _assessed(sources, without_hidden(lab), options) if lab.config.hides_rows else None
    return replace(_assessed(sources, lab, options), open_part=part)


def _with_hints(sources: Sources, found: Assessment, lab: Lab, options: Options) -> Assessment:
    """One search is enough: among the open tests if they show a fault, and otherwise for staff alone."""
    if not (found.open_part and is_worth_searching(found.open_part)):
        return _with_tried_edits(sources, found, lab, options)
    part = _with_tried_edits(sources, found.open_part, without_hidden(lab), options)
    return replace(found, open_part=part, suspects=likeliest([*part.suspects, *found.suspects]))


def _with_tried_edits(sources: Sources, found: Assessment, lab: Lab, options: Options) -> Assessment:
    """The slow part of locating. If it fails, the assessment stands as it is."""
    if not (options.try_edits and lab.config.hints != "none" and is_worth_searching(found)):
        return found
    from grader.locate.search import Search  # slow to load, and only a wrong program needs it

    key = key_of("suspects", found.fingerprint, found.lab_fingerprint, found.compiler, options.fail_fast)
    verified = options.cache.get(key, list[Suspect])
    if verified is None:
        plain = replace(options, assessments=None, try_more_inputs=False)
        try:
            verified = Search(
                sources, found, lab, options, lambda edited: _assessed(edited, lab, plain)
            ).suspects()
        except Exception:  # a hint is never worth a score
            return found
        options.cache.put(key, verified)
    return replace(found, suspects=with_verified(verified, found))


def _assessed(sources: Sources, lab: Lab, options: Options) -> Assessment:
    try:
        found = _cached_stages(sources, lab, options)
    except Exception as error:
        found = Assessment(status="grader_error", problem=cause_and_cure(error))
    concerns = sources.concerns
    if sources.alternatives and found.status != "grader_error" and not _is_sound(found):
        others = listing(sources.alternatives)
        concerns += (f"The graded program has a fault, and {others} may hold the one that is meant.",)
    return replace(
        found,
        language=sources.language,
        notes=sources.notes + found.notes,
        concerns=concerns,
        suspects=() if lab.config.hints == "none" else found.suspects,
        fingerprint=sources.digest()[:16],
        lab_fingerprint=lab.digest[:16],
    )


def _cached_stages(sources: Sources, lab: Lab, options: Options) -> Assessment:
    """A result that the machine may have spoilt is never kept."""
    tool = find_compiler(lab.config.compiler) if sources.language == "c++" else find_python()
    way = (options.shortcuts, options.fail_fast, options.try_more_inputs)
    key = key_of("assessment", sources.digest(), lab.digest, tool.identity(), os.uname().release, way)
    if options.assessments and (found := options.assessments.get(key, Assessment)):
        return found
    with workspace() as space:
        found = _stages(sources, lab, space, options)
        unchecked = found.status == "graded" and found.memory == "not_checked"
        if not found.passes_every_test or found.suspicions or unchecked:
            space.refuse_if_short_of_room()
    found = replace(found, compiler=tool_name(sources.language, lab, options))
    if options.assessments and not unchecked:
        options.assessments.put(key, found)
    return found


def grade_submission(
    path: Path, lab: Lab, *, fail_fast: bool = False, on_score: Callable[[Submission], None] | None = None
) -> Submission:
    """One's own work on one's own machine, which goes on without the sandbox or the memory checker.

    `on_score` hears the result before the search for suspects.
    """
    upload, options = single(path), default_options(lab)
    options = replace(
        options,
        assessments=options.cache,
        threads=usable_cores(),
        fail_fast=fail_fast,
        allow_unchecked_memory=True,
        try_more_inputs=True,
    )
    sources = read_upload(upload, lab, options)
    found = _with_open_part(sources, lab, options) if isinstance(sources, Sources) else sources
    if found.status == "graded" and len(found.tests) < len(lab.cases):
        found = _with_note(found, "Some tests were not run, so the score may be higher.")
    if found.status == "graded" and lab.withheld:
        found = _with_note(found, "Hidden tests are not run here. They are run when your work is graded.")
    if missing := missing_support():
        warning = f"{missing} The program ran with limits alone, so check only code that you trust."
        found = _with_note(found, warning)
    if on_score:
        on_score(score(upload.student, found, lab))
    if isinstance(sources, Sources):
        found = _with_hints(sources, found, lab, options)
    options.cache.prune()
    return score(upload.student, found, lab)


def _with_note(found: Assessment, note: str) -> Assessment:
    part = found.open_part and _with_note(found.open_part, note)
    return replace(found, notes=(*found.notes, note), open_part=part)


def assess_reference(lab: Lab) -> Assessment:
    """The instructor's own program as a submission, with every memory fault counted on every test."""
    config = lab.config
    kinds = (kind for kind in get_args(FindingKind) if kind in {*MEMORY_FAULTS, *config.deduction.kinds})
    strict = replace(
        config,
        languages=("c++", "python"),
        rows=tuple(replace(row, hidden=False) for row in config.rows),
        deduction=replace(config.deduction, kinds=tuple(kinds)),
    )
    options = replace(
        default_options(lab), threads=usable_cores(), allow_unchecked_memory=True, try_edits=False
    )
    return assess(single(lab.folder / config.reference), replace(lab, config=strict), options)
