#include <fstream>
#include <iostream>
#include <string>
#include "Maze.h"

static int readNumber(std::istream& in) {
    std::string word;
    in >> word;
    return std::stoi(word);
}

int main(int argc, char* argv[]) {
    if (argc < 3) return 1;
    std::ifstream in(argv[1]);
    const int height = readNumber(in);
    const int width = readNumber(in);
    const int layers = readNumber(in);
    Maze maze(height, width, layers);
    for (int l = 0; l < layers; ++l) {
        for (int r = 0; r < height; ++r) {
            for (int c = 0; c < width; ++c) maze.setValue(r, c, l, readNumber(in));
        }
    }

    const std::string before = maze.toString();
    const bool found = maze.find_maze_path();
    const std::string after = maze.toString();

    std::ofstream out(argv[2]);
    out << "Solve Maze:\n" << before << '\n';
    out << (found ? "Solution:\n" + after : "No Solution Exists!");
    std::cout << "Finished " << argv[1] << '\n';
}
