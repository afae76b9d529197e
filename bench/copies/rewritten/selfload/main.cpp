#include <fstream>
#include <iostream>
#include <sstream>
#include "MazeInterface.h"
using namespace std;

enum State { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };
struct Pos { int h; int w; int d; };

class Grid : public MazeInterface {
 public:
  Grid(char* path);
  ~Grid();
  void setValue(int height, int width, int layer, int value);
  bool find_maze_path();
  string toString() const;
 private:
  void allocate();
  bool inside(Pos q) { return q.h >= 0 && q.h < H && q.w >= 0 && q.w < W && q.d >= 0 && q.d < D; }
  bool mark(Pos q, State s) { get(q) = s; return true; }
  State& get(Pos q) { return data[q.h][q.w][q.d]; }
  bool recurse(Pos q);
  bool finished;
  int H, W, D;
  State*** data;
};

string Grid::toString() const {
  string letters = "_X*ELRUDOI";
  stringstream ss;
  if (finished) ss << "Solution:\n"; else ss << "Solve Maze:\n";
  for (int k = 1; k <= D; k++) {
    ss << "Layer " << k << "\n";
    for (int i = 0; i < H; i++) {
      for (int j = 0; j < W; j++) { ss << ' ' << letters[data[i][j][k - 1]]; }
      ss << "\n";
    }
  }
  return ss.str();
}

bool Grid::recurse(Pos q) {
  if (!inside(q) || get(q) != OPEN) { return false; }
  if (q.d == D - 1 && q.w == W - 1 && q.h == H - 1) { return mark(q, EXIT); }
  get(q) = VISITED;
  if (recurse({q.h, q.w - 1, q.d})) return mark(q, LEFT);
  else if (recurse({q.h, q.w + 1, q.d})) return mark(q, RIGHT);
  else if (recurse({q.h - 1, q.w, q.d})) return mark(q, UP);
  else if (recurse({q.h + 1, q.w, q.d})) return mark(q, DOWN);
  else if (recurse({q.h, q.w, q.d - 1})) return mark(q, OUT);
  else if (recurse({q.h, q.w, q.d + 1})) return mark(q, IN);
  else return false;
}

bool Grid::find_maze_path() { return finished = recurse({0, 0, 0}); }

void Grid::setValue(int height, int width, int layer, int value) {
  if (value == 0) data[height][width][layer] = OPEN;
  else data[height][width][layer] = BLOCKED;
}

void Grid::allocate() {
  data = new State**[H];
  for (int i = 0; i < H; i++) {
    data[i] = new State*[W];
    for (int j = 0; j < W; j++) { data[i][j] = new State[D](); }
  }
}

Grid::Grid(char* path) : finished(false) {
  ifstream file(path);
  file >> H >> W >> D;
  allocate();
  int k = 0, i = 0;
  for (string text; getline(file, text);) {
    if (!text.empty()) {
      for (int j = 0; j < W; j++) { setValue(i, j, k, text[2 * j] - '0'); }
      i++;
      if (i == H) { k++; i = 0; }
    }
  }
}

Grid::~Grid() {
  for (int i = 0; i < H; i++) {
    for (int j = 0; j < W; j++) { delete[] data[i][j]; }
    delete[] data[i];
  }
  delete[] data;
}

int main(int argc, char* argv[]) {
  if (argc < 3) { cout << "I need two files" << endl; return 1; }
  Grid grid(argv[1]);
  ofstream result(argv[2]);
  result << grid.toString() << "\n";
  result << (grid.find_maze_path() ? grid.toString() : "No Solution Exists!");
  return 0;
}
