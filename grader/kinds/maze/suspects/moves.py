"""The six moves in the source, and the tests around them."""

import re
from collections.abc import Iterator
from itertools import permutations, product

from grader.analysis.syntax import LOOPS, Node
from grader.kinds.maze.direction_orders import nearest
from grader.kinds.maze.landmarks import Landmarks
from grader.kinds.maze.model import AXES, EXIT, MOVE_NAMES, ORDER
from grader.kinds.maze.suspects.clue import Clue, bare, mark_named, only
from grader.model.results import Mistake

Step = tuple[Node, str, bool]  # where it is written, the index that it changes, and whether that grows
Listing = dict[str, list[Node]]  # for each order that a list of moves may mean, where each move is written


def out_of_order(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """The first move that is out of turn, in the first list of moves that agrees with the outputs."""
    wanted = code.variant.order

    def agrees(order: str) -> bool:
        whole = sorted(order) == sorted(ORDER) and order != wanted
        return whole and all(order.index(late) < order.index(early) for early, late in mistake.mixups)

    for listing in _listings(code):
        if wanted in listing and (loops := only(_counting_down(code))):
            message = "This loop decides the order in which the moves are tried. Look at which way it counts."
            yield Clue(loops[0], message, "Count upwards.")
            return
        if orders := list(filter(agrees, listing)):
            order = nearest(orders, wanted)
            at = next(at for at, move in enumerate(order) if move != wanted[at])
            message = (
                f"The move {MOVE_NAMES[order[at]]} is tried too early here. Compare with the lab's order."
            )
            names = ", ".join(MOVE_NAMES[move] for move in wanted)
            yield Clue(listing[order][at], message, f"Try the moves in the order {names}.")
            return


def left_out(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    wanted = code.variant.order
    for (move, _), listing in product(mistake.mixups, list(_listings(code))[:1]):
        name, at = MOVE_NAMES[move], wanted.index(move)
        for order, nodes in listing.items():
            if order == wanted.replace(move, "") and len(code.moves) < len(ORDER):
                message = f"The moves are tried here. Look for {name} among them."
                yield Clue(nodes[min(at, len(nodes) - 1)], message, f"Add the move {name}.")
                return
            # The call in its turn makes another move, or none that can be read.
            is_other = order[at : at + 1] not in (move, "") and order[:at] + move + order[at + 1 :] == wanted
            if is_other or (order == wanted.replace(move, "") and code.moves[at] not in nodes):
                message = f"It is the turn of {name} here. Look at where this move leads."
                yield Clue((nodes if is_other else code.moves)[at], message, f"Make it lead {name}.")
                return


def result_lost(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """One move whose result is dropped or returned as it is, where the others test theirs."""
    calls = code.moves
    dropped = [call for call in calls if call.parent.type == "expression_statement"]
    returned = [call for call in calls[:-1] if call.parent.type == "return_statement"]
    if len(calls) == len(ORDER) and len(dropped + returned) == 1:
        what = "succeeds, and when it fails" if dropped else "fails"
        fix = "Return true if it succeeds, and otherwise go on to the next move."
        yield Clue((dropped + returned)[0], f"Look at what happens when this move {what}.", fix)


def exit_tests(code: Landmarks) -> list[Node]:
    """The `if` that compares the position with the last cell, and ends the search."""

    def is_one(test: Node) -> bool:
        then = test.part("consequence")
        marks = any(
            mark_named(write.last, code.variant) == EXIT for write in then.find("assignment_expression")
        )
        succeeds = then.find("true") and "==" in test.part("condition").text
        moves_on = any(test.part("condition").contains(call) or then.contains(call) for call in code.moves)
        return bool(marks or succeeds) and not moves_on and not then.find("if_statement")

    return only(filter(is_one, code.in_search("if_statement")))


def loose_exit_test(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    for test in exit_tests(code):
        condition = test.part("condition")
        operators = [node.operator for node in condition.find("binary_expression", "assignment_expression")]
        short = operators.count("==") == len(AXES) - 1 and test.parent.parent.type != "if_statement"
        if (short and not condition.find("call_expression")) or {"=", "||", "or"}.intersection(operators):
            message = "This test decides where the search ends. Look at which cells pass it."
            yield Clue(test, message, "Compare all three indexes with ==, and join the tests with &&.")


def unreachable_exit(code: Landmarks, mistake: Mistake) -> Iterator[Clue]:
    """The test for the exit asks for an index that a bounds test rules out."""
    # `row < height - 1` looks ahead before a move, and rules out no cell.
    comparisons = [node for node in code.in_search("binary_expression") if "-" not in node.last.tokens]
    bounds = {(node.first.text, node.last.text) for node in comparisons if node.operator in (">=", "<")}
    for test in exit_tests(code):
        equal = [node for node in test.part("condition").find("binary_expression") if node.operator == "=="]
        if any(
            (node.first.text, node.last.text) in bounds and node.last.type != "number_literal"
            for node in equal
        ):
            message = "This test decides where the search ends. Look at whether any cell can pass it."
            yield Clue(test, message, "The last index is one less than the size.")


def _listings(code: Landmarks) -> Iterator[Listing]:
    """Each list of moves in the source. One that comes earlier is likelier to decide their order."""
    in_turn = [call for call in code.moves if not _is_chosen_by_name(code, call)]
    lists = [node for node in code.outline.nodes if node.type == "initializer_list"]
    updates = [
        u
        for u in code.in_search("update_expression", "assignment_expression")
        if u.parent.type == "expression_statement"
    ]
    candidates = [
        _by_steps([step for call in in_turn for step in _steps_in(call)]),
        _by_names(code, [name for call in in_turn for name in _names_in(code, call.part("arguments"))[:1]]),
        _by_steps(_table_steps(lists)),
        *(_by_names(code, found.children) for found in lists),
        _by_steps([step for u in updates if not _is_chosen_by_name(code, u) for step in _steps_in(u)]),
    ]
    if not any(candidates):  # a loop runs through the enum
        candidates = [_by_names(code, [found.node.name for found in code.outline.names.all("enumerator")])]
    return filter(None, candidates)


def _is_chosen_by_name(code: Landmarks, node: Node) -> bool:
    """Under `case LEFT:` or `if (move == LEFT)`, the order in which the moves are written means nothing."""
    test = bare(node.enclosing("if_statement").part("condition"))
    label = node.enclosing("case_statement").part("value") or (test.last if test.operator == "==" else test)
    return mark_named(label, code.variant) in MOVE_NAMES and not test.contains(node)


def _steps_in(node: Node) -> list[Step]:
    """The one index that a call or a statement changes by 1."""
    pattern = r"([\w.>]+(?:->\w+)?)(?:([-+])=?1|(-)-|(\+)\+)|(?:(-)-|(\+)\+)([\w.]+)"
    parts = node.find("binary_expression", "update_expression", "assignment_expression")
    matches = filter(None, (re.fullmatch(pattern, "".join(part.text.split())) for part in parts))
    steps = {(found[1] or found[7], "+" in found.groups()) for found in matches}
    return [(node, *step) for step in steps] if len(steps) == 1 else []


def _table_steps(lists: list[Node]) -> list[Step]:
    """From three lists of six offsets, or six lists of three."""
    numbers = {found: [c for c in found.children if re.fullmatch(r"[-+]? *[01]", c.text)] for found in lists}
    columns = [row for row in numbers.values() if len(row) == len(ORDER)]
    rows = [row for row in numbers.values() if len(row) == len(AXES) and any("1" in c.text for c in row)]
    moves = [list(row) for row in zip(*columns, strict=True)] if len(columns) == len(AXES) else rows
    return [(c, str(at), "-" not in c.text) for row in moves for at, c in enumerate(row) if "1" in c.text]


def _by_steps(steps: list[Step]) -> Listing:
    """Names do not tell which index is which, so each way to read them is offered."""
    indexes = list(dict.fromkeys(index for _, index, _ in steps))
    if len(indexes) != len(AXES) or len(steps) not in (len(ORDER) - 1, len(ORDER)):
        return {}
    orders = ("".join(axes[indexes.index(i)][grows] for _, i, grows in steps) for axes in permutations(AXES))
    return {order: [node for node, _, _ in steps] for order in orders}


def _names_in(code: Landmarks, node: Node) -> list[Node]:
    names = node.find("identifier", "field_identifier", "char_literal", "string_literal")
    return [name for name in names if mark_named(name, code.variant) in MOVE_NAMES]


def _by_names(code: Landmarks, nodes: list[Node]) -> Listing:
    named = [node for node in nodes if mark_named(node, code.variant) in MOVE_NAMES]
    order = "".join(mark_named(node, code.variant) for node in named)
    return {order: named} if len(named) in (len(ORDER) - 1, len(ORDER)) else {}


def _counting_down(code: Landmarks) -> list[Node]:
    loops = (call.enclosing(*LOOPS) for call in code.moves)
    return [loop for loop in loops if "-" in loop.part("update").text]
