"""A private folder for all that one submission's builds and runs need, gone when they are done."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.support.errors import GraderError
from grader.support.files import MB

_ROOM_MB, _ROOM_FILES = 32, 64  # with this much free before and after a moment, no write failed in it


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._ran_short = False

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

    def note_room(self) -> None:
        disk = os.statvfs(self.root)
        if disk.f_blocks > 0 and disk.f_bavail * disk.f_frsize < _ROOM_MB * MB:
            self._ran_short = True
        if disk.f_files > 0 and disk.f_favail < _ROOM_FILES:
            self._ran_short = True

    def refuse_if_short_of_room(self) -> None:
        """A program is not told that its writes failed. So no failure counts if the disk was nearly full."""
        if self._ran_short:
            raise GraderError(
                f"The temporary folder {self.root.parent} is nearly full. Free at least {2 * _ROOM_MB} MB "
                "there, or set TMPDIR to another folder, and grade again."
            )
        (self.root / "room").write_bytes(bytes(MB))  # a quota shows only when it is tried


def remove_folder(folder: Path) -> None:
    """However deep a program nested its folders, and whatever modes it gave them."""
    with contextlib.suppress(OSError):
        while entries := list(os.scandir(folder)):
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)
                    continue
                os.chmod(entry, 0o700)
                for inner in list(os.scandir(entry)):
                    if inner.is_dir(follow_symlinks=False):
                        os.chmod(inner, 0o700)
                    os.rename(inner, folder / os.urandom(8).hex())
                os.rmdir(entry)
        folder.rmdir()


@contextlib.contextmanager
def workspace() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as root:
        yield Workspace(Path(root).resolve())
