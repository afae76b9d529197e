#include "Maze.h"

#include <sstream>

Maze::Maze(int height, int width, int layers) : height(height), width(width), layers(layers) {
    cells = new int**[layers];
    for (int layer = 0; layer < layers; layer++) {
        cells[layer] = new int*[height];
        for (int row = 0; row < height; row++) {
            cells[layer][row] = new int[width];
        }
    }
}

Maze::~Maze() {
    for (int layer = 0; layer < layers; layer++) {
        for (int row = 0; row < height; row++) {
            delete[] cells[layer][row];
        }
        delete[] cells[layer];
    }
    delete[] cells;
}

void Maze::setValue(int row, int col, int layer, int value) {
    cells[layer][row][col] = (value == 0) ? OPEN : BLOCKED;
}

bool Maze::find_maze_path() {
    return find_maze_path(0, 0, 0);
}

bool Maze::find_maze_path(int row, int col, int layer) {
    if (row < 0 || row >= height) return false;
    if (layer < 0 || layer >= layers) return false;
    if (col < 0) return false;

    bool isOpen = cells[layer][row][col] == OPEN;
    if (!isOpen || col >= width) return false;

    int& cell = cells[layer][row][col];
    if (row == height - 1 && col == width - 1 && layer == layers - 1) {
        cell = EXIT;
        return true;
    }

    cell = LEFT;
    if (find_maze_path(row, col - 1, layer)) return true;
    cell = RIGHT;
    if (find_maze_path(row, col + 1, layer)) return true;
    cell = UP;
    if (find_maze_path(row - 1, col, layer)) return true;
    cell = DOWN;
    if (find_maze_path(row + 1, col, layer)) return true;
    cell = OUT;
    if (find_maze_path(row, col, layer - 1)) return true;
    cell = IN;
    if (find_maze_path(row, col, layer + 1)) return true;

    cell = VISITED;
    return false;
}

std::string Maze::toString() const {
    const char symbols[] = "_X*ELRUDOI";  // in the order of CellValue
    std::ostringstream text;
    for (int layer = 0; layer < layers; layer++) {
        text << "Layer " << layer + 1 << "\n";
        for (int row = 0; row < height; row++) {
            for (int col = 0; col < width; col++) {
                text << ' ' << symbols[cells[layer][row][col]];
            }
            text << "\n";
        }
    }
    return text.str();
}
