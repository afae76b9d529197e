#include "Maze.h"

#include <sstream>

const int NUM_MOVES = 6;
//                             L  R   U  D   O  I
const int D_ROW[NUM_MOVES] = { 0, 0, -1, 1,  0, 0};
const int D_COL[NUM_MOVES] = {-1, 1,  0, 0,  0, 0};
const int D_LAY[NUM_MOVES] = { 0, 0,  0, 0, -1, 1};
const char SYMBOLS[] = "_X*ELRUDOI";

Maze::Maze(int height, int width, int depth) : mHeight(height), mWidth(width), mDepth(depth) {
    mCells = new int[mHeight * mWidth * mDepth];
}

Maze::~Maze() {
    delete[] mCells;
}

int Maze::indexOf(int row, int col, int layer) const {
    return layer * mHeight * mWidth + row * mWidth + col;
}

bool Maze::contains(int row, int col, int layer) const {
    bool rowOk = row >= 0 && row < mHeight;
    bool colOk = col >= 0 && col < mWidth;
    bool layerOk = layer >= 0 && layer < mDepth;
    return rowOk && colOk && layerOk;
}

void Maze::setValue(int height, int width, int layer, int value) {
    mCells[indexOf(height, width, layer)] = (value == 0) ? FREE : WALL;
}

bool Maze::find_maze_path() {
    return search(0, 0, 0);
}

bool Maze::search(int row, int col, int layer) {
    if (!contains(row, col, layer)) {
        return false;
    }
    int here = indexOf(row, col, layer);
    if (mCells[here] != FREE) {
        return false;
    }
    if (here == mHeight * mWidth * mDepth - 1) {
        mCells[here] = GOAL;
        return true;
    }

    mCells[here] = SEEN;
    for (int move = 0; move < NUM_MOVES; ++move) {
        if (search(row + D_ROW[move], col + D_COL[move], layer + D_LAY[move])) {
            mCells[here] = FIRST_MOVE + move;
            return true;
        }
    }
    return false;
}

std::string Maze::toString() const {
    std::stringstream ss;
    for (int layer = 0; layer < mDepth; ++layer) {
        ss << "Layer " << (layer + 1) << '\n';
        for (int row = 0; row < mHeight; ++row) {
            for (int col = 0; col < mWidth; ++col) {
                ss << ' ' << SYMBOLS[mCells[indexOf(row, col, layer)]];
            }
            ss << '\n';
        }
    }
    return ss.str();
}
