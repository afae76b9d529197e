"""Builds one C++ submission, ordinarily or instrumented.

A `fast` build uses precompiled headers, cached objects and the fastest linker. Its failure proves nothing:
only a build without them may be held against a student.
"""

import re
from pathlib import Path

from grader.build.compiler import BuildError, Compiler, Traits
from grader.build.precompiled import precompiled, vocabulary
from grader.build.prefix import leading_headers
from grader.build.view import Line, merge, own_lines
from grader.cache import Cache, key_of
from grader.results import Value
from grader.sources import Sources
from grader.threads import Spread, spread_over

_SANITIZE = (
    *("-O0", "-gdwarf-4", "-g1", "-fno-pie", "-fno-omit-frame-pointer"),
    *("-fsanitize=address", "-fsanitize-recover=address", "-fno-sanitize-address-use-after-scope"),
    "-U__SANITIZE_ADDRESS__",  # the code must be the same as in an ordinary build
    # Code that draws one of these may behave differently when instrumented.
    *("-Wno-error", "-Wreturn-type", "-Wuninitialized", "-Wdelete-non-virtual-dtor"),
)
# The bounds checks see an index that stays inside the enclosing object, which AddressSanitizer cannot.
_SANITIZE_GCC = (
    "-fsanitize=bounds",
    "-Wmaybe-uninitialized",
    "--param=asan-instrumentation-with-call-threshold=0",
)
_SANITIZE_CLANG = ("-fsanitize=array-bounds",)


class Unit(Value, frozen=True):
    object: bytes
    lines: list[Line]
    warnings: str


class Binary(Value, frozen=True):
    path: Path
    instrumented: bool
    lines: list[Line]
    files_of: dict[str, set[str]]  # for each unit, the student's files that went into it
    objects: bytes
    warnings: str


class Builder:
    def __init__(
        self, sources: Sources, compiler: Compiler, traits: Traits, cache: Cache, spread: Spread | None = None
    ) -> None:
        self.sources, self.compiler, self._traits, self._cache = sources, compiler, traits, cache
        self._spread = spread or spread_over(1)
        self._folders = sources.folders()
        compiler.space.write("src", {name: text.encode() for name, text in sources.files.items()})

    def build(self, *, instrumented: bool, fast: bool, first: str | None = None) -> Binary:
        """Raises BuildError. The unit named `first` is tried before the others, to fail sooner."""
        name, flags = "checked" if instrumented else "program", self.compiler.config.flags
        if instrumented:
            flags += (*_SANITIZE, *(_SANITIZE_CLANG if self._traits.clang else _SANITIZE_GCC))
        if first:
            self._compile(first, flags, None)
        units = self._spread(lambda unit: self._unit(unit, flags, fast), self.sources.units)
        objects = {f"{name}-{index}.o": unit.object for index, unit in enumerate(units)}
        linking = self.compiler.config.flags
        if instrumented:
            objects["probe.o"] = self._traits.probe
            linking += ("-fsanitize=address", "-no-pie", *(self._traits.fast_linker if fast else ()))
        folder = self.compiler.space.write("out", objects)
        self.compiler.call(
            *(str(folder / file) for file in objects), *linking, "-pthread", "-o", f"{folder}/{name}"
        )
        (folder / name).chmod(0o755)  # the linker is not allowed to
        return Binary(
            folder / name,
            instrumented,
            merge([unit.lines for unit in units]),
            {
                name: {line.file for line in unit.lines}
                for name, unit in zip(self.sources.units, units, strict=True)
            },
            b"".join(unit.object for unit in units),
            "".join(unit.warnings for unit in units),
        )

    def _unit(self, unit: str, flags: tuple[str, ...], fast: bool) -> Unit:
        try:
            return self._cached(unit, flags) if fast else self._compile(unit, flags, None)
        except BuildError as error:
            error.unit = unit
            raise

    def _cached(self, unit: str, flags: tuple[str, ...]) -> Unit:
        files, others = self.sources.files, set(self.sources.units) - {unit}
        contents = sorted((name, "" if name in others else text) for name, text in files.items())
        key = key_of("object", self.compiler.tool.identity(), flags, unit, contents)
        if made := self._cache.get(key, Unit):
            return made
        headers = leading_headers(unit, files, self._folders, vocabulary(self.compiler, self._cache))
        clang = self._traits.clang
        header = precompiled(self.compiler, self._cache, headers, flags, clang=clang) if headers else None
        made = self._compile(unit, flags, header)
        # The key leaves out the other units, so an object that may have read one is not kept.
        if not any(line.file in others or re.search(r"\b_*asm_*\b", line.text) for line in made.lines):
            self._cache.put(key, made)
        return made

    def _compile(self, unit: str, flags: tuple[str, ...], header: Path | None) -> Unit:
        compiler = self.compiler
        stem = compiler.products / f"unit-{self.sources.units.index(unit)}"
        search = [word for folder in self._folders for word in ("-iquote", folder, "-idirafter", folder)]
        common = (*flags, *search, f"-fdebug-prefix-map={compiler.sources}=.", "-x", "c++", unit)
        cached = (header,) if header else ()
        forced = ("-include", str(header.with_suffix(""))) if header else ()
        skip_header = (*forced, "-fpch-preprocess") if header and not self._traits.clang else ()
        steps = (
            (*forced, *common, "-pipe", "-c", "-o", f"{stem}.o"),
            (*skip_header, *common, "-w", "-E", "-o", f"{stem}.ii"),
        )
        warnings, _ = self._spread(lambda step: compiler.call(*step, cached=cached), steps)
        preprocessed = Path(f"{stem}.ii").read_text("utf-8", errors="replace")
        return Unit(Path(f"{stem}.o").read_bytes(), own_lines(preprocessed, unit), warnings)
