#ifndef MAZE_H
#define MAZE_H

#include <string>
#include <vector>

#include "MazeInterface.h"

enum CellValue { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };

class Maze : public MazeInterface {
public:
    Maze(int height, int width, int layers);
    ~Maze();

    void setValue(int row, int col, int layer, int value) override;
    bool find_maze_path() override;
    std::string toString() const override;

private:
    bool find_maze_path(int row, int col, int layer);

    int height;
    int width;
    int layers;
    int*** cells;
    std::vector<int*> deadEnds;
};

#endif
