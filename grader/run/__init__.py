"""Running a built program on an input, and reading what the memory checker says about the run."""

import platform

from grader.build.toolchain import find_compiler
from grader.lab import Lab
from grader.options import Options
from grader.results import Language
from grader.run.compiled import Compiled
from grader.run.proof import proven_traits
from grader.run.script import Script
from grader.run.subject import Subject
from grader.sandbox.workspace import Workspace
from grader.sources import Sources


def prepare(sources: Sources, lab: Lab, space: Workspace, options: Options) -> Subject:
    """Raises BuildError."""
    return (Compiled if sources.language == "c++" else Script)(sources, lab, space, options)


def tool_name(language: Language, lab: Lab, options: Options) -> str:
    if language == "python":
        return f"Python {platform.python_version()}"
    config = lab.config.compiler
    return str(proven_traits(find_compiler(config), config, options.cache).version)
