// lab 7, everything in one file
#include <iostream>
#include <fstream>
#include <sstream>
#include "MazeInterface.h"
using namespace std;

#define DEBUG 0
#define EMPTY 0
#define SOLID 1
#define TRIED 2
#define FINISH 3
#define GO_L 4
#define GO_R 5
#define GO_U 6
#define GO_D 7
#define GO_O 8
#define GO_I 9
#define SPOT arr[a][b][c]

class Maze : public MazeInterface {
  int ***arr;
  int H, W, L;
public:
  Maze(int h, int w, int l) {
    H = h; W = w; L = l;
    arr = new int**[H];
    for (int a = 0; a < H; a++)
      arr[a] = new int*[W];
    for (int a = 0; a < H; a++)
      for (int b = 0; b < W; b++)
        arr[a][b] = new int[L];
  }
  ~Maze() {
    for (int a = 0; a < H; a++)
      for (int b = 0; b < W; b++)
        delete[] arr[a][b];
    for (int a = 0; a < H; a++)
      delete[] arr[a];
    delete[] arr;
  }
  void setValue(int a, int b, int c, int v) { SPOT = v; }
  bool find_maze_path() { return go(0, 0, 0); }
  bool go(int a, int b, int c) {
    if (DEBUG) cout << a << "," << b << "," << c << endl;
    if (a < 0 || a >= H || b < 0 || b >= W || c < 0 || c >= L)
      return false;
    if (SPOT != EMPTY)
      return false;
    if (a == H-1 && b == W-1 && c == L-1) {
      SPOT = FINISH;
      return true;
    }
    SPOT = TRIED;
    if (go(a, b-1, c)) SPOT = GO_L;
    else if (go(a, b+1, c)) SPOT = GO_R;
    else if (go(a-1, b, c)) SPOT = GO_U;
    else if (go(a+1, b, c)) SPOT = GO_D;
    else if (go(a, b, c-1)) SPOT = GO_O;
    else if (go(a, b, c+1)) SPOT = GO_I;
    else return false;
    return true;
  }
  string toString() const {
    stringstream s;
    for (int c = 0; c < L; c++) {
      s << "Layer " << c+1 << "\n";
      for (int a = 0; a < H; a++) {
        for (int b = 0; b < W; b++) {
          if (SPOT == EMPTY) s << " _";
          else if (SPOT == SOLID) s << " X";
          else if (SPOT == TRIED) s << " *";
          else if (SPOT == GO_L) s << " L";
          else if (SPOT == GO_R) s << " R";
          else if (SPOT == GO_U) s << " U";
          else if (SPOT == GO_D) s << " D";
          else if (SPOT == GO_O) s << " O";
          else if (SPOT == GO_I) s << " I";
          else s << " E";
        }
        s << "\n";
      }
    }
    return s.str();
  }
};

int main(int argc, char **argv) {
  if (argc < 3) return 1;
  ifstream f(argv[1]);
  ofstream o(argv[2]);
  int h, w, l, v;
  f >> h >> w >> l;
  Maze mz(h, w, l);
  for (int c = 0; c < l; c++)
    for (int a = 0; a < h; a++)
      for (int b = 0; b < w; b++) {
        f >> v;
        mz.setValue(a, b, c, v);
      }
  o << "Solve Maze:\n" << mz.toString() << "\n";
  if (mz.find_maze_path())
    o << "Solution:\n" << mz.toString();
  else
    o << "No Solution Exists!\n";
}
