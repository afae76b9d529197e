"""Names that only Microsoft's compiler has, and their standard counterparts."""

from collections.abc import Iterator

from grader.locate.build_errors.library import HEADER_OF
from grader.locate.build_errors.names import unknown_name
from grader.locate.build_errors.source import Failure, File, Hint

_RENAMED = {
    **{f"{name}_s": name for name in ("printf", "fprintf", "scanf", "fscanf", "sscanf")},
    **{"errno_t": "int", "__int64": "long long", "_tmain": "main", "_TCHAR": "char", "_getch": "getchar"},
    **{"strtok_s": "strtok_r", "_stricmp": "strcasecmp", "_strdup": "strdup", "_countof": "std::size"},
}
# These take the size of their buffer as a second argument, or leave it out. The number counts it in.
_WITH_SIZE = {"strcpy_s": 3, "strcat_s": 3, "strncpy_s": 4, "strncat_s": 4, "memcpy_s": 4, "memmove_s": 4}


def microsoft_only(failure: Failure) -> Iterator[Hint]:
    name, file = unknown_name(failure), failure.file
    if not (
        name in _RENAMED
        or name in _WITH_SIZE
        or name.startswith(("_Crt", "_CRT"))
        or name in ("fopen_s", "sprintf_s")
    ):
        return
    problem = f"`{name}` exists only in Visual Studio."
    for found in failure.here(rf"\b{name}\b")[:1]:
        end, arguments = _call(file, found.end())
        if name in _RENAMED:
            end, new = found.end(), _RENAMED[name]
        elif not (new := _standard_call(name, arguments)):
            break
        elif name == "fopen_s" and not (
            file.code[: found.start()].rstrip()[-1:] in ";{}" and file.code.startswith(";", end)
        ):
            new = f"(({new}) == NULL)"  # like fopen_s, it is 0 if the file was opened
        edit = file.edit((found.start(), end), new)
        yield Hint.to(f"{problem} Write `{new}` in its place.", edit)
        header = HEADER_OF.get(name.removesuffix("_s"), "cstdio")
        include = file.insert(0, f"#include <{header}>\n")
        yield Hint.to(f"{problem} Write `{new}` in its place, and add `#include <{header}>`.", edit, include)
    yield Hint(problem)


def _standard_call(name: str, arguments: list[str]) -> str:
    if len(arguments) < 2 or name.startswith("_"):
        return ""
    first, second, *rest = arguments
    if name == "fopen_s":
        return f"{first[1:]} = fopen({', '.join([second, *rest])})" if first.startswith("&") else ""
    if name == "sprintf_s":
        return f"{'sprintf' if second.startswith(chr(34)) else 'snprintf'}({', '.join(arguments)})"
    kept = [first, *rest] if len(arguments) == _WITH_SIZE[name] else arguments
    return f"{name.removesuffix('_s')}({', '.join(kept)})"


def _call(file: File, start: int) -> tuple[int, list[str]]:
    """The end of the argument list that follows `start`, and the arguments."""
    opening = file.code.find("(", start)
    end = file.partners.get(opening, start)
    if "\n" in file.code[start:end]:
        return start, []
    arguments, position, first = [], opening + 1, opening + 1
    while 0 < position <= end:
        if position == end or file.code[position] == ",":
            arguments.append(file.text[first:position].strip())
            first = position + 1
        position = file.partners.get(position, position) + 1
    return end + 1, arguments
