"""Running a built program on an input, and reading what the memory checker says about the run."""

import platform

from grader.compiler.toolchain import find_compiler
from grader.lab.kind import Lab
from grader.lab.options import Options
from grader.model.results import Language
from grader.model.sources import Sources
from grader.run.compiled import Compiled
from grader.run.program import Program
from grader.run.proof import proven_compiler
from grader.run.script import Script
from grader.sandbox.workspace import Workspace


def build_program(sources: Sources, lab: Lab, space: Workspace, options: Options) -> Program:
    """Raises BuildError."""
    return (Compiled if sources.language == "c++" else Script)(sources, lab, space, options)


def tool_name(language: Language, lab: Lab, options: Options) -> str:
    if language == "python":
        return f"Python {platform.python_version()}"
    config = lab.config.compiler
    return str(proven_compiler(find_compiler(config), config, options.cache).version)
