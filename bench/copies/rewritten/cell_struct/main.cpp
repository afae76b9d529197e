#include <fstream>
#include <iostream>
#include <string>
#include "MazeInterface.h"
using namespace std;

struct Coord {
  int y, x, z;
  Coord(int a = 0, int b = 0, int c = 0) : y(a), x(b), z(c) {}
  Coord plus(int dy, int dx, int dz) const { return Coord(y + dy, x + dx, z + dz); }
};

struct Tile {
  char letter = 0;
  bool seen = false;
  bool solid = false;
  char symbol() const {
    if (letter != 0) { return letter; }
    else if (solid) { return 'X'; }
    return seen ? '*' : '_';
  }
};

class Labyrinth : public MazeInterface {
  Coord goal;
  Tile*** tiles;

  bool step(Coord to, Tile& from, char letter) {
    if (explore(to)) {
      from.letter = letter;
      return true;
    }
    return false;
  }

  bool explore(Coord c) {
    if (c.y < 0 || c.x < 0 || c.z < 0) return false;
    if (c.y > goal.y || c.x > goal.x || c.z > goal.z) return false;
    Tile& t = tiles[c.y][c.x][c.z];
    if (t.seen || t.solid) return false;
    t.seen = true;
    bool done = c.z == goal.z && c.y == goal.y && c.x == goal.x;
    if (done) { t.letter = 'E'; return true; }
    if (step(c.plus(0, -1, 0), t, 'L') || step(c.plus(0, 1, 0), t, 'R')) return true;
    if (step(c.plus(-1, 0, 0), t, 'U') || step(c.plus(1, 0, 0), t, 'D')) return true;
    return step(c.plus(0, 0, -1), t, 'O') || step(c.plus(0, 0, 1), t, 'I');
  }

 public:
  Labyrinth(int h, int w, int d) : goal(h - 1, w - 1, d - 1) {
    tiles = new Tile**[h];
    for (int y = 0; y < h; ++y) {
      tiles[y] = new Tile*[w];
      for (int x = 0; x < w; ++x) { tiles[y][x] = new Tile[d]; }
    }
  }
  string toString() const {
    string s;
    for (int z = 0; z <= goal.z; ++z) {
      s += "Layer " + to_string(z + 1) + "\n";
      for (int y = 0; y <= goal.y; ++y) {
        for (int x = 0; x <= goal.x; ++x) { s += ' '; s += tiles[y][x][z].symbol(); }
        s += "\n";
      }
    }
    return s;
  }
  bool find_maze_path() { return explore(Coord()); }
  void setValue(int y, int x, int z, int v) { tiles[y][x][z].solid = v == 1; }
  ~Labyrinth() {
    for (int y = 0; y <= goal.y; ++y) {
      for (int x = 0; x <= goal.x; ++x) { delete[] tiles[y][x]; }
      delete[] tiles[y];
    }
    delete[] tiles;
  }
};

int main(int argc, char** argv) {
  if (argc != 3) { cout << "Usage: lab7 in out\n"; return -1; }
  ifstream fin(argv[1]);
  int h, w, d;
  fin >> h >> w >> d;
  Labyrinth lab(h, w, d);
  for (int z = 0; z < d; ++z) for (int y = 0; y < h; ++y) for (int x = 0; x < w; ++x) {
    char ch;
    fin >> ch;
    lab.setValue(y, x, z, ch - '0');
  }
  ofstream fout(argv[2]);
  fout << "Solve Maze:\n" << lab.toString() << "\n";
  if (!lab.find_maze_path()) fout << "No Solution Exists!\n";
  else fout << "Solution:\n" << lab.toString();
}
