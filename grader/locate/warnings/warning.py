"""One warning, and the questions about code that several warnings ask."""

from grader.analysis.outline import Outline
from grader.analysis.syntax import Node
from grader.model.value import Value
from grader.support.text import excerpt

JUMPS = ("return_statement", "break_statement", "continue_statement", "goto_statement", "throw_statement")
EFFECTS = ("call_expression", "assignment_expression", "update_expression", "new_expression")
LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
_LITERALS = ("number_literal", "char_literal", "true", "false", "null")


class CodeWarning(Value, frozen=True):
    node: Node
    message: str
    fix: str = ""
    certain: bool = True  # if not, correct programs do this too, and only a failing one is told
    can_fail_a_test: bool = True


def quoted(node: Node) -> str:
    return f"`{excerpt(node.text, 50)}`"


def bare(node: Node) -> Node:
    """Without the parentheses around it."""
    while node.type in ("parenthesized_expression", "condition_clause"):
        node = node.last
    return node


def wrapped(node: Node) -> Node:
    """With the parentheses around it."""
    while node.parent.type == "parenthesized_expression":
        node = node.parent
    return node


def has_effect(node: Node) -> bool:
    streams = any(part.operator in ("<<", ">>") for part in node.find("binary_expression"))
    return streams or bool(node.find(*EFFECTS))


def is_constant(node: Node, outline: Outline) -> bool:
    """A literal, an enumerator, or a constant that is not local."""
    node = bare(node)
    if node.type in ("identifier", "qualified_identifier"):
        symbol = outline.types.meanings(node)[0]
        return symbol.is_constant and (symbol.kind == "enumerator" or not symbol.is_local)
    return (node.last if node.operator == "-" and len(node.children) == 1 else node).type in _LITERALS


def written_type(node: Node, outline: Outline) -> str:
    """`int`, for an expression that a declaration shows to be one. Empty for a pointer, or if unknown."""
    node = bare(node)
    if outline.types.of(node).levels:
        return ""
    if node.type in ("number_literal", "char_literal"):
        return "char" if node.type == "char_literal" else "int"
    if node.type == "binary_expression" and node.operator in ("+", "-", "*", "/", "%"):
        return "int" if all(written_type(side, outline) for side in node.children) else ""
    while node.type in ("subscript_expression", "call_expression"):
        node = node.first
    if node.type not in ("identifier", "field_expression", "qualified_identifier"):
        return ""
    kind = outline.types.meanings(node)[0].written_type
    return kind.text if kind.type in ("primitive_type", "sized_type_specifier") else ""


def calls_own_function(node: Node, outline: Outline) -> bool:
    return any(outline.callees.get(call) for call in node.find("call_expression"))


def statements(block: Node) -> list[Node]:
    """Those of a block or a case, with inner blocks opened and empty statements left out."""
    if block.type not in ("compound_statement", "case_statement", "else_clause"):
        return [block] if block.children or block.type in JUMPS else []
    inside = [child for child in block.children if child is not block.part("value")]
    return [statement for child in inside for statement in statements(child)]


def does_work(statement: Node, outline: Outline) -> bool:
    """Whether it changes the program's data, unlike a statement that only prints a complaint."""
    changes = ("assignment_expression", "update_expression", "delete_expression")
    if statement.type != "expression_statement":
        return False
    callees = outline.callees.get(statement.first, [])
    return statement.first.type in changes or any(callee.body.find(*changes) for callee in callees)
