#include <iostream>
#include <fstream>
#include <memory>
#include "Maze.hpp"
using namespace std;
int main(int argc, char* argv[])
{
    ifstream in(argv[1]);
    ostream& out = (argc > 2) ? *(new ofstream(argv[2])) : cout;
    int h, w, l;
    in >> h >> w >> l;
    auto maze = make_unique<Maze<CellValue_t>>(h, w, l);
    for (int z = 0; z < l; z++) for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) { int v = 0; in >> v; maze->setValue(y, x, z, v); }
    out << "Solve Maze:" << *maze << endl << endl;
    if (maze->find_maze_path()) out << "Solution:" << *maze << endl;
    else out << "No Solution Exists!" << endl;
    if (&out != &cout) delete &out;
    return 0;
}
