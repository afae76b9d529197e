#include <fstream>
#include <iostream>
#include "Maze.h"

int main(int argc, char *argv[]) {
    if (argc < 3) {
        cout << "usage: maze input output" << endl;
        return 1;
    }
    ifstream fin(argv[1]);
    ofstream fout(argv[2]);

    int h, w, l;
    fin >> h >> w >> l;
    Maze m(h, w, l);

    int num;
    for (int f = 0; f < l; f++) {
        for (int r = 0; r < h; r++) {
            for (int c = 0; c < w; c++) {
                fin >> num;
                m.setValue(r, c, f, num);
            }
        }
    }

    fout << "Solve Maze:\n" << m.toString() << "\n";
    bool solved = m.find_maze_path();
    if (solved == true) {
        fout << "Solution:\n" << m.toString();
    } else {
        fout << "No Solution Exists!\n";
    }
    fin.close();
    fout.close();
    return 0;
}
