"""The whole way from an upload to its assessment: intake, build, run, diff, review.

`grader.score` then gives the points, and `grader.report` shows them. The stages are imported late,
because an unchanged submission needs none of them.
"""

import os

from msgspec.structs import replace

from grader.build.toolchain import find_compiler, find_python
from grader.cache import key_of
from grader.errors import GraderError, UnreadableError
from grader.intake import Upload, read_sources
from grader.intake.names import listing
from grader.lab import Lab
from grader.options import Options
from grader.results import Assessment
from grader.sandbox.workspace import Workspace, workspace
from grader.sources import Sources
from grader.text import printable
from grader.threads import importing_meanwhile

_MEMORY_FAULTS = {"leak", "out_of_bounds", "bad_delete"}


def assess(upload: Upload, lab: Lab, options: Options) -> Assessment:
    """Whatever goes wrong ends up in the assessment, so one submission never stops a class."""
    sources = read_upload(upload, lab)
    return assess_sources(sources, lab, options) if isinstance(sources, Sources) else sources


def read_upload(upload: Upload, lab: Lab) -> Sources | Assessment:
    """The program in the upload, or the assessment that says why there is none."""
    try:
        return read_sources(upload, lab.config.languages, lab.provided)
    except UnreadableError as error:
        return Assessment(status="unreadable", problem=str(error))
    except Exception as error:
        return Assessment(status="grader_error", problem=_cause_and_cure(error))


def assess_sources(sources: Sources, lab: Lab, options: Options) -> Assessment:
    try:
        found = _remembered(sources, lab, options)
    except Exception as error:
        found = Assessment(status="grader_error", problem=_cause_and_cure(error))
    return replace(
        found,
        language=sources.language,
        notes=sources.notes + found.notes,
        concerns=(*sources.concerns, *_doubts_about_the_choice(sources, found)),
        fingerprint=sources.digest()[:16],
        lab_fingerprint=lab.digest[:16],
    )


def _doubts_about_the_choice(sources: Sources, found: Assessment) -> list[str]:
    """Which of an upload's programs is meant matters only if the graded one fails."""
    if not sources.alternatives or found.status == "grader_error" or _passes_every_test(found):
        return []
    return [f"The graded program fails, and {listing(sources.alternatives)} may hold the one that is meant."]


def _passes_every_test(found: Assessment) -> bool:
    return found.status == "graded" and all(row.verdict == "pass" for row in found.tests)


def _cause_and_cure(error: Exception) -> str:
    if isinstance(error, GraderError):
        return printable(str(error))
    if isinstance(error, OSError):
        return printable(f"{error}. Check the free disk space, and grade again.")
    return f"The grader has a bug ({error!a:.200}). Please report it, with this submission."


def _remembered(sources: Sources, lab: Lab, options: Options) -> Assessment:
    tool = find_compiler(lab.config.compiler) if sources.language == "c++" else find_python()
    way = (options.shortcuts, options.fail_fast, options.explore)
    key = key_of("assessment", sources.digest(), lab.digest, tool.identity(), os.uname().release, way)
    if options.memo and (found := options.memo.get(key, Assessment)):
        return found
    from grader.run import tool_name

    with workspace() as space:
        found = _assess(sources, lab, space, options)
        if not _passes_every_test(found) or found.suspicions or found.memory == "not_checked":
            space.refuse_if_short_of_room()
    found = replace(found, compiler=tool_name(sources.language, lab, options))
    if options.memo and not (found.status == "graded" and found.memory == "not_checked"):
        options.memo.put(key, found)
    return found


def _assess(sources: Sources, lab: Lab, space: Workspace, options: Options) -> Assessment:
    from grader import exam
    from grader.build.compiler import BuildError
    from grader.build.hints import explain
    from grader.run import prepare

    try:
        with importing_meanwhile(options.needed_later):
            subject = prepare(sources, lab, space, options)
    except BuildError as error:
        hint, text = explain(str(error))
        return Assessment(status="build_failed", problem=hint, compiler_output=text)
    examined = subject.examine(lambda ask: exam.sit(lab, ask, sources.digest(), options))
    rows = exam.rows(lab, examined.trials, subject, sources)
    smallest, tips = (
        exam.explore(lab, examined.trials, subject, options.spread) if options.explore else (None, [])
    )
    from grader.review.facts import review

    facts = review(subject.binary, sources, lab, examined.findings)
    if examined.memory == "not_checked" and not options.self_check and not facts.tampered:
        raise GraderError(" ".join(examined.notes))
    # It is taken once, and only from the tests' points.
    deduction_is_open = not facts.findings and any(row.verdict == "pass" for row in rows)
    deduction_is_open &= not _MEMORY_FAULTS.isdisjoint(lab.config.deduction.kinds)
    return Assessment(
        status="graded",
        tests=rows,
        findings=facts.findings,
        memory=examined.memory,
        containers="checked" if subject.binary else "not_applicable",
        review=facts.rows,
        advice=(*tips, *examined.advice, *facts.advice),
        notes=tuple(examined.notes),
        suspicions=(*(examined.concerns if deduction_is_open else ()), *facts.concerns),
        smallest=smallest,
    )
