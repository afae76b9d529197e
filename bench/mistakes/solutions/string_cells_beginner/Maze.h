#ifndef MAZE_H_
#define MAZE_H_
#include <iostream>
#include <string>
#include "MazeInterface.h"
using namespace std;

class Maze : public MazeInterface
{
    public:
    Maze(int height, int width, int layer);
    ~Maze();
    void setValue(int height, int width, int layer, int value);
    bool find_maze_path();
    bool findPathRecursive(int x, int y, int z);
    string toString() const;

    private:
    string*** myMaze;
    int height;
    int width;
    int layer;
};
#endif
