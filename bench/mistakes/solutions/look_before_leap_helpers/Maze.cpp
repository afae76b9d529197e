#include "Maze.h"

/* Remembers the sizes and makes the array */
Maze::Maze(int totalRows, int totalColumns, int totalLevels)
{
    rowCount = totalRows;
    columnCount = totalColumns;
    levelCount = totalLevels;
    allocateRooms();
}

/* Gives the memory back */
Maze::~Maze()
{
    releaseRooms();
}

void Maze::allocateRooms()
{
    rooms = new Room**[levelCount];
    for (int level = 0; level < levelCount; ++level)
    {
        rooms[level] = new Room*[rowCount];
        for (int row = 0; row < rowCount; ++row)
        {
            rooms[level][row] = new Room[columnCount];
        }
    }
}

void Maze::releaseRooms()
{
    for (int level = 0; level < levelCount; ++level)
    {
        for (int row = 0; row < rowCount; ++row)
        {
            delete[] rooms[level][row];
        }
        delete[] rooms[level];
    }
    delete[] rooms;
    rooms = nullptr;
}

void Maze::setValue(int height, int width, int layer, int value)
{
    rooms[layer][height][width] = value ? ROCK : CLEAR;
}

/* True for a room that is in the box and not used yet */
bool Maze::canEnter(int level, int row, int column) const
{
    return level >= 0 && level < levelCount
        && row >= 0 && row < rowCount
        && column >= 0 && column < columnCount
        && rooms[level][row][column] == CLEAR;
}

/* True for the far corner */
bool Maze::isExit(int level, int row, int column) const
{
    return level + 1 == levelCount && row + 1 == rowCount && column + 1 == columnCount;
}

/* Wrapper */
bool Maze::find_maze_path()
{
    return canEnter(0, 0, 0) && find_maze_path(0, 0, 0);
}

/* Recursive part */
bool Maze::find_maze_path(int level, int row, int column)
{
    if (isExit(level, row, column))
    {
        rooms[level][row][column] = DOOR;
        return true;
    }

    rooms[level][row][column] = CRUMB;
    Room result = CRUMB;

    if (canEnter(level, row, column - 1) && find_maze_path(level, row, column - 1))
        result = WENT_LEFT;
    else if (canEnter(level, row, column + 1) && find_maze_path(level, row, column + 1))
        result = WENT_RIGHT;
    else if (canEnter(level, row - 1, column) && find_maze_path(level, row - 1, column))
        result = WENT_UP;
    else if (canEnter(level, row + 1, column) && find_maze_path(level, row + 1, column))
        result = WENT_DOWN;
    else if (canEnter(level - 1, row, column) && find_maze_path(level - 1, row, column))
        result = WENT_OUT;
    else if (canEnter(level + 1, row, column) && find_maze_path(level + 1, row, column))
        result = WENT_IN;

    rooms[level][row][column] = result;
    return result != CRUMB;
}

/* One level as text */
std::string Maze::levelToString(int level) const
{
    const char letters[] = { '_', 'X', '*', 'E', 'L', 'R', 'U', 'D', 'O', 'I' };
    std::string lines;
    for (int row = 0; row < rowCount; ++row)
    {
        for (int column = 0; column < columnCount; ++column)
        {
            lines.push_back(' ');
            lines.push_back(letters[rooms[level][row][column]]);
        }
        lines.push_back('\n');
    }
    return lines;
}

/* All of the levels as text */
std::string Maze::toString() const
{
    std::string whole;
    for (int level = 0; level < levelCount; ++level)
    {
        whole += "Layer " + std::to_string(level + 1) + "\n";
        whole += levelToString(level);
    }
    return whole;
}
