"""A character, such as a comma, that a program prints beside every cell in place of the lab's space."""

from collections import Counter

from grader.kinds.maze.model import Maze
from grader.support.text import squeeze


def separator_in(output: str, maze: Maze) -> str:
    """Empty unless a whole maze is drawn with it, and the input's maze is not also drawn without."""
    shape, squeezed = maze.shape, squeeze(output)
    if all("".join(layer) in squeezed for layer in maze.with_cells(maze.printed).layers()):
        return ""
    rows = Counter(
        char
        for line in map(squeeze, output.split("\n"))
        for char in dict.fromkeys(line[:2])
        if not char.isalnum() and char not in maze.variant.symbols and _separates(char, line, shape.width)
    )
    return next((char for char, found in rows.most_common(1) if found >= shape.height * shape.layers), "")


def with_spaces(output: str, separator: str, maze: Maze) -> str:
    """The output with a space for the separator, in the rows of its mazes only."""
    if not separator:
        return output
    return "\n".join(
        line.replace(separator, " ") if _separates(separator, squeeze(line), maze.shape.width) else line
        for line in output.split("\n")
    )


def _separates(char: str, line: str, width: int) -> bool:
    cells = line.removeprefix(char).removesuffix(char)
    return char in line and len(cells) == 2 * width - 1 and cells.split(char) == list(cells[::2])
