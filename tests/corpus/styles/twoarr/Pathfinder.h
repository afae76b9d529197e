#pragma once
#include <iostream>
#include <sstream>
#include "MazeInterface.h"
using namespace std;
class Pathfinder : public MazeInterface {
 public:
  Pathfinder() { walls = NULL; marks = NULL; h = w = l = 0; }
  ~Pathfinder() { clear(); }
  void init(int a, int b, int c);
  void clear();
  void setValue(int height, int width, int layer, int value) override;
  bool find_maze_path() override;
  string toString() const override;
 private:
  bool search(int i, int j, int k);
  void printLayer(ostream& os, int k) const;
  bool*** walls;
  char*** marks;
  int h, w, l;
};
