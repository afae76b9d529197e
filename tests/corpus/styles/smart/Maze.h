#pragma once
#include <memory>
#include <sstream>
#include "MazeInterface.h"
namespace lab {
enum { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };
struct Maze : MazeInterface {
  std::unique_ptr<std::unique_ptr<std::unique_ptr<int[]>[]>[]> a;
  int H, W, L;
  Maze(int h, int w, int l) : H(h), W(w), L(l) {
    a.reset(new std::unique_ptr<std::unique_ptr<int[]>[]>[h]);
    for (int i = 0; i < h; i++) { a[i].reset(new std::unique_ptr<int[]>[w]); for (int j = 0; j < w; j++) a[i][j].reset(new int[l]()); }
  }
  void setValue(int h, int w, int l, int v) { a[h][w][l] = v; }
  bool find_maze_path() { return find_maze_path(0, 0, 0); }
  bool find_maze_path(int h, int w, int l) {
    if (h < 0 || h >= H || w < 0 || w >= W || l < 0 || l >= L) return false;
    if (a[h][w][l] != OPEN) return false;
    if (h == H - 1 && w == W - 1 && l == L - 1) { a[h][w][l] = EXIT; return true; }
    for (int d = LEFT; d <= IN; d++) {
      int nh = h, nw = w, nl = l;
      switch (d) {
        case LEFT: nw--; break;
        case RIGHT: nw++; break;
        case UP: nh--; break;
        case DOWN: nh++; break;
        case OUT: nl--; break;
        case IN: nl++; break;
      }
      a[h][w][l] = d;
      if (find_maze_path(nh, nw, nl)) return true;
    }
    a[h][w][l] = VISITED;
    return false;
  }
  void print(std::ostream& o) const {
    static const char* sym = "_X*ELRUDOI";
    for (int l = 0; l < L; l++) {
      o << "Layer " << (l + 1) << '\n';
      for (int h = 0; h < H; h++) {
        for (int w = 0; w < W; w++) o << ' ' << sym[a[h][w][l]];
        o << '\n';
      }
    }
  }
  std::string toString() const { std::ostringstream o; o << *this; return o.str(); }
  friend std::ostream& operator<<(std::ostream& o, const Maze& m) { m.print(o); return o; }
};
}
