"""The `dynamic_array` row: does the maze class hold a 3-D array that is sized at run time?"""

from grader.analysis.array_sizes import ArraySizes
from grader.analysis.name_lookup import CONSTRUCTOR, DESTRUCTOR, Symbol
from grader.kinds.maze.rubric.maze_classes import MazeClasses, Verdict


class _Array:
    def __init__(self, member: Symbol, sizes: ArraySizes) -> None:
        self.member, self.declared = member, member.declarator or member.node
        self.dimensions = found = sizes.dimensions(member)
        self.sized = [dimension for dimension in found if dimension.size in ("input", "mixed")]
        # An array inside a cell is no part of the maze's shape.
        self.fixed = [d for d in found[:3] if d.size == "constant" and d.member is found[0].member]
        self.earns = sum(dimension.size == "input" for dimension in found) >= 3


def dynamic_array(classes: MazeClasses) -> Verdict:
    outline, sizes = classes.outline, ArraySizes(classes.writes)
    workers = [f for f in outline.functions if f in outline.uses and f.name not in (CONSTRUCTOR, DESTRUCTOR)]
    in_use = {used for function in workers for used in outline.uses[function]}
    arrays = [_Array(member, sizes) for found in classes.with_bases for member in found.own("variable")]
    arrays = [array for array in arrays if array.dimensions and (array.sized or not array.member.is_constant)]
    cubes = [array for array in arrays if array.member in in_use and len(array.dimensions) >= 3]
    # The maze is what setValue fills. Another array may only mark the cells that were visited.
    filled = [a for a in arrays if a.member in classes.filled and (a in cubes or not a.fixed)]
    if holders := [array for array in filled if array in cubes or array.sized] or cubes or filled:
        return _verdict(min(holders, key=lambda a: (not a.earns, not a.earns and bool(a.fixed))), cubes)
    for symbol in [*(array.member for array in arrays), *outline.uses]:
        if symbol.kind == "variable" and (array := _Array(symbol, sizes)).sized:
            unused = array.earns and symbol.is_in("class") and symbol not in in_use
            doubt = "no function uses it yet" if unused else "is not plainly a 3-D array in the maze class"
            message = f"is sized at run time, but {doubt}."
            return "needs_person", f"`{symbol.name}` {message}", [array.declared]
    return "missed", "The maze class holds no dynamic 3-D array.", classes.declaration


def _verdict(array: _Array, cubes: list[_Array]) -> Verdict:
    name, declared = array.member.name, array.declared
    if array not in cubes:
        return "needs_person", "The maze is kept in something that is not plainly a 3-D array.", [declared]
    if array.earns:
        return "earned", f"`{name}` is a 3-D array sized at run time.", [declared, array.sized[0].node]
    if any(other.earns or not other.fixed for other in cubes):
        return "needs_person", "It is unclear whether all three sizes come from the input.", [declared]
    size = array.fixed[0]
    if all(dimension.node is dimension.member.declarator for dimension in array.dimensions[:3]):
        return "missed", "The maze's array has a fixed size. Allocate it with new.", [size.node]
    if size.node is size.member.declarator:
        message = f"`{name}` has a fixed size in its declaration. All three sizes must come from the input."
        return "missed", message, [size.node]
    message = f"`{name}` is allocated with a fixed size, not with one from the input."
    return "missed", message, [declared, size.node]
