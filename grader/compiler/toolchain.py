"""Finding the compiler and the interpreter, and the folders that each needs to read."""

import os
import shutil
import site
import sys
from pathlib import Path

from grader.lab.config import CompilerConfig
from grader.model.value import Value
from grader.support.errors import GraderError

INSTALL = "sudo apt install g++ (Fedora: sudo dnf install gcc-c++ libasan; macOS: xcode-select --install)"


class Tool(Value, frozen=True):
    command: str
    folders: tuple[Path, ...]
    hidden: tuple[Path, ...] = ()

    def identity(self) -> tuple[str, int, int]:
        """Changes when the tool is upgraded, and costs no process."""
        status = os.stat(self.command)
        return os.path.realpath(self.command), status.st_size, status.st_mtime_ns


def find_compiler(config: CompilerConfig) -> Tool:
    chosen = config.command or os.environ.get("CXX")
    found = next(filter(None, map(shutil.which, [chosen] if chosen else ["g++", "clang++"])), None)
    if found is None:
        missing = f"The compiler {chosen} was not found" if chosen else "No C++ compiler was found"
        raise GraderError(f"{missing}. Install one: {INSTALL}.")
    return _installed(os.path.abspath(found))


def find_python() -> Tool:
    """The interpreter behind ours, with the standard library alone, as on every other machine."""
    tool = _installed(os.path.realpath(getattr(sys, "_base_executable", sys.executable)))
    packages = site.getsitepackages([sys.base_prefix, sys.prefix])
    return Tool(tool.command, tool.folders, tuple(Path(folder).resolve() for folder in packages))


def _installed(command: str) -> Tool:
    real = Path(command).resolve()
    prefix = real.parent.parent
    if real.parent.name != "bin" or prefix == Path("/usr"):
        return Tool(command, (real,))
    parts = (prefix / name for name in ("bin", "lib", "lib64", "libexec", "include"))
    return Tool(command, (*filter(Path.is_dir, parts), *prefix.glob("*-linux-*")))
