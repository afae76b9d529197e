"""Running a built program on an input, and reading what the memory checker says about the run."""

from grader.lab import Lab
from grader.options import Options
from grader.run.compiled import Compiled
from grader.run.script import Script
from grader.run.subject import Subject
from grader.sandbox.workspace import Workspace
from grader.sources import Sources


def prepare(sources: Sources, lab: Lab, space: Workspace, options: Options) -> Subject:
    """Raises BuildError."""
    return (Compiled if sources.language == "c++" else Script)(sources, lab, space, options)
