"""The `dynamic_array` row: does the maze class hold a 3-D array that is sized at run time?"""

from tree_sitter import Node

from grader.analysis.allocations import Allocations, Dimension
from grader.analysis.names import CONSTRUCTOR, DESTRUCTOR, Symbol
from grader.kinds.maze.rubric.classes import MazeClasses
from grader.model.results import ReviewRow, ReviewState
from grader.model.value import Value


class _Array(Value, frozen=True):
    member: Symbol
    dimensions: list[Dimension]

    @property
    def sized(self) -> list[Dimension]:
        return [dimension for dimension in self.dimensions if dimension.size == "input"]

    @property
    def fixed(self) -> list[Dimension]:
        """An array inside a cell is no part of the maze's shape."""
        first = self.dimensions[0].member
        return [d for d in self.dimensions[:3] if d.size == "constant" and d.member is first]

    @property
    def state(self) -> ReviewState:
        return "earned" if len(self.sized) >= 3 else "missed" if self.fixed else "needs_person"


def dynamic_array(classes: MazeClasses) -> ReviewRow:
    def row(state: ReviewState, message: str, *evidence: Node) -> ReviewRow:
        return classes.row("dynamic_array", state, message, *evidence)

    outline, allocations = classes.outline, Allocations(classes.flow)
    workers = [f for f in outline.functions if f in outline.uses and f.name not in (CONSTRUCTOR, DESTRUCTOR)]
    in_use = {used for function in workers for used in outline.uses[function]}
    arrays = [_Array(member, allocations.dimensions(member)) for member in classes.fields()]
    arrays = [array for array in arrays if array.dimensions and (array.sized or not array.member.is_constant)]
    cubes = [array for array in arrays if array.member in in_use and len(array.dimensions) >= 3]
    # The maze is what setValue fills. Another array may only mark the cells that were visited.
    filled = [
        array for array in arrays if array.member in classes.filled and (array in cubes or not array.fixed)
    ]
    holders = [array for array in filled if array in cubes or array.sized] or cubes or filled
    for array in sorted(holders, key=lambda array: ("earned", "needs_person", "missed").index(array.state))[
        :1
    ]:
        name, declared = array.member.name, array.member.declarator or array.member.node
        if array not in cubes:
            return row(
                "needs_person", "The maze is kept in something that is not plainly a 3-D array.", declared
            )
        if array.state == "earned":
            return row("earned", f"`{name}` is a 3-D array sized at run time.", declared, array.sized[0].node)
        if any(other.state != "missed" for other in cubes):
            return row("needs_person", "It is unclear whether all three sizes come from the input.", declared)
        size = array.fixed[0]
        if size.node == size.member.declarator:
            return row("missed", "The maze's array has a fixed size. Allocate it with new.", size.node)
        message = f"`{name}` is allocated with a fixed size, not with one from the input."
        return row("missed", message, declared, size.node)
    for symbol in [*(array.member for array in arrays), *outline.uses]:
        if symbol.kind == "variable" and _Array(symbol, allocations.dimensions(symbol)).sized:
            message = (
                f"`{symbol.name}` is sized at run time, but is not plainly a 3-D array in the maze class."
            )
            return row("needs_person", message, symbol.declarator or symbol.node)
    return row("missed", "The maze class holds no dynamic 3-D array.", *(m.node for m in classes.mazes[:1]))
