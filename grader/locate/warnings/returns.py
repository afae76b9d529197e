"""A function that can end without its `return`.

The compiler also warns where a `switch` or a chain of `if`s covers every value that can occur. So its warning
counts only if the code shows that the end is meant to be reached.
"""

import re
from collections.abc import Iterator

from grader.analysis.name_lookup import Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import Node
from grader.locate.warnings.warning import (
    JUMPS,
    LOOPS,
    CodeWarning,
    bare,
    calls_own_function,
    does_work,
    statements,
)

_NO_RETURN = re.compile(r"^(?:\./)?(.+?):(\d+):\d+: warning: .*\[-Wreturn-type\]$", re.MULTILINE)
_ENDS_THE_PROGRAM = re.compile(r"\b(exit|_Exit|abort|terminate|throw|__assert_fail)\b")


def missing_returns(outline: Outline, compiler_warnings: str) -> Iterator[CodeWarning]:
    warned = {(file, int(line)) for file, line in _NO_RETURN.findall(compiler_warnings)}
    for function in outline.functions if warned else ():
        body = function.body
        if function not in outline.uses or not function.name or function in outline.main:
            continue
        lines = range(body.line.number, body.last_line.number + 1)
        if function.written_type.text == "void" or not any((body.line.file, n) in warned for n in lines):
            continue
        if not body.find("lambda_expression") and _end_is_reached(function, outline):
            yield _warning(function, outline)


def _end_is_reached(function: Symbol, outline: Outline) -> bool:
    ends = _last_to_run(function.body)
    called = [callee for end in ends for callee in outline.callees.get(end.first, [])]
    if any(_ENDS_THE_PROGRAM.search(callee.body.text) for callee in called):
        return False
    returns = function.body.find("return_statement")
    if not returns or any(does_work(end, outline) or _drops_result(end, function, outline) for end in ends):
        return True
    # A yes-or-no function that has only one answer, or whose last try may fail.
    loops_on_a_flag = bare(function.body.last.part("condition")).type == "identifier"
    if function.written_type.text != "bool" or (function.body.last.type in LOOPS and loops_on_a_flag):
        return False
    answers = {statement.first.text for statement in returns}
    last_test = returns[-1].enclosing("if_statement").part("condition")
    tries = calls_own_function(last_test, outline) and "!" not in last_test.text
    recursive = any(function in outline.callees.get(call, []) for call in last_test.find("call_expression"))
    return answers in ({"true"}, {"false"}) or (tries and recursive)


def _last_to_run(statement: Node) -> list[Node]:
    """The simple statements after which nothing more of this one runs."""
    inside = statements(statement)
    last = inside[-1] if inside else statement
    if last.type == "if_statement":
        branches = filter(None, (last.part("consequence"), last.part("alternative")))
        return [end for branch in branches for end in _last_to_run(branch)]
    return [] if last.type in (*JUMPS, *LOOPS) or not inside else [last]


def _drops_result(statement: Node, function: Symbol, outline: Outline) -> bool:
    callees = outline.callees.get(statement.first, []) if statement.type == "expression_statement" else []
    return any(callee.written_type.text == function.written_type.text for callee in callees)


def _warning(function: Symbol, outline: Outline) -> CodeWarning:
    calls = [call for call, callees in outline.callees.items() if function in callees]
    is_used = any(call.parent.type != "expression_statement" for call in calls)
    matters = is_used or function.written_type.type != "primitive_type"  # an object is destroyed, used or not
    dropped = [end for end in _last_to_run(function.body) if _drops_result(end, function, outline)]
    if len(dropped) == 1 and is_used:
        message = f"The result of this call is thrown away, and `{function.name}` then ends with no result."
        return CodeWarning(dropped[0], message, "Write `return` before the call.")
    message = (
        f"`{function.name}` can reach its end here without a `return`. "
        "Its result is then garbage, and some compilers stop the program."
    )
    fix = "End the function with a `return`." if is_used else "Return a value, or make the function `void`."
    closing_brace = Node("}", function.body.last_line)
    closing_brace.parent = function.body
    return CodeWarning(closing_brace, message, fix, can_fail_a_test=matters)
