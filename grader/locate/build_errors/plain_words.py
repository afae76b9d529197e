"""What an error shows when no evident edit cures it, in a first-year student's words."""

import re
from collections.abc import Iterator

from grader.locate.build_errors.classes import functions
from grader.locate.build_errors.names import unknown_name
from grader.locate.build_errors.punctuation import SYNTAX
from grader.locate.build_errors.source import Failure, Hint
from grader.support.text import count, excerpt

_UNDEFINED = r"undefined (?:reference to [`']|symbol: )"
_SAME = "The name, the types and `const` must all be the same."
_MEANINGS = (
    (
        rf"{_UNDEFINED}(main)\b",
        "There is no {}(). Check the whole folder, and submit the file that holds it.",
    ),
    (
        r"(?:multiple definition of|duplicate symbol:?) [`']?_?(main)\b",
        "There are two {}() functions. Submit only the files of one program.",
    ),
    (r"multiple definition of `([^']+)", "`{}` is defined in more than one of the files that are compiled."),
    (r"(?:redefinition|redeclaration) of '([^']+)", "`{}` is declared a second time here."),
    (
        r"stray|extended character|unexpected character|non-ASCII",
        "This line holds a character that is not C++.",
    ),
    (r"missing terminating (.) character", "A `{}` on this line is opened and never closed."),
    (r"unterminated (?:/\* )?comment", "This comment is never closed with `*/`."),
    (r"unterminated (?:#if|conditional)", "This line has no `#endif` to go with it."),
    (r"(\w+)(?:\(.*\))?(?: const)?' is (?:a )?private", "`{}` is private, so only its own class can use it."),
    (r"'(\w+)' is an inaccessible base|private base class '(\w+)", "The class inherits `{}` privately."),
    (
        r"no declaration matches '.*?(\w+)\(|out-of-line definition of '(~?\w+)",
        "The class declares no `{}` like this one. " + _SAME,
    ),
    (
        r"(\w+)\(.*marked 'override', but|'(\w+)' marked 'override' but",
        "The base class has no virtual `{}` like this one. " + _SAME,
    ),
    (r"too (few|many) arguments", "This call has too {} arguments."),
    (
        r"no matching .*?(?:for call to|for initialization of) '(?:\w+::)*(\w+)",
        "No `{}` takes arguments of this number and these types.",
    ),
    (
        r"jump to case label|cannot jump from switch",
        "The case before this one declares a variable outside braces.",
    ),
    (
        r"'else' without a previous",
        "This `else` does not directly follow an `if` and its one statement or block.",
    ),
    (
        r"compiler ran past its (time) limit",
        "Compiling takes too much {}. Look for a template or #include loop.",
    ),
    (
        r"(?:out of|virtual) (memory)",
        "Compiling takes too much {}. Look for a huge array or an #include loop.",
    ),
)


def meaning_of_message(failure: Failure) -> Iterator[Hint]:
    for pattern, meaning in _MEANINGS:
        if said := failure.says(pattern):
            yield Hint(meaning.format(excerpt(said, 120)))


def in_plain_words(failure: Failure) -> Iterator[Hint]:
    yield from meaning_of_message(failure)
    yield from _never_defined(failure)
    yield from _abstract(failure)
    if failure.says(SYNTAX + "|not allowed here|extraneous|qualified-id in declaration"):
        yield from _unpaired(failure)
    if (name := unknown_name(failure)) and failure.says("member|field"):
        yield Hint(f"There is no member `{name}` here.")
    elif name:
        yield Hint(f"`{name}` is not declared at this point of the program.")


def _never_defined(failure: Failure) -> Iterator[Hint]:
    whole = failure.says(rf"{_UNDEFINED}([^']+)").replace("[abi:cxx11]", "")
    if not whole:
        return
    *_, owner, name = [
        "",
        *re.sub(r"^(vtable|typeinfo) for (.*)", r"\2::", whole).partition("(")[0].split("::"),
    ]
    every = functions(failure)
    defined = {(f.owner, f.name, f.arity) for f in every if f.has_body}
    declared = [f for f in every if f.owner == owner and name in (f.name, "") and f.ending == ";"]
    bodiless = [f for f in declared if (f.owner, f.name, f.arity) not in defined]
    if bodiless:
        first = bodiless[0]
        cure = "Write its body, or submit the .cpp file that holds it."
        yield Hint(f"`{first.name}` is declared but never defined. {cure}", at=(first.file, first.start))
    what = f"`{excerpt(whole, 120)}`" if name else f"A virtual method of `{owner}`"
    at = (declared[0].file, declared[0].start) if len(declared) == 1 else None
    yield Hint(f"{what} is used, but no compiled file defines it in just this form.", at=at)


def _abstract(failure: Failure) -> Iterator[Hint]:
    if owner := failure.says(r"abstract (?:class )?type '(\w+)|variable type '(\w+)' is an abstract"):
        lacking = re.search(r"'virtual [^(]*?(\w+)\(|pure virtual method '(\w+)", failure.error.notes)
        name = lacking[1] or lacking[2] if lacking else ""
        near = [f for f in functions(failure) if (f.owner, f.name) == (owner, name) and not f.is_pure]
        near.sort(key=lambda function: not function.is_inside)
        what = f"the interface's `{name}`" if name else "one of the interface's methods"
        at = (near[0].file, near[0].start) if near else None
        yield Hint(f"`{owner}` lacks {what}. {_SAME}", at=at)


def _unpaired(failure: Failure) -> Iterator[Hint]:
    for file in sorted(failure.own, key=lambda file: file is not failure.file):
        for pair in ("()", "[]", "{}"):
            surplus = file.code.count(pair[0]) - file.code.count(pair[1])
            more, fewer = (pair[0], pair[1]) if surplus > 0 else (pair[1], pair[0])
            nearby = failure.nearby_lines() if file is failure.file and pair != "{}" else []
            for line in reversed(nearby) if surplus else ():
                if (text := file.line(line)).count(more) > text.count(fewer):
                    at = None if line == failure.line else (file, file.span(line)[0] + text.index(more))
                    yield Hint(f"This line has more `{more}` than `{fewer}`.", at=at)
            if surplus and pair == "{}":
                yield Hint(
                    f"{file.name} has {count(abs(surplus), 'brace')} `{more}` with no `{fewer}` to match."
                )
