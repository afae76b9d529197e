#include <iostream>
#include <fstream>
#include "Maze.h"
using namespace std;

int main(int argc, char* argv[]) {
	if (argc <= 2) {
		cerr << "need 2 files" << endl;
		return -1;
	}
	ifstream reader(argv[1]);
	ofstream writer(argv[2]);

	Point dims;
	reader >> dims.h >> dims.w >> dims.l;
	Maze puzzle(dims.h, dims.w, dims.l);

	Point at;
	for (at.l = 0; at.l < dims.l; at.l++) {
		for (at.h = 0; at.h < dims.h; at.h++) {
			for (at.w = 0; at.w < dims.w; at.w++) {
				char ch;
				reader >> ch;
				puzzle.setValue(at.h, at.w, at.l, ch - '0');
			}
		}
	}

	string before = puzzle.toString();
	bool ok = puzzle.find_maze_path();
	string after = puzzle.toString();

	writer << "Solve Maze:" << endl << before << endl;
	if (ok) writer << "Solution:" << endl << after;
	else writer << "No Solution Exists!" << endl;
	return 0;
}
