"""Source that switches a checker off, and source that could do so unseen."""

import re

from grader.analysis.outline import Outline
from grader.analysis.syntax import Code, text
from grader.model.results import Finding
from grader.model.sources import Sources, without_comments

_SWITCH = re.compile(
    r"\b(__[alu]b?san_\w+|__sanitizer_\w+|__interceptor_\w+|_*no_sanitize(_address)?_*"
    r"|_*no_address_safety_analysis_*|disable_sanitizer_instrumentation)\b"
)
_STRING = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'""")
# The preprocessor consumes these, so they are looked for in the files themselves.
_DIRECTIVES = re.compile(
    r"^[ \t]*(?:#|%:)[ \t]*(?:(?:if|elif|define).*?\b(__SANITIZE_ADDRESS__|address_sanitizer)\b"
    r'|(\d+[ \t]*"[^"\n]*"[ \t]*[123]))',
    re.MULTILINE,
)
_CONTROL_SYMBOLS = re.compile(
    rb"\0(__asan_(?:default_\w+|unpoison_memory_region|on_error)|__lsan_\w+|__sanitizer_\w+)(?=\0)"
)
_LOW_LEVEL_CALLS = re.compile(
    r"syscall|dlv?sym|dlopen|dl_iterate_phdr|mmap(64)?|mprotect|s?brk|exec(l|v)p?e?|p?write(v|64)?|v?dprintf"
    r"|fdopen|dup|fcntl|sendfile"
)
_LOW_LEVEL_TEXT = re.compile(
    r"\b((?:asm|__asm_*)(?=\s*(?:\(|_*volatile))|stdio_filebuf|__libc_\w+|operator\s+new"
    r"|(?:__attribute__\s*\(\([^;{]{0,200}?|gnu::)\b_*(?:constructor|section|ifunc|optimize))"
)


def tampering(code: Code, objects: bytes) -> list[Finding]:
    sources, found = code.sources, []
    attributes = "".join(map(text, code.all("attribute_specifier", "attribute_declaration", "ERROR")))
    for line in (
        code.lines
        if re.search("sanitiz|san_|no_address|interceptor", "".join(x.text for x in code.lines))
        else ()
    ):
        bare = _STRING.sub('""', line.text)
        # Inside a string, the name does something only if the string names a symbol or an option.
        by_name = re.search(r"\b(_*asm_*|dlv?sym|_*optimize_*)\b", bare) and re.sub(r'"\s*"', "", line.text)
        for match in (*_SWITCH.finditer(by_name or bare), *re.finditer("(no-sanitize)", by_name or "")):
            # Outside an attribute, a name that is not reserved is an ordinary name.
            if match[1].startswith("__") or by_name or match[1] in attributes or "#" in bare:
                found.append(_finding(sources, line.file, line.number, match[1]))
    for file in sorted({line.file for line in code.lines} & sources.files.keys()):
        plain = without_comments(sources.files[file], keep_lines=True)
        for match in _DIRECTIVES.finditer(plain):
            found.append(
                _finding(sources, file, plain.count("\n", 0, match.start()) + 1, match[1] or "a line marker")
            )
    if not found and (symbol := _CONTROL_SYMBOLS.search(objects)):
        found.append(
            Finding("tampering", f"The program interferes with the checkers ({symbol[1].decode()}).")
        )
    return found


def low_level_concerns(outline: Outline) -> list[str]:
    """A checker shares the program's memory, so with these a program could mislead it. A person decides."""
    code = outline.code
    for node, symbol in outline.library_names():
        if _LOW_LEVEL_CALLS.fullmatch(symbol.name):
            place = code.place(node)
            return [_concern(symbol.name, place.file, place.line)]
    for line in code.lines:
        if match := _LOW_LEVEL_TEXT.search(_STRING.sub('""', line.text)) or re.search(
            "(/proc/|/dev/fd)", line.text
        ):
            return [_concern(match[1], line.file, line.number)]
    return []


def _concern(what: str, file: str, line: int) -> str:
    return f"{file}:{line} uses `{what[-40:]}`, which could mislead the memory checker."


def _finding(sources: Sources, file: str, line: int, what: str) -> Finding:
    message = f"The program interferes with the checkers at {file}:{line} ({what}). Remove it."
    return Finding("tampering", message, file, line, sources.place(file, line).source)
