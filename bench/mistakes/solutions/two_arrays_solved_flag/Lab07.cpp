// Lab07.cpp : the program starts here
#include <iostream>
#include <fstream>
#include "Maze.h"
#ifdef _MSC_VER
#include <crtdbg.h>
#endif
using namespace std;

int main(int argc, char* argv[])
{
	if (argc < 3) {
		cerr << "ERROR: file names missing\n";
		return 1;
	}
	ifstream ifs(argv[1]);
	if (!ifs) {
		cerr << "ERROR: bad input file\n";
		return 1;
	}
	ofstream ofs(argv[2]);

	int sizes[3];
	for (int n = 0; n < 3; n++) {
		ifs >> sizes[n];
	}
	Maze* mazePtr = new Maze(sizes[0], sizes[1], sizes[2]);

	int h = 0, w = 0, l = 0;
	int temp;
	while (ifs >> temp) {
		mazePtr->setValue(h, w, l, temp);
		w++;
		if (w == sizes[1]) {
			w = 0;
			h++;
		}
		if (h == sizes[0]) {
			h = 0;
			l++;
		}
	}

	ofs << "Solve Maze:\n";
	ofs << mazePtr->toString() << "\n";
	if (mazePtr->find_maze_path()) {
		ofs << "Solution:\n";
		ofs << mazePtr->toString();
	}
	else {
		ofs << "No Solution Exists!\n";
	}

	delete mazePtr;
	//system("pause");
	return 0;
}
