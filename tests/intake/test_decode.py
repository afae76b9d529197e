"""Text comes back exactly, however short the file and however few its accents."""

import pytest

from grader.support.text import decode
from tests.downloads import PROGRAM

WESTERN = ["x", "é", "José Muñoz", "don\u2019t “quote” €", "©"]
ANY = [*WESTERN, "迷路", "→ ✓ 😀", "╔══╗ ║" * 20, "\x0c"]


@pytest.mark.parametrize("repeats", [0, 1, 500])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_round_trip(encoding, repeats):
    code = PROGRAM["main.cpp"] * repeats
    for words in WESTERN if encoding == "cp1252" else ANY:
        for text in (f"{words}\n{code}", f"// {words}\n{code}", f"{code}//  {words}"):
            assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


def test_big_endian_and_old_mac_line_ends():
    assert decode("\ufeffa\ré".encode("utf-16-be")) == "a\né"


def test_no_byte_harms_the_ascii_around_it():
    for byte in range(128, 256):
        text = decode(b"// " + bytes([byte]) + b"\nint x;")
        assert (text[:3], text[4:]) == ("// ", "\nint x;")
