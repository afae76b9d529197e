"""Lab 07: find a way through a 3D maze. Usage: solver.py IN OUT"""

import sys

# letter, then the change in layer, row and column
MOVES = [("L", 0, 0, -1), ("R", 0, 0, 1), ("U", 0, -1, 0), ("D", 0, 1, 0), ("O", -1, 0, 0), ("I", 1, 0, 0)]


class Maze:
    def __init__(self, text):
        numbers = iter(text.split())
        self.height = int(next(numbers))
        self.width = int(next(numbers))
        self.layers = int(next(numbers))
        self.cells = [
            [["_" if next(numbers) == "0" else "X" for _ in range(self.width)] for _ in range(self.height)]
            for _ in range(self.layers)
        ]

    def find_path(self, layer=0, row=0, col=0):
        if not (0 <= layer < self.layers and 0 <= row < self.height and 0 <= col < self.width):
            return False
        if self.cells[layer][row][col] != "_":
            return False
        if (layer, row, col) == (self.layers - 1, self.height - 1, self.width - 1):
            self.cells[layer][row][col] = "E"
            return True
        for letter, d_layer, d_row, d_col in MOVES:
            self.cells[layer][row][col] = letter
            if self.find_path(layer + d_layer, row + d_row, col + d_col):
                return True
        self.cells[layer][row][col] = "*"
        return False

    def __str__(self):
        text = ""
        for number, layer in enumerate(self.cells, start=1):
            text += f"Layer {number}\n"
            for row in layer:
                text += " " + " ".join(row) + "\n"
        return text


def main():
    with open(sys.argv[1]) as source:
        maze = Maze(source.read())
    sys.setrecursionlimit(maze.height * maze.width * maze.layers + 1000)
    with open(sys.argv[2], "w") as out:
        out.write(f"Solve Maze:\n{maze}\n")
        if maze.find_path():
            out.write(f"Solution:\n{maze}")
        else:
            out.write("No Solution Exists!")


if __name__ == "__main__":
    main()
