#ifndef MAZE_H
#define MAZE_H

#include <string>

#include "MazeInterface.h"

const char OPEN = '_';
const char WALL = 'X';
const char TRIED = '*';
const char GOAL = 'E';

const int NUM_MOVES = 6;
const char LETTERS[] = "LRUDOI";
const int D_COL[] = {-1, 1, 0, 0, 0, 0};
const int D_ROW[] = {0, 0, -1, 1, 0, 0};
const int D_LAYER[] = {0, 0, 0, 0, -1, 1};

class Maze : public MazeInterface {
  char*** grid;  // [layer][row][col]
  int rows, cols, layers;

  bool search(int layer, int row, int col) {
    if (layer < 0 || row < 0 || col < 0) return false;
    if (layer >= layers || row >= rows || col >= cols) return false;
    char& here = grid[layer][row][col];
    if (here != OPEN) return false;
    if (layer == layers - 1 && row == rows - 1 && col == cols - 1) {
      here = GOAL;
      return true;
    }
    here = TRIED;
    for (int i = 0; i < NUM_MOVES; i++) {
      if (search(layer + D_LAYER[i], row + D_ROW[i], col + D_COL[i])) {
        here = LETTERS[i];
        return true;
      }
    }
    return false;  // dead end
  }

 public:
  Maze(int height, int width, int depth) : rows(height), cols(width), layers(depth) {
    grid = new char**[layers];
    for (int i = 0; i < layers; i++) {
      grid[i] = new char*[rows];
      for (int j = 0; j < rows; j++) grid[i][j] = new char[cols]();
    }
  }

  ~Maze() {
    for (int i = 0; i < layers; i++) {
      for (int j = 0; j < rows; j++) delete[] grid[i][j];
      delete[] grid[i];
    }
    delete[] grid;
  }

  void setValue(int height, int width, int layer, int value) override {
    grid[layer][height][width] = value == 1 ? WALL : OPEN;
  }

  bool find_maze_path() override { return search(0, 0, 0); }

  std::string toString() const override {
    std::string result;
    for (int i = 0; i < layers; i++) {
      result += "Layer " + std::to_string(i + 1) + "\n";
      for (int j = 0; j < rows; j++) {
        for (int k = 0; k < cols; k++) {
          result += ' ';
          result += grid[i][j][k];
        }
        result += '\n';
      }
    }
    return result;
  }
};

#endif
