//
//  main.cpp
//  Lab7
//

#include <iostream>
#include <fstream>
#include <sstream>
#include "maze.hpp"
using namespace std;

int main(int argc, const char * argv[]) {
    if (argc < 3) {
        cerr << "Not enough arguments." << endl;
        return 1;
    }
    ifstream source(argv[1]);
    ofstream report(argv[2]);

    string line;
    getline(source, line);
    istringstream header(line);
    int rows, cols, layers;
    header >> rows >> cols >> layers;

    Maze* theMaze = new Maze(rows, cols, layers);

    for (int l = 0; l < layers; l++) {
        getline(source, line); // empty line on top of each layer
        for (int r = 0; r < rows; r++) {
            getline(source, line);
            istringstream numbers(line);
            for (int c = 0; c < cols; c++) {
                int n = 0;
                numbers >> n;
                theMaze->setValue(r, c, l, n);
            }
        }
    }

    report << "Solve Maze:" << endl << theMaze->toString() << endl;

    if (theMaze->find_maze_path()) {
        report << "Solution:" << endl << theMaze->toString();
    }
    else {
        report << "No Solution Exists!" << endl;
    }

    delete theMaze;
    return 0;
}
