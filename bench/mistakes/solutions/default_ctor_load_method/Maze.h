#ifndef MAZE_H
#define MAZE_H

#include <fstream>
#include <string>
#include "MazeInterface.h"

typedef int* Row;
typedef Row* Sheet;

class Maze : public MazeInterface {
public:
  enum Tile { kOpen, kBlocked, kOnPath, kDeadEnd, kExit, kLeft, kRight, kUp, kDown, kOut, kIn };

  Maze() : sheets(nullptr), _height(0), _width(0), _layers(0) {}
  ~Maze() { clear(); }

  bool load(const std::string& fileName);
  void clear();
  int getValue(int height, int width, int layer) const;
  void setValue(int height, int width, int layer, int value) override;
  bool find_maze_path() override;
  std::string toString() const override;

private:
  void resize(int height, int width, int layers);
  bool find_maze_path(int h, int w, int l);

  Sheet* sheets;
  int _height;
  int _width;
  int _layers;
};

#endif
