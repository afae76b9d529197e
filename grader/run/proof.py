"""Proves on this machine that the compiler works and that the checkers tell a fault from clean code."""

import os
import shutil
from pathlib import Path

from msgspec.structs import replace

from grader.build.builder import Builder
from grader.build.compiler import BuildError, Compiler, Traits
from grader.build.toolchain import INSTALL, Tool
from grader.cache import Cache, key_of
from grader.config import CompilerConfig, Limits
from grader.errors import GraderError
from grader.run.memory import Locator, read_report
from grader.run.runner import Program, Runner, budget_of
from grader.sandbox import landlock
from grader.sandbox.workspace import workspace
from grader.sources import Sources
from grader.text import excerpt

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
_TRIVIAL = """#include <string>
#ifdef __clang__
int is_clang;
#endif
int main() { return std::string().size(); }
"""
_EXPECTED = {"clean": [], "leak": [("leak", 5)], "overrun": [("out_of_bounds", 6)]}


def machine_key(tool: Tool, config: CompilerConfig) -> str:
    return key_of(
        "traits", tool.identity(), config.flags, tuple(os.uname()), os.geteuid(), landlock.version()
    )


def proven_traits(tool: Tool, config: CompilerConfig, cache: Cache) -> Traits:
    """Only a success is remembered, so a mended machine is noticed at once."""
    key = machine_key(tool, config)
    if traits := cache.get(key, Traits):
        return traits
    with workspace() as space:
        compiler = Compiler(tool, CompilerConfig(flags=config.flags), space, ())
        traits = _prove(compiler, cache)
    if not traits.memory_problem:
        cache.put(key, traits)
    return traits


def _prove(compiler: Compiler, cache: Cache) -> Traits:
    sources = Sources("c++", {"specimen.cpp": _SPECIMEN}, ("specimen.cpp",))
    try:
        trivial = Sources("c++", {"plain.cpp": _TRIVIAL}, ("plain.cpp",))
        built = Builder(trivial, compiler, Traits(), cache).build(instrumented=False, fast=False)
    except BuildError as error:
        raise GraderError(
            f"{compiler.tool.command} cannot build a trivial program ({excerpt(str(error), 200)}). "
            f"Check compiler.flags in lab.toml, or reinstall it: {INSTALL}."
        ) from error
    traits, problem = Traits(clang=b"is_clang" in built.objects), ""
    for linker in (("-fuse-ld=gold",), ()) if shutil.which("ld.gold", path="/usr/bin") else ((),):
        try:
            candidate = replace(traits, probe=_probe(compiler), fast_linker=linker)
            _catch_known_faults(Builder(sources, compiler, candidate, cache))
        except (BuildError, GraderError) as error:
            problem = excerpt(str(error), 200)
        else:
            return candidate
    return replace(traits, memory_problem=f"The memory checker does not work here ({problem}). {_CURE}")


def _probe(compiler: Compiler) -> bytes:
    folder = compiler.space.write("out", {"probe.cpp": Path(__file__).with_name("probe.cpp").read_bytes()})
    compiler.call("-O1", "-fno-exceptions", "-w", "-c", "probe.cpp", "-o", "built-probe.o", shared=True)
    return (folder / "built-probe.o").read_bytes()


def _catch_known_faults(builder: Builder) -> None:
    compiler, binary = builder.compiler, builder.build(instrumented=True, fast=True)
    program, runner = Program.compiled(binary, compiler.tool), Runner(compiler.space, ())
    locator = Locator(builder.sources, lambda addresses: compiler.lines_of(binary.path, addresses))
    for name, expected in _EXPECTED.items():
        execution = runner.run(program, name, budget_of(Limits()))
        report = read_report(execution)
        locator.learn([report])
        found = [(finding.kind, finding.line) for finding in locator.errors(report) + locator.leaks(report)]
        if found != expected or report.ending != "ended":
            said = execution.outcome.stderr.decode(errors="replace")
            raise GraderError(f"it misjudged the {name} test program" + (f": {said}" if said else ""))
