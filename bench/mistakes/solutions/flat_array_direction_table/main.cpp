#include <fstream>
#include <iostream>

#include "Maze.h"

int main(int argc, char** argv) {
    if (argc < 3) {
        std::cerr << "missing arguments\n";
        return 1;
    }
    std::ifstream input(argv[1]);
    if (!input.is_open()) {
        std::cerr << "cannot read " << argv[1] << '\n';
        return 1;
    }
    std::ofstream output(argv[2]);

    int height = 0, width = 0, depth = 0;
    input >> height >> width >> depth;
    Maze maze(height, width, depth);

    // the cells come in order, so a counter tells me where I am
    int count = 0;
    int value;
    while (input >> value) {
        int col = count % width;
        int row = (count / width) % height;
        int layer = count / (width * height);
        maze.setValue(row, col, layer, value);
        ++count;
    }

    output << "Solve Maze:\n" << maze.toString() << '\n';
    if (!maze.find_maze_path()) {
        output << "No Solution Exists!\n";
        return 0;
    }
    output << "Solution:\n" << maze.toString();
    return 0;
}
