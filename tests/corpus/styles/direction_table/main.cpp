#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "Maze.h"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "expected an input and an output file\n";
    return 1;
  }
  std::ifstream input(argv[1]);
  std::ofstream output(argv[2]);

  std::string line;
  std::getline(input, line);
  std::istringstream sizes(line);
  int height = 0, width = 0, depth = 0;
  sizes >> height >> width >> depth;

  Maze maze(height, width, depth);
  for (int layer = 0; layer < depth; layer++) {
    std::getline(input, line);  // blank line
    for (int row = 0; row < height; row++) {
      std::getline(input, line);
      std::istringstream values(line);
      for (int col = 0; col < width; col++) {
        int value = 0;
        values >> value;
        maze.setValue(row, col, layer, value);
      }
    }
  }

  output << "Solve Maze:\n" << maze.toString() << "\n";
  bool solved = maze.find_maze_path();
  if (!solved) {
    output << "No Solution Exists!\n";
    return 0;
  }
  output << "Solution:\n" << maze.toString();
}
