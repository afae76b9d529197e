"""A header that is missing, is not included, or is read twice."""

import posixpath
import re
from collections.abc import Iterator

from grader.locate.build_errors.library import HEADER_OF, IN_STD
from grader.locate.build_errors.names import is_misspelling, unknown_name
from grader.locate.build_errors.source import Edit, Failure, File, Hint

_MISSING = r"^(.+): No such file|^'(.+)' file not found"
_WINDOWS = re.compile(r"(?i)(crtdbg|conio|windows|tchar|direct|io|process|sdkddkver)\.h")
_PROJECT = re.compile(r"(?i)(pch|stdafx|framework|targetver)\.h")
_INCOMPLETE = (
    r"'(?:\w+::)*(?:basic_)?(\w+)\b[^']*'(?: \{aka[^}]*\})? (?:has|is)(?: initializer but)? incomplete"
    r"|(?:incomplete type|undefined template) '(?:class |struct )?(?:\w+::)*(?:basic_)?(\w+)"
)


def missing_file(failure: Failure) -> Iterator[Hint]:
    name = failure.says(_MISSING)
    if not name:
        return
    pattern = rf'(?m)^[ \t]*#[ \t]*include[ \t]*([<"]{re.escape(name)}[>"])'
    lines = [(file, found) for file in failure.own for found in re.finditer(pattern, file.text)]
    removals = tuple(file.edit(found.span(), "") for file, found in lines)
    if _WINDOWS.fullmatch(name):
        cure = "Remove that `#include`, or put it between `#ifdef _MSC_VER` and `#endif`."
        yield Hint(f"`{name}` exists only on Windows. {cure}", removals, strict=True)
        yield Hint(f"`{name}` exists only on Windows, so neither it nor what it declares can be used here.")
    if _PROJECT.fullmatch(name):
        message = (
            f"`{name}` was not submitted, and the program does not need it. Remove each `#include` of it."
        )
        yield Hint(message, removals, strict=True)
    spellings = [
        f"<{h}>" for h in sorted(set(HEADER_OF.values())) if name == f"{h}.h" or is_misspelling(name, h)
    ]
    spellings += [f'"{file.name}"' for file in failure.files if is_misspelling(name, file.name)]
    for right in spellings:
        edits = tuple(file.edit(found.span(1), right) for file, found in lines)
        yield Hint(f"There is no header `{name}`. Write `#include {right}`.", edits)
    yield Hint(f"`{name}` is included but not there. Submit it too, or mend the name.")


def missing_header(failure: Failure) -> Iterator[Hint]:
    name, file = unknown_name(failure) or failure.says(_INCOMPLETE), failure.file
    if failure.says("expected class.name"):
        name = "".join(found[1] for found in failure.here(r":\s*(?:public|private|protected)?\s*(\w+)")[:1])
    if not name:
        return
    for other, _ in failure.everywhere(rf"\b(class|struct|enum)\s+{name}\b[\w\s:,]{{0,100}}\{{"):
        if other is not file and other.name not in failure.sources.units:
            yield from _shared_guard(other, failure)
            if f'{posixpath.basename(other.name)}"' in file.text:
                continue
            path = posixpath.relpath(other.name, posixpath.dirname(file.name) or ".")
            yield Hint(
                f'`{name}` is in {other.name}. Add `#include "{path}"` to {file.name}.',
                (_include(file, f'"{path}"'),),
            )
    suggested = re.findall(r"#include <([\w.]+)>'", failure.error.notes)
    header = HEADER_OF.get(name) or "".join(suggested[:1])
    if not header:
        return
    include, add = _include(file, f"<{header}>"), f"`#include <{header}>` at the top of {file.name}"
    bare = file.find(rf"(?<![\w.>:]){name}\b" if name != "endl" else r"(?<![\w.:])endl\b")
    prefixes = tuple(file.insert(found.start(), "std::") for found in bare)
    needs_prefix = name in IN_STD and any(file.line_of(edit.start) == failure.line for edit in prefixes)
    if needs_prefix:
        yield Hint(f"`{name}` is not known here. Write `std::{name}`.", prefixes)
    yield Hint(f"`{name}` is not known here. Add {add}.", (include,))
    if needs_prefix:
        yield Hint(f"`{name}` is not known here. Add {add}, and write `std::{name}`.", (*prefixes, include))


def _include(file: File, header: str) -> Edit:
    return file.insert(0, f"#include {header}\n")


def _guard(file: File) -> re.Match[str] | None:
    return re.search(r"#[ \t]*ifndef[ \t]+(\w+)\s+#[ \t]*define[ \t]+(\1)\b", file.text)


def _shared_guard(header: File, failure: Failure) -> Iterator[Hint]:
    guards = {file: guard for file in failure.files if (guard := _guard(file))}
    twins = [file for file in guards if header in guards and guards[file][1] == guards[header][1]]
    for file in (twin for twin in twins if len(twins) > 1 and twin in failure.own):
        names = " and ".join(twin.name for twin in twins)
        message = f"{names} have the same guard, `{guards[file][1]}`, so one is skipped. Give each its own."
        yield Hint.to(
            message, *(file.edit(guards[file].span(part), f"{guards[file][1]}_2") for part in (1, 2))
        )


def defined_twice(failure: Failure) -> Iterator[Hint]:
    file = failure.file
    if failure.says("redefinition of|multiple definition of '") and file.name not in failure.sources.units:
        message = f"{file.name} is included twice, and no guard stops that. Write `#pragma once` at its top."
        yield Hint(message, (file.insert(0, "#pragma once\n"),))
    if name := failure.says(r"(?:multiple definition of `|duplicate symbol:? )(?:\w+::)*(\w+)"):
        start = r"^(?!inline|class|struct|extern|template)(?=\w)[\w:<>*& ]{0,80}"
        pattern = rf"{start}\b{name}\b[^;{{=]{{0,300}}[;{{=]"
        for header, found in failure.everywhere(pattern):
            is_prototype = "(" in found[0] and found[0].endswith(";")
            if header.name not in failure.sources.units and not is_prototype:
                message = (
                    f"Each file that includes {header.name} defines `{name}` again. "
                    "Write `inline` before this definition."
                )
                yield Hint.to(message, header.insert(found.start(), "inline "))
