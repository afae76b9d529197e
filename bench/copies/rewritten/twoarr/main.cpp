#include <fstream>
#include <sstream>
#include "MazeInterface.h"

class Maze : public MazeInterface
{
public:
    Maze(int r, int c, int d) : rows(r), cols(c), depth(d)
    {
        shown = new char**[rows];
        blocked = new bool**[rows];
        for (int y = 0; y < rows; ++y)
        {
            shown[y] = new char*[cols];
            blocked[y] = new bool*[cols];
            for (int x = 0; x < cols; ++x)
            {
                shown[y][x] = new char[depth];
                blocked[y][x] = new bool[depth]();
                int z = 0;
                while (z < depth) shown[y][x][z++] = '_';
            }
        }
    }
    std::string toString() const
    {
        std::ostringstream text;
        for (int z = 0; z < depth; ++z)
        {
            text << "Layer " << z + 1 << "\n";
            for (int y = 0; y < rows; ++y)
            {
                for (int x = 0; x < cols; ++x)
                {
                    if (blocked[y][x][z]) text << " X";
                    else text << " " << shown[y][x][z];
                }
                text << "\n";
            }
        }
        return text.str();
    }
    bool find_maze_path() { return walk(0, 0, 0); }
    void setValue(int y, int x, int z, int wall) { blocked[y][x][z] = wall != 0; }
    ~Maze()
    {
        for (int y = 0; y < rows; ++y)
        {
            for (int x = 0; x < cols; ++x)
            {
                delete[] shown[y][x];
                delete[] blocked[y][x];
            }
            delete[] shown[y];
            delete[] blocked[y];
        }
        delete[] shown;
        delete[] blocked;
    }

private:
    char choose(int y, int x, int z)
    {
        if (x >= 1 && walk(y, x - 1, z)) return 'L';
        if (x + 1 < cols && walk(y, x + 1, z)) return 'R';
        if (y >= 1 && walk(y - 1, x, z)) return 'U';
        if (y + 1 < rows && walk(y + 1, x, z)) return 'D';
        if (z >= 1 && walk(y, x, z - 1)) return 'O';
        if (z + 1 < depth && walk(y, x, z + 1)) return 'I';
        return '*';
    }
    bool walk(int y, int x, int z)
    {
        char& here = shown[y][x][z];
        if (here != '_' || blocked[y][x][z]) return false;
        here = '*';
        here = (z == depth - 1 && y == rows - 1 && x == cols - 1) ? 'E' : choose(y, x, z);
        return here != '*';
    }
    int rows, cols, depth;
    char*** shown;
    bool*** blocked;
};

int main(int argc, char* argv[])
{
    std::ifstream input(argv[1]);
    int rows, cols, depth;
    input >> rows >> cols >> depth;
    Maze maze(rows, cols, depth);
    for (int z = 0; z < depth; ++z)
        for (int y = 0; y < rows; ++y)
            for (int x = 0; x < cols; ++x)
            {
                char digit;
                input >> digit;
                maze.setValue(y, x, z, digit - '0');
            }
    std::string unsolved = maze.toString();
    std::ofstream output(argv[2]);
    output << "Solve Maze:\n" << unsolved << "\n";
    if (!maze.find_maze_path()) output << "No Solution Exists!";
    else output << "Solution:\n" << maze.toString();
    return 0;
}
