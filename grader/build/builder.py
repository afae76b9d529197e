"""Builds one C++ submission, ordinarily or instrumented.

A `fast` build uses precompiled headers, cached objects and the fastest linker. Its failure proves nothing:
only a build without them may be held against a student.
"""

import posixpath
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grader.build.compiler import Compiler, Traits
from grader.build.precompiled import precompiled, vocabulary
from grader.build.prefix import leading_headers
from grader.build.view import Line, merge, own_lines
from grader.cache import Cache, key_of
from grader.results import Value
from grader.sandbox.execute import stop_everything
from grader.sources import Sources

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
    objects: bytes
    warnings: str


class Builder:
    def __init__(
        self, sources: Sources, compiler: Compiler, traits: Traits, cache: Cache, threads: int
    ) -> None:
        self.sources, self.compiler, self._traits, self._cache = sources, compiler, traits, cache
        self._threads = min(threads, len(sources.units))
        self._folders = sorted(
            {posixpath.dirname(name) or "." for name in sources.files}, key=lambda f: (len(f), f)
        )
        compiler.space.write("src", {name: text.encode() for name, text in sources.files.items()})

    def build(self, *, instrumented: bool, fast: bool) -> Binary:
        """Raises BuildError."""
        name, flags = "checked" if instrumented else "program", self.compiler.config.flags
        if instrumented:
            flags += (*_SANITIZE, *(_SANITIZE_CLANG if self._traits.clang else _SANITIZE_GCC))
        units = self._compile_all(flags, fast)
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
            b"".join(unit.object for unit in units),
            "".join(unit.warnings for unit in units),
        )

    def _compile_all(self, flags: tuple[str, ...], fast: bool) -> list[Unit]:
        def compile_one(unit: str) -> Unit:
            return self._cached(unit, flags) if fast else self._compile(unit, flags, None)

        if self._threads < 2:
            return list(map(compile_one, self.sources.units))
        with ThreadPoolExecutor(self._threads) as pool:
            try:
                return list(pool.map(compile_one, self.sources.units))
            except KeyboardInterrupt:
                stop_everything()
                raise

    def _cached(self, unit: str, flags: tuple[str, ...]) -> Unit:
        files, others = self.sources.files, set(self.sources.units) - {unit}
        contents = sorted((name, "" if name in others else text) for name, text in files.items())
        key = key_of("object", self.compiler.tool.identity(), flags, unit, contents)
        if made := self._cache.get(key, Unit):
            return made
        headers = leading_headers(unit, files, self._folders, vocabulary(self.compiler, self._cache))
        made = self._compile(
            unit, flags, precompiled(self.compiler, self._cache, headers, flags) if headers else None
        )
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
        warnings = compiler.call(*forced, *common, "-pipe", "-c", "-o", f"{stem}.o", cached=cached)
        skip_header = (*forced, "-fpch-preprocess") if header and not self._traits.clang else ()
        compiler.call(*skip_header, *common, "-w", "-E", "-o", f"{stem}.ii", cached=cached)
        preprocessed = Path(f"{stem}.ii").read_text("utf-8", errors="replace")
        return Unit(Path(f"{stem}.o").read_bytes(), own_lines(preprocessed, unit), warnings)
