"""What the handout requires and the rubric does not score."""

import re

from grader.kinds.maze.rubric.maze_classes import INTERFACE, MazeClasses
from grader.model.results import Advice
from grader.support.cpp import without_comments

_TYPE_WORDS = {"int", "unsigned", "long", "short", "char", "bool", "size_t"}


def advice(classes: MazeClasses, provided: str) -> list[Advice]:
    outline, names, found = classes.outline, classes.outline.names, []
    if not _has_wrapped_recursion(classes):
        message = "The handout asks for a recursive search, started by a wrapper that takes no arguments."
        found.append(Advice("recursion", message))
    mentions = [node for node in outline.root.find("identifier") if node not in names.declared]
    if len({names.lookup(node)[0] for node in mentions}.intersection(names.all("enumerator"))) < 2:
        found.append(Advice("enum", "The handout asks for enum values (OPEN, BLOCKED, ...) for the cells."))
    for interface in classes.interfaces[:1]:
        if _declarations(interface.node.text) != _declarations(without_comments(provided)):
            message = f"The declarations of {INTERFACE} were changed. The handout wants it as it was given."
            found.append(Advice("interface_changed", message, outline.place(interface.node)))
    return found


def _has_wrapped_recursion(classes: MazeClasses) -> bool:
    outline = classes.outline
    named = [function for function in outline.functions if function.name == "find_maze_path"]
    wrappers = [function for function in named or classes.methods() if not function.parameters]
    for wrapper in wrappers:
        unread = "lambda_expression" if wrapper in outline.uses else "call_expression"
        if wrapper.node.find(unread):
            return True  # it may well lead to a recursion, and unsure advice is left unsaid
    helpers = [used for used in outline.used_by(wrappers) if used.kind == "function"]
    return any(helper in outline.used_by([helper]) for helper in helpers)


def _declarations(source: str) -> set[str]:
    """The virtual members, without what may differ freely: spacing, `std::`, parameter names and bodies."""

    def types_only(parameters: re.Match[str]) -> str:
        each = (re.findall(r"\w+|[*&]", parameter) for parameter in parameters[1].split(","))
        return str([w[:-1] if len(w) > 1 and w[-1] not in _TYPE_WORDS else w for w in each])

    members = re.findall(r"\bvirtual\b[^;{]*", re.sub(r"\bstd\s*::|\bvoid(?=\s*\))", "", source))
    return {"".join(re.sub(r"\((.*)\)", types_only, member, flags=re.DOTALL).split()) for member in members}
