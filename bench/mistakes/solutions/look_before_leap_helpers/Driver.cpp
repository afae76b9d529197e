#include <fstream>
#include <iostream>
#include "Maze.h"

using std::endl;

/* Copies the zeros and ones from the file to the maze */
void fillMaze(std::istream& file, Maze& maze, int rows, int columns, int levels)
{
    for (int level = 0; level < levels; ++level)
    {
        for (int row = 0; row < rows; ++row)
        {
            for (int column = 0; column < columns; ++column)
            {
                int digit = 0;
                file >> digit;
                maze.setValue(row, column, level, digit);
            }
        }
    }
}

/* Writes the before and after pictures */
void writeResults(std::ostream& file, Maze& maze)
{
    file << "Solve Maze:" << endl << maze << endl;
    if (maze.find_maze_path())
    {
        file << "Solution:" << endl << maze;
    }
    else
    {
        file << "No Solution Exists!" << endl;
    }
}

int main(int argc, char* argv[])
{
    const int EXPECTED_ARGUMENTS = 3;
    if (argc < EXPECTED_ARGUMENTS)
    {
        std::cerr << "Give a maze file and a results file." << endl;
        return 1;
    }

    std::ifstream mazeFile(argv[1]);
    std::ofstream resultFile(argv[2]);

    int rows = 0;
    int columns = 0;
    int levels = 0;
    mazeFile >> rows >> columns >> levels;

    Maze maze(rows, columns, levels);
    fillMaze(mazeFile, maze, rows, columns, levels);
    writeResults(resultFile, maze);
    return 0;
}
