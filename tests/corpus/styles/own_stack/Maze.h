#pragma once
#include <string>
#include "MazeInterface.h"

enum class Cell { Open, Blocked, Visited, Exit, Left, Right, Up, Down, Out, In };

class Maze : public MazeInterface {
public:
    Maze(int height, int width, int layers);
    ~Maze();
    void setValue(int height, int width, int layer, int value) override;
    bool find_maze_path() override;
    std::string toString() const override;

private:
    bool isOpen(int row, int col, int layer) const;
    const int m_height, m_width, m_layers;
    Cell*** m_cells;
};
