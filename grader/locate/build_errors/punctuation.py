"""Slips of punctuation, and keywords that are missing or out of place."""

import re
from collections.abc import Iterator

from grader.locate.build_errors.source import NAME, Failure, File, Hint

SYNTAX = (
    r"expected|two or more data types|does not name a type|unknown type name|cannot be used as a function"
    r"|outside of class is not definition|out-of-line declaration"
)
_ARROW = r"maybe you meant to use '->'|which is of pointer type|is a pointer; did you mean"
_DOT = r"of '->' has non-pointer type|is not a pointer"
_NOT_CALLED = r"non-static member function|must be called|cannot convert '\w+::\w+' from type|cannot resolve"
_CHARACTER = r"between pointer and integer|'const char ?(\*|\[2\])'"
_LOOKALIKES = dict(zip("\u2018\u2019\u201c\u201d\u2013\u2014\u2212\u00a0\u037e", "''\"\"--- ;", strict=True))
# What the compiler says, the text to replace (its first group), what replaces it, and the hint.
_SLIPS = (
    (
        SYNTAX,
        r"\belse()(?=\s*\(.*\)\s*(\{|$|[\w*]))",
        " if",
        "An `else` takes no condition. Write `else if`.",
    ),
    (SYNTAX + "|declared", r"\b(elif|elseif|elsif)\b", "else if", "C++ has no `{0}`. Write `else if`."),
    (SYNTAX, r"^\s*(?:public|private|protected)(;|(?=\s*$))", ":", "A `:` belongs after this word."),
    (SYNTAX, r"\b(?:case\s+[\w:\"]+|default)\s*(;)", ":", "A `case` ends with `:`, not with `;`."),
    (SYNTAX, r"(=<)", "<=", "Write `<=`, not `=<`."),
    (SYNTAX, r"(=>)", ">=", "Write `>=`, not `=>`."),
    (
        SYNTAX,
        r"\)\s*(?:const\s*)?(;)(?=\s*(\{|$))",
        "",
        "No `;` belongs between a function's head and its `{{`.",
    ),
    (SYNTAX, r"^\s*\}\s*while\s*\(.*\)()\s*$", ";", "A `;` is missing at the end of this `do` loop."),
    (r"main' must return", r"\b(void)\s+main\b", "int", "`main` must return an `int`. Write `int main`."),
    (
        _ARROW,
        r"[\w\])]\s*(\.)(?=\s*[A-Za-z_])",
        "->",
        "What stands before this `.` is a pointer. Write `->`.",
    ),
    (_DOT, r"(->)", ".", "What stands before this `->` is not a pointer. Write `.`."),
    (
        _NOT_CALLED,
        rf"(?:\.|->){NAME}\b()(?!\s*[(.\[]|->)",
        "()",
        "This names a method without calling it. Add `()`.",
    ),
    (
        r"lvalue required as left|not assignable",
        r"(?<![=!<>+*/-])(=)(?!=)(?=[^;]*\))",
        "==",
        "A comparison is written `==`. One `=` assigns.",
    ),
    (
        r"outside (a )?class|only be specified inside|virt-specifiers in|to have static linkage",
        r"\b(virtual|override|static|explicit)\b",
        "",
        "`{0}` belongs only inside the class. Remove it here.",
    ),
)


def slips(failure: Failure) -> Iterator[Hint]:
    file = failure.file
    for said, pattern, new, message in _SLIPS:
        if not failure.says(said):
            continue
        before = (
            file.find(pattern, file.code_line(failure.line, -1) or failure.line) if said == SYNTAX else []
        )
        for found in [*failure.here(pattern)[:2], *before[:1]]:
            if not new and found[1] == ";" and not file.code[found.end() :].lstrip().startswith("{"):
                continue
            # The same slip is often repeated on its line.
            same = [
                other
                for other in failure.here(pattern)
                if other[0] == found[0] and other.span() != found.span()
            ]
            for places in ([found], [found, *same]):
                yield Hint.to(message.format(found[1]), *(file.edit(place.span(1), new) for place in places))
    for rule in (_commas_in_for, _semicolon_before_else, _stream_direction, _text_for_character):
        yield from rule(failure)


def _commas_in_for(failure: Failure) -> Iterator[Hint]:
    for head in failure.here(r"\bfor\s*\([^,;():]*([,;])[^,;]*([,;])[^,;]*\)"):
        if edits := [failure.file.edit(head.span(part), ";") for part in (1, 2) if head[part] == ","]:
            yield Hint.to("The three parts of a `for` are separated by `;`, not by `,`.", *edits)


def _semicolon_before_else(failure: Failure) -> Iterator[Hint]:
    file = failure.file
    if failure.here(r"\belse\b") and failure.says(r"'else'|expected expression"):
        heads = [found for found in file.find(r"\bif\s*\(") if found.start() < failure.offset]
        for head in heads[:-4:-1]:
            end = file.partners.get(head.end() - 1, head.end()) + 1
            if file.code.startswith(";", end):
                message = f"This `;` ends the `if`, so the `else` on line {failure.line} has none. Remove it."
                yield Hint.to(message, file.edit((end, end + 1), ""))


def _stream_direction(failure: Failure) -> Iterator[Hint]:
    wrong = failure.says(r"operator(<<|>>)") or failure.says("invalid operands to binary")
    said = failure.error.message
    stream = re.search(r"\b(?:basic_)?([io])(?:f|string)?stream", said)
    if wrong and stream:
        old, new, does = ("<<", ">>", "read") if stream[1] == "i" else (">>", "<<", "written")
        if edits := [failure.file.edit(found.span(), new) for found in failure.here(old)]:
            yield Hint.to(f"This stream is {does} with `{new}`, not with `{old}`.", *edits)


def _text_for_character(failure: Failure) -> Iterator[Hint]:
    file = failure.file
    for found in failure.here(r'"[" ]{1,2}"')[:1] if failure.says(_CHARACTER) else ():
        text = file.text[slice(*found.span())]
        if re.fullmatch(r'"(\\.|[^\\\'])"', text):
            message = f"`{text}` is a string, and one character is needed here. Write `'{text[1:-1]}'`."
            others = [o for o in failure.here(r'(?<!")"[" ]"(?!")') if o.start() != found.start()]
            for places in ([found], [found, *others]):
                yield Hint.to(
                    message,
                    *(file.edit(p.span(), f"'{file.text[p.start() + 1 : p.end() - 1]}'") for p in places),
                )


def pasted_characters(failure: Failure) -> Iterator[Hint]:
    file = failure.file
    if odd := failure.here(r"[^\x00-\x7f]"):
        message = "This line holds a character that is not C++. Was it pasted? Type it again."
        if all(found[0] in _LOOKALIKES for found in odd):
            yield Hint.to(message, *(file.edit(found.span(), _LOOKALIKES[found[0]]) for found in odd))


def missing_semicolon(failure: Failure) -> Iterator[Hint]:
    file = failure.file
    for line in failure.nearby_lines():
        if _is_whole_statement(file, line):
            end = file.span(line)[0] + len(file.line(line).rstrip())
            yield Hint.to("A `;` is missing at the end of this line.", file.insert(end, ";"))
    if failure.says(r"expected (',' or )?';'"):
        for found in failure.here(r"[\w)\]\"+-]()\s*(\}|break\b|return\b)")[:1]:
            if not re.search(
                r"\b(if|else|for|while)\b[^;{]*$", file.code[file.span(failure.line)[0] : found.end(1)]
            ):
                yield Hint.to(f"A `;` is missing before this `{found[2]}`.", file.insert(found.end(1), ";"))


def _is_whole_statement(file: File, line: int) -> bool:
    """A `;` also cures a missing `if`, `<<` or `{`, and then changes what the program means."""
    text, following = file.line(line).strip(), file.code_line(line, 1)
    ends_well = re.search(r'([\w)\]"]|\+\+|--|=.*\})$', text) and not re.search(r"\b(else|do)$", text)
    if head := file.find(r"\b(if|for|while|switch|else)\s*\(", line):
        ends_well = (
            ends_well
            and file.partners.get(head[-1].end() - 1)
            != file.span(line)[0] + len(file.line(line).rstrip()) - 1
        )
    if not ends_well or not following:
        return bool(ends_well)
    continues = re.match(r'\s*([{"<>&|?:.,=]|endl\b|std::endl\b)', file.line(following))
    return not continues and file.indent(following) <= file.indent(line)
