"""Python as steps. It is read by lines and indentation, so a syntax error spoils only its own line."""

import keyword
import re
from collections.abc import Iterator, Mapping

from grader.classroom.similarity.steps import TOP, Block, Span, Step, Term, refuse_if_long

_TOKEN = re.compile(
    r"""(?P<space>\#[^\n]*+|[^\S\n]++|\\\n)
      | (?P<literal>(?i:[rbfu]{0,2})(?:(?P<long>'''|\"\"\")(?:\\.|(?!(?P=long)).)*+(?P=long)?
                                     | (?P<short>["'])(?:\\.|(?!(?P=short))[^\n])*+(?P=short)?))
      | \w++|[-+*/<>=!]=|.""",
    re.DOTALL | re.VERBOSE,
)
_ONLY_FIRST = {"def", "class", "return", "while", "import", "with", "try", "elif"}  # never within brackets
_HEADS = {"def", "class", "if", "elif", "else", "for", "while", "with", "try", "except", "finally"}
_UNSEEN_HEADS = {"class", "else", "try", "finally"}  # their bodies count as part of what is around them
_SILENT = {"import", "from", "pass", "global"}
_WINDOW = 10  # tokens in each part of a long line


def python_steps(files: Mapping[str, str]) -> list[Step]:
    steps: list[Step] = []
    characters = 0
    for file, text in files.items():
        start = len(steps)
        heads: list[tuple[int, int | None]] = []  # indentation, and the step that a body is under; None: dead
        for indent, tokens, lines in _statements(text):
            characters += sum(len(token) for token in tokens if not _is_literal(token)) + 1
            refuse_if_long(characters)
            while heads and heads[-1][0] >= indent:
                heads.pop()
            parent, word = heads[-1][1] if heads else TOP, tokens[0]
            if parent is None or tokens in (["if", "False"], ["if", "0"], ["while", "False"]):
                heads.append((indent, None))
            elif word in _UNSEEN_HEADS:
                heads.append((indent, parent))
            elif word not in _SILENT and not (len(tokens) == 1 and _is_literal(word)):
                parent = TOP if word == "def" else parent
                block = Block(file, *lines) if parent == TOP else steps[parent].block
                for plain in _plain(tokens):
                    steps.append(_step(plain, parent, block, lines))
                heads.append((indent, len(steps) - 1 if word in _HEADS else parent))
        ends = {step.block: step.lines[-1] for step in steps[start:]}
        steps[start:] = (s._replace(block=s.block._replace(last=ends[s.block])) for s in steps[start:])
    return steps


def _statements(text: str) -> Iterator[tuple[int, list[str], Span]]:
    """Each with its indentation and its lines. What follows a head's colon counts as indented."""
    tokens: list[str] = []
    line, first, indent, depth, line_start, on_new_line = 1, 1, 0, 0, 0, True
    for found in _TOKEN.finditer(text + "\n"):
        token = found[0]
        if token in _ONLY_FIRST and tokens and on_new_line:
            yield indent, tokens, (first, line - 1)
            tokens, depth = [], 0
        if not depth and (token in "\n;" or (token == ":" and tokens and tokens[0] in _HEADS)):
            if tokens:
                yield indent, tokens, (first, line)
            tokens, indent = [], indent + (token == ":")
        elif not found["space"] and token != "\n":
            if not tokens:
                first, indent = line, found.start() - line_start if on_new_line else indent
            tokens.append(token)
            depth, on_new_line = max(0, depth + (token in "([{") - (token in ")]}")), False
        line += token.count("\n")
        if token == "\n":
            line_start, on_new_line = found.end(), True
    if tokens:
        yield indent, tokens, (first, line - 2)


def _plain(tokens: list[str]) -> list[list[str]]:
    """The statement in the one spelling that stands for several."""
    match tokens:
        case ["elif", *rest]:
            return [["if", *rest]]
        case ["for", name, "in", "range", "(", *end, ")"] if "," not in end:
            return [[name, "=", "0"], ["while", name, "<", *end]]
        case [name, "+=" | "-=" | "*=" as sign, *rest]:
            return [[name, "=", name, sign[0], *rest]]
    return [tokens]


def _is_literal(token: str) -> bool:
    return token[-1] in "\"'"


def _term(tokens: list[str]) -> Term:
    is_name = [token.isidentifier() and not keyword.iskeyword(token) for token in tokens]
    pairs = list(zip(tokens, is_name, strict=True))
    shape = " ".join("$" if name else '"' if _is_literal(token) else token for token, name in pairs)
    return Term.of(shape, [token for token, name in pairs if name])


def _step(tokens: list[str], parent: int, block: Block, lines: Span) -> Step:
    starts = (start for start in range(len(tokens) - _WINDOW) if tokens[start].isidentifier())
    parts = tuple(_term(tokens[start : start + _WINDOW]) for start in starts)
    literals = tuple(token.strip("\"'") for token in tokens if _is_literal(token))
    term = _term(tokens)
    sets = tokens[0] if term.shape.startswith("$ = ") else "" if tokens[0] in ("if", "while") else None
    return Step(term, parts, literals, parent, block, lines, None if "$ (" in term.shape else sets)
