"""One build that holds every edit: each site asks `sandbox/trials.cpp` which of its variants to run."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from grader.compiler.driver import BuildError
from grader.locate.edits.code import Code
from grader.locate.edits.edit import Edit, Site, Variant

_DECLARATION = 'extern "C" { int grader_at(int); extern int grader_variants[]; } '
# What goes before the code as written, before each variant, before the last variant, and after that.
_FORMS = {
    "value": ("(!grader_at({}) ? (", ") : grader_variants[{}] == {} ? (", ") : (", "))"),
    "test": ("(!grader_at({}) ? !!(", ") : grader_variants[{}] == {} ? !!(", ") : !!(", "))"),
    "statement": (
        "{{ if (!grader_at({})) {{",
        "}} else if (grader_variants[{}] == {}) {{",
        "}} else {{",
        "} }",
    ),
}
# The + makes a pointer of an array. Without it, g++'s bounds check miscompiles `(a ? b : c)[i]`.
_FORMS["array"] = ("(+" + _FORMS["value"][0], *_FORMS["value"][1:3], ")))")
_FORMS["gap"] = _FORMS["statement"]
_ERROR = re.compile(r"^(.+?):(\d+):\d+: +(?:error|required from here)", re.MULTILINE)
_BUILDS = 4


class Switches:
    """`edits` are those that compile. Raises BuildError if the rest cannot be told from them."""

    def __init__(self, code: Code, edits: Sequence[Edit], build: Callable[[dict[str, str]], Path]) -> None:
        self._code, self.edits = code, [edit for edit in edits if edit.variants]
        for left in reversed(range(_BUILDS)):
            try:
                self.library = build(self._files())
                return
            except BuildError as error:
                places = _ERROR.findall(str(error))
                bad = {v for file, line in places for v in self._owners.get((file, int(line)), ())}
                if not (bad and left):
                    raise
                self.edits = [edit for edit in self.edits if bad.isdisjoint(edit.variants)]

    def setting(self, edits: Sequence[Edit]) -> dict[int, int]:
        """For each site that the edits change, the number of its variant."""
        return dict(self._numbers[variant] for edit in edits for variant in edit.variants)

    def _files(self) -> dict[str, str]:
        self._variants: dict[Site, list[Variant]] = defaultdict(list)
        for variant in dict.fromkeys(variant for edit in self.edits for variant in edit.variants):
            self._variants[variant.site].append(variant)
        # Outer sites first. A gap comes before a statement that starts where it is.
        forms = ("gap", "statement", "test", "value", "array")
        self.sites = sorted(
            self._variants, key=lambda s: (s.start, s.form != "gap", -s.end, forms.index(s.form))
        )
        self._numbers = {
            variant: (index, number)
            for index, site in enumerate(self.sites)
            for number, variant in enumerate(self._variants[site], 1)
        }
        self._owners: dict[tuple[str, int], list[Variant]] = {}
        files = dict(self._code.sources.files)
        for file, start in self._code.starts.items():
            files[file] = self._file(file, start, start + len(files[file]))
        return files

    def _file(self, file: str, start: int, end: int) -> str:
        """Each variant is on a line of its own, so that an error names it."""
        typed, pieces, line, position = self._code.typed, list[str](), 1, start
        unclosed: list[Site] = []

        def write(text: str, owners: Sequence[Variant] = ()) -> None:
            nonlocal line
            pieces.append(text)
            line += text.count("\n")
            if owners:
                self._owners[file, line] = list(owners)

        def copy_to(offset: int) -> None:
            nonlocal position
            write(typed[position:offset], self._variants[unclosed[-1]] if unclosed else ())
            position = offset

        def close() -> None:
            copy_to(unclosed[-1].end)
            site = unclosed.pop()
            (_, each, last, ending), variants = _FORMS[site.form], self._variants[site]
            for number, variant in enumerate(variants, 1):
                opening = (last if number == len(variants) else each).format(
                    self._numbers[variant][0], number
                )
                write("\n" + opening + variant.text.replace("\n", " "), [variant])
            write("\n" + ending, variants)

        sites = [(index, site) for index, site in enumerate(self.sites) if start <= site.start <= end]
        if sites:
            copy_to(next(top.start for top in self._code.outline.root.children if top.end > start))
            write(_DECLARATION)
        for index, site in sites:
            while unclosed and unclosed[-1].end <= site.start:
                close()
            copy_to(site.start)
            write("\n" + _FORMS[site.form][0].format(index), self._variants[site])
            unclosed.append(site)
        while unclosed:
            close()
        copy_to(end)
        return "".join(pieces)
