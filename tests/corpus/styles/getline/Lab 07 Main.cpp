#include <iostream>
#include <fstream>
#include "maze.h"
int main(int argc, char** argv) {
    ifstream in(argv[1]);
    ofstream out(argv[2]);
    string line;
    getline(in, line);
    istringstream first(line);
    int h, w, l, unused;
    first >> h >> w >> l;
    Maze* m = new Maze(h, w, l);
    for (int k = 0; k < l; k++) {
        getline(in, line); // blank
        for (int i = 0; i < h; i++) {
            getline(in, line);
            istringstream iss(line);
            for (int j = 0; j < w; j++) {
                int v = 0;
                iss >> v;
                m->setValue(i, j, k, v);
            }
        }
    }
    out << "Solve Maze:\n" << m->toString() << "\n";
    bool ok = m->find_maze_path();
    if (!ok) {
        out << "No Solution Exists!" << endl;
    } else {
        out << "Solution:\n" << m->toString() << endl;
    }
    delete m;
}
