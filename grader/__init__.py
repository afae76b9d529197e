"""An auto-grader for a C++ course's 3D Maze lab. `grader.pipeline` shows the whole way."""

__version__ = "0.1.0"
