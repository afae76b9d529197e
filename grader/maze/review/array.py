"""The `dynamic_array` row: does the maze class hold a 3-D array that is sized at run time?"""

import re

from tree_sitter import Node

from grader.maze.review.classes import MazeClasses
from grader.results import ReviewRow, ReviewState, Value
from grader.review.syntax import Code, declarators, declared_name, last_name, text

_ALLOCATORS = re.compile(r"[mc]alloc|realloc|make_(unique|shared)\w*")
_RESIZERS = {"resize", "assign", "push_back", "emplace_back"}  # a string has them too
_GROWING = {"unique_ptr", "shared_ptr", "vector", "deque", "valarray"}
_MAX_NESTING = 12


class Depth(Value, frozen=True):
    dynamic: int = 0
    fixed: int = 0

    def __add__(self, other: "Depth") -> "Depth":
        return Depth(self.dynamic + other.dynamic, self.fixed + other.fixed)


def dynamic_array(classes: MazeClasses) -> ReviewRow:
    code, depths = classes.code, _Depths(classes)
    members = [
        (declarator, depths.of(kind, declarator))
        for maze in classes.mazes
        for name in classes.outline.ancestors(maze.name)
        for kind, declarator in getattr(classes.outline.classes.get(name), "fields", [])
    ]
    members.sort(key=lambda member: -member[1].dynamic)
    sized, constant = _allocations(code)
    # Arrays inside a cell, and constant tables, are no part of the maze's shape.
    fixed = [
        node
        for node, depth in members
        if depth.dynamic < 3 <= depth.fixed + depth.dynamic
        and not re.match(r"(static\s+)?const", text(node.parent))
    ]
    pointers = [(node, depth) for node, depth in members if depth.dynamic and node not in fixed]

    def row(state: ReviewState, message: str, *evidence: Node) -> ReviewRow:
        return ReviewRow("dynamic_array", state, message, tuple(dict.fromkeys(map(code.place, evidence))))

    if fixed and not (pointers and sized and _users(classes, pointers[0][0]) >= 2):
        return row("missed", "The maze's array has a fixed size. Allocate it with new.", fixed[0])
    if pointers and pointers[0][1].dynamic >= 3:
        member = pointers[0][0]
        grows_by_itself = "vector" in text(member.parent) or (
            "vector" in code.text and not sized and not constant
        )
        if not _users(classes, member):
            return row(
                "needs_person", f"`{declared_name(member)}` is made, but seems to hold no maze.", member
            )
        # A size that is fixed and small is that of some other array, such as the three dimensions.
        unrelated = all(re.fullmatch(r"\d", text(size)) for size in constant)
        if len(sized) >= 3 or (sized and unrelated) or grows_by_itself:
            return row(
                "earned", f"`{declared_name(member)}` is a 3-D array sized at run time.", member, *sized[:1]
            )
        if constant and not sized:
            return row(
                "missed",
                "The array is allocated with fixed sizes, not those of the input.",
                member,
                constant[0],
            )
        return row(
            "needs_person",
            "It is unclear whether all three sizes come from the input.",
            member,
            *constant[:1],
        )
    if pointers and (sized or "vector" in code.text):
        message = "The maze is kept in a dynamic structure that is not plainly a 3-D array."
        return row("needs_person", message, pointers[0][0], *sized[:1])
    if sized:
        return row(
            "needs_person", "A dynamic array is allocated, but the maze class does not hold it.", sized[0]
        )
    return row(
        "missed", "The maze class holds no dynamic 3-D array.", *(maze.node for maze in classes.mazes[:1])
    )


def _users(classes: MazeClasses, member: Node) -> int:
    """How many functions do more than make and delete it, by themselves or through an accessor."""
    functions = [found for found in classes.outline.functions if found.name.lstrip("~") != found.owner]
    bodies = [(found.name, classes.code.words(found.body)) for found in functions]
    names = {declared_name(member)}
    names |= {name for name, words in bodies if words & names}
    return sum(bool(words & names) for _, words in bodies)


class _Depths:
    """How many dimensions a member has, through aliases, smart pointers and the program's own classes."""

    def __init__(self, classes: MazeClasses) -> None:
        self._code, self._classes = classes.code, classes.outline.classes
        self._named: dict[str, Depth] = {}

    def of(self, kind: Node | None, declarator: Node | None, nesting: int = 0) -> Depth:
        parts = [part.type for part in declarators(declarator)]
        own = Depth(sum("pointer_" in part for part in parts), sum("array_" in part for part in parts))
        if kind is None or nesting > _MAX_NESTING:
            return own
        name, arguments = last_name(kind), self._code.all("template_argument_list", within=kind)
        first = arguments[0].named_children[0] if arguments and arguments[0].named_children else None
        held = self.of(first.child_by_field_name("type"), first, nesting + 1) if first else Depth()
        if name in self._code.aliases or name in self._classes:
            return own + self._of_name(name, nesting + 1) + held
        if name in _GROWING:
            return own + Depth(1 + held.dynamic, held.fixed - text(first).endswith("[]"))
        return own + held + Depth(0, name == "array")

    def _of_name(self, name: str, nesting: int) -> Depth:
        if name not in self._named:
            self._named[name] = Depth()  # a class that points to its own kind adds nothing
            parts = self._classes[name].fields if name in self._classes else [self._code.aliases[name]]
            depths = (self.of(kind, declarator, nesting) for kind, declarator in parts)
            self._named[name] = max(depths, key=lambda depth: depth.dynamic + depth.fixed, default=Depth())
        return self._named[name]


def _allocations(code: Code) -> tuple[list[Node], list[Node]]:
    """The allocations of arrays whose size is known only at run time, and the others."""
    sizes = [node.child_by_field_name("length") for node in code.all("new_declarator")]
    sizes += [
        call.child_by_field_name("arguments")
        for call in code.all("call_expression")
        if _ALLOCATORS.fullmatch(name := last_name(call.child_by_field_name("function")))
        or (name in _RESIZERS and re.search("vector|deque|valarray", code.text))
    ]
    constants = _constants(code, set[str]().union(*map(_variables, sizes)))
    sized: list[Node] = []
    constant: list[Node] = []
    for size in filter(None, sizes):
        (constant if _variables(size) <= constants else sized).append(size)
    return sized, constant


def _variables(expression: Node | None) -> set[str]:
    return set(re.findall(r"\b[A-Za-z_]\w*\b(?!\s*::)", re.sub(r"sizeof\s*\([^)]*\)", "", text(expression))))


def _only_a_bound(code: Code, name: str) -> bool:
    """Whether, once declared, the name stands only in `[name]` or after `<`, where it cannot change."""
    word = re.escape(name)
    bounds = re.findall(rf"(?<!<)<=?\s*{word}\s*[;)&|]|\[\s*{word}\s*\]", code.text)
    return len(re.findall(rf"\b{word}\b", code.text)) == len(bounds) + 1


def _constants(code: Code, in_sizes: set[str]) -> set[str]:
    constants = {text(node.child_by_field_name("name")) for node in code.all("enumerator")}
    variables = {
        declared_name(node.child_by_field_name("declarator")) for node in code.all("parameter_declaration")
    }
    variables |= {last_name(node.named_children[0]) for node in code.all("field_initializer")}
    for node in sorted(code.all("declaration", "field_declaration"), key=lambda node: node.start_byte):
        qualified = any(text(child) in ("const", "constexpr") for child in node.children)
        for declarator in node.children_by_field_name("declarator"):
            name = declared_name(declarator)
            value = declarator.child_by_field_name("value") or node.child_by_field_name("default_value")
            fixed = value is not None and _variables(value) <= constants
            fixed = fixed and (qualified or (name in in_sizes and _only_a_bound(code, name)))
            (constants if fixed else variables).add(name)
    return constants - variables
