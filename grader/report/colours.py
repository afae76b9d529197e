"""Source text as lines of HTML, coloured by Pygments, which is slow to load."""

import functools
from typing import Any, ClassVar

from markupsafe import escape
from pygments.lexer import Lexer, include
from pygments.lexers.c_cpp import CppLexer
from pygments.token import Comment, Keyword, Literal, Punctuation, is_token_subtype

_CLASSES = (
    (Comment.Preproc, "k"),
    (Comment.PreprocFile, "s"),
    (Comment, "c"),
    (Keyword, "k"),
    (Literal, "s"),
)


class _CppWords(CppLexer):
    """Leaves out the rules that find functions: they colour nothing here, and are slow on odd text."""

    tokens: ClassVar = {"root": [include("whitespace"), include("statements"), (r"[{};]", Punctuation)]}


def _lexer(language: str) -> Lexer:
    if language == "python":
        from pygments.lexers.python import PythonLexer  # most classes have no Python

        return PythonLexer()
    return _CppWords()  # type: ignore[no-untyped-call]


@functools.cache
def _style(token: Any) -> str:
    return next((style for kind, style in _CLASSES if is_token_subtype(token, kind)), "")


def coloured(text: str, language: str) -> list[str]:
    """One entry for each line of `text`."""
    html = []
    for _, token, value in _lexer(language).get_tokens_unprocessed(text + "\n"):
        style = _style(token)
        words = str(escape(value)).split("\n")
        html.append("\n".join(f'<i class="{style}">{word}</i>' if style and word else word for word in words))
    return "".join(html).split("\n")[:-1]
