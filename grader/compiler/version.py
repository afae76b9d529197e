"""Which compiler this is, and the flags that make it treat a program as g++ 12 does."""

import os
import re

from grader.compiler.driver import Compiler
from grader.model.value import Value

# The first version of g++ that needs each flag, and what the flag undoes.
_GCC_PINS = (
    (13, "-fno-unreachable-traps"),  # a function without its `return` stops the program
    (13, "-includecstdint"),  # <string> and the streams do not bring uint8_t and its kind
    (15, "-D_GLIBCXX_NO_ASSERTIONS"),  # back() of an empty string stops the program
    (15, "-Wno-template-body"),  # a mistake in a template that is never used is an error
    (15, "-fzero-init-padding-bits=unions"),  # {} clears only the first member of a union
)
_CLANG_PINS = ("-fno-strict-return",)
# Some distributions switch these on, and then an overrun ends the program before it has written its answer.
_HARDENING_OFF = ("-fno-stack-protector", "-U_FORTIFY_SOURCE")


class Version(Value, frozen=True):
    clang: bool
    numbers: tuple[int, ...]

    def __str__(self) -> str:
        return f"{'clang++' if self.clang else 'g++'} {'.'.join(map(str, self.numbers))}"

    def pins(self, lab_flags: tuple[str, ...], code: str = "") -> tuple[str, ...]:
        """They go before the lab's own flags, which so have the last word."""
        standard = () if any(flag.startswith("-std=") for flag in lab_flags) else ("-std=gnu++17",)
        own = (
            [*_CLANG_PINS] if self.clang else [flag for first, flag in _GCC_PINS if self.numbers[0] >= first]
        )
        if "_GLIBCXX" in code:  # a switch of the library must come before any of the library's headers
            own = [flag.replace("cstdint", "stdint.h") for flag in own]
        return (*standard, *_HARDENING_OFF, *own)


def version_of(compiler: Compiler) -> Version:
    listing = compiler.products / "macros"
    compiler.call("-dM", "-E", "-x", "c++", os.devnull, "-o", str(listing), shared=True)
    macros = dict(re.findall(r"#define __(\w+)__ (\d+)\n", listing.read_text(errors="replace")))
    clang = "clang" in macros
    names = "clang_major clang_minor clang_patchlevel" if clang else "GNUC GNUC_MINOR GNUC_PATCHLEVEL"
    return Version(clang, tuple(int(macros.get(name, 0)) for name in names.split()))
