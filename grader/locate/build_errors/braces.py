"""A missing or an extra brace. It compiles in many places, so only the indentation shows which is meant."""

import re
from collections.abc import Iterator

from grader.locate.build_errors.source import Edit, Failure, File, Hint

_MAX_PLACES = 12  # that are weighed against each other
_MAX_ODD_LINES = 4  # with more, the indentation says too little
_LABEL = re.compile(r"\s*(public|private|protected|case|default)\b")
_HEAD = re.compile(r"(\)|\b(else|do|const|override|try)|\b(class|struct)\s[^;{]*)\s*$")


def unpaired_brace(failure: Failure) -> Iterator[Hint]:
    for file in failure.own:
        surplus = file.code.count("{") - file.code.count("}")
        if abs(surplus) != 1:
            continue
        hints = [hint for odd in _odd_lines(file)[:_MAX_PLACES] for hint in _cures(file, surplus, *odd)]
        left = [len(_odd_lines(_after(hint.edits[0]))) for hint in hints]
        if left and min(left) <= _MAX_ODD_LINES:
            yield hints[left.index(min(left))]


def _after(edit: Edit) -> File:
    return File("", edit.file.text[: edit.start] + edit.new + edit.file.text[edit.end :])


def _odd_lines(file: File) -> list[tuple[int, int]]:
    """Each line whose indentation does not fit the `{` that is open there, with that brace's offset or -1."""
    odd, opened = [], list[int]()
    for number in range(1, len(file.starts) + 1):
        text, inside = file.line(number).strip(), opened[-1] if opened else -1
        if not text:
            continue
        depth = file.indent(number) - (_indent_of_block(file, inside) if opened else 0)
        if text.startswith("}"):
            fits = bool(opened) and depth == 0
        elif not opened:
            fits = depth == 0 or not file.line(file.code_line(number, -1)).rstrip().endswith((";", "}"))
        else:
            fits = depth > 0 or bool(_LABEL.match(text)) or "namespace" in file.line(_head(file, inside))
        for brace in file.find("[{}]", number):
            if brace[0] == "{":
                opened.append(brace.start())
            elif not opened or file.indent(number) > _indent_of_block(file, opened.pop()):
                fits = False
        if not fits:
            odd.append((number, inside))
    return odd + [(0, brace) for brace in opened[-1:]]


def _head(file: File, brace: int) -> int:
    """The line on which the statement that owns this `{` starts."""
    line = file.line_of(brace)
    if file.line(line).strip().startswith("{") and "namespace" in file.line(file.code_line(line, -1)):
        return file.code_line(line, -1)
    for _ in range(10):
        text, before = file.line(line).strip(), file.code_line(line, -1)
        continued = text.startswith((":", ",", "&&", "||")) or text.count(")") > text.count("(")
        if not before or not (continued or file.line(before).rstrip().endswith((",", "&&", "||", ") :"))):
            break
        line = before
    return line


def _indent_of_block(file: File, brace: int) -> int:
    return file.indent(_head(file, brace))


def _cures(file: File, surplus: int, line: int, brace: int) -> Iterator[Hint]:
    if surplus > 0 and brace >= 0:
        last = file.code_line(line or len(file.starts) + 1, -1)
        is_class = re.search(r"\b(class|struct|enum)\s[^(){};]*$", file.code[max(brace - 200, 0) : brace])
        closing = "};" if is_class else "}"
        message = (
            f"The `{{` on line {file.line_of(brace)} is never closed. Add `{closing}` after line {last}."
        )
        end = file.span(last)[0] + len(file.line(last).rstrip())
        yield Hint(
            message, (file.insert(end, f"\n{' ' * _indent_of_block(file, brace)}{closing}"),), (file, brace)
        )
    elif surplus < 0 and line:
        for found in file.find(r"\}\s*(\})\s*$", line):
            yield _one_too_many(file, found.span(1))
        closer = line if file.line(line).strip().startswith("}") else file.code_line(line, -1)
        above = file.code_line(closer, -1)
        while above and (file.indent(above) > file.indent(closer) or _LABEL.match(file.line(above))):
            above = file.code_line(above, -1)
        if not file.line(closer).strip().startswith("}"):
            return
        if above and file.indent(above) == file.indent(closer) and _HEAD.search(file.line(above)):
            end = file.span(above)[0] + len(file.line(above).rstrip())
            yield Hint.to(
                f"A `{{` is missing here, to go with the `}}` on line {closer}.", file.insert(end, " {")
            )
            return
        for extra in dict.fromkeys((closer, file.code_line(closer, -1))):
            for found in file.find(r"\}", extra)[:1] if file.line(extra).strip() in ("}", "};") else ():
                yield _one_too_many(file, found.span())


def _one_too_many(file: File, brace: tuple[int, int]) -> Hint:
    return Hint.to("This `}` is one too many. Remove it.", file.edit(brace, ""), strict=True)
