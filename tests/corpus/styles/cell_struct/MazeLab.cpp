#include <fstream>
#include <iostream>
#include "Maze.hpp"
using std::endl;

void load(std::istream& in, Maze& maze, int height, int width, int layers)
{
    for (int l = 0; l < layers; l++)
        for (int r = 0; r < height; r++)
            for (int c = 0; c < width; c++)
            {
                char digit = '0';
                in >> digit;
                maze.setValue(r, c, l, digit - '0');
            }
}

void report(std::ostream& out, Maze& maze)
{
    out << "Solve Maze:" << endl << maze << endl;
    if (maze.find_maze_path())
        out << "Solution:" << endl << maze;
    else
        out << "No Solution Exists!" << endl;
}

int main(int argc, char* argv[])
{
    if (argc < 3)
    {
        std::cerr << "Missing file names" << endl;
        return 1;
    }
    std::ifstream inFile(argv[1]);
    std::ofstream outFile(argv[2]);
    int height, width, layers;
    inFile >> height >> width >> layers;
    Maze maze(height, width, layers);
    load(inFile, maze, height, width, layers);
    report(outFile, maze);
    return 0;
}
