#include <iostream>
#include <fstream>
#include "Maze.h"
using namespace std; using namespace lab;
int main(int argc, char* argv[]) {
  ifstream in(argv[1]); ofstream out(argv[2]);
  int h, w, l; in >> h >> w >> l;
  shared_ptr<MazeInterface> m = make_shared<Maze>(h, w, l);
  for (int k = 0; k < l; k++) for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) { int v; in >> v; m->setValue(i, j, k, v); }
  out << "Solve Maze:\n" << m->toString() << "\n";
  if (m->find_maze_path()) out << "Solution:\n" << m->toString();
  else out << "No Solution Exists!";
}
