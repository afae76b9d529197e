"""An answer key in `expected/`."""

from pathlib import Path

from grader.model.value import Value
from grader.support.errors import InputError
from grader.support.files import MAX_FIXTURE_MB, MB
from grader.support.text import decode


class Key(Value, frozen=True):
    data: bytes
    text: str  # decoded, with LF line ends

    @classmethod
    def of(cls, data: bytes) -> "Key":
        text = decode(data)
        return cls(data, data.decode(errors="surrogateescape") if text is None else text)


def refuse_to_replace_key(path: Path) -> None:
    """For a file in `expected/` that is the instructor's own work. An empty one is no loss."""
    if path.is_file() and path.stat().st_size:
        raise InputError(
            f"{path} may be your own work, so nothing was changed. "
            "Move it away to keep it, or add --force to replace it."
        )


def read_key(path: Path) -> Key:
    if path.stat().st_size > MAX_FIXTURE_MB * MB:
        raise InputError(f"{path} is larger than the limit of {MAX_FIXTURE_MB} MB.")
    return Key.of(path.read_bytes())
