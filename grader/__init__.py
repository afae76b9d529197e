"""An auto-grader for a C++ course's 3D Maze lab.

lab = grader.load_lab()
print(grader.grade_submission("lab07.zip", lab).score)
results = grader.grade_class("submissions.zip", "results", lab)
"""

import importlib

__version__ = "0.2.0"
__all__ = ["GraderError", "InputError", "grade_class", "grade_submission", "load_lab"]


def __getattr__(name: str) -> object:
    """Every pytest run and `grader --help` load this module, so `grader.api` loads only when it is used."""
    if name not in __all__:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(importlib.import_module("grader.api"), name)
