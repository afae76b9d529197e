#include <iostream>
#include "Maze.h"
int main(int argc, char* argv[]) {
    if (argc != 3) { cerr << "usage"; return 1; }
    ofstream out(argv[2]);
    try {
        Maze m(argv[1]);
        out << m.toString() << endl;
        if (m.find_maze_path()) out << m.toString();
        else out << "No Solution Exists!";
    } catch (exception& e) { out << e.what(); }
}
