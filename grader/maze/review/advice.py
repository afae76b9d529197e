"""What the handout requires and the rubric does not score."""

import re

from grader.maze.review.classes import INTERFACE, MazeClasses
from grader.results import Advice
from grader.review.syntax import text
from grader.sources import without_comments

_TYPE_WORDS = {"int", "unsigned", "long", "short", "char", "bool", "size_t"}


def advice(classes: MazeClasses, provided: str) -> list[Advice]:
    code, found = classes.code, []
    if not _has_wrapped_recursion(classes):
        message = "The handout asks for a recursive search, started by a wrapper that takes no arguments."
        found.append(Advice("recursion", message))
    enumerators = {text(node.child_by_field_name("name")) for node in code.all("enumerator")}
    used = set[str]().union(*(code.words(function.body) for function in classes.outline.functions))
    if len(enumerators & used) < 2:
        found.append(Advice("enum", "The handout asks for enum values (OPEN, BLOCKED, ...) for the cells."))
    for interface in classes.interfaces[:1]:
        if _declarations(text(interface.node)) != _declarations(without_comments(provided)):
            message = f"The declarations of {INTERFACE} were changed. The handout wants it as it was given."
            found.append(Advice("interface_changed", message, code.place(interface.node)))
    return found


def _has_wrapped_recursion(classes: MazeClasses) -> bool:
    outline = classes.outline
    named = [function for function in outline.functions if function.name == "find_maze_path"]
    wrappers = [function for function in named or classes.methods() if function.takes(0)]
    if any(classes.code.all("lambda_expression", within=wrapper.node) for wrapper in wrappers):
        return True  # it may well call itself, and unsure advice is left unsaid
    return any(helper in outline.called_from([helper]) for helper in outline.called_from(wrappers))


def _declarations(source: str) -> set[str]:
    """The virtual members, without what may differ freely: spacing, `std::`, parameter names and bodies."""

    def types_only(parameters: re.Match[str]) -> str:
        each = (re.findall(r"\w+|[*&]", parameter) for parameter in parameters[1].split(","))
        return str(
            [words[:-1] if len(words) > 1 and words[-1] not in _TYPE_WORDS else words for words in each]
        )

    members = re.findall(r"\bvirtual\b[^;{]*", re.sub(r"\bstd\s*::|\bvoid(?=\s*\))", "", source))
    return {"".join(re.sub(r"\((.*)\)", types_only, member, flags=re.DOTALL).split()) for member in members}
