"""The peak memory of the grader's own processes together, without compilers and students' programs."""

import contextlib
import os
import re
import sys
import threading
from pathlib import Path

_INTERVAL = 0.2


class MemoryWatch:
    """Samples a process and its Python descendants until it ends."""

    def __init__(self) -> None:
        self.peak_mb = 0.0
        self._done = threading.Event()

    def start(self, pid: int) -> None:
        threading.Thread(target=self._watch, args=(pid,), daemon=True).start()

    def stop(self) -> None:
        self._done.set()

    def _watch(self, pid: int) -> None:
        while not self._done.wait(_INTERVAL):
            # Pss counts once what forked workers share. VmHWM keeps a spike that fell between two samples.
            together = sum(_megabytes(member, "smaps_rollup", "Pss") for member in _family(pid))
            self.peak_mb = max(self.peak_mb, together, _megabytes(pid, "status", "VmHWM"))


def _family(root: int) -> list[int]:
    interpreter = os.path.realpath(sys.executable)
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):  # it has ended, or is someone else's
            if os.readlink(folder / "exe") == interpreter:
                parents[int(folder.name)] = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
    family = [root]
    for member in family:
        family.extend(pid for pid, parent in parents.items() if parent == member)
    return family


def _megabytes(pid: int, file: str, field: str) -> float:
    with contextlib.suppress(OSError):
        if found := re.search(rf"^{field}:\s+(\d+) kB", Path(f"/proc/{pid}/{file}").read_text(), re.M):
            return int(found[1]) / 1024
    return 0
