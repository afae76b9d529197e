"""The compiler's warnings that mean a real bug, as suspects.

Compilers warn about much that is harmless, and each about other things. So the parse decides, and a program
gets the same suspects from every compiler, with no further compile.
"""

import re

from grader.analysis.outline import Outline
from grader.locate.warnings.expressions import expression_warnings
from grader.locate.warnings.returns import missing_returns
from grader.locate.warnings.statements import statement_warnings
from grader.locate.warnings.unset import unset_variables
from grader.locate.warnings.warning import CodeWarning
from grader.model.results import Suspect

_MAX_TOKENS = 40  # of a node, to find it in its line


def warning_suspects(outline: Outline, compiler_warnings: str, *, fails: bool) -> list[Suspect]:
    """`fails` says whether the program fails a test."""
    try:
        found = [
            *unset_variables(outline),
            *expression_warnings(outline),
            *statement_warnings(outline),
            *missing_returns(outline, compiler_warnings),
        ]
    except RecursionError:
        return []
    shown = [w for w in found if (w.can_fail_a_test if fails else w.certain) and not _is_misread(w)]
    shown.sort(key=lambda warning: (not warning.certain, warning.node.start))
    return [_suspect(warning, outline) for warning in shown]


def _is_misread(warning: CodeWarning) -> bool:
    return bool(
        warning.node.enclosing("ERROR") or warning.node.enclosing("function_definition").find("ERROR")
    )


def _suspect(warning: CodeWarning, outline: Outline) -> Suspect:
    place = outline.place(warning.node)
    # The preprocessor changes the spacing, so the column is found again in the student's own line.
    tokens = re.findall(r"\w+|\S", warning.node.text.partition("\n")[0])[:_MAX_TOKENS]
    matches = list(re.finditer(r"(?<!\w)" + r"\s*".join(map(re.escape, tokens)) + r"(?!\w)", place.source))
    column = matches[0].start() + 1 if len(matches) == 1 else 0
    return Suspect(place.file, place.line, place.source, warning.message, "compiler", column, warning.fix)
