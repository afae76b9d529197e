"""Reads an instrumented run's report: AddressSanitizer's errors, and the records of probe.cpp."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal

from grader.model.results import Advice, Finding, FindingKind, Place
from grader.model.sources import Sources
from grader.model.value import Value
from grader.run.runner import RawRun
from grader.support.text import count

Stack = tuple[int, ...]

_ERROR = re.compile(
    r"^==\d+==ERROR: AddressSanitizer: (?:attempting )?([\w-]+)(.*?)(?=^==\d+==ERROR|\Z)", re.M | re.S
)
_ENDING = re.compile(r"^(ended|died) (\w+)$", re.MULTILINE)
_STACK = re.compile(r"(?:^ +#\d+ .*\n)+", re.MULTILINE)
_LEAK = re.compile(r"^leak (\d{1,18}) (\d{1,18})((?: 0x[0-9a-f]{1,16})+)$", re.MULTILINE)
_MISUSE = re.compile(r"^misused (\S+)\n((?: +#\d+ .*\n)+)", re.MULTILINE)
_BOUNDS = re.compile(r"^(.+?):(\d{1,9}):\d+: runtime error: index .*out of bounds", re.MULTILINE)
# Strings and streams allocate for themselves, even where their code is compiled into the program.
_LIBRARY_OWNED = re.compile(r"^/.*/(basic_string|string|\w*stream|locale\w*|regex\w*)(\.\w+)?:")
_SHARED_LIBRARIES = 1 << 36  # a program linked with -no-pie lies far below
_NULL_PAGE = 4096
_MAX_STACKS = 300

_OUTSIDE = "Out of bounds: {access} outside "
_KINDS: dict[str, tuple[FindingKind, str]] = {
    "heap-buffer-overflow": ("out_of_bounds", _OUTSIDE + "a dynamic array{where}."),
    "stack-buffer-overflow": ("out_of_bounds", _OUTSIDE + "a local array{where}."),
    "stack-buffer-underflow": ("out_of_bounds", _OUTSIDE + "a local array{where}."),
    "dynamic-stack-buffer-overflow": ("out_of_bounds", _OUTSIDE + "a local array{where}."),
    "global-buffer-overflow": ("out_of_bounds", _OUTSIDE + "a global array{where}."),
    "unknown-crash": ("out_of_bounds", _OUTSIDE + "its array{where}."),
    "wild": ("out_of_bounds", _OUTSIDE + "all memory that the program owns{where}."),
    "heap-use-after-free": (
        "bad_delete",
        "Deleted too early: {access} uses memory{where} that was deleted{then}.",
    ),
    "double-free": ("bad_delete", "Deleted twice: the block deleted{where} was already deleted{then}."),
    "free": ("bad_delete", "Bad delete: the pointer deleted{where} did not come from `new`."),
    "alloc-dealloc-mismatch": (
        "bad_delete",
        "Mismatched delete{where}: `new[]` needs `delete[]`, `new` needs `delete`, `malloc` needs `free`.",
    ),
}
_MISUSES = {
    "operator[]": "uses an index past the end of a string",
    **{name: f"calls {name}() on an empty string" for name in ("front", "back", "pop_back")},
}
_FATAL = {"SEGV", "BUS", "FPE", "ABRT", "ILL", "TRAP", "stack-overflow"}


class Error(Value, frozen=True):
    name: str
    access: str
    stacks: tuple[Stack, ...]  # where it happened; then where the block was freed or made


class Report(Value, frozen=True):
    """`ending` is None if the probe never signed off."""

    started: bool
    ending: Literal["ended", "died"] | None
    errors: tuple[Error, ...]
    bad_indexes: tuple[tuple[str, int], ...]
    leaks: tuple[tuple[int, int, Stack], ...]
    misuses: tuple[tuple[str, Stack], ...]  # string methods that were called against their rules

    @property
    def fatal(self) -> Error | None:
        return next((error for error in self.errors if error.name in _FATAL or error.name == "wild"), None)


def read_report(raw: RawRun) -> Report:
    text = raw.process.report.decode(errors="replace")
    ending = next((found for found in _ENDING.finditer(text) if found[2] == raw.token), None)
    errors = dict.fromkeys(_error(name, body) for name, body in _ERROR.findall(_MISUSE.sub("", text)))
    return Report(
        started=text.startswith("started\n"),
        ending=ending and ("ended" if ending[1] == "ended" else "died"),
        errors=tuple(errors)[:_MAX_STACKS],
        bad_indexes=tuple((posixpath.normpath(file), int(line)) for file, line in _BOUNDS.findall(text)),
        leaks=tuple(
            (int(n), int(size), _stack(stack)) for n, size, stack in _LEAK.findall(text)[:_MAX_STACKS]
        ),
        misuses=tuple((method, _frames(block)) for method, block in _MISUSE.findall(text)),
    )


def _error(name: str, body: str) -> Error:
    address = re.match(r" on unknown address 0x([0-9a-f]+)", body)
    if name == "SEGV" and (not address or int(address[1], 16) >= _NULL_PAGE or "high value" in body):
        name = "wild"
    stacks = tuple(map(_frames, _STACK.findall(body)[:2]))
    return Error(name, "a write" if "WRITE" in body else "a read", stacks)


def _frames(block: str) -> Stack:
    return _stack(" ".join(re.findall(r"#\d+ (0x[0-9a-f]+)", block)[:64]))


def _stack(addresses: str) -> Stack:
    return tuple(int(address, 16) for address in addresses.split())


class Locator:
    """Turns addresses into the student's lines, asking about each address once."""

    def __init__(self, sources: Sources, lines_of: Callable[[list[int]], list[str]]) -> None:
        self._sources, self._lines_of = sources, lines_of
        self._known: dict[int, str] = {}

    def learn(self, reports: Iterable[Report]) -> None:
        addresses: set[int] = set()
        for report in reports:
            addresses.update(*(stack for error in report.errors for stack in error.stacks))
            addresses.update(*(leak[2] for leak in report.leaks), *(stack for _, stack in report.misuses))
        wanted = sorted(a for a in addresses - set(self._known) if a < _SHARED_LIBRARIES)[:20_000]
        if wanted:
            self._known.update(zip(wanted, self._lines_of(wanted), strict=True))

    def place(self, stack: Stack) -> Place | None:
        for address in stack:
            match = re.match(r"(.*?):(\d+)", self._known.get(address, ""))
            if match and (file := posixpath.normpath(match[1])) in self._sources.files:
                return self._sources.place(file, int(match[2]))
        return None

    def errors(self, report: Report) -> list[Finding]:
        findings = []
        for error in report.errors:
            if error.name in _KINDS:
                kind, template = _KINDS[error.name]
                place, earlier, *_ = (*map(self.place, error.stacks), None, None)
                message = template.format(access=error.access, where=_at(place), then=_at(earlier))
                findings.append(_finding(kind, message, place))
        for file, line in report.bad_indexes:
            if file in self._sources.files:
                place = self._sources.place(file, line)
                message = f"Out of bounds: an index{_at(place)} is outside its fixed-size array."
                findings.append(_finding("out_of_bounds", message, place))
        return findings

    def advice(self, report: Report) -> list[Advice]:
        found = []
        for method, stack in report.misuses:
            what = _MISUSES.get(method)
            if what and (place := self.place(stack)):
                message = f"This line {what}. It went unnoticed here, but other compilers stop the program."
                found.append(Advice("string_misuse", message, place))
        return found

    def leaks(self, report: Report) -> list[Finding]:
        blocks, sizes = Counter[Place](), Counter[Place]()
        for number, size, stack in report.leaks:
            place = self.place(stack)
            if place and not any(_LIBRARY_OWNED.match(self._known.get(address, "")) for address in stack[:5]):
                blocks[place] += number
                sizes[place] += size
        findings = []
        for place in sorted(blocks, key=lambda place: (place.file, place.line)):
            made = "from `new`" if re.search(r"\bnew\b", place.source) else "allocated"
            amount = f"{count(sizes[place], 'byte')} in {count(blocks[place], 'block')}"
            findings.append(
                _finding("leak", f"Memory leak: {amount} {made}{_at(place)}, never deleted.", place)
            )
        return findings


def _at(place: Place | None) -> str:
    return f" at {place.file}:{place.line}" if place else ""


def _finding(kind: FindingKind, message: str, place: Place | None) -> Finding:
    return Finding(kind, message, place.file, place.line, place.source) if place else Finding(kind, message)
