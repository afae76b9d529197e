"""A private folder for all that one submission's builds and runs need, gone when they are done."""

import contextlib
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root

    def folder(self, name: str) -> Path:
        """Modes are set outright: whatever the umask, a sandboxed uid has to get in."""
        path = self.root / name
        if not path.is_dir():
            self.folder(str(Path(name).parent))
            path.mkdir(exist_ok=True)
            path.chmod(0o755)
        return path

    def write(self, folder: str, files: Mapping[str, bytes]) -> Path:
        for name, data in files.items():
            path = self.folder(str(Path(folder, name).parent)) / Path(name).name
            path.write_bytes(data)
            path.chmod(0o644)
        return self.folder(folder)


@contextlib.contextmanager
def workspace() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as root:
        yield Workspace(Path(root).resolve())
