"""The C++ lexer: tells code from comments and literals as GCC does, in time linear in the text.

A literal that is never closed ends with its line; a block comment or a raw string ends with the file.
"""

import re

_SPLICE = r"\\[ \t]*+\n"
_TOKEN = re.compile(
    rf"""
      \#[ \t]*+include[ \t]*+(?:"[^"\n]{{1,300}}+"|<[^>\n]{{1,300}}+>)  # a file name has no escapes
    | (?<![\w.])\.?\d[\w.]*+(?:'\w[\w.]*+)++                            # 1'000 opens no literal
    | (?P<splice>{_SPLICE})
    | (?P<comment>/(?:{_SPLICE})*+(?:/(?:{_SPLICE}|[^\n])*+|\*.*?(?:\*(?:{_SPLICE})*+/|\Z)))
    | (?P<literal>
          \b(?:u8|[uUL])?R"(?P<delimiter>[^\s()\\"]{{0,16}})\(.*?(?:\)(?P=delimiter)"|\Z)
        | (?P<quote>["'])(?:{_SPLICE}|\\(?:{_SPLICE})*+[^\n]|(?!(?P=quote))[^\n])*+(?P=quote)?
      )
    """,
    re.DOTALL | re.VERBOSE,
)


def blank(text: str, *, literals: bool = False, keep_lines: bool = True) -> str:
    """The text with spaces for its comments, and for its literals if asked. All else keeps its offset."""

    def spaces(token: re.Match[str]) -> str:
        if token["comment"] or (literals and token["literal"]):
            return re.sub(".", " ", token[0]) if keep_lines else " " * len(token[0])
        return token[0]

    return _TOKEN.sub(spaces, text)


def without_comments(text: str, *, literals: bool = False) -> str:
    """The lines as the preprocessor reads them: spliced, with a space for a comment.

    If asked, each literal becomes `""`.
    """

    def shortened(token: re.Match[str]) -> str:
        if token["comment"]:
            return " "
        if literals and token["literal"]:
            return '""'
        return re.sub(_SPLICE, "", token[0]) if token["delimiter"] is None else token[0]

    return _TOKEN.sub(shortened, text)


def bare_code(text: str) -> str:
    """The same for two files that differ only in comments, indentation and blank lines."""
    return "\n".join(filter(None, map(str.strip, without_comments(text).split("\n"))))
