"""A test of an index against its bounds that is wrong on its face, near a line that went out of bounds."""

from collections.abc import Iterator, Sequence

from grader.analysis.blocks import Blocks, quoted
from grader.analysis.syntax import Node
from grader.locate import sizes
from grader.locate.causes import suspect
from grader.model.results import Place, Suspect

ORDER = ("<", "<=", ">", ">=")


def is_lower(check: Node) -> bool:
    return any(side.text in ("0", "-1", "1") for side in check.children)


def faulty_checks(blocks: Blocks, calls: Sequence[Place]) -> list[Suspect]:
    nodes = (node for place in calls[:2] for node in blocks.at(place, "identifier", "field_identifier")[-1:])
    functions = list(map(blocks.function_of, nodes))
    helpers = (used for function in functions for used in blocks.outline.uses.get(function, ()))
    for function in dict.fromkeys([*functions, *(used for used in helpers if used.kind == "function")]):
        tests = {sizes.test_of(loop) for loop in function.body.find("for_statement", "while_statement")}
        checks = [
            check
            for check in function.body.find("binary_expression")
            if check.operator in (*ORDER, "==") and check not in tests
            if set(sizes.variables(blocks, check.first)) & set(function.parameters)
        ]
        for check, look in _faults(checks):
            return [suspect(blocks, check, look, "Let only 0 to one less than the size through.")]
    return []


def _faults(checks: list[Node]) -> Iterator[tuple[Node, str]]:
    lower = [check for check in checks if check.operator in ORDER and is_lower(check)]
    upper = [check for check in checks if check.operator in ORDER and check.last.type != "number_literal"]
    upper = [check for check in upper if check not in lower]
    for check in upper:
        if (check.operator in (">", "<=")) + sizes.offset(check.last) - sizes.offset(check.first) > 0:
            yield check, f"Look at {quoted(check)}: which is the last index that it lets through?"
    for check in (*lower, *upper):
        pair, rejects = check.parent, check.operator.startswith("<") == (check in lower)
        if pair.operator == ("&&" if rejects else "||") and all(
            side in (*lower, *upper) for side in pair.children
        ):
            yield check, f"Look at how {quoted(pair)} joins its two tests."
    at_size = [check for check in checks if check.operator == "==" and not sizes.offset(check.last)]
    for side, others, theirs in (("start", upper, lower), ("end", lower, [*upper, *at_size])):
        for check in others if lower and upper else ():
            step = sizes.offset(check.first)
            moves_away = step > 0 if side == "start" else step < 0
            if not moves_away and all(other.first.text != check.first.text for other in theirs):
                # Checks are grouped either by index or by side.
                by_side = any(other is not check and other.line == check.line for other in others)
                look = f"Which of these checks keeps {quoted(check.first)} from going past the {side}?"
                yield theirs[0] if by_side else check, look
