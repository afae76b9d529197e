#include <fstream>
#include "Pathfinder.h"
int main(int argc, char* argv[]) {
  ifstream in(argv[1]); ofstream out(argv[2]);
  string a, b, c;
  in >> a >> b >> c;
  int H = stoi(a), W = stoi(b), L = stoi(c);
  Pathfinder p;
  p.init(H, W, L);
  for (int k = 0; k < L; k++) for (int i = 0; i < H; i++) for (int j = 0; j < W; j++) {
    char ch; in >> ch;
    p.setValue(i, j, k, ch - '0');
  }
  string before = p.toString();
  bool solved = p.find_maze_path();
  out << "Solve Maze:" << endl << before << endl;
  if (solved) out << "Solution:" << endl << p.toString();
  else out << "No Solution Exists!";
  cout << "done" << endl;
}
