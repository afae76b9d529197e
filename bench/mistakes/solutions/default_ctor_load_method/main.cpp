#include <iostream>
#include "Maze.h"

void save(const char* fileName, const std::string& text) {
  std::ofstream file(fileName);
  file << text;
}

int main(int argc, char* argv[]) {
  Maze maze;
  if (argc < 3 or not maze.load(argv[1])) {
    std::cerr << "could not load a maze" << std::endl;
    return 1;
  }

  std::string text = "Solve Maze:\n" + maze.toString() + "\n";
  if (maze.find_maze_path()) {
    text += "Solution:\n" + maze.toString();
  } else {
    text += "No Solution Exists!\n";
  }

  save(argv[2], text);
  std::cout << text;  // so I can see it too
  return 0;
}
