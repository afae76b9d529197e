"""One line of help for the compile and link errors that first-year students meet most."""

import re

from grader.support.text import printable

_MAX_LINES, _MAX_WIDTH = 30, 300
_HEADER_OF = {
    name: header
    for header, names in {
        "iostream": "cout cerr cin endl ostream istream",
        "fstream": "ifstream ofstream fstream",
        "sstream": "stringstream ostringstream istringstream",
        "string": "string getline to_string stoi",
        "iomanip": "setw setfill setprecision",
        "cstdlib": "exit atoi malloc calloc free system",
        "cstring": "strlen strcmp strcpy strtok memset memcpy",
        "cstdio": "printf fprintf fscanf fopen",
        "algorithm": "sort reverse fill count remove remove_if",
        "memory": "unique_ptr shared_ptr make_unique make_shared",
        "climits": "INT_MAX INT_MIN",
        "limits": "numeric_limits",
        "cassert": "assert",
        "cmath": "sqrt pow",
        "stdexcept": "runtime_error out_of_range invalid_argument",
        "vector": "vector",
    }.items()
    for name in names.split()
}
_UNKNOWN_NAME = re.compile(
    r"'(\w+)' (?:was not declared|is not a member of 'std'|does not name a|in namespace 'std'|has not been)"
    r"|(?:undeclared identifier|unknown type name|no (?:type|member|template) named) '(\w+)'"
    r"|'(?:\w+::)*(?:basic_)?(\w*stream)\b[^']*'(?: \{aka[^}]*\})? (?:has|is)(?: initializer but)? incomplete"
    r"|(?:incomplete type|undefined template) '(?:\w+::)*(?:basic_)?(\w*stream)\b"
)
_MISSING_FILE = r"(?:fatal error: |error: ')({})(?:: No such file|' file not found)"
_WINDOWS = r"(?i:crtdbg|conio|windows|stdafx|pch|tchar|direct|io|process|sdkddkver)\.h"
_HINTS = (
    (
        _MISSING_FILE.format(_WINDOWS),
        "{} exists only on Windows. Remove that #include, or put it between #ifdef _MSC_VER and #endif.",
    ),
    (_MISSING_FILE.format(r"[^:'\n]+"), "{} is included but not there. Submit it too, or mend the name."),
    (
        r"undefined (?:reference to|symbol:) [`']?(main)\b",
        "There is no {}(). Check the whole folder, and submit the file that holds it.",
    ),
    (
        r"(?:multiple definition of|duplicate symbol:?) [`']?_?(main)\b",
        "There are two {}() functions. Submit only the files of one program.",
    ),
    (
        r"undefined reference to [`'](?:vtable|typeinfo) for ([\w:]+)",
        "A virtual method of {} is declared but never defined. Write its body, or submit the missing .cpp.",
    ),
    (
        r"undefined (?:reference to [`']|symbol: )([^'\n]{1,120})",
        "{} is declared but never defined. Write its body (with the class name before it), "
        "or submit the missing .cpp.",
    ),
    (
        r"multiple definition of [`']([^'\n]{1,120})",
        "{} is defined twice. A header that several files include may declare it, but not define it.",
    ),
    (
        r"(?:abstract (?:class )?type|variable type) '(\w+)'",
        "{} lacks one of the interface's methods. Names, parameters and const must match exactly.",
    ),
    (
        r"redefinition of '(?:class |struct |enum )?(\w+)",
        "{} is defined twice. Does a header lack its guard?",
    ),
    (
        r"expected ((?:',' or )?';'|initializer)",
        "A ; is missing, at this line or at the end of the one before.",
    ),
    (
        r"(stray|extended character|unexpected character)",
        "This line holds a character that is not C++. Was it pasted from a slide or a page? Type it again.",
    ),
    (
        r"compiler ran past its (time) limit",
        "Compiling takes too much {}. Look for a template or #include loop.",
    ),
    (
        r"(?:out of|virtual) (memory)",
        "Compiling takes too much {}. Look for a huge array or an #include loop.",
    ),
)


def explain(messages: str) -> tuple[str, str]:
    """A hint, and the compiler's text from its first error on, cut to a screen."""
    lines = printable(messages).splitlines()
    errors = (
        i for i, line in enumerate(lines) if re.search(r"error\b|undefined|multiple def|memory", line, re.I)
    )
    first = next((i for i in errors if not re.match(r"\s*\d* \||.*: (warning|note): ", lines[i])), 0)
    kept = [line[:_MAX_WIDTH] for line in lines[first : first + _MAX_LINES]]
    if kept and kept[0].startswith("/usr/include"):  # the lines before say which of the student's led there
        kept = [
            line[:_MAX_WIDTH] for line in lines[:first] if re.match(r"[^/ ].*required from here", line)
        ] + kept
    if len(lines) > first + _MAX_LINES:
        kept.append(f"... and {len(lines) - first - _MAX_LINES} more lines. Mend the first error first.")
    return _hint("\n".join(lines[first : first + 1])[:2000]), "\n".join(kept)


def _hint(error: str) -> str:
    unknown = _UNKNOWN_NAME.search(error)
    if unknown and (name := next(filter(None, unknown.groups()))) in _HEADER_OF:
        prefix = "" if "incomplete" in error or "template" in error else f", and write std::{name}"
        return f"{name} is not known here. Add #include <{_HEADER_OF[name]}>{prefix}."
    for pattern, hint in _HINTS:
        if match := re.search(pattern, error):
            return hint.format(match[1])
    return "The program does not compile."
