//
//  maze.cpp
//  Lab7
//

#include "maze.hpp"
#include <sstream>

Maze::Maze(int rows, int cols, int layers) {
    numRows = rows;
    numCols = cols;
    numLayers = layers;
    cells = new Cell**[rows];
    for (int r = 0; r < rows; r++) {
        cells[r] = new Cell*[cols];
        for (int c = 0; c < cols; c++) {
            cells[r][c] = new Cell[layers];
        }
    }
}

Maze::~Maze() {
    for (int r = 0; r < numRows; r++) {
        for (int c = 0; c < numCols; c++) {
            delete [] cells[r][c];
        }
        delete [] cells[r];
    }
    delete [] cells;
}

void Maze::setValue(int height, int width, int layer, int value) {
    cells[height][width][layer] = static_cast<Cell>(value);
}

bool Maze::find_maze_path() {
    return solveFrom(0, 0, 0);
}

bool Maze::solveFrom(int row, int col, int layer) {
    if (row < 0 || row > numRows - 1) { return false; }
    if (col < 0 || col > numCols - 1) { return false; }
    if (layer < 0 || layer > numLayers - 1) { return false; }

    Cell& current = cells[row][col][layer];
    if (current != Cell::Open) { return false; }

    if (row == numRows - 1 && col == numCols - 1 && layer == numLayers - 1) {
        current = Cell::Exit;
        return true;
    }

    // guess a direction first, then see if it works out
    current = Cell::Left;
    if (solveFrom(row, col - 1, layer)) { return true; }
    current = Cell::Right;
    if (solveFrom(row, col + 1, layer)) { return true; }
    current = Cell::Up;
    if (solveFrom(row - 1, col, layer)) { return true; }
    current = Cell::Down;
    if (solveFrom(row + 1, col, layer)) { return true; }
    current = Cell::Out;
    if (solveFrom(row, col, layer - 1)) { return true; }
    current = Cell::In;
    if (solveFrom(row, col, layer + 1)) { return true; }

    current = Cell::DeadEnd;
    return false;
}

char Maze::symbolFor(Cell cell) {
    switch (cell) {
        case Cell::Open: return '_';
        case Cell::Wall: return 'X';
        case Cell::DeadEnd: return '*';
        case Cell::Exit: return 'E';
        case Cell::Left: return 'L';
        case Cell::Right: return 'R';
        case Cell::Up: return 'U';
        case Cell::Down: return 'D';
        case Cell::Out: return 'O';
        case Cell::In: return 'I';
        default: return '?';
    }
}

std::string Maze::toString() const {
    std::ostringstream os;
    for (int l = 0; l < numLayers; l++) {
        os << "Layer " << l + 1 << std::endl;
        for (int r = 0; r < numRows; r++) {
            for (int c = 0; c < numCols; c++) {
                os << symbolFor(cells[r][c][l]) << " ";
            }
            os << std::endl;
        }
    }
    return os.str();
}
