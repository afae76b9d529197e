#include <iostream>
#include <fstream>
#include "Maze.h"
using std::endl;
int main(int argc, char* argv[]) {
  std::ifstream fin(argv[1]);
  std::ofstream fout(argv[2]);
  int h, w, d;
  fin >> h >> w >> d;
  Grid g = new int**[h];
  for (int i = 0; i < h; i++) { g[i] = new int*[w]; for (int j = 0; j < w; j++) g[i][j] = new int[d](); }
  Maze maze(g, h, w, d);
  int n = 0, v;
  while (n < h * w * d && fin >> v) {
    maze.setValue((n / w) % h, n % w, n / (h * w), v);
    n++;
  }
  fout << "Solve Maze:" << endl << maze.toString() << endl;
  if (maze.find_maze_path() == true) { fout << "Solution:" << endl << maze.toString(); }
  else { fout << "No Solution Exists!"; }
  for (int i = 0; i < h; i++) { for (int j = 0; j < w; j++) delete[] g[i][j]; delete[] g[i]; }
  delete[] g;
  return 0;
}
