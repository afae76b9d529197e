#ifndef MAZE_HPP
#define MAZE_HPP

#include <ostream>
#include <string>
#include "MazeInterface.h"

struct Room
{
    bool wall = false;
    bool visited = false;
    char arrow = 0;  // set only on the way to the exit
};

struct Point
{
    int row, col, layer;
    Point left() const { return {row, col - 1, layer}; }
    Point right() const { return {row, col + 1, layer}; }
    Point up() const { return {row - 1, col, layer}; }
    Point down() const { return {row + 1, col, layer}; }
    Point out() const { return {row, col, layer - 1}; }
    Point in() const { return {row, col, layer + 1}; }
};

class Maze : public MazeInterface
{
public:
    Maze(int height, int width, int layers);
    ~Maze();
    void setValue(int height, int width, int layer, int value);
    bool find_maze_path();
    std::string toString() const;
    friend std::ostream& operator<<(std::ostream& os, const Maze& maze) { return os << maze.toString(); }

private:
    bool solveFrom(Point p);
    bool tryMove(Room& room, char arrow, Point next);
    Room*** rooms = nullptr;
    Point last;
};

#endif
