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
from grader.lab import Lab
from grader.options import Options
from grader.results import Assessment
from grader.sources import Sources
from grader.text import printable
from grader.threads import importing_meanwhile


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
        concerns=sources.concerns,
        fingerprint=sources.digest()[:16],
        lab_fingerprint=lab.digest[:16],
    )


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
    found = _assess(sources, lab, options)
    if options.memo and not (found.status == "graded" and found.memory == "not_checked"):
        options.memo.put(key, found)
    return found


def _assess(sources: Sources, lab: Lab, options: Options) -> Assessment:
    from grader import exam
    from grader.build.compiler import BuildError
    from grader.build.hints import explain
    from grader.run import prepare
    from grader.sandbox.workspace import workspace

    with workspace() as space:
        try:
            with importing_meanwhile(options.needed_later):
                subject = prepare(sources, lab, space, options)
            examined = subject.examine(lambda ask: exam.sit(lab, ask, sources.digest(), options))
            rows = exam.rows(lab, examined.trials, subject, sources)
            smallest, tips = (
                exam.explore(lab, examined.trials, subject, options.spread) if options.explore else (None, [])
            )
        except BuildError as error:
            hint, text = explain(str(error))
            return Assessment(status="build_failed", problem=hint, compiler_output=text)
    from grader.review.facts import review

    facts = review(subject.binary, sources, lab, examined.findings)
    if examined.memory == "not_checked" and not options.self_check and not facts.tampered:
        raise GraderError(" ".join(examined.notes))
    return Assessment(
        status="graded",
        tests=rows,
        findings=facts.findings,
        memory=examined.memory,
        containers="checked" if subject.binary else "not_applicable",
        review=facts.rows,
        advice=(*tips, *facts.advice),
        notes=tuple(examined.notes),
        suspicions=(*examined.concerns, *facts.concerns),
        smallest=smallest,
    )
