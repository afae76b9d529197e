"""Remake fixtures 02 to 05 from their seeds: `python -m tools.fixtures`, then `grader expected`."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from grader.kinds.maze.direction_orders import orders_behind
from grader.kinds.maze.formats import write_input
from grader.kinds.maze.generate import block_path, flip, hill_climb, loop_free_maze, random_maze
from grader.kinds.maze.model import DEAD_END, OPEN, ORDER, Maze, Shape, follow, solve

LARGE = Shape(10, 20, 10)


def tolerated_orders(maze: Maze) -> int:
    searched = solve(maze)
    if not searched.solved or DEAD_END not in searched.cells or "X" not in searched.cells:
        return 1000
    return len(orders_behind(maze, follow(searched), searched.cells)[1]) - 1


def first(make: Callable[[Random], Maze], wanted: Callable[[str], bool], seed: str) -> Maze:
    rng = Random(seed)
    while not wanted(solve(maze := make(rng)).cells):
        pass
    return maze


def with_loops(maze: Maze, rng: Random) -> Maze:
    """Open walls while the maze stays unsolvable: a search that re-enters dead ends then never ends."""
    for _ in range(150):
        candidate = flip(maze, rng)
        if candidate.cells.count(OPEN) > maze.cells.count(OPEN) and not solve(candidate).solved:
            maze = candidate
    return maze


def fixtures() -> dict[str, Maze]:
    def all_moves(cells: str) -> bool:
        return set(ORDER + "E") <= set(cells)

    rng = Random("02")
    return {
        "02": hill_climb(random_maze(Shape(5, 5, 5), rng, 0.45), rng, tolerated_orders),
        "03": first(
            lambda rng: random_maze(Shape(5, 10, 6), rng, 0.55),
            lambda cells: all_moves(cells) and cells.count(DEAD_END) > 15,
            "03",
        ),
        "04": first(
            lambda rng: loop_free_maze(LARGE, rng, side_cells=700),
            lambda cells: all_moves(cells) and cells.count(DEAD_END) > 250,
            "04",
        ),
        "05": first(
            lambda rng: with_loops(block_path(loop_free_maze(LARGE, rng, side_cells=700), rng), rng),
            lambda cells: cells.count(DEAD_END) > 9 * cells.count(OPEN),
            "05",
        ),
    }


if __name__ == "__main__":
    for row, fixture in fixtures().items():
        Path(f"fixtures/lab07_in_{row}.txt").write_text(write_input(fixture) + "\n")
