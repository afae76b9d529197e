#pragma once
#include <string>
#include <iostream>
#include "MazeInterface.h"
using namespace std;
class Maze : public MazeInterface {
public:
    Maze(int x, int y, int z);
    ~Maze();
    void setValue(int x, int y, int z, int value);
    bool find_maze_path();
    bool findPath(int x, int y, int z);
    bool canGo(int x, int y, int z);
    string toString() const;
private:
    string*** map;
    int maxX, maxY, maxZ;
};
