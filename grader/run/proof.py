"""Proves on this machine that the compiler works and that the checkers tell a fault from clean code."""

import os
import re
import shutil
import sys
from pathlib import Path

from msgspec.structs import replace

from grader.compiler.builder import Builder, Checker, sanitizer_flags
from grader.compiler.driver import BuildError, Compiler
from grader.compiler.toolchain import INSTALL, Tool
from grader.compiler.version import Version, version_of
from grader.lab.config import CompilerConfig, Limits
from grader.model.sources import Sources
from grader.model.value import Value
from grader.run.memory import Locator, read_report
from grader.run.runner import Command, Runner, budget_of
from grader.sandbox import landlock
from grader.sandbox.workspace import workspace
from grader.support.cache import Cache, key_of
from grader.support.errors import GraderError
from grader.support.text import excerpt

_PROBE, _LIBRARY = (Path(__file__).with_name(name) for name in ("probe.cpp", "library.cpp"))
_CURE = (
    "Install the sanitizer's runtime (g++: libasan; clang++: libclang-rt-dev), on Linux with /proc mounted."
)
_SPECIMEN = """#include <stdio.h>
int* kept;
int main(int, char** argv) {
    int fault = fgetc(fopen(argv[1], "r"));
    kept = new int[4];
    if (fault == 'o') printf("%d", kept[4]);
    if (fault != 'l') delete[] kept;
    return 0;
}
"""
_TRIVIAL = "#include <string>\nint main() { return std::string().size(); }\n"
_EXPECTED = {"clean": [], "leak": [("leak", 5)], "overrun": [("out_of_bounds", 6)]}


class ProvenCompiler(Value, frozen=True):
    """What was found out about a compiler, once."""

    version: Version
    checker: Checker | None = None
    memory_problem: str = ""  # why there is no checker


def proven_compiler(tool: Tool, config: CompilerConfig, cache: Cache) -> ProvenCompiler:
    """A checker that failed is not remembered, so a mended machine is noticed at once."""
    machine = (tuple(os.uname()), os.geteuid(), landlock.version())
    key = key_of("proven", tool.identity(), config.flags, machine)
    if proven := cache.get(key, ProvenCompiler):
        return proven
    config = CompilerConfig(flags=config.flags)
    with workspace() as space:
        try:
            proven = ProvenCompiler(version_of(Compiler(tool, config, space, ())))
        except BuildError as error:
            raise _cannot_build(tool, error) from error
        compiler = Compiler(
            tool, replace(config, flags=proven.version.pins(config.flags) + config.flags), space, ()
        )
        prove_compiler(compiler, proven.version, cache)
        if sys.platform != "linux":
            proven = replace(proven, memory_problem="Memory can be checked only on Linux.")
        elif (proven := _with_checker(proven, compiler, cache)).memory_problem:
            return proven
    cache.put(key, proven)
    return proven


def prove_compiler(compiler: Compiler, version: Version, cache: Cache) -> None:
    """Raises GraderError if even a trivial program does not build."""
    trivial = Sources("c++", {"grader-trivial.cpp": _TRIVIAL}, ("grader-trivial.cpp",))
    try:
        Builder(trivial, compiler, version, cache).ordinary(fast=False)
    except BuildError as error:
        raise _cannot_build(compiler.tool, error) from error


def _cannot_build(tool: Tool, error: BuildError) -> GraderError:
    return GraderError(
        f"{tool.command} cannot build a trivial program ({excerpt(str(error), 200)}). "
        f"Check compiler.flags in lab.toml, or reinstall it: {INSTALL}."
    )


def _with_checker(proven: ProvenCompiler, compiler: Compiler, cache: Cache) -> ProvenCompiler:
    sources = Sources("c++", {"specimen.cpp": _SPECIMEN}, ("specimen.cpp",))
    builder = Builder(sources, compiler, proven.version, cache)
    for linker in (("-fuse-ld=gold",), ()) if shutil.which("ld.gold", path="/usr/bin") else ((),):
        try:
            checker = _checker(compiler, proven.version, linker)
            _catch_known_faults(builder, checker)
        except (BuildError, GraderError) as error:
            problem = excerpt(str(error), 200)
        else:
            return replace(proven, checker=checker)
    compiler.space.refuse_if_short_of_room()
    return replace(proven, memory_problem=f"The memory checker does not work here ({problem}). {_CURE}")


def _checker(compiler: Compiler, version: Version, linker: tuple[str, ...]) -> Checker:
    objects = {
        "probe.o": compiler.own_file(_PROBE, "-c", "-O1", "-fno-builtin", "-fno-exceptions"),
        "library.o": compiler.own_file(_LIBRARY, "-c", *compiler.config.flags, *sanitizer_flags(version)),
    }
    wrapped = sorted({name.decode() for name in re.findall(rb"\0__wrap_(\w+)", b"".join(objects.values()))})
    wraps = "-Wl" + "".join(f",--wrap={name}" for name in wrapped)
    return Checker(objects, ("-fsanitize=address", "-no-pie", wraps, *linker))


def _catch_known_faults(builder: Builder, checker: Checker) -> None:
    compiler, binary = builder.compiler, builder.instrumented(checker, fast=False)
    program, runner = Command.compiled(binary, compiler.tool), Runner(compiler.space, ())
    locator = Locator(builder.sources, lambda addresses: compiler.lines_of(binary.path, addresses))
    for name, expected in _EXPECTED.items():
        raw = runner.run(program, name, budget_of(Limits()))
        report = read_report(raw)
        locator.learn([report])
        faults = locator.errors(report) + locator.leaks(report)
        found = [(fault.kind, fault.finding().line) for fault in faults]
        if found != expected or report.ending != "ended":
            said = raw.process.stderr.decode(errors="replace")
            raise GraderError(f"it misjudged the {name} test program" + (f": {said}" if said else ""))
