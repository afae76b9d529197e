"""The Python program in an upload: the script to run, and the modules beside it that it names."""

import re

from grader.intake import names
from grader.intake.sources.tree import Tree
from grader.model.sources import Sources
from grader.support.errors import UnreadableError


def solvers_of(tree: Tree) -> list[str]:
    return [path for path in tree.having({".py"}) if names.base(path).lower() == "solver.py"]


def entries_of(tree: Tree) -> list[str]:
    """The scripts that could be the one to run. Each clue narrows them down, unless it would leave none."""
    scripts = tree.having({".py"})
    imported = {name for path in scripts for name in _imported(tree.peek(path)) - {names.stem(path)}}
    runnable = {path for path in scripts if re.search("__main__|argv|argparse", tree.peek(path))}
    if solvers := solvers_of(tree):
        # A solver.py that is only a module gives way to the script that imports it.
        callers = [path for path in sorted(runnable) if "solver" in _imported(tree.peek(path))]
        scripts = solvers if runnable.intersection(solvers) else callers or solvers
    for clue in (
        {path for path in scripts if not re.match(r"test_|conftest$|setup$|__init__$", names.stem(path))},
        runnable,
        {path for path in scripts if names.stem(path) not in imported},
        {path for path in scripts if names.stem(path).lower() in ("main", "__main__")},
    ):
        scripts = [path for path in scripts if path in clue] or scripts
    return scripts


def program(tree: Tree, entries: list[str]) -> Sources:
    """`entries` share a folder."""
    if len(set(map(tree.text, entries))) > 1:
        raise UnreadableError(
            f"Any of {names.listing(entries)} could be the program. Name the one to run solver.py."
        )
    entry = min(entries, key=len)
    home = names.folder(entry)
    modules = [path for path in tree.packed_with(entry) if names.suffix(path) == ".py"]
    unused = {path[len(home) :].lstrip("/"): path for path in modules if names.within(path, home)}
    files: dict[str, str] = {}
    pending = [names.base(entry)]
    while pending:
        name = pending.pop()
        if name in unused:
            files[name] = tree.text(unused.pop(name))
            # Any mention counts, since importlib and sys.path take names from strings.
            words = set(re.findall(r"\w+", files[name]))
            pending += [other for other in unused if names.stem(names.steps(other)[0]) in words]
    return Sources("python", dict(sorted(files.items())), (names.base(entry),))


def _imported(text: str) -> set[str]:
    lines = re.findall(r"^[ \t]*+(?:from|import)[ \t].*", text, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(lines)))
