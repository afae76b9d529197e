#include "Pathfinder.h"
void Pathfinder::init(int a, int b, int c) {
  h = a; w = b; l = c;
  walls = new bool**[h]; marks = new char**[h];
  for (int i = 0; i < h; i++) {
    walls[i] = new bool*[w]; marks[i] = new char*[w];
    for (int j = 0; j < w; j++) {
      walls[i][j] = new bool[l]; marks[i][j] = new char[l];
      for (int k = 0; k < l; k++) { walls[i][j][k] = false; marks[i][j][k] = '_'; }
    }
  }
}
void Pathfinder::clear() {
  for (int i = 0; i < h; i++) {
    for (int j = 0; j < w; j++) { delete[] walls[i][j]; delete[] marks[i][j]; }
    delete[] walls[i]; delete[] marks[i];
  }
  delete[] walls; delete[] marks;
}
void Pathfinder::setValue(int height, int width, int layer, int value) { walls[height][width][layer] = value; }
bool Pathfinder::find_maze_path() { return search(0, 0, 0); }
bool Pathfinder::search(int i, int j, int k) {
  if (walls[i][j][k]) return false;
  if (marks[i][j][k] != '_') return false;
  if (i == h-1 && j == w-1 && k == l-1) { marks[i][j][k] = 'E'; return true; }
  marks[i][j][k] = '*';
  char dir = 0;
  if (j > 0 && search(i, j-1, k)) dir = 'L';
  else if (j < w-1 && search(i, j+1, k)) dir = 'R';
  else if (i > 0 && search(i-1, j, k)) dir = 'U';
  else if (i < h-1 && search(i+1, j, k)) dir = 'D';
  else if (k > 0 && search(i, j, k-1)) dir = 'O';
  else if (k < l-1 && search(i, j, k+1)) dir = 'I';
  if (dir) marks[i][j][k] = dir;
  return dir != 0;
}
void Pathfinder::printLayer(ostream& os, int k) const {
  os << "Layer " << k+1 << endl;
  for (int i = 0; i < h; i++) {
    for (int j = 0; j < w; j++) os << ' ' << (walls[i][j][k] ? 'X' : marks[i][j][k]);
    os << endl;
  }
}
string Pathfinder::toString() const {
  stringstream ss;
  for (int k = 0; k < l; k++) printLayer(ss, k);
  return ss.str();
}
