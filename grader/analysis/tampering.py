"""Source that switches a checker off, and source that could do so unseen."""

import re

from grader.analysis.outline import Outline
from grader.analysis.syntax import Node
from grader.compiler.builder import Binary
from grader.model.results import Finding
from grader.model.sources import Sources
from grader.support import cpp

_SWITCH = re.compile(
    r"\b(__[alu]b?san_\w+|__sanitizer_\w+|__interceptor_\w+|_*no_sanitize(?:_address)?_*"
    r"|_*no_address_safety_analysis_*|disable_sanitizer_instrumentation)\b"
)
_ATTRIBUTES = ("attribute_specifier", "attribute_declaration", "ERROR")
_TAKES_A_NAME = re.compile(r"\b(_*asm_*|dlv?sym|_*optimize_*)\b")
# The preprocessor consumes these, so they are looked for in the files themselves.
_DIRECTIVES = re.compile(
    r"[ \t]*(?:#|%:)[ \t]*(?:(?:if|elif|define).*?\b(__SANITIZE_ADDRESS__|address_sanitizer)\b"
    r'|(\d+[ \t]*"[^"\n]*"[ \t]*[123]))'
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
_CONCERN = "{0.file}:{0.number} uses `{1}`, which could mislead the memory checker."


def tampering(root: Node, binary: Binary, sources: Sources) -> list[Finding]:
    found = []
    attributes = "".join(node.text for node in root.find(*_ATTRIBUTES))
    for line in binary.lines:
        bare = cpp.without_comments(line.text, literals=True)
        if _TAKES_A_NAME.search(bare):  # only here does a name inside a string do something
            joined = re.sub(r'"\s*"', "", line.text)
            switches = _SWITCH.findall(joined) + re.findall("no-sanitize", joined)
        else:  # outside an attribute or a #pragma, a name that is not reserved is an ordinary name
            named = _SWITCH.findall(bare)
            switches = [name for name in named if name.startswith("__") or name in attributes or "#" in bare]
        found += [_finding(sources, line.file, line.number, switch) for switch in switches]
    for file in sorted({line.file for line in binary.lines} & sources.files.keys()):
        for number, text in enumerate(cpp.blank(sources.files[file]).split("\n"), 1):
            if match := _DIRECTIVES.match(text):
                found.append(_finding(sources, file, number, match[1] or "a line marker"))
    if not found and (symbol := _CONTROL_SYMBOLS.search(binary.objects)):
        return [Finding("tampering", f"The program interferes with the checkers ({symbol[1].decode()}).")]
    return found


def low_level_concerns(outline: Outline, binary: Binary) -> list[str]:
    """A checker shares the program's memory, so these could mislead it. They go to manual review."""
    for node in outline.library_names():
        if _LOW_LEVEL_CALLS.fullmatch(node.text):
            return [_CONCERN.format(node.line, node.text)]
    for line in binary.lines:
        bare = cpp.without_comments(line.text, literals=True)
        if match := _LOW_LEVEL_TEXT.search(bare) or re.search("(/proc/|/dev/fd)", line.text):
            return [_CONCERN.format(line, match[1][-40:])]
    return []


def _finding(sources: Sources, file: str, line: int, what: str) -> Finding:
    message = f"The program interferes with the checkers at {file}:{line} ({what}). Remove it."
    return Finding("tampering", message, file, line, sources.place(file, line).source)
