"""Reads an instrumented run's report: AddressSanitizer's errors, and the records of probe.cpp."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from grader.model.results import Advice, Place
from grader.model.sources import Sources
from grader.model.value import Value
from grader.run.faults import Calls, Fault, Reach, cause_among, is_fault
from grader.run.runner import RawRun

Stack = tuple[int, ...]

_ERROR = re.compile(
    r"^==\d+==ERROR: AddressSanitizer: (?:attempting )?([\w-]+)(.*?)(?=^==\d+==ERROR|\Z)", re.M | re.S
)
_ENDING = re.compile(r"^(ended|died) (\w+)$", re.MULTILINE)
_STACK = re.compile(r"(?:^ +#\d+ .*\n)+", re.MULTILINE)
_LEAK = re.compile(r"^leak (\d{1,18}) (\d{1,18})((?: 0x[0-9a-f]{1,16})+)$", re.MULTILINE)
_MISUSE = re.compile(r"^misused (\S+)\n((?: +#\d+ .*\n)+)", re.MULTILINE)
_EXIT = re.compile(r"^left from\n((?: +#\d+ .*\n)+)", re.MULTILINE)
_BOUNDS = re.compile(
    r"^(.+?):(\d{1,9}):\d+: runtime error: index (-?\d{1,20})?.*out of bounds(?:[^[\n]*\[(\d{1,18})\])?", re.M
)
_BLOCK = re.compile(r"^0x([0-9a-f]{1,16}) is located .* (\d{1,18})-byte region \[0x([0-9a-f]{1,16})", re.M)
_STACK_TOP = re.compile(r"^stack 0x([0-9a-f]{1,16})$", re.MULTILINE)
# Strings and streams allocate for themselves, even where their code is compiled into the program.
_LIBRARY_OWNED = re.compile(r"^/.*/(basic_string|string|\w*stream|locale\w*|regex\w*)(\.\w+)?:")
_SHARED_LIBRARIES = 1 << 36  # a program linked with -no-pie lies far below
_NULL_PAGE = 4096
_MAX_STACKS = 300

_MISUSES = {
    "operator[]": "uses an index past the end of a string",
    **{name: f"calls {name}() on an empty string" for name in ("front", "back", "pop_back")},
}
_FATAL = {"SEGV", "BUS", "FPE", "ABRT", "ILL", "TRAP", "stack-overflow"}


class Error(Value, frozen=True):
    name: str
    access: str = ""
    stack: Stack = ()
    made: Stack = ()  # this and the next are the nearest block's
    freed: Stack = ()
    reach: Reach | None = None
    maker: str = ""
    stack_pointer: int = 0
    line: tuple[str, int] | None = None  # a failed bounds check has this in place of a stack


class Report(Value, frozen=True):
    """`ending` is None if the probe never signed off."""

    started: bool
    ending: Literal["ended", "died"] | None
    errors: tuple[Error, ...]  # in the order in which they happened
    leaks: tuple[tuple[int, int, Stack], ...]
    misuses: tuple[tuple[str, Stack], ...]  # string methods that were called against their rules
    exit: Stack  # from where a leaking program ended
    stack_top: int

    @property
    def fatal(self) -> Error | None:
        return next((error for error in self.errors if error.name in _FATAL or error.name == "wild"), None)

    def overflowed(self, stack_bytes: int) -> bool:
        """The checker also calls it an overflow when a bad pointer merely points near the stack."""
        fatal = self.fatal
        return bool(
            fatal and fatal.name == "stack-overflow" and self.stack_top - fatal.stack_pointer > stack_bytes
        )


def read_report(raw: RawRun) -> Report:
    text = raw.process.report.decode(errors="replace")
    ending = next((found for found in _ENDING.finditer(text) if found[2] == raw.token), None)
    plain, left, top = _EXIT.sub("", _MISUSE.sub("", text)), _EXIT.search(text), _STACK_TOP.search(text)
    return Report(
        started=text.startswith("started\n"),
        ending=ending and ("ended" if ending[1] == "ended" else "died"),
        errors=_errors(plain),
        leaks=tuple(
            (int(n), int(size), _stack(stack)) for n, size, stack in _LEAK.findall(text)[:_MAX_STACKS]
        ),
        misuses=tuple((method, _frames(block)) for method, block in _MISUSE.findall(text)),
        exit=_frames(left[1]) if left else (),
        stack_top=int(top[1], 16) if top else 0,
    )


def _errors(text: str) -> tuple[Error, ...]:
    """The first error of each name at each place."""
    errors: dict[object, tuple[int, Error]] = {}
    for found in _ERROR.finditer(text):
        error = _error(found[1], found[2])
        if len(errors) < _MAX_STACKS:
            errors.setdefault((error.name, error.stack), (found.start(), error))
    for found in _BOUNDS.finditer(text):
        line = (found[1], int(found[2]))
        reach = Reach(int(found[3]), int(found[4])) if found[3] and found[4] else None
        errors.setdefault(line, (found.start(), Error("index", reach=reach, line=line)))
    return tuple(error for _, error in sorted(errors.values(), key=lambda pair: pair[0]))


def _error(name: str, body: str) -> Error:
    def stack_after(heading: str) -> Stack:
        found = _STACK.search(body.partition(heading)[2] if heading else body)
        return _frames(found[0]) if found else ()

    address = re.match(r" on unknown address 0x([0-9a-f]+)", body)
    if name == "SEGV" and (not address or int(address[1], 16) >= _NULL_PAGE or "high value" in body):
        name = "wild"
    access = re.search(r"^(READ|WRITE) of size (\d{1,18})", body, re.MULTILINE)
    block, pointer = _BLOCK.search(body), re.search(r" sp 0x([0-9a-f]{1,16})", body)
    maker = re.match(r" \((?:operator )?(new \[\]|new|malloc) vs", body)
    return Error(
        name,
        f"a {access[1].lower()}" if access else "an access",
        stack_after(""),
        stack_after("allocated by"),
        stack_after("freed by"),
        block
        and Reach(int(block[1], 16) - int(block[3], 16), int(block[2]), int(access[2]) if access else 0),
        maker[1].replace(" ", "") if maker else "new",
        int(pointer[1], 16) if pointer else 0,
    )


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
            addresses.update(report.exit, *(e.stack + e.made + e.freed for e in report.errors))
            addresses.update(*(leak[2] for leak in report.leaks), *(stack for _, stack in report.misuses))
        wanted = sorted(a for a in addresses - set(self._known) if a < _SHARED_LIBRARIES)[:20_000]
        if wanted:
            self._known.update(zip(wanted, self._lines_of(wanted), strict=True))

    def calls(self, stack: Stack) -> Calls:
        lines = (re.match(r"(.*?):(\d+)", self._known.get(address, "")) for address in stack)
        return tuple(place for line in lines if line for place in self._own(line[1], int(line[2])))

    def place(self, stack: Stack) -> Place | None:
        return next(iter(self.calls(stack)), None)

    def errors(self, report: Report) -> list[Fault]:
        faults: list[Fault] = []
        for error in report.errors:
            calls = self._own(*error.line) if error.line else self.calls(error.stack)
            if not is_fault(error.name) or (error.line and not calls):
                continue
            reach = error.reach
            if reach and not self.calls(error.stack[:1]):  # the library's access may be of any width
                reach = replace(reach, width=0)
            made, freed = self.calls(error.made), self.calls(error.freed)
            fault = Fault(error.name, calls, made, freed, error.access, reach, error.maker, first=not faults)
            faults.append(replace(fault, cause=cause_among(faults, fault)))
        return faults

    def advice(self, report: Report) -> list[Advice]:
        found, charged = [], {fault.place for fault in self.errors(report)}
        for method, stack in report.misuses:
            what = _MISUSES.get(method)
            if what and (place := self.place(stack)) and place not in charged:
                message = f"This line {what}. Some compilers stop the program for that."
                found.append(Advice("string_misuse", message, place))
        return found

    def leaks(self, report: Report, errors: Sequence[Fault] = ()) -> list[Fault]:
        """One for each line whose blocks were left."""
        fatal = report.fatal
        cut_short = Fault("leak", self.calls(fatal.stack if fatal else report.exit), crashed=bool(fatal))
        by_line: dict[tuple[str, int], Fault] = {}
        for number, size, stack in sorted(report.leaks, key=lambda leak: leak[2]):
            made = self.calls(stack)
            if made and not any(_LIBRARY_OWNED.match(self._known.get(address, "")) for address in stack[:5]):
                line = (made[0].file, made[0].line)
                known = by_line.get(line) or replace(cut_short, made=made)
                by_line[line] = replace(known, blocks=known.blocks + number, bytes=known.bytes + size)
        return [replace(leak, cause=cause_among(errors, leak)) for _, leak in sorted(by_line.items())]

    def _own(self, file: str, line: int) -> Calls:
        file = posixpath.normpath(file)
        return (self._sources.place(file, line),) if file in self._sources.files else ()
