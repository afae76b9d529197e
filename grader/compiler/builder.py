"""Builds one C++ submission: the ordinary build, and the instrumented one for the memory checker.

A `fast` build uses precompiled headers and cached objects. Its failure proves nothing: only a build
without them may be held against a student.
"""

import re
from pathlib import Path

from grader.compiler.driver import BuildError, Compiler
from grader.compiler.leading_headers import leading_headers
from grader.compiler.precompiled import precompiled, vocabulary
from grader.compiler.preprocessed import Line, merge, own_lines
from grader.compiler.version import Version
from grader.model.sources import Sources
from grader.model.value import Value
from grader.sandbox.threads import parallel_map
from grader.support.cache import Cache, key_of

_SANITIZE = (
    *("-O0", "-gdwarf-4", "-g1", "-fno-pie", "-fno-omit-frame-pointer"),
    *("-fsanitize=address", "-fsanitize-recover=address", "-fno-sanitize-address-use-after-scope"),
    "-U__SANITIZE_ADDRESS__",  # the code must be the same as in an ordinary build
    "-fvisibility=hidden",  # or a student's global named `write` replaces the C library's function
    *("-Wno-error", "-Wreturn-type", "-Wdelete-non-virtual-dtor"),  # these become advice
)
# The bounds checks see an index that stays inside the enclosing object, which AddressSanitizer cannot.
_SANITIZE_GCC = ("-fsanitize=bounds-strict", "--param=asan-instrumentation-with-call-threshold=0")
_SANITIZE_CLANG = ("-fsanitize=array-bounds",)


class Checker(Value, frozen=True):
    """What an instrumented build is linked with."""

    objects: dict[str, bytes]
    flags: tuple[str, ...]


class Unit(Value, frozen=True):
    object: bytes
    lines: list[Line]  # empty in an instrumented build
    warnings: str


class Binary(Value, frozen=True):
    path: Path
    instrumented: bool
    lines: list[Line]
    files_of: dict[str, set[str]]  # for each unit, the student's files that went into it
    objects: bytes
    warnings: str


def sanitizer_flags(version: Version) -> tuple[str, ...]:
    return (*_SANITIZE, *(_SANITIZE_CLANG if version.clang else _SANITIZE_GCC))


class Builder:
    """Each build raises BuildError if the compiler rejects the sources."""

    def __init__(
        self,
        sources: Sources,
        compiler: Compiler,
        version: Version,
        cache: Cache,
        threads: int = 1,
    ) -> None:
        self.sources, self.compiler, self._version, self._cache = sources, compiler, version, cache
        self._threads = threads
        self._folders = sources.folders()
        self._self_contained: set[str] = set()  # the units seen to read no other unit
        compiler.space.write("src", {name: text.encode() for name, text in sources.files.items()})

    def ordinary(self, *, fast: bool, first: str | None = None) -> Binary:
        """The unit named `first` is tried before the others, to fail sooner."""
        if first:
            self._unit(first, (), fast=False)
        return self._build("program", (), Checker({}, ()), fast)

    def instrumented(self, checker: Checker, *, fast: bool) -> Binary:
        return self._build("checked", sanitizer_flags(self._version), checker, fast)

    def library(self, flags: tuple[str, ...]) -> Path:
        """A shared library, linked with these flags. Any variable that is never set holds a fixed pattern."""
        fill = ("-ftrivial-auto-var-init=pattern",) * (self._version.numbers[0] >= 12)
        own = ("-fPIC", "-w", "-fsanitize=bounds", "-fsanitize-undefined-trap-on-error", *fill)
        return self._build("library", own, Checker({}, flags), fast=True).path

    def _build(self, name: str, sanitize: tuple[str, ...], checker: Checker, fast: bool) -> Binary:
        units = parallel_map(lambda unit: self._unit(unit, sanitize, fast), self.sources.units, self._threads)
        objects = {f"{name}-{index}.o": unit.object for index, unit in enumerate(units)} | checker.objects
        folder = self.compiler.space.write("out", objects)
        flags = (*self.compiler.config.flags, *checker.flags, "-pthread")
        self.compiler.call(*(str(folder / file) for file in objects), *flags, "-o", f"{folder}/{name}")
        (folder / name).chmod(0o755)  # the linker is not allowed to
        return Binary(
            folder / name,
            bool(sanitize),
            merge([unit.lines for unit in units]),
            {
                name: {line.file for line in unit.lines}
                for name, unit in zip(self.sources.units, units, strict=True)
            },
            b"".join(unit.object for unit in units),
            "".join(unit.warnings for unit in units),
        )

    def _unit(self, unit: str, sanitize: tuple[str, ...], fast: bool) -> Unit:
        try:
            return self._cached(unit, sanitize) if fast else self._compile(unit, sanitize, None)
        except BuildError as error:
            error.unit = unit
            raise

    def _cached(self, unit: str, sanitize: tuple[str, ...]) -> Unit:
        files, others = self.sources.files, set(self.sources.units) - {unit}
        flags = (*self.compiler.config.flags, *sanitize)
        contents = sorted((name, "" if name in others else text) for name, text in files.items())
        key = key_of("object", self.compiler.tool.identity(), flags, unit, contents)
        made = known = self._cache.get(key, Unit)
        if made is None:
            headers = leading_headers(unit, files, self._folders, vocabulary(self.compiler, self._cache))
            header = precompiled(self.compiler, self._cache, headers, flags) if headers else None
            made = self._compile(unit, sanitize, header)
        if not sanitize and not any(
            x.file in others or re.search(r"\b_*asm_*\b", x.text) for x in made.lines
        ):
            self._self_contained.add(unit)
        if not known and unit in self._self_contained:  # the key leaves out the other units
            self._cache.put(key, made)
        return made

    def _compile(self, unit: str, sanitize: tuple[str, ...], header: Path | None) -> Unit:
        compiler = self.compiler
        stem = compiler.products / f"unit-{self.sources.units.index(unit)}"
        search = [word for folder in self._folders for word in ("-iquote", folder, "-idirafter", folder)]
        flags = (*compiler.config.flags, *sanitize, *search, f"-fdebug-prefix-map={compiler.sources}=.")
        cached = (header,) if header else ()
        forced = ("-include", str(header.with_suffix(""))) if header else ()
        skip_header = (*forced, "-fpch-preprocess") if header and not self._version.clang else ()
        steps = [(*forced, *flags, "-pipe", "-c", "-o", f"{stem}.o")]
        if not sanitize:
            steps.append((*skip_header, *flags, "-w", "-E", "-o", f"{stem}.ii"))
        warnings, *_ = parallel_map(
            lambda step: compiler.call(*step, "-x", "c++", unit, cached=cached), steps, self._threads
        )
        preprocessed = "" if sanitize else Path(f"{stem}.ii").read_text("utf-8", errors="replace")
        return Unit(Path(f"{stem}.o").read_bytes(), own_lines(preprocessed, unit), warnings)
