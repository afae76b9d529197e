#include "Maze.h"

Maze::Maze(int height, int width, int layers) : height(height), width(width), layers(layers) {
    cells = new int**[height];
    for (int row = 0; row < height; row++) {
        cells[row] = new int*[width];
        for (int col = 0; col < width; col++) {
            cells[row][col] = new int[layers];
        }
    }
}

Maze::~Maze() {
    for (int row = 0; row < height; row++) {
        for (int col = 0; col < width; col++) {
            delete[] cells[row][col];
        }
        delete[] cells[row];
    }
    delete[] cells;
}

void Maze::setValue(int row, int col, int layer, int value) {
    cells[row][col][layer] = (value == 0) ? OPEN : BLOCKED;
}

bool Maze::find_maze_path() {
    return find_maze_path(0, 0, 0);
}

bool Maze::find_maze_path(int row, int col, int layer) {
    if (row < 0 || row >= height) return false;
    if (col < 0 || col >= width) return false;
    if (layer < 0 || layer >= layers) return false;

    int& cell = cells[row][col][layer];
    if (cell != OPEN) return false;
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
                text << ' ' << symbols[cells[row][col][layer]];
            }
            text << "\n";
        }
    }
    return text.str();
}
