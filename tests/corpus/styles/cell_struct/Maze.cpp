#include "Maze.hpp"
#include <sstream>

Maze::Maze(int height, int width, int layers)
{
    last = {height - 1, width - 1, layers - 1};
    rooms = new Room**[height];
    for (int r = 0; r < height; r++)
    {
        rooms[r] = new Room*[width];
        for (int c = 0; c < width; c++)
            rooms[r][c] = new Room[layers];
    }
}

Maze::~Maze()
{
    for (int r = 0; r <= last.row; r++)
    {
        for (int c = 0; c <= last.col; c++)
            delete[] rooms[r][c];
        delete[] rooms[r];
    }
    delete[] rooms;
}

void Maze::setValue(int height, int width, int layer, int value)
{
    rooms[height][width][layer].wall = (value == 1);
}

bool Maze::find_maze_path()
{
    return solveFrom({0, 0, 0});
}

bool Maze::tryMove(Room& room, char arrow, Point next)
{
    if (!solveFrom(next))
        return false;
    room.arrow = arrow;
    return true;
}

bool Maze::solveFrom(Point p)
{
    if (p.row < 0 || p.col < 0 || p.layer < 0 || p.row > last.row || p.col > last.col || p.layer > last.layer)
        return false;
    Room& room = rooms[p.row][p.col][p.layer];
    if (room.wall || room.visited)
        return false;
    room.visited = true;
    if (p.row == last.row && p.col == last.col && p.layer == last.layer)
    {
        room.arrow = 'E';
        return true;
    }
    return tryMove(room, 'L', p.left()) || tryMove(room, 'R', p.right())
        || tryMove(room, 'U', p.up()) || tryMove(room, 'D', p.down())
        || tryMove(room, 'O', p.out()) || tryMove(room, 'I', p.in());
}

static char draw(const Room& room)
{
    if (room.arrow) return room.arrow;
    if (room.wall) return 'X';
    if (room.visited) return '*';
    return '_';
}

std::string Maze::toString() const
{
    std::stringstream text;
    for (int l = 0; l <= last.layer; l++)
    {
        text << "Layer " << l + 1 << std::endl;
        for (int r = 0; r <= last.row; r++)
        {
            for (int c = 0; c <= last.col; c++)
                text << " " << draw(rooms[r][c][l]);
            text << std::endl;
        }
    }
    return text.str();
}
