#pragma once
#include <string>
#include "MazeInterface.h"
#include "Enums.h"
class Maze : public MazeInterface {
public:
  Maze(Grid g, int h, int w, int d) { grid = g; rows = h; cols = w; depth = d; }
  virtual void setValue(int height, int width, int layer, int value) { grid[height][width][layer] = value; }
  virtual bool find_maze_path() { return find_maze_path(grid, 0, 0, 0); }
  bool find_maze_path(Grid g, int r, int c, int d) {
    if (!inside(r, c, d)) return false;
    if (g[r][c][d] != OPEN) return false;
    if (r + 1 == rows && c + 1 == cols && d + 1 == depth) { g[r][c][d] = EXIT; return true; }
    g[r][c][d] = VISITED;
    const int dr[6] = {0, 0, -1, 1, 0, 0};
    const int dc[6] = {-1, 1, 0, 0, 0, 0};
    const int dd[6] = {0, 0, 0, 0, -1, 1};
    for (int i = 0; i < 6; i++) {
      if (find_maze_path(g, r + dr[i], c + dc[i], d + dd[i])) {
        g[r][c][d] = LEFT + i;
        return true;
      }
    }
    return false;
  }
  virtual std::string toString() const {
    std::string s = "";
    for (int d = 0; d < depth; d++) s += toString(d);
    return s;
  }
  std::string toString(int d) const {
    std::string s = "Layer " + std::to_string(d + 1) + "\n";
    for (int r = 0; r < rows; r++) {
      for (int c = 0; c < cols; c++) { s += " "; s += SYMBOLS[grid[r][c][d]]; }
      s += "\n";
    }
    return s;
  }
private:
  bool inside(int r, int c, int d) { return r >= 0 && c >= 0 && d >= 0 && r < rows && c < cols && d < depth; }
  Grid grid;
  int rows, cols, depth;
};
