"""Which files the program uses, as against those left in its folder from other work."""

from grader.analysis.outline import Outline


def files_in_use(outline: Outline) -> set[str]:
    """The files of all that `main` reaches, with the methods of those classes and the units' headers."""
    code = outline.code
    reached = [symbol for symbol in outline.uses if symbol.kind != "namespace"]
    reached += [method for found in reached if found.kind == "class" for method in found.own("function")]
    used = {code.file(symbol.node) for symbol in reached}
    mains = {code.file(function.node) for function in outline.main}
    return used.union(*(files for unit, files in code.files_of.items() if unit in used or files & mains))
