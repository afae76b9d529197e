"""Slips in a class, and methods whose declaration, definition and interface disagree."""

import re
from collections.abc import Iterator

from grader.locate.build_errors.names import is_misspelling
from grader.locate.build_errors.source import NAME, Edit, Failure, File, Hint
from grader.model.value import Value

_MAX_FUNCTIONS = 500  # they are compared in pairs
_CLASS = rf"\b(class|struct|enum)(?:\s+class)?\s+({NAME})[\w\s:,<>]{{0,200}}\{{"
_HEAD = rf"(?:\b({NAME})\s*::\s*)?(~?\b{NAME})\s*\("
_AFTER_HEAD = re.compile(r"\)(\s*const\b)?[\w\s]{0,40}?(=\s*0\s*;|[;{:])")
_MISMATCH = r"override|abstract|no declaration matches|out-of-line definition|non-virtual member"


class Function(Value, frozen=True):
    """The head of a method or a function, found in the text."""

    file: File
    name: str
    start: int  # of the name
    owner: str
    is_inside: bool  # its class
    arity: int
    const: tuple[int, int]  # the span of the word, or an empty one where it would stand
    ending: str

    @property
    def is_const(self) -> bool:
        return self.const[0] < self.const[1]

    @property
    def is_pure(self) -> bool:
        return self.ending.startswith("=")

    @property
    def has_body(self) -> bool:
        return self.ending in "{:"


def functions(failure: Failure) -> list[Function]:
    return [function for file in failure.files for function in _functions(file)][:_MAX_FUNCTIONS]


def _functions(file: File) -> Iterator[Function]:
    classes = {found.end() - 1: found[2] for found in file.find(_CLASS)}
    classes |= {found.end() - 1: "" for found in file.find(r"\bnamespace[\w\s]{0,80}\{")}
    opened, skip_to = list[int](), 0
    for found in file.find(rf"[{{}}]|{_HEAD}"):
        if found.start() < skip_to:
            continue
        if found[0] == "{" and found.start() in classes:
            opened.append(found.start())
        elif found[0] == "{":
            skip_to = file.partners.get(found.start(), len(file.code)) + 1
        elif found[0] == "}":
            opened = opened[:-1]
        elif after := _AFTER_HEAD.match(file.code, file.partners.get(found.end() - 1, 0)):
            parameters = file.code[found.end() : after.start()].strip()
            arity = 0 if parameters in ("", "void") else parameters.count(",") + 1
            inside = classes[opened[-1]] if opened else ""
            const = after.span(1) if after[1] else (after.start() + 1,) * 2
            owner = inside or found[1] or ""
            yield Function(file, found[2], found.start(2), owner, bool(inside), arity, const, after[2])
            skip_to = max(file.code.find("{", after.start()), 0) if after[2] == ":" else after.start()


def semicolon_after_class(failure: Failure) -> Iterator[Hint]:
    for file, found in failure.everywhere(_CLASS):
        end = file.partners.get(found.end() - 1, -1) + 1
        if end and not re.compile(rf"\s*(;|[*&]?\s*{NAME}\s*[;,=\[])").match(file.code, end):
            message = f"A `;` is missing after the `}}` that ends {found[1]} `{found[2]}`."
            yield Hint.to(message, file.insert(end, ";"))


def class_name(failure: Failure) -> Iterator[Hint]:
    """`Maze::` inside the class, or missing outside it."""
    if failure.says("extra qualification"):
        for found in failure.here(rf"\b({NAME})\s*::\s*(?=~?\w+\s*\(|operator)")[:1]:
            message = f"Inside the class, a method's name has no `{found[1]}::` before it. Remove that."
            yield Hint.to(message, failure.file.edit(found.span(), ""))
    every = functions(failure)
    defined = {(f.owner, f.name, f.arity) for f in every if f.has_body}
    bodiless = {
        (f.name, f.arity): f.owner
        for f in every
        if f.is_inside and not f.is_pure and (f.owner, f.name, f.arity) not in defined
    }
    for function in every:
        if (
            function.has_body
            and not function.owner
            and (owner := bodiless.get((function.name, function.arity)))
        ):
            message = (
                f"Without `{owner}::` before its name, this `{function.name}` is not the class's. Add that."
            )
            yield Hint.to(message, function.file.insert(function.start, f"{owner}::"))


def mismatch(failure: Failure) -> Iterator[Hint]:
    said = f"{failure.error.message}\n{failure.error.notes}"
    every = functions(failure)
    if failure.says("discards qualifiers|not marked const"):
        name = failure.says(r"member function '(\w+)'") or "".join(
            re.findall(r"in call to '.*?(\w+)\(", said)[:1]
        )
        if edits := _with_const([f for f in every if f.name == name], const=True):
            yield Hint.to(
                f"A `const` method calls `{name}`, so that must be `const` too.", *edits, strict=True
            )
    if not failure.says(_MISMATCH):
        return
    words = set(re.findall(NAME, said))
    for model in sorted((f for f in every if f.is_inside), key=lambda function: not function.is_pure):
        others = [f for f in every if f.owner and f is not model and f.arity == model.arity and not f.is_pure]
        namesakes = [f for f in others if f.name == model.name]
        if model.name in words and (edits := _with_const(namesakes, const=model.is_const)):
            cure = "Add `const` after its parameters" if model.is_const else "Remove the `const`"
            state = "`const`" if model.is_const else "not `const`"
            places = " and ".join(dict.fromkeys(f"{e.file.name}:{e.file.line_of(e.start)}" for e in edits))
            yield Hint.to(f"In `{model.owner}`, `{model.name}` is {state}. {cure}, at {places}.", *edits)
        alike = [f for f in others if is_misspelling(f.name, model.name) and {f.name, model.name} & words]
        if alike and (not namesakes or all(f.is_inside != alike[0].is_inside for f in namesakes)):
            old = alike[0].name
            uses = [file.edit(use.span(), model.name) for file, use in failure.everywhere(rf"\b{old}\b")]
            message = f"`{model.owner}` calls this method `{model.name}`, not `{old}`. Spell it the same."
            yield Hint(message, tuple(uses), (alike[0].file, alike[0].start))


def _with_const(heads: list[Function], *, const: bool) -> list[Edit]:
    return [f.file.edit(f.const, " const" if const else "") for f in heads if f.is_const != const]
