"""On which line of a TOML file a key is written. `tomllib` does not say."""

import re
import tomllib

Keys = tuple[str | int, ...]  # the way to a value, such as ("rows", 0, "points")

_TOKEN = re.compile(
    r'''#.*|"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|[][{}=,\n]'''
    r"""|[^][{}=,\s#"'][^][{}=,\n#"']*"""
)


def line_of(text: str, keys: Keys) -> int | None:
    """For valid TOML. A key that is not written gets the line of the nearest table that is."""
    lines = _Reader(text).lines
    return next((lines[keys[:end]] for end in range(len(keys), 0, -1) if keys[:end] in lines), None)


class _Reader:
    def __init__(self, text: str) -> None:
        self.lines: dict[Keys, int] = {}
        self._tokens = (found[0] for found in _TOKEN.finditer(text) if found[0][0] != "#")
        self._last_index: dict[Keys, int] = {}  # of each [[array]]
        self._line, self._token = 1, ""
        self._advance()
        table: Keys = ()
        while self._token:
            if self._token == "\n":
                self._advance()
            elif self._token == "[":
                table = self._header()
            else:
                self._pair(table)

    def _advance(self) -> str:
        passed, self._token = self._token, next(self._tokens, "")
        self._line += passed.count("\n")
        return passed

    def _note(self, keys: Keys) -> None:
        for end in range(1, len(keys) + 1):
            self.lines.setdefault(keys[:end], self._line)

    def _names(self, until: str) -> Keys:
        """The parts of a key, which may be dotted and quoted."""
        written = ""
        while self._token not in (until, ""):
            written += self._advance()
        self._advance()
        names, value = [], tomllib.loads(f"{written} = 0")
        while value:
            name, value = value.popitem()
            names.append(name)
        return tuple(names)

    def _header(self) -> Keys:
        self._advance()
        is_array = self._token == "[" and self._advance()
        *outer, last = self._names("]")
        keys: Keys = ()
        for name in outer:
            keys += (name,)
            keys += (self._last_index[keys],) if keys in self._last_index else ()
        keys += (last,)
        if is_array:
            self._advance()
            self._last_index[keys] = self._last_index.get(keys, -1) + 1
            keys += (self._last_index[keys],)
        self._note(keys)
        return keys

    def _pair(self, table: Keys) -> None:
        self._value(table + self._names("="))

    def _value(self, keys: Keys) -> None:
        self._note(keys)
        opening, index = self._advance(), 0
        if opening not in ("[", "{"):
            return
        while self._token not in ("]", "}", ""):
            if self._token in (",", "\n"):
                self._advance()
            elif opening == "{":
                self._pair(keys)
            else:
                self._value((*keys, index))
                index += 1
        self._advance()
