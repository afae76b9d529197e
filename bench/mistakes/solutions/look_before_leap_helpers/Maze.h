#pragma once
#include <ostream>
#include "MazeInterface.h"

/*
 * A box of rooms. The search only ever steps into a room
 * after canEnter() has said that it is allowed.
 */
class Maze : public MazeInterface
{
public:
    Maze(int totalRows, int totalColumns, int totalLevels);
    ~Maze();

    void setValue(int height, int width, int layer, int value);
    bool find_maze_path();
    std::string toString() const;

    friend std::ostream& operator<<(std::ostream& stream, const Maze& maze)
    {
        stream << maze.toString();
        return stream;
    }

private:
    enum Room { CLEAR, ROCK, CRUMB, DOOR, WENT_LEFT, WENT_RIGHT, WENT_UP, WENT_DOWN, WENT_OUT, WENT_IN };

    void allocateRooms();
    void releaseRooms();
    bool canEnter(int level, int row, int column) const;
    bool isExit(int level, int row, int column) const;
    bool find_maze_path(int level, int row, int column);
    std::string levelToString(int level) const;

    Room*** rooms;
    int rowCount;
    int columnCount;
    int levelCount;
};
