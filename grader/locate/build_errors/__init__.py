"""Help for a program that does not build: what is wrong, and on which line.

Each rule proposes only edits that are the code's evident meaning, and a hint with an edit is given only if
the edit cures the first error. Where none does, a hint says no more than the error shows.
"""

import functools
from collections.abc import Callable, Iterator

from grader.compiler.driver import BuildError
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.locate.build_errors import braces, classes, headers, names, punctuation, python, visual_studio
from grader.locate.build_errors.messages import excerpt_of
from grader.locate.build_errors.plain_words import in_plain_words, meaning_of_message
from grader.locate.build_errors.source import Failure, Hint
from grader.locate.build_errors.trial import Trial, edited
from grader.model.results import Assessment, Suspect
from grader.model.sources import Sources
from grader.run import try_build
from grader.support.text import excerpt, printable

_MAX_CHARACTERS, _MAX_LINE = 100_000, 2000  # past these, only the compiler's message is read
_NO_HINT = "The program does not compile."

Rule = Callable[[Failure], Iterator[Hint]]
# A slip in the structure causes errors of every sort, so those rules come first.
_CPP_RULES: tuple[Rule, ...] = (
    headers.missing_file,
    punctuation.pasted_characters,
    braces.unpaired_brace,
    classes.semicolon_after_class,
    punctuation.slips,
    visual_studio.microsoft_only,
    classes.class_name,
    classes.mismatch,
    headers.defined_twice,
    names.misspelt,
    headers.missing_header,
    names.used_too_early,
    punctuation.missing_semicolon,
    names.stray_words,
    in_plain_words,
)


def failed_build(failed: BuildError, sources: Sources, lab: Lab, options: Options) -> Assessment:
    trial = Trial(failed, sources, functools.partial(try_build, lab=lab, options=options))
    failure = Failure(trial.errors[0], sources)
    rules = _CPP_RULES if sources.language == "c++" else (python.slips,)
    text = "\n".join(sources.files.values())
    if len(text) > _MAX_CHARACTERS or max(map(len, text.split("\n"))) > _MAX_LINE:
        rules = (meaning_of_message,)
    hints = (hint for rule in rules for hint in rule(failure))
    hint = next((h for h in hints if not h.edits or (_is_own(h, failure) and trial.cures(h))), Hint(""))
    problem = printable(hint.message) or _NO_HINT
    if hint.edits and not trial.builds:
        problem += " More errors follow that one."
    return Assessment(
        status="build_failed",
        problem=problem,
        compiler_output=excerpt_of(str(failed)),
        suspects=tuple(_suspects(hint, failure)),
    )


def _is_own(hint: Hint, failure: Failure) -> bool:
    return all(edit.file in failure.own for edit in hint.edits)


def _suspects(hint: Hint, failure: Failure) -> Iterator[Suspect]:
    file, offset = hint.at or (failure.file, failure.offset)
    if file not in failure.own:
        return
    line = file.line_of(offset)
    place, before = failure.sources.place(file.name, line), file.text[file.span(line)[0] : offset].lstrip()
    column = len(before) + 1 if (hint.at or failure.error.column) and len(before) <= len(place.source) else 0
    message = printable(hint.message) or f"The first error is here: {excerpt(failure.error.gist, 160)}"
    in_line = tuple(edit for edit in hint.edits if edit.file is file and "\n" not in edit.new)
    mended = edited(failure.sources, in_line).place(file.name, line).source
    fix = f"Write `{mended}`." if mended and mended != place.source else ""
    yield Suspect(file.name, line, place.source, message, "compiler", column, fix)
