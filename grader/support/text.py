"""Turning a file's bytes into text, and students' text into something harmless to show."""

import re
from collections.abc import Sequence

from charset_normalizer import from_bytes

# UTF-16 and UTF-32 count only with a BOM: without, any bytes of even length might pass for them.
# Latin-1 takes the bytes that Windows-1252 leaves undefined, so that ASCII survives any code page.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# Control characters, the marks that reorder text, and the stand-ins for undecodable bytes.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str | None:
    """The text of a file as an editor saved it, with LF line ends. Binary data keeps its NULs."""
    # With a sample of one character, statistics have no say: the first encoding that fits the bytes wins.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=100.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    return None if match is None else str(match).replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Text that cannot steer a terminal. Tabs and line feeds stay."""
    return _UNSAFE.sub("\ufffd", text)


def excerpt(text: str, limit: int = 70) -> str:
    """One short, printable line."""
    line = " ".join(printable(text[: limit * 20]).split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def count(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


def squeeze(text: str) -> str:
    """The text without any spacing."""
    return "".join(text.split())


def common_length(first: Sequence[object], second: Sequence[object]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))
