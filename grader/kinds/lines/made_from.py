"""`made-from.txt`: which fixtures and reference program the answer keys were made from."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from grader.lab.answer_keys import Key, read_key
from grader.lab.config import RowConfig
from grader.model.value import Value

MADE_FROM = "made-from.txt"  # in expected/, for a lab whose reference program students do not get


class MadeFrom(Value, frozen=True):
    """Four hashes for each test: of the fixture with its key, the reference, the key's text and its bytes.

    Folders from version 0.1 have only the first two.
    """

    text: str

    @classmethod
    def read(cls, path: Path) -> "MadeFrom":
        return cls(read_key(path).text if path.is_file() else "")

    @classmethod
    def of(cls, made: Iterable[tuple[RowConfig, str, Key]], reference: str) -> "MadeFrom":
        return cls(
            "".join(
                _hash_line(row, fixture, key.text)
                + _hash_line(row, reference)
                + _hash_line(row, key.text, kind=" (text)")
                + _hash_line(row, key.data, kind=" (bytes)")
                for row, fixture, key in made
            )
        )

    def only(self, rows: Iterable[RowConfig]) -> "MadeFrom":
        """A short answer can be guessed from its hash, so a hidden test's hashes are not handed out."""
        names = {row.expected + kind for row in rows for kind in ("", " (text)", " (bytes)")}
        lines = (line for line in self.text.splitlines() if line.partition(" ")[2] in names)
        return MadeFrom("".join(f"{line}\n" for line in lines))

    def is_ours(self) -> bool:
        return all(re.fullmatch(r"[0-9a-f]{64} .+", line) for line in self.text.splitlines())

    def fit(self, row: RowConfig, fixture: str, key: Key, reference: str | None) -> bool:
        return _hash_line(row, fixture, key.text) in self.text and (
            reference is None or _hash_line(row, reference) in self.text
        )

    def exact_answer(self, row: RowConfig, key: Key) -> str | None:
        """What the reference wrote. None if that is lost, as when git has turned its CRLF into LF."""
        if _hash_line(row, key.data, kind=" (bytes)") in self.text:
            return key.data.decode(errors="surrogateescape")
        was_plain = _hash_line(row, key.text.encode(errors="surrogateescape"), kind=" (bytes)") in self.text
        return key.text if was_plain or not self._lists(row, " (bytes)") else None

    def author(
        self, row: RowConfig, fixture: str, old: Key, new: Key
    ) -> Literal["grader", "instructor", "unknown"]:
        """Who wrote the `old` key. With only two hashes, a changed fixture hides whether the key changed."""
        if _hash_line(row, old.text, kind=" (text)") in self.text or self.fit(row, fixture, old, None):
            return "grader"
        if self._lists(row, " (text)") or not self._lists(row, "") or self.fit(row, fixture, new, None):
            return "instructor"
        return "unknown"

    def _lists(self, row: RowConfig, kind: str) -> bool:
        return any(line.partition(" ")[2] == row.expected + kind for line in self.text.splitlines())


def _hash_line(row: RowConfig, *parts: str | bytes, kind: str = "") -> str:
    return f"{hashlib.sha256(repr(parts).encode()).hexdigest()} {row.expected}{kind}\n"
