"""The `to_string` row: does `toString()` return the formatted maze, and is that what gets used?"""

import re
from collections import Counter

from tree_sitter import Node

from grader.maze.review.classes import MazeClasses
from grader.results import ReviewRow, ReviewState
from grader.review.outline import Function
from grader.review.syntax import declared_name, enclosing, last_name, text

_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
_NAMESAKES = {"tostring", "tostr", "str", "asstring"}


def to_string(classes: MazeClasses) -> ReviewRow:
    code, methods = classes.code, [method for method in classes.methods() if method.body]

    def row(state: ReviewState, message: str, *evidence: Node) -> ReviewRow:
        return ReviewRow("to_string", state, message, tuple(map(code.place, evidence)))

    lineage = {name for maze in classes.mazes for name in classes.outline.ancestors(maze.name)}
    exact = [method for method in methods if method.name == "toString"]
    exact = [method for method in exact if method.owner in lineage] or exact
    defined = exact or [method for method in methods if re.sub("_", "", method.name.lower()) in _NAMESAKES]
    if not defined:
        return row("missed", "The maze class has no toString().", *(maze.node for maze in classes.mazes[:1]))
    name = defined[0].name
    working = [method for method in defined if _builds_its_result(classes, method)]
    if not working:
        return row("missed", f"{name}() does not return the maze.", defined[0].node)
    callers = [
        function.body for function in classes.outline.reachable if function.body and function.name != name
    ]
    uses = [
        node
        for caller in callers + classes.outline.unnamed_code
        for node in code.all("identifier", "field_identifier", within=caller)
        if text(node) == name and not _is_discarded(node)
    ]
    if not uses:
        return row("missed", f"{name}() is never used to write the maze.", working[0].node)
    if not any(_reads_cells(classes, method) for method in working):
        return row("needs_person", f"It is unclear whether {name}() returns the maze.", working[0].node)
    if not exact:
        return row(
            "needs_person", f"There is no toString(), but {name}() does its job.", working[0].node, uses[0]
        )
    return row(
        "earned", "toString() builds the maze's text, and the program uses it.", working[0].node, uses[0]
    )


def _builds_its_result(classes: MazeClasses, method: Function) -> bool:
    code = classes.code
    returned = set[str]().union(*map(code.words, code.all("return_statement", within=method.body)))
    if not returned - {"std"} - ({"string"} - code.declared) or _returns_a_blank(classes, method):
        return False
    members = {last_name(d) for part in classes.parts for _, d in part.fields}
    workers = [method, *classes.outline.called_from([method])]
    loops = any(code.all(*_LOOPS, "lambda_expression", within=worker.node) for worker in workers)
    return loops or len(workers) > 1 or bool(returned & members)


def _reads_cells(classes: MazeClasses, method: Function) -> bool:
    """Whether it, or a function that it calls, looks into an array or at text that the class keeps."""
    code = classes.code
    kept = {declared_name(d) for part in classes.parts for kind, d in part.fields if "string" in text(kind)}
    workers = [method, *classes.outline.called_from([method])]
    return any(
        code.all("subscript_expression", "pointer_expression", "for_range_loop", within=worker.body)
        or code.words(worker.body) & {"at", *kept}
        for worker in workers
        if worker.body
    )


def _returns_a_blank(classes: MazeClasses, method: Function) -> bool:
    """Whether all that it returns is a local that starts empty and is never touched."""
    code = classes.code
    returns = code.all("return_statement", within=method.body)
    mentions = Counter(map(text, code.all("identifier", within=method.body)))
    mentions.subtract(text(name) for node in returns for name in code.all("identifier", within=node))
    blank = {
        declared_name(declarator)
        for node in code.all("declaration", within=method.body)
        for declarator in node.children_by_field_name("declarator")
        if re.fullmatch(r"""\w+[\s=({")}]*""", text(declarator))
    }
    plain = (re.fullmatch(r"return[\s(]*(\w+)(\.str\(\))?[\s);]*", text(node)) for node in returns)
    return all(found and found[1] in blank and mentions[found[1]] == 1 for found in plain)


def _is_discarded(name: Node) -> bool:
    call = enclosing(name, "call_expression")
    if call is None or last_name(call.child_by_field_name("function")) != text(name):
        return False
    arguments = call.child_by_field_name("arguments")
    alone = call.parent is not None and call.parent.type == "expression_statement"
    return alone and not (arguments and arguments.named_children)
