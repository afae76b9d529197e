"""Standard streams that let a command finish its work when nobody reads them."""

import io
import os
import sys
from typing import Any


class _Unread(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def open_streams() -> None:
    # A closed one would be taken by the next file that we open.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    encoding = getattr(sys.stdout, "encoding", None)
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(
            io.BufferedWriter(_Unread(fd, "w", closefd=False)), encoding, "replace", line_buffering=True
        )
        for fd in (1, 2)
    )
