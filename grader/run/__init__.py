"""Running a built program on an input, and reading what the memory checker says about the run."""

import platform

from grader.compiler.toolchain import find_compiler
from grader.compiler.version import Version
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.model.results import Language
from grader.model.sources import Sources
from grader.run.compiled import Compiled, builder_for
from grader.run.program import Program
from grader.run.proof import proven_compiler
from grader.run.script import Script
from grader.sandbox.workspace import Workspace, workspace


def build_program(sources: Sources, lab: Lab, space: Workspace, options: Options) -> Program:
    """Raises BuildError."""
    return (Compiled if sources.language == "c++" else Script)(sources, lab, space, options)


def try_build(sources: Sources, lab: Lab, options: Options) -> None:
    """Raises BuildError. One quick build, which is enough to try a hint and not to give a score."""
    with workspace() as space:
        if sources.language == "c++":
            builder_for(sources, _version(lab, options), lab, space, options).ordinary(fast=options.shortcuts)
        else:
            Script(sources, lab, space, options)


def tool_name(language: Language, lab: Lab, options: Options) -> str:
    if language == "python":
        return f"Python {platform.python_version()}"
    return str(_version(lab, options))


def _version(lab: Lab, options: Options) -> Version:
    config = lab.config.compiler
    return proven_compiler(find_compiler(config), config, options.cache).version
